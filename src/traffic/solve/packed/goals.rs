//! Lists the states in which the way out is clear: the roots of the backward search.

use super::placements::Placements;
use crate::sys::bits;

/// Fills `goals` with every such state of the vehicles that `root` has, with the own car at a
/// placement in `ends`. Gives up, and returns false, when that would take more than `steps` steps.
pub(crate) fn list_goals(
    placements: &Placements,
    root: u64,
    ends: u64,
    mut steps: usize,
    goals: &mut Vec<u64>,
) -> bool {
    goals.clear();
    let own = placements[0].vehicle;
    let others = bits(root).fold(0, |all, bit| all | placements[bit].vehicle) & !own;
    for own_place in bits(own & ends) {
        let state = 1 << own_place;
        let open = others & !placements[own_place].overlaps & !placements.in_the_way(state);
        if !place_rest(placements, state, others, open, &mut steps, goals) {
            return false;
        }
    }
    true
}

/// `unplaced` has all placements of the vehicles still to be placed; `open` has those that fit.
fn place_rest(
    placements: &Placements,
    state: u64,
    unplaced: u64,
    open: u64,
    steps: &mut usize,
    goals: &mut Vec<u64>,
) -> bool {
    if unplaced == 0 {
        goals.push(state);
        return true;
    }
    if placements.vehicles_in(open) != placements.vehicles_in(unplaced) {
        return true;
    }
    // Vertical vehicles have the high bits, and the clear way has narrowed their choice the most.
    let vehicle = placements[unplaced.ilog2()].vehicle;
    bits(open & vehicle).all(|bit| {
        *steps = steps.saturating_sub(1);
        let open = open & !vehicle & !placements[bit].overlaps;
        *steps > 0
            && place_rest(placements, state | (1 << bit), unplaced & !vehicle, open, steps, goals)
    })
}

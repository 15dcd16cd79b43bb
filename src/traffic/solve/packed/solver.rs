//! From a board to its answer: the shortcuts, and the search among the vehicles that matter.
//!
//! Taking vehicles off a board can only shorten its solution. So the search starts with the own car
//! and its blockers alone. If they are trapped, the board is. If their plan touches no absent
//! vehicle, it is a shortest plan for the board. Otherwise the vehicles that it hit are put back,
//! and the search runs again.
//!
//! That is quickest for a shallow board. Once a board has taken enough states to prove deep, the
//! lane search takes over.

use std::cell::RefCell;

use super::bidirectional::{Ending, Search};
use super::board::{EAST, Packed, SIDE, SOUTH, covered};
use super::lanes::LaneSearch;
use super::placements::Placements;
use super::reach::{Reach, blockers_if_all_can_leave};
use super::strategy::Strategy;
use crate::parallel::{Budget, SolveError};
use crate::traffic::options::Metric;
use crate::traffic::solve::axis::Axis;
use crate::traffic::vehicle::{Move, letter_name};

impl Packed {
    /// For generators and traps. A 6×6 search is too small to need a limit.
    pub(crate) fn fewest_moves(&self) -> Option<u32> {
        Budget::unlimited(|budget| distance(self, Metric::Moves, Strategy::DEFAULT, budget))
    }

    pub(crate) fn solution(&self) -> Option<Vec<Move>> {
        Budget::unlimited(|budget| solution(self, Metric::Moves, Strategy::DEFAULT, budget))
    }
}

#[derive(Default)]
struct Scratch {
    placements: Placements,
    search: Search,
    /// Made when a board first proves deep, so that a shallow one does not pay for it.
    lanes: Option<LaneSearch>,
    /// Counts toward [`Strategy::warm_up`].
    states_so_far: u64,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Whether a wall or a horizontal vehicle stands in the way out.
#[inline]
pub(crate) fn is_walled_in(board: &Packed) -> bool {
    board.way_out() & (board.walls | covered::<EAST>(board.east_links)) != 0
}

/// The least cost, with that of the own car's last drive.
#[inline]
pub(crate) fn distance(
    board: &Packed,
    metric: Metric,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Option<u32>, SolveError> {
    if is_walled_in(board) {
        return Ok(None);
    }
    match blockers_if_all_can_leave(board) {
        Some(slides) if metric == Metric::Moves => return Ok(Some(slides + 1)),
        Some(0) => return Ok(Some(board.way_out().count_ones())),
        _ => {}
    }
    SCRATCH.with_borrow_mut(|scratch| {
        let warm_up = if budget.is_measuring { 0 } else { strategy.warm_up };
        let hand_over = strategy.hand_over.max(warm_up.saturating_sub(scratch.states_so_far));
        let states_before = budget.states;
        let ending = scratch.search_breadth_first(
            board,
            metric,
            Strategy { hand_over, ..strategy },
            budget,
        )?;
        scratch.states_so_far += budget.states - states_before;
        match ending {
            Ending::Solved => Ok(Some(scratch.search.plan.len() as u32)),
            Ending::Trapped => Ok(None),
            Ending::Deep => scratch.search_lanes(board, metric, strategy, budget),
        }
    })
}

/// For each board that one move leads to, with that move's cost: whether it can be solved within
/// `optimum` in all.
pub(crate) fn are_within(
    boards: &[(Packed, u32)],
    optimum: u32,
    metric: Metric,
    budget: &mut Budget,
) -> Result<Vec<bool>, SolveError> {
    let Some((first, _)) = boards.first() else { return Ok(Vec::new()) };
    SCRATCH.with_borrow_mut(|scratch| {
        let lanes = scratch.lanes.get_or_insert_default();
        lanes.start(Axis::best_for(first, metric));
        boards
            .iter()
            .map(|(board, spent)| lanes.is_within(board, *spent, optimum, metric, budget))
            .collect()
    })
}

/// The moves of one shortest solution.
pub(crate) fn solution(
    board: &Packed,
    metric: Metric,
    strategy: Strategy,
    budget: &mut Budget,
) -> Result<Option<Vec<Move>>, SolveError> {
    let mut own_column = board.own.trailing_zeros() as i32 % 8;
    let own_name = letter_name(board.own_letter());
    let mut moves = Vec::new();
    if is_walled_in(board) {
        return Ok(None);
    } else if board.way_out() & covered::<SOUTH>(board.south_links) != 0 {
        let is_solvable = SCRATCH.with_borrow_mut(|scratch| {
            scratch.write_plan(board, metric, strategy, budget, &mut moves)
        })?;
        if !is_solvable {
            return Ok(None);
        }
    }
    own_column += moves
        .iter()
        .filter(|slide| slide.name == own_name)
        .map(|slide| slide.distance)
        .sum::<i32>();
    let end = SIDE as i32 - if metric == Metric::Steps { board.own.count_ones() as i32 } else { 0 };
    if end != own_column {
        moves.push(Move::new(own_name, end - own_column));
    }
    moves.dedup_by(|later, earlier| {
        let is_same = later.name == earlier.name;
        earlier.distance += if is_same { later.distance } else { 0 };
        is_same
    });
    Ok(Some(moves))
}

/// The placements that each step of a plan leaves and enters.
fn slides(plan: &[u64]) -> impl Iterator<Item = (u32, u32)> {
    plan.windows(2)
        .map(|pair| ((pair[0] & !pair[1]).trailing_zeros(), (pair[1] & !pair[0]).trailing_zeros()))
}

impl Scratch {
    /// Puts a shortest plan into an empty list, if there is one. It may lack the own car's last
    /// drive.
    fn write_plan(
        &mut self,
        board: &Packed,
        metric: Metric,
        strategy: Strategy,
        budget: &mut Budget,
        moves: &mut Vec<Move>,
    ) -> Result<bool, SolveError> {
        match self.search_breadth_first(board, metric, strategy, budget)? {
            Ending::Solved => {
                let placements = &self.placements;
                moves.extend(slides(&self.search.plan).map(|(from, to)| {
                    let letter = board
                        .letter_at(placements.square(placements.position(placements.start, to)));
                    Move::new(letter_name(letter), to as i32 - from as i32)
                }));
            }
            Ending::Deep if self.search_lanes(board, metric, strategy, budget)?.is_some() => {
                self.lanes.iter().for_each(|lanes| lanes.write_plan(board, metric, moves));
            }
            Ending::Deep | Ending::Trapped => return Ok(false),
        }
        Ok(true)
    }

    fn search_lanes(
        &mut self,
        board: &Packed,
        metric: Metric,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Option<u32>, SolveError> {
        let axis = strategy.axis.unwrap_or_else(|| Axis::best_for(board, metric));
        self.lanes.get_or_insert_default().distance(board, axis, metric, budget)
    }

    /// Leaves a shortest plan in the search, if it finds one. The way out must be blocked.
    fn search_breadth_first(
        &mut self,
        board: &Packed,
        metric: Metric,
        strategy: Strategy,
        budget: &mut Budget,
    ) -> Result<Ending, SolveError> {
        if strategy.hand_over == 0 {
            return Ok(Ending::Deep);
        }
        // The budget may have counted states for earlier boards.
        let strategy =
            Strategy { hand_over: budget.states.saturating_add(strategy.hand_over), ..strategy };
        let Self { placements, search, .. } = self;
        search.plan.clear();
        let Some(reach) = Reach::of(board) else { return Ok(Ending::Trapped) };
        placements.load(board, &reach);
        let start = placements.start;
        let mut present = start & (placements[0].vehicle | placements.in_the_way(start));
        let mut at_least = 0;
        let run = if metric == Metric::Steps { Search::run::<true> } else { Search::run::<false> };
        loop {
            let ending = run(search, placements, present, at_least, strategy, budget)?;
            if ending != Ending::Solved {
                return Ok(ending);
            }
            let touched = slides(&search.plan).fold(0, |all, (from, to)| {
                all | placements[to].overlaps | placements.passed_over(from, to)
            });
            let hit = touched & start & !present;
            if hit == 0 {
                return Ok(Ending::Solved);
            }
            at_least = search.plan.len() as u32 - 1;
            let freedom = placements.moves(start, placements.blocked_in(start)).count_ones();
            present = if at_least.saturating_mul(strategy.restore_factor) >= freedom {
                start
            } else {
                present | hit
            };
        }
    }
}

//! The fast census against the reference, on boards that are listed another way.

use super::findings::{Cluster, Findings};
use super::fleets::ROW_FLEETS;
use super::reference::survey_positions;
use super::survey::{Scope, survey};
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::vehicle::Vehicle;

fn lane(vehicle: &Vehicle) -> (bool, usize) {
    (vehicle.is_horizontal, if vehicle.is_horizontal { vehicle.row } else { vehicle.column })
}

/// Every way to add `more` of the candidates, in their order.
fn add_vehicles(
    placed: &mut Vec<Vehicle>,
    candidates: &[Vehicle],
    more: usize,
    out: &mut Vec<Vec<Vehicle>>,
) {
    if more == 0 {
        return out.push(placed.clone());
    }
    for (index, candidate) in candidates.iter().enumerate() {
        placed.push(*candidate);
        let in_lane: usize = placed
            .iter()
            .filter(|vehicle| lane(vehicle) == lane(candidate))
            .map(|vehicle| vehicle.length)
            .sum();
        if in_lane < SIDE && Packed::in_sequence(placed).is_some() {
            add_vehicles(placed, &candidates[index + 1..], more - 1, out);
        }
        placed.pop();
    }
}

#[test]
fn agrees_with_the_reference_on_few_vehicles() {
    for (own_row, most) in [(2, 4), (0, 3)] {
        let places =
            (0..SIDE * SIDE).flat_map(|at| [2, 3].map(|length| (at / SIDE, at % SIDE, length)));
        let mut candidates: Vec<_> = places
            .flat_map(|(lane, start, length)| {
                [Vehicle::horizontal(lane, start, length), Vehicle::vertical(start, lane, length)]
            })
            .collect();
        candidates.retain(|vehicle| lane(vehicle) != (true, own_row));
        // Every position of a fleet must list its vehicles in the same order.
        candidates.sort_by_key(|vehicle| (lane(vehicle), vehicle.row, vehicle.column));
        let mut expected = Findings::default();
        for count in 1..=most {
            let mut positions = Vec::new();
            (0..SIDE - 1).for_each(|column| {
                add_vehicles(
                    &mut vec![Vehicle::horizontal(own_row, column, 2)],
                    &candidates,
                    count - 1,
                    &mut positions,
                );
            });
            expected.records[count].positions = positions.len() as u64;
            survey_positions(positions, &mut expected);
        }

        let scope = Scope { own_row, vehicles: 1..=most };
        let sizes = Default::default();
        let mut found = Findings::default();
        for part in (0..ROW_FLEETS).map(|part| survey(&scope, part, &sizes)) {
            found.records.iter_mut().zip(&part.records).for_each(|(all, part)| all.absorb(part));
            found.minimal.extend(part.minimal);
        }
        for findings in [&mut found, &mut expected] {
            findings.minimal.sort_by_key(|cluster: &Cluster| {
                (cluster.board.east_links, cluster.board.south_links)
            });
        }
        assert!(found.minimal.len() > 5 && found.minimal == expected.minimal);
        assert_eq!(found.records, expected.records);
    }
}

//! The census, written to be read: a map of distances for each cluster.

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};

use super::findings::{Cluster, Findings};
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::solve::packed::convert::slide;
use crate::traffic::vehicle::Vehicle;

type Placing = Vec<Vehicle>;

/// The distance of every position that can be reached from `roots`.
fn distances(roots: Vec<Placing>) -> AHashMap<Placing, usize> {
    let mut distances: AHashMap<_, _> = roots.iter().map(|root| (root.clone(), 0)).collect();
    let mut queue = VecDeque::from(roots);
    while let Some(position) = queue.pop_front() {
        let distance = distances[&position] + 1;
        for (mover, direction) in (0..position.len()).flat_map(|mover| [(mover, -1), (mover, 1)]) {
            for next in (1..).map_while(|length| slide(&position, mover, direction * length)) {
                distances.entry(next).or_insert_with_key(|next| {
                    queue.push_back(next.clone());
                    distance
                });
            }
        }
    }
    distances
}

fn unlettered(position: &Placing) -> Packed {
    let board = Packed::in_sequence(position).expect("a legal position");
    Packed::unlettered(board.east_links, board.south_links, board.own, 0)
}

/// Adds the clusters of these positions. They must list one fleet's vehicles in one order, the own
/// car first.
pub(super) fn survey_positions(positions: Vec<Placing>, findings: &mut Findings) {
    let mut done = AHashSet::new();
    for position in positions {
        if done.contains(&position) {
            continue;
        }
        let vehicles = position.len();
        let cluster = distances(vec![position]);
        let depths = distances(
            cluster
                .keys()
                .filter(|position| position[0].column + position[0].length == SIDE)
                .cloned()
                .collect(),
        );
        let moves = depths.values().copied().max();
        let farthest = cluster.keys().filter(|position| depths.get(*position).copied() == moves);
        let puzzle = farthest
            .min_by_key(|position| unlettered(position).squares_by_axis())
            .expect("a cluster has a position");
        let needs = |index: usize| {
            let rest = [&puzzle[..index], &puzzle[index + 1..]].concat();
            unlettered(&rest).fewest_moves().map(|moves| moves as usize) < moves
        };
        let is_minimal = moves > Some(0) && (1..vehicles).all(needs);
        findings.add(
            Cluster { board: unlettered(puzzle), moves, size: cluster.len() },
            vehicles,
            is_minimal,
        );
        done.extend(cluster.into_keys());
    }
}

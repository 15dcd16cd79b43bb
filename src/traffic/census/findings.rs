//! What a census finds: its puzzles, and the records for each number of vehicles.

use std::cmp::Reverse;

use crate::text::push_number;
use crate::traffic::board::Position;
use crate::traffic::options::Format;
use crate::traffic::solve::packed::board::{Packed, SIDE};

/// A cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cluster {
    /// Its puzzle, unlettered. If it is trapped, its least position.
    pub board: Packed,
    /// `None` if it is trapped.
    pub moves: Option<usize>,
    pub size: usize,
}

impl Cluster {
    /// Appends a line of Fogleman's database. A trapped cluster has `--` for its moves.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.moves.map_or("-- ".into(), |moves| format!("{moves:02} ")).bytes());
        let mut vehicles = self.board.vehicles();
        vehicles[1..].sort_by_key(|vehicle| {
            (
                !vehicle.is_horizontal,
                if vehicle.is_horizontal { vehicle.row } else { vehicle.column },
            )
        });
        let mut board = Position::unchecked((SIDE, SIDE), vehicles);
        board.name_in_sequence();
        board.write_as(Format::Line, out).expect("a line holds any 6x6 board");
        out.pop();
        out.push(b' ');
        push_number(out, self.size as u64);
        out.push(b'\n');
    }
}

/// The figures for one number of vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Records {
    pub positions: u64,
    pub minimal: u64,
    pub deepest: Option<Cluster>,
    pub largest_solvable: Option<Cluster>,
    pub largest_trapped: Option<Cluster>,
}

impl Records {
    /// Keeps a cluster if it sets a record. Ties go to the least board, so the order of offers does
    /// not matter.
    pub fn offer(&mut self, cluster: Cluster) {
        let keep = |record: &mut Option<Cluster>, measure: fn(&Cluster) -> usize| {
            let rank = |ranked: &Cluster| {
                (
                    measure(ranked),
                    Reverse((
                        ranked.board.squares_by_axis(),
                        ranked.board.east_links,
                        ranked.board.south_links,
                    )),
                )
            };
            if record.is_none_or(|old| rank(&cluster) > rank(&old)) {
                *record = Some(cluster);
            }
        };
        if cluster.moves.is_some() {
            keep(&mut self.deepest, |ranked| ranked.moves.unwrap_or(0));
            keep(&mut self.largest_solvable, |ranked| ranked.size);
        } else {
            keep(&mut self.largest_trapped, |ranked| ranked.size);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.positions += other.positions;
        self.minimal += other.minimal;
        [other.deepest, other.largest_solvable, other.largest_trapped]
            .into_iter()
            .flatten()
            .for_each(|ranked| self.offer(ranked));
    }
}

/// A cluster of at least this many moves counts as deep.
pub(crate) const DEEP_MOVES: usize = 20;

#[derive(Default)]
pub(crate) struct Findings {
    pub minimal: Vec<Cluster>,
    /// The deep clusters that are not minimal.
    pub other_deep: Vec<Cluster>,
    /// By the number of vehicles.
    pub records: [Records; 19],
}

impl Findings {
    pub fn add(&mut self, cluster: Cluster, vehicles: usize, is_minimal: bool) {
        self.records[vehicles].offer(cluster);
        if is_minimal {
            self.records[vehicles].minimal += 1;
            self.minimal.push(cluster);
        } else if cluster.moves >= Some(DEEP_MOVES) {
            self.other_deep.push(cluster);
        }
    }
}

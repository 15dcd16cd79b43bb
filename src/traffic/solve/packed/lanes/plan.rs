//! Turns the nodes from the root to the goal into moves.
//!
//! Walking back, each crossing lane stays as it is until a slide that left or passed one of its
//! squares. Only there could its prices fall, so there it takes the arrangement that made its
//! present one cheapest.

use arrayvec::ArrayVec;

use super::arrangement::{ARRANGEMENTS, Arrangement};
use super::node::byte;
use super::search::LaneSearch;
use super::tables::{Action, Tables};
use crate::traffic::options::Metric;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::vehicle::{Move, letter_name};

/// Collects the moves of a plan, last first.
struct Backwards<'a> {
    board: &'a Packed,
    moves: &'a mut Vec<Move>,
}

impl Backwards<'_> {
    /// `start` is the lane's arrangement on the board, which tells the names of its vehicles.
    fn rearrange(&mut self, is_row: bool, lane: usize, [start, from, to]: [Arrangement; 3]) {
        let square = |at: u32| if is_row { 8 * lane as u32 + at } else { 8 * at + lane as u32 };
        let slide =
            |(at, distance)| Move::new(letter_name(self.board.letter_at(square(at))), distance);
        let mut slides: ArrayVec<_, 3> = start
            .starts()
            .zip(from.distances(to))
            .filter(|shift| shift.1 != 0)
            .map(slide)
            .collect();
        // Of two vehicles that slide the same way, the one in front goes first, and so is listed
        // last.
        if slides.iter().all(|slide| slide.distance < 0) {
            slides.reverse();
        }
        self.moves.extend(slides);
    }
}

impl LaneSearch {
    /// Puts the plan that [`LaneSearch::distance`] has found into an empty list. It ends with the
    /// own car at the edge.
    pub fn write_plan(&self, board: &Packed, metric: Metric, moves: &mut Vec<Move>) {
        let tables = Tables::of(metric);
        let priced = |form: u8| &tables.lanes[usize::from(form)];
        let [searched, crossing] = self.axis.arrangements(board);
        let crosses_in_rows = self.axis == Axis::Vertical;
        let mut node = &self.nodes[self.best_node as usize];
        let mut arrangements: [Arrangement; SIDE] = std::array::from_fn(|lane| {
            let lane_prices = priced(byte(node.forms, lane));
            let holds_own_car = crosses_in_rows && lane == self.own_row;
            let goal = if holds_own_car { lane_prices.goal() } else { None };
            let cheapest = lane_prices.prices.iter().copied().find(|&(_, price)| price == 0);
            let (arrangement, _) = goal.or(cheapest).unwrap_or_default();
            arrangement
        });

        let mut plan = Backwards { board, moves };
        while node.parent != 0 {
            let parent = &self.nodes[node.parent as usize];
            let lane = node.slide as usize / ARRANGEMENTS / 8;
            let actions = tables.slide(node.slide).actions;
            for (other, arrangement) in arrangements.iter_mut().enumerate() {
                if [Action::Leave.on(lane), Action::Pass.on(lane)].contains(&byte(actions, other)) {
                    let sources = priced(byte(parent.forms, other))
                        .prices
                        .iter()
                        .filter(|(source, _)| (source.squares() >> lane) & 1 == 0);
                    let cheapest = sources
                        .min_by_key(|(source, price)| price + source.cost(*arrangement, metric));
                    let source = cheapest.map_or(*arrangement, |&(source, _)| source);
                    plan.rearrange(
                        crosses_in_rows,
                        other,
                        [Arrangement(byte(crossing, other)), source, *arrangement],
                    );
                    *arrangement = source;
                }
            }
            plan.rearrange(
                !crosses_in_rows,
                lane,
                [
                    Arrangement(byte(searched, lane)),
                    parent.arrangement(lane),
                    node.arrangement(lane),
                ],
            );
            node = parent;
        }
        for (lane, &arrangement) in arrangements.iter().enumerate() {
            let start = Arrangement(byte(crossing, lane));
            plan.rearrange(crosses_in_rows, lane, [start, start, arrangement]);
        }
        moves.reverse();
    }
}

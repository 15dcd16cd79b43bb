//! Solves a board of any size. The plan search has the first turn, which settles most boards before
//! anything else is built.

use std::cell::Cell;

use super::bounds::Bounds;
use super::contender::{UNITS_PER_NODE, advance_plans};
use super::methods::Methods;
use super::model::Model;
use super::plans::PlanSearch;
use super::ranges::movers_of;
use super::turns::Turns;
use crate::parallel::{Budget, SolveError};
use crate::traffic::board::Position;
use crate::traffic::options::Metric;

thread_local! {
    static PLAN_SEARCH: Cell<Option<Box<PlanSearch>>> = const { Cell::new(None) };
}

/// Bounds the cost of a board whose exit is in the east, and whose own car is not there yet. Unless
/// there is an error, the best plan is optimal or good enough, or there is none and the board is
/// trapped.
pub(crate) fn solve(
    board: &Position,
    metric: Metric,
    methods: Methods,
    budget: &mut Budget,
) -> (Bounds, Result<(), SolveError>) {
    let mut bounds = Bounds { lower: 1, good_enough: methods.good_enough, ..Bounds::default() };
    let Some(movers) = movers_of(board) else { return (bounds, Ok(())) };
    let mut plans = PLAN_SEARCH.take().unwrap_or_default();
    plans.start(&movers, metric);
    let nodes = if methods.plans { methods.first_turn / UNITS_PER_NODE } else { 0 };
    let first_turn = advance_plans(&mut plans, nodes, metric, &mut bounds, budget);
    if first_turn.is_err() || bounds.is_decided() {
        PLAN_SEARCH.set(Some(plans));
        return (bounds, first_turn.map(drop));
    }
    let plans = (methods.plans && first_turn == Ok(true)).then_some(plans);
    let mut turns = Turns::new(Model::of(board, &movers, metric), plans, methods, &mut bounds);
    let ending = turns.run(budget);
    PLAN_SEARCH.set(turns.into_plan_search());
    (bounds, ending)
}

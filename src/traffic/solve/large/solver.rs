//! Solves a board of any size. The plan search has the first turn, which settles most boards before anything else is built.

use std::cell::Cell;

use super::bounds::Bounds;
use super::methods::Methods;
use super::model::Model;
use super::plans::PlanSearch;
use super::ranges::movers_of;
use super::turns::{Turns, UNITS_PER_NODE, advance_plans};
use crate::parallel::{Budget, SolveError};
use crate::traffic::board::Position;
use crate::traffic::options::Metric;

thread_local! {
    static PLAN_SEARCH: Cell<Option<Box<PlanSearch>>> = const { Cell::new(None) };
}

/// Bounds the cost of a board whose exit is in the east, and whose own car is not there yet. Unless there is an error, the best
/// plan is optimal or good enough, or there is none and the board is trapped.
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
    let mut close_bounds = || {
        let nodes = methods.first_turn / UNITS_PER_NODE;
        let has_plans =
            methods.plans && advance_plans(&mut plans, nodes, metric, &mut bounds, budget)?;
        if bounds.is_decided() {
            return Ok(());
        }
        let model = Model::of(board, &movers, metric);
        Turns::new(&model, has_plans.then_some(&mut plans), methods, &mut bounds).run(budget)
    };
    let ending = close_bounds();
    PLAN_SEARCH.set(Some(plans));
    (bounds, ending)
}

//! A board's solution as JSON and as pictures.

use super::replay::PlayedList;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;
use crate::puzzle::Explain;
use crate::text::{Fault, counted, push_array, push_field, push_number, push_solvable};
use crate::traffic::board::Position;
use crate::traffic::formats::move_list::read_list;
use crate::traffic::options::Metric;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::cost;
use crate::traffic::vehicle::Move;

impl Explain for Traffic {
    fn write_json(
        scenario: &mut Scenario,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        let plan = if with_witness { scenario.solution(budget)? } else { None };
        let cost = if with_witness {
            plan.as_ref().map(|moves| cost(moves, scenario.metric))
        } else {
            scenario.distance(budget)?
        };
        push_solvable(out, cost.is_some());
        push_field(out, scenario.metric.name(), cost.map(u64::from), push_number);
        if with_witness {
            push_field(out, "witness", plan.as_ref(), |out, plan| push_array(out, plan, push_move));
        }
        Ok(())
    }

    fn draw_start(scenario: &Scenario) -> Picture {
        scenario.board().picture()
    }

    fn draw(scenario: &Scenario, budget: &mut Budget) -> Result<Picture, SolveError> {
        let plan = scenario.solution(budget)?;
        let mut board = scenario.board().into_owned();
        let mut panels = vec![board.panel("start".into(), None)];
        for (number, &step) in (1..).zip(plan.iter().flatten()) {
            board = board
                .play(step)
                .map_err(|error| SolveError::Refused(format!("{error}, which is a bug").into()))?;
            panels.push(board.panel(format!("{number}. {step}"), Some(step)));
        }
        let headline = |plan: Vec<Move>| {
            counted(cost(&plan, scenario.metric) as usize, scenario.metric.unit())
        };
        Ok(Picture { headline: plan.map_or("trapped".into(), headline), panels, lines: Vec::new() })
    }

    fn draw_play(scenario: &Scenario, moves: &[u8]) -> Result<Picture, Fault> {
        scenario.board().draw_list(moves, scenario.metric)
    }
}

#[inline]
fn push_move(out: &mut Vec<u8>, step: &Move) {
    let sign = if step.distance < 0 { b'-' } else { b'+' };
    let squares = step.distance.unsigned_abs();
    if let (&[letter], 0..=9) = (step.name.as_bytes(), squares) {
        out.extend_from_slice(&[b'"', letter, sign, b'0' + squares as u8, b'"']);
    } else {
        out.extend(format!("\"{step}\"").bytes());
    }
}

impl Position {
    /// The board after each legal move of a list, and how the list ends.
    fn draw_list(&self, text: &[u8], metric: Metric) -> Result<Picture, Fault> {
        // Of a longer list the last moves are drawn, since a fault shows there.
        const MAX_DRAWN: usize = 200;
        let scenario = Scenario::new(self.clone(), metric);
        let PlayedList { replay, remark, .. } = PlayedList::of_text(&scenario, text, 0);
        let mut board = self.clone();
        let mut panels = vec![board.panel("start".into(), None)];
        let mut number = 0;
        read_list(text, 0, &mut |written| {
            number += 1;
            if number <= replay.legal_moves
                && let Ok(slide) =
                    board.slide_of(written.name, written.distance, written.is_horizontal)
                && board.apply(slide).is_ok()
                && number + MAX_DRAWN > replay.legal_moves
            {
                let step = board.spell(slide);
                panels.push(board.panel(format!("{number}. {step}"), Some(step)));
            }
        })?;
        let headline = counted(replay.cost as usize, &format!("legal {}", metric.unit()));
        let ending = match replay.failure() {
            Some((_, reason)) => Some(reason),
            None => replay.has_won().then_some("the own car gets out"),
        };
        Ok(Picture {
            headline,
            panels,
            lines: ending.into_iter().chain(remark).map(String::from).collect(),
        })
    }
}

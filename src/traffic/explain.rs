//! A board's solution as JSON and as pictures.

use super::board::{Position, Square};
use super::formats::move_list::read_list;
use super::options::Metric;
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::score::Replay;
use super::solve::cost;
use super::vehicle::Move;
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role};
use crate::puzzle::Explain;
use crate::text::{Fault, counted, push_array, push_field, push_number, push_solvable};

impl Explain for Traffic {
    fn write_json(
        scenario: &mut Scenario,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        let plan = if with_witness { scenario.solution(budget)? } else { None };
        let cost = if with_witness {
            plan.as_ref().map(|it| cost(it, scenario.metric))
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
        let headline =
            |plan: Vec<Move>| counted(cost(&plan, scenario.metric) as usize, scenario.metric.unit());
        Ok(Picture { headline: plan.map_or("trapped".into(), headline), panels, lines: Vec::new() })
    }
}

#[inline]
fn push_move(out: &mut Vec<u8>, step: &Move) {
    let (sign, squares) = (if step.distance < 0 { b'-' } else { b'+' }, step.distance.unsigned_abs());
    if let (&[letter], 0..=9) = (step.name.as_bytes(), squares) {
        out.extend_from_slice(&[b'"', letter, sign, b'0' + squares as u8, b'"']);
    } else {
        out.extend(format!("\"{step}\"").bytes());
    }
}

impl Position {
    pub(crate) fn picture(&self) -> Picture {
        Picture { headline: String::new(), panels: vec![self.panel(String::new(), None)], lines: Vec::new() }
    }

    /// The board after each legal move of a list, and the verdict as far as it needs no solving.
    pub(crate) fn draw_list(&self, text: &[u8], metric: Metric) -> Result<Picture, Fault> {
        // Of a longer list the last moves are drawn, since a fault shows there.
        const MAX_DRAWN: usize = 200;
        let replay = Replay::new(self, text, 0, metric);
        let mut board = self.clone();
        let mut panels = vec![board.panel("start".into(), None)];
        let mut number = 0;
        read_list(text, 0, &mut |written| {
            number += 1;
            if number <= replay.legal_moves
                && let Ok(slide) = board.slide_of(written.name, written.distance, written.is_horizontal)
                && board.apply(slide).is_ok()
                && number + MAX_DRAWN > replay.legal_moves
            {
                let step = board.spell(slide);
                panels.push(board.panel(format!("{number}. {step}"), Some(step)));
            }
        })?;
        let headline = counted(replay.cost as usize, &format!("legal {}", metric.unit()));
        let verdict = replay
            .failure
            .map(|(_, reason)| reason)
            .or(replay.has_won.then(|| "the own car gets out".into()));
        Ok(Picture {
            headline,
            panels,
            lines: verdict.into_iter().chain(replay.remark.map(String::from)).collect(),
        })
    }

    fn panel(&self, caption: String, last_move: Option<Move>) -> Panel {
        let grid = self.grid();
        let role = |index: usize| match &self.vehicles[index] {
            _ if index == 0 => Role::Player,
            vehicle if last_move.is_some_and(|step| step.name == vehicle.name) => Role::Moved,
            vehicle if vehicle.length > 2 => Role::Secondary,
            _ => Role::Plain,
        };
        let panel = Panel::new(caption, self.rows, self.columns, |row, column| match grid[row][column] {
            Square::Empty => Cell::FLOOR,
            Square::Wall => Cell::WALL,
            Square::Vehicle(0) if self.has_left() => Cell::FLOOR,
            Square::Vehicle(index) => Cell::named(index.into(), role(index.into())),
        });
        let names = self.vehicles.iter().map(|vehicle| vehicle.name().into()).collect();
        Panel { exit: Some((self.exit.side, self.exit.lane)), names, ..panel }
    }
}

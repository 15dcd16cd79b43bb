//! A board's solution as JSON and as pictures.

use super::board::{Board, Move, SIDE, Vehicle};
use super::puzzle::Traffic;
use super::reference;
use super::search::solver::solution;
use super::search::strategy::Strategy;
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role, Shape, Side};
use crate::puzzle::{Explain, Puzzle};
use crate::text::{counted, push_array, push_field, push_number, push_solvable};

impl Explain for Traffic {
    fn write_json(
        board: &mut Board,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        let plan = if with_witness { solution(board, Strategy::DEFAULT, budget)? } else { None };
        let moves =
            if with_witness { plan.as_ref().map(|it| it.len() as u32) } else { Self::solve(board, budget)? };
        push_solvable(out, moves.is_some());
        push_field(out, "moves", moves.map(u64::from), push_number);
        if with_witness {
            let push_move = |out: &mut Vec<u8>, step: Move| {
                let sign = if step.distance < 0 { b'-' } else { b'+' };
                out.extend_from_slice(&[b'"', step.letter, sign, b'0' + step.distance.unsigned_abs(), b'"']);
            };
            push_field(out, "witness", plan, |out, plan| push_array(out, plan, push_move));
        }
        Ok(())
    }

    fn draw(board: &Board, budget: &mut Budget) -> Result<Picture, SolveError> {
        let mut panels = vec![panel("start".into(), board, &board.vehicles(), None)];
        let Some(moves) = solution(board, Strategy::DEFAULT, budget)? else {
            return Ok(Picture { headline: "trapped".into(), panels, lines: Vec::new() });
        };
        let history = reference::replay(board, &moves)
            .ok_or(SolveError::Refused("the solution does not replay, which is a bug".into()))?;
        for (index, step) in moves.iter().enumerate() {
            // After the last move the own car is gone.
            let vehicles = history.get(index + 1).map_or_else(|| &history[index][1..], Vec::as_slice);
            panels.push(panel(format!("{}. {step}", index + 1), board, vehicles, Some(step.letter)));
        }
        Ok(Picture { headline: counted(moves.len(), "move"), panels, lines: Vec::new() })
    }
}

fn panel(caption: String, board: &Board, vehicles: &[Vehicle], moved: Option<u8>) -> Panel {
    let mut panel =
        Panel::new(
            caption,
            SIDE,
            SIDE,
            |row, column| if board.is_wall(row, column) { Cell::WALL } else { Cell::FLOOR },
        );
    let own = board.vehicles()[0];
    for vehicle in vehicles {
        let role = match vehicle.letter {
            letter if letter == own.letter => Role::Player,
            letter if Some(letter) == moved => Role::Moved,
            _ if vehicle.length == 3 => Role::Secondary,
            _ => Role::Plain,
        };
        for (row, column) in vehicle.squares() {
            panel.rows[row][column] = Cell { glyph: vehicle.letter.into(), shape: Shape::Block, role };
        }
    }
    panel.exit = Some((Side::East, own.row));
    panel
}

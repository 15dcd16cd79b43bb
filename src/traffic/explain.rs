//! A board's solution as JSON and as pictures.

use serde_json::{Value, json};

use super::board::{Board, SIDE, Vehicle};
use super::puzzle::Traffic;
use super::reference;
use super::search::solver::{Strategy, solution};
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role, Shape};
use crate::puzzle::{Explain, Puzzle, Report};
use crate::text::counted;

impl Explain for Traffic {
    fn report(board: &mut Board, with_witness: bool, budget: &mut Budget) -> Result<Report, SolveError> {
        let (moves, witness) = if with_witness {
            let moves = solution(board, Strategy::DEFAULT, budget)?;
            let notation =
                moves.as_ref().map(|moves| moves.iter().map(ToString::to_string).collect::<Vec<_>>());
            (moves.map(|moves| moves.len() as u32), json!(notation))
        } else {
            (Self::solve(board, budget)?, Value::Null)
        };
        Ok(Report { is_solvable: moves.is_some(), answer: Some(("moves", json!(moves))), witness })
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
    panel.exit_row = Some(own.row);
    panel
}

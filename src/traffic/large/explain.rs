//! The solution of a board of any size as JSON, as CSV and as pictures.

use std::io::Write;

use super::board::Square;
use super::formats::layout::AnyBoard;
use super::puzzle::AnyBoards;
use super::replay::Replay;
use crate::parallel::{Budget, SolveError};
use crate::picture::{Cell, Panel, Picture, Role};
use crate::puzzle::{Explain, Metric};
use crate::text::{counted, push_array, push_field, push_number, push_solvable, push_string};
use crate::traffic::puzzle::Traffic;

impl Explain for AnyBoards {
    fn write_json(
        board: &mut AnyBoard,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        let (board, metric) = match board {
            AnyBoard::Small(board) => return Traffic::write_json(board, with_witness, budget, out),
            AnyBoard::Large(board, metric) => (board, *metric),
        };
        let solution = super::solve::solver::solve(board, metric, budget)?;
        push_solvable(out, solution.is_some());
        push_field(out, metric.name(), solution.as_ref().map(|it| it.cost as u64), push_number);
        if with_witness {
            push_field(out, "witness", solution, |out, it| {
                push_array(out, board.witness(&it, metric), |out, step| push_string(out, &step));
            });
        }
        Ok(())
    }

    fn draw(board: &AnyBoard, budget: &mut Budget) -> Result<Picture, SolveError> {
        let (board, metric) = match board {
            AnyBoard::Small(board) => return Traffic::draw(board, budget),
            AnyBoard::Large(board, metric) => (board, *metric),
        };
        let mut replay = Replay::new(board);
        let mut panels = vec![panel("start".into(), &replay, None)];
        let solution = super::solve::solver::solve(board, metric, budget)?;
        for (index, slide) in solution.iter().flat_map(|it| board.counted_slides(it, metric)).enumerate() {
            replay.play(slide).expect("a solution has been replayed before");
            panels.push(panel(
                format!("{}. {}", index + 1, board.spell(slide)),
                &replay,
                Some(slide.vehicle),
            ));
        }
        Ok(Picture {
            headline: solution.map_or("trapped".into(), |it| counted(it.cost, metric.unit())),
            panels,
            lines: Vec::new(),
        })
    }
}

fn panel(caption: String, replay: &Replay, moved: Option<usize>) -> Panel {
    let (board, grid) = (&replay.board, replay.board.grid());
    let panel = Panel::new(caption, board.rows, board.columns, |row, column| match grid[row][column] {
        Square::Empty => Cell::FLOOR,
        Square::Wall => Cell::WALL,
        Square::Vehicle(0) if replay.has_left => Cell::FLOOR,
        Square::Vehicle(0) => Cell::named(0, Role::Player),
        Square::Vehicle(index) if Some(index) == moved => Cell::named(index, Role::Moved),
        Square::Vehicle(index) => {
            Cell::named(index, if board.vehicles[index].length > 2 { Role::Secondary } else { Role::Plain })
        }
    });
    Panel { exit: Some((board.exit.side, board.exit.lane)), names: board.names.clone(), ..panel }
}

/// Appends a `car,move` table. The own car stops at the edge, and a trapped board has only the header.
pub(crate) fn write_move_table(
    board: &AnyBoard,
    budget: &mut Budget,
    out: &mut Vec<u8>,
) -> Result<(), SolveError> {
    let (metric, board) = (board.metric(), board.to_large());
    out.extend_from_slice(b"car,move\n");
    for slide in super::solve::solver::solve(&board, metric, budget)?
        .iter()
        .flat_map(|it| board.counted_slides(it, Metric::Steps))
    {
        let _ = writeln!(out, "{},{}", board.names[slide.vehicle], slide.distance);
    }
    Ok(())
}

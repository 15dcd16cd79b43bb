//! How the engine reads, solves, answers and writes boards.

use super::formats::dialect::{self, Dialect};
use super::formats::{judge, one_line, table};
use super::options::{BoardOptions, Format, Metric};
use super::scenario::{Scenario, Stored};
use super::solve::packed::board::SIDE;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line, push_number};

pub(crate) struct Traffic;

/// The least cost of a board, or `None` if the own car is trapped.
pub(crate) struct Fewest(pub Option<u32>, pub Metric);

impl From<Fewest> for Option<u32> {
    fn from(fewest: Fewest) -> Self {
        fewest.0
    }
}

impl Puzzle for Traffic {
    const NAME: &str = "traffic";
    const CHUNK_BYTES: usize = 48 << 10;
    const COST: Cost = Cost::Uneven;

    type Options = BoardOptions;
    type Dialect = Dialect;
    type Scenario = Scenario;
    type Answer = Fewest;

    fn is_own_line(line: &Line) -> bool {
        judge::is_unmistakable_row(line) || one_line::near_usual_length(line).is_some()
    }

    fn is_unmistakable(head: &[Line], options: &BoardOptions) -> bool {
        dialect::is_unmistakable(head, options)
    }

    #[inline]
    fn is_unbounded(scenario: &Scenario) -> bool {
        matches!(&scenario.stored, Stored::Boxed(board) if board.size() != (SIDE, SIDE))
    }

    fn heap_bytes(scenario: &Scenario) -> usize {
        match &scenario.stored {
            Stored::Packed(_) => 0,
            Stored::Boxed(board) => {
                size_of_val(&**board)
                    + size_of_val(&board.vehicles[..])
                    + size_of_val(&board.walls[..])
            }
        }
    }

    fn read_name(name: &str, head: &[Line], options: &mut BoardOptions) {
        if options.size.is_none() && head.iter().any(table::lacks_size) {
            options.size = table::size_in_name(name);
        }
    }

    fn dialect(head: &[Line], options: &BoardOptions) -> Dialect {
        Dialect::of(head, options)
    }

    fn evident_dialect(text: &[u8], options: &BoardOptions) -> Option<Dialect> {
        Dialect::evident(text, options)
    }

    fn describe(dialect: Dialect) -> &'static str {
        match dialect.format {
            Format::Judge => "Traffic Jam boards in the judge's format",
            Format::Grid => "Traffic Jam boards as bare grids",
            Format::Line => "Traffic Jam boards of one line each",
            Format::Csv => "Traffic Jam boards as CSV",
            Format::ExitGrid => "Traffic Jam boards as exit grids",
            Format::Jams => "Traffic Jam boards in the jams format",
        }
    }

    fn can_lose_rows(dialect: Dialect) -> bool {
        dialect.format == Format::Grid
    }

    fn starts_scenario(head: &[Line], options: &BoardOptions) -> bool {
        dialect::starts_board(head, options)
    }

    fn is_terminated(dialect: Dialect) -> bool {
        dialect.format == Format::Judge
    }

    fn next_cut(dialect: Dialect, text: &[u8], from: usize) -> Option<Cut> {
        dialect.next_start(text, from).map(Cut::between)
    }

    #[inline]
    fn read(dialect: Dialect, cursor: &mut Cursor) -> Item<Scenario> {
        dialect.read(cursor)
    }

    #[inline]
    fn solve(scenario: &mut Scenario, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Ok(Fewest(scenario.distance(budget)?, scenario.metric))
    }

    #[inline]
    fn write_answer(&Fewest(cost, metric): &Fewest, number: u64, out: &mut Vec<u8>) {
        if let Some(cost) = cost {
            out.extend_from_slice(b"Scenario #");
            push_number(out, number);
            out.extend_from_slice(b" requires ");
            push_number(out, cost.into());
            out.extend_from_slice(if metric == Metric::Moves {
                b" moves.\n"
            } else {
                b" steps.\n"
            });
        } else {
            out.extend_from_slice(b"You are trapped in scenario #");
            push_number(out, number);
            out.extend_from_slice(b".\n");
        }
    }

    const IS_BATCHED: bool = true;
    const EASIEST_INPUT: &str = "1\n......\n......\nxx....\n......\n......\n......\n0\n";

    #[inline]
    fn write(scenario: &Scenario, options: &BoardOptions, out: &mut Vec<u8>) -> Result<(), String> {
        match (&scenario.stored, options.format.unwrap_or(Format::Judge)) {
            (Stored::Packed(board), Format::Judge) if board.walls == 0 => {
                judge::write(&board.with_judge_letters(), out);
                Ok(())
            }
            (_, format) => scenario.board().write_as(format, out),
        }
    }

    fn terminator(options: &BoardOptions) -> &'static [u8] {
        if options.format.is_none_or(|format| format == Format::Judge) { b"0\n" } else { b"" }
    }

    fn write_own_text(scenario: &Scenario, out: &mut Vec<u8>) {
        match &scenario.stored {
            Stored::Packed(board) if judge::keeps_letters(board) => judge::write(board, out),
            _ => scenario.board().write_own_text(out),
        }
    }
}

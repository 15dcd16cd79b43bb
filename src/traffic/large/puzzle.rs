//! How the engine reads, solves, answers and judges boards of every size.

use std::io::Write;

use super::formats::layout::{AnyBoard, AnyFormat, AnyLayout};
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{BoardOptions, Check, Cost, Cut, Item, Metric, Mismatch, Puzzle, Transcript};
use crate::text::{Cursor, Line};
use crate::traffic::puzzle::Traffic;

pub(crate) struct AnyBoards;

/// The least cost of a board, or `None` if the own car is trapped.
pub(crate) struct Fewest(pub Option<u32>, pub Metric);

impl From<Fewest> for Option<u32> {
    fn from(fewest: Fewest) -> Self {
        fewest.0
    }
}

impl Puzzle for AnyBoards {
    const NAME: &str = Traffic::NAME;
    const CHUNK_BYTES: usize = Traffic::CHUNK_BYTES;
    const COST: Cost = Cost::Uneven;

    type Layout = AnyLayout;
    type Scenario = AnyBoard;
    type Answer = Fewest;

    fn is_own_line(line: &Line) -> bool {
        Traffic::is_own_line(line)
    }

    fn is_unmistakable(head: &[Line], options: BoardOptions) -> bool {
        AnyLayout::unmistakable(head, options).is_some()
    }

    fn layout(head: &[Line], options: BoardOptions) -> AnyLayout {
        AnyLayout::of(head, options)
    }

    fn describe(layout: AnyLayout) -> &'static str {
        match layout.format {
            AnyFormat::Plain(layout) => Traffic::describe(layout),
            AnyFormat::ExitGrid => "Traffic Jam boards as exit grids",
            AnyFormat::Table => "Traffic Jam boards as CSV",
            AnyFormat::Jams => "Traffic Jam boards in the jams format",
        }
    }

    fn can_lose_step(layout: AnyLayout) -> bool {
        matches!(layout.format, AnyFormat::Plain(layout) if Traffic::can_lose_step(layout))
    }

    fn starts_scenario(head: &[Line], options: BoardOptions) -> bool {
        Traffic::starts_scenario(head, options) || Self::is_unmistakable(head, options)
    }

    fn is_terminated(layout: AnyLayout) -> bool {
        matches!(layout.format, AnyFormat::Plain(layout) if Traffic::is_terminated(layout))
    }

    fn next_cut(layout: AnyLayout, text: &[u8], from: usize) -> Option<Cut> {
        layout.next_start(text, from).map(Cut::between)
    }

    #[inline]
    fn read(layout: AnyLayout, cursor: &mut Cursor) -> Item<AnyBoard> {
        layout.read(cursor)
    }

    #[inline]
    fn is_unbounded(board: &AnyBoard) -> bool {
        matches!(board, AnyBoard::Large(..))
    }

    #[inline]
    fn solve(board: &mut AnyBoard, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Ok(match board {
            AnyBoard::Small(board) => Fewest(Traffic::solve(board, budget)?, Metric::Moves),
            AnyBoard::Large(board, metric) => {
                Fewest(super::solve::solver::solve(board, *metric, budget)?.map(|it| it.cost as u32), *metric)
            }
        })
    }

    #[inline]
    fn write_answer(&Fewest(count, metric): &Fewest, number: u64, out: &mut Vec<u8>) {
        match count {
            Some(steps) if metric == Metric::Steps => {
                _ = writeln!(out, "Scenario #{number} requires {steps} steps.");
            }
            _ => Traffic::write_answer(&count, number, out),
        }
    }
}

impl Check for AnyBoards {
    type Expected = Fewest;

    fn expect(board: &mut AnyBoard, budget: &mut Budget) -> Result<Fewest, SolveError> {
        Self::solve(board, budget)
    }

    fn judge(expected: &Fewest, number: u64, transcript: &mut Transcript) -> Result<(), Mismatch> {
        transcript.expect_answer::<Self>(expected, number)
    }
}

//! How the engine reads, solves and answers boards.

use super::board::Board;
use super::formats::grid::is_unmistakable_row;
use super::formats::layout::{Format, Layout};
use super::formats::one_line::one_line_board;
use super::formats::parse::read;
use super::search::solver::fewest_moves;
use super::search::strategy::Strategy;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{BoardOptions, Cost, Cut, Item, Puzzle};
use crate::text::{Cursor, Line, push_number};

pub(crate) struct Traffic;

impl Puzzle for Traffic {
    const NAME: &str = "traffic";
    const CHUNK_BYTES: usize = 48 << 10;
    const COST: Cost = Cost::Uneven;

    type Layout = Layout;
    type Scenario = Board;
    type Answer = Option<u32>;

    fn is_own_line(line: &Line) -> bool {
        is_unmistakable_row(line) || one_line_board(line).is_some()
    }

    fn layout(head: &[Line], options: BoardOptions) -> Layout {
        Layout::of(head, options)
    }

    fn describe(layout: Layout) -> &'static str {
        match layout.format {
            Format::Counted => "Traffic Jam boards in the judge's format",
            Format::Bare => "Traffic Jam boards as bare grids",
            Format::OneLine => "Traffic Jam boards of one line each",
        }
    }

    fn can_lose_step(layout: Layout) -> bool {
        layout.format == Format::Bare
    }

    fn starts_scenario(head: &[Line], options: BoardOptions) -> bool {
        Layout::of(head, options).starts_board(head)
    }

    fn is_terminated(layout: Layout) -> bool {
        layout.format == Format::Counted
    }

    fn next_cut(layout: Layout, text: &[u8], from: usize) -> Option<Cut> {
        layout.next_start(text, from).map(Cut::between)
    }

    #[inline]
    fn read(layout: Layout, cursor: &mut Cursor) -> Item<Board> {
        read(layout, cursor)
    }

    #[inline]
    fn solve(board: &mut Board, budget: &mut Budget) -> Result<Option<u32>, SolveError> {
        fewest_moves(board, Strategy::DEFAULT, budget)
    }

    #[inline]
    fn write_answer(answer: &Option<u32>, number: u64, out: &mut Vec<u8>) {
        if let Some(moves) = *answer {
            out.extend_from_slice(b"Scenario #");
            push_number(out, number);
            out.extend_from_slice(b" requires ");
            push_number(out, moves.into());
            out.extend_from_slice(b" moves.\n");
        } else {
            out.extend_from_slice(b"You are trapped in scenario #");
            push_number(out, number);
            out.extend_from_slice(b".\n");
        }
    }
}

//! Meets a request for boards.

use std::ops::{Range, RangeInclusive};

use super::planner::{Planner, check_depths};
use super::profiles::of_profile;
use super::walls::{of_depth, with_walls};
use crate::error::Error;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Generate, Jobs, Profile, Puzzle, Request, Rng, Size, TextFormat};
use crate::text::push_number;
use crate::traffic::board::Board;
use crate::traffic::puzzle::Traffic;

impl Generate for Traffic {
    const IS_BATCHED: bool = true;
    const MAIN_SIZE: Size = Size::Vehicles;
    const DEPTH: Size = Size::Moves;
    const SIZES: &[(Size, RangeInclusive<usize>)] =
        &[(Size::Vehicles, 1..=18), (Size::Moves, 1..=usize::MAX), (Size::Walls, 0..=20)];

    fn job_size(request: &Request) -> u64 {
        if request.profile == Profile::Random { 512 } else { 16 }
    }

    fn generate(request: &Request, rng: &mut Rng) -> Option<Board> {
        match (request.range(Size::Moves), request.range(Size::Walls)) {
            (None, None) => of_profile(request, rng),
            (None, Some(walls)) => with_walls(request, &walls, rng),
            (Some(moves), _) => of_depth(request, &moves, rng),
        }
    }

    fn check_request(request: &Request, count: u64) -> Result<(), Error> {
        Self::check_options(request)?;
        request.range(Size::Moves).map_or(Ok(()), |moves| check_depths(request, &moves, count))
    }

    fn planned_jobs(request: &Request, indices: Range<u64>) -> Option<Jobs<Board>> {
        let moves = request.range(Size::Moves).filter(|_| request.range(Size::Walls).is_none())?;
        Some(Box::new(Planner::new(request, moves).jobs(indices)))
    }

    fn write_requested(request: &Request, board: &Board, out: &mut Vec<u8>) {
        if request.range(Size::Walls).is_none() {
            return Self::write_scenario(board, out);
        }
        board.write_one_line(b'o', out);
        out.push(b'\n');
    }

    fn terminator_for(request: &Request) -> &'static [u8] {
        if request.range(Size::Walls).is_none() { Self::terminator() } else { b"" }
    }

    fn write_identity(board: &Board, out: &mut Vec<u8>) {
        out.extend(
            [board.east_links, board.south_links, board.own, board.walls]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
    }

    fn write_own_text(board: &Board, out: &mut Vec<u8>) {
        if board.fits_judge_format() {
            Self::write_scenario(board, out);
        } else {
            out.extend(board.to_string().bytes());
        }
    }

    fn measure(board: &Board, size: Size) -> Option<usize> {
        match size {
            Size::Vehicles => Some(board.vehicle_count()),
            Size::Walls => Some(board.walls.count_ones() as usize),
            _ => None,
        }
    }

    fn write_as(board: &Board, format: TextFormat, out: &mut Vec<u8>) -> Result<(), &'static str> {
        let fits = format == TextFormat::Judge && board.walls == 0;
        fits.then(|| Self::write_scenario(&board.with_judge_letters(), out)).ok_or("it has no walls")
    }

    fn depth(board: &mut Board, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(Self::solve(board, budget)?.map(|moves| moves as usize))
    }

    fn write_scenario(board: &Board, out: &mut Vec<u8>) {
        push_number(out, board.vehicle_count() as u64);
        out.push(b'\n');
        board.write_rows(out);
    }
}

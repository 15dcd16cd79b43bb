//! Draws random boards of a given size, and measures and writes boards of any size.

use std::ops::RangeInclusive;

use super::board::{Exit, LargeBoard, MAX_SIDE};
use super::formats::layout::AnyBoard;
use super::formats::listed::serial_names;
use super::puzzle::AnyBoards;
use crate::error::Error;
use crate::parallel::{Budget, Pool, SolveError};
use crate::puzzle::{Generate, Metric, Profile, Puzzle, Request, Rng, Size, TextFormat};
use crate::traffic::board::{SIDE, Vehicle};
use crate::traffic::puzzle::Traffic;

/// The letters that an exit grid has.
const MAX_VEHICLES: usize = 60;
const ATTEMPTS: usize = 2_000;

fn board_size_of(request: &Request) -> (usize, usize) {
    request.board_size.unwrap_or((SIDE, SIDE))
}

/// By default, vehicles cover from a third to two thirds of the squares.
fn vehicle_counts(request: &Request) -> RangeInclusive<usize> {
    let squares = board_size_of(request).0 * board_size_of(request).1;
    request.size(Size::Vehicles, (squares / 7).max(1)..=(2 * squares / 7).clamp(1, MAX_VEHICLES))
}

/// `None` if the vehicles and the walls drawn did not all find a place.
fn random_board(request: &Request, rng: &mut Rng) -> Option<LargeBoard> {
    let ((rows, columns), count) = (board_size_of(request), rng.within(&vehicle_counts(request)));
    let own = Vehicle::horizontal((rows - 1) / 2, rng.below(columns / 2), 2);
    let (mut vehicles, mut taken) = (vec![own], own.squares().collect::<Vec<_>>());
    for _ in 0..100 * count {
        if vehicles.len() == count {
            break;
        }
        let is_horizontal = rng.below(2) == 0;
        let (length, row, column) = (2 + usize::from(rng.below(4) == 0), rng.below(rows), rng.below(columns));
        let vehicle = Vehicle { is_horizontal, ..Vehicle::horizontal(row, column, length) };
        let fits =
            vehicle.squares().all(|square| square.0 < rows && square.1 < columns && !taken.contains(&square));
        if fits && !(is_horizontal && row == own.row) {
            taken.extend(vehicle.squares());
            vehicles.push(vehicle);
        }
    }
    let all =
        (0..rows).filter(|&row| row != own.row).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let mut free: Vec<_> = all.filter(|square| !taken.contains(square)).collect();
    let wall_count = rng.within(&request.size(Size::Walls, 0..=0));
    if vehicles.len() < count || free.len() < wall_count {
        return None;
    }
    let mut walls: Vec<_> = (0..wall_count).map(|_| free.swap_remove(rng.below(free.len()))).collect();
    walls.sort_unstable();
    let names = std::iter::once("x".into()).chain(serial_names().map(Into::into)).take(count).collect();
    Some(LargeBoard { rows, columns, vehicles, names, walls, exit: Exit::ahead_of(own) })
}

impl Generate for AnyBoards {
    const IS_BATCHED: bool = true;
    const MAIN_SIZE: Size = Size::Vehicles;
    const DEPTH: Size = Size::Moves;
    const SIZES: &[(Size, RangeInclusive<usize>)] =
        &[(Size::Vehicles, 1..=MAX_VEHICLES), (Size::Moves, 1..=usize::MAX), (Size::Walls, 0..=100)];

    fn job_size(_: &Request) -> u64 {
        4
    }

    fn check_request(request: &Request, _: u64) -> Result<(), Error> {
        if request.profile != Profile::Random {
            return Err(Error::Invalid("--size does not go with --profile".into()));
        } else if ![board_size_of(request).0, board_size_of(request).1]
            .iter()
            .all(|side| (3..=MAX_SIDE).contains(side))
        {
            return Err(Error::Invalid(format!("--size must be from 3x3 to {MAX_SIDE}x{MAX_SIDE}")));
        }
        Self::check_options(request)
    }

    fn generate(request: &Request, rng: &mut Rng) -> Option<AnyBoard> {
        for board in (0..ATTEMPTS).filter_map(|_| random_board(request, rng)) {
            let mut board = AnyBoard::Large(Box::new(board), Metric::Moves);
            // Skipping an undecided board would make the bytes depend on how strong the solver is.
            if Self::meets(request, &mut board, &mut Budget::new(Pool::serial(), None)).ok()? {
                return Some(board);
            }
        }
        None
    }

    fn write_requested(request: &Request, board: &AnyBoard, out: &mut Vec<u8>) {
        let format = if board_size_of(request).1 == SIDE { TextFormat::ExitGrid } else { TextFormat::Grid };
        Self::write_as(board, format, out).expect("the format was chosen to hold it");
    }

    fn terminator_for(_: &Request) -> &'static [u8] {
        b""
    }

    fn write_as(board: &AnyBoard, format: TextFormat, out: &mut Vec<u8>) -> Result<(), &'static str> {
        match (board, format) {
            (AnyBoard::Small(board), TextFormat::Judge) => Traffic::write_as(board, format, out),
            _ => board.to_large().write_as(format, out),
        }
    }

    fn write_scenario(board: &AnyBoard, out: &mut Vec<u8>) {
        match board {
            AnyBoard::Small(board) => Traffic::write_scenario(board, out),
            AnyBoard::Large(board, _) => board.write_own_text(out),
        }
    }

    fn write_own_text(board: &AnyBoard, out: &mut Vec<u8>) {
        match board {
            AnyBoard::Small(board) => Traffic::write_own_text(board, out),
            AnyBoard::Large(board, _) => board.write_own_text(out),
        }
    }

    fn write_identity(board: &AnyBoard, out: &mut Vec<u8>) {
        let board = match board {
            AnyBoard::Small(board) => return Traffic::write_identity(board, out),
            AnyBoard::Large(board, _) => board.facing_east(),
        };
        if let Some(small) = board.to_small() {
            return Traffic::write_identity(&small, out);
        }
        let mut vehicles: Vec<_> =
            board.vehicles.iter().map(|it| [it.row, it.column, it.length, it.is_horizontal.into()]).collect();
        vehicles[1..].sort_unstable();
        let header = [u8::MAX.into(), board.rows, board.columns, board.exit.lane, vehicles.len()];
        let walls = board.walls.iter().flat_map(|&(row, column)| [row, column]);
        out.extend(
            header.into_iter().chain(vehicles.into_flattened()).chain(walls).map(|number| number as u8),
        );
    }

    fn measure(board: &AnyBoard, size: Size) -> Option<usize> {
        match (board, size) {
            (AnyBoard::Small(board), _) => Traffic::measure(board, size),
            (AnyBoard::Large(board, _), Size::Vehicles) => Some(board.vehicles.len()),
            (AnyBoard::Large(board, _), Size::Walls) => Some(board.walls.len()),
            _ => None,
        }
    }

    fn depth(board: &mut AnyBoard, budget: &mut Budget) -> Result<Option<usize>, SolveError> {
        Ok(Self::solve(board, budget)?.0.map(|cost| cost as usize))
    }
}

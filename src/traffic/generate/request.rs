//! Meets a request for boards.

use std::ops::{Range, RangeInclusive};

use super::annealing::{self, Order};
use super::planner::{Planner, check_depths};
use super::profiles::of_profile;
use super::sized;
use super::walls::{of_depth, with_walls};
use crate::error::Error;
use crate::puzzle::{Generate, Job, Jobs, Measure, Profile, Rng, Sink, Size};
use crate::traffic::options::{BoardOptions, BoardRequest, Format, Metric};
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::SIDE;

/// What can be asked for without `--size`.
pub(crate) const SIZES_OF_SIX: &[(Size, RangeInclusive<usize>)] =
    &[(Size::Vehicles, 1..=18), (Size::Moves, 1..=usize::MAX), (Size::Walls, 0..=20)];

/// The deepest board that is searched for. At 6×6 none has more moves: 51 without walls, and 60 with up to two.
fn max_depth(request: &BoardRequest) -> usize {
    match (request.options.metric, sized::board_size_of(request), request.range(Size::Walls)) {
        (Metric::Steps, ..) => 200,
        (_, (SIDE, SIDE), None) => 51,
        (_, (SIDE, SIDE), Some(_)) => 60,
        _ => 100,
    }
}

/// Whether the request needs the generators that work at any size.
fn is_sized(request: &BoardRequest) -> bool {
    request.options.size.is_some() || request.options.own_row.is_some() || annealing::is_needed(request)
}

fn anneal(request: &BoardRequest, depth: usize, rng: &mut Rng) -> Option<Scenario> {
    let board = Order::new(request, depth, format_of(request)).search(rng, &mut request.budget()).ok()??;
    Some(Scenario::new(board, request.options.metric))
}

impl Generate for Traffic {
    fn job_size(request: &BoardRequest) -> u64 {
        match (request.options.size, request.profile) {
            _ if annealing::is_needed(request) => 1,
            (Some(_), _) => 4,
            (None, Profile::Random) => 512,
            (None, _) => 16,
        }
    }

    fn generate(request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
        let board = match (request.range(Size::Moves), request.range(Size::Walls)) {
            _ if annealing::is_needed(request) => {
                return anneal(request, rng.within(&annealing::depths(request)), rng);
            }
            _ if is_sized(request) => return sized::generate(request, rng),
            (None, None) => of_profile(request, rng),
            (None, Some(walls)) => with_walls(request, &walls, rng),
            (Some(moves), _) => of_depth(request, &moves, rng),
        };
        Some(Scenario { metric: request.options.metric, ..board?.into() })
    }

    fn nth(request: &BoardRequest, index: u64) -> Option<Scenario> {
        if annealing::is_needed(request) {
            return anneal(request, annealing::depth_of(request, index), &mut request.rng(index));
        }
        Self::generate(request, &mut request.rng(index))
    }

    fn advice(request: &BoardRequest) -> Option<&'static str> {
        Some(match (request.range(Size::Moves), request.solvable) {
            _ if annealing::is_needed(request) => {
                "ask for fewer --moves, a larger --size, or other --vehicles and --walls"
            }
            _ if !is_sized(request) => return None,
            (Some(_), _) => "few random boards are deep, so add --profile hard or ask for fewer --moves",
            (_, Some(false)) => {
                "few roomy boards are trapped, so ask for more --vehicles or --walls, or a smaller --size"
            }
            _ => "ask for fewer --vehicles or --walls",
        })
    }

    fn check_request(request: &BoardRequest, count: u64) -> Result<(), Error> {
        if !annealing::is_needed(request) {
            Self::check_options(request)?;
        } else if request.solvable == Some(false) {
            return Err(Error::Invalid(
                "--unsolvable does not go with --minimal, --moves or --profile hard".into(),
            ));
        } else {
            Self::check_sizes(
                &request.sizes,
                &[&[(Size::Moves, 1..=max_depth(request))], Self::SIZES].concat(),
            )?;
        }
        if is_sized(request) {
            return sized::check(request, format_of(request));
        }
        Self::check_sizes(&request.sizes, SIZES_OF_SIX)?;
        request.range(Size::Moves).map_or(Ok(()), |moves| check_depths(request, &moves, count))
    }

    fn planned_jobs(request: &BoardRequest, indices: Range<u64>) -> Option<Jobs<Scenario>> {
        let is_plain = request.range(Size::Walls).is_none() && !is_sized(request);
        let jobs = Planner::new(request, request.range(Size::Moves).filter(|_| is_plain)?).jobs(indices);
        Some(Box::new(jobs.map(|job| {
            Box::new(move |sink: &mut Sink<Scenario>| job(&mut |board| sink(board.map(Scenario::from))))
                as Job<_>
        })))
    }

    fn writing_options(request: &BoardRequest) -> BoardOptions {
        BoardOptions { format: Some(format_of(request)), ..request.options }
    }
}

fn format_of(request: &BoardRequest) -> Format {
    let has_walls = request.range(Size::Walls).is_some();
    let needs_list = annealing::is_needed(request) && annealing::outgrows_letters(request) && !has_walls;
    request.options.format.unwrap_or(match request.options.size {
        Some((rows, columns)) if needs_list && rows == columns => Format::Jams,
        Some((_, SIDE)) => Format::ExitGrid,
        Some(_) => Format::Grid,
        None if has_walls => Format::Line,
        None => Format::Judge,
    })
}

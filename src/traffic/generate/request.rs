//! Meets a request for boards, with the generator that suits it.

use std::ops::{Range, RangeInclusive};

use super::annealing::{self, Annealer};
use super::planner::{Planner, check_depths};
use super::profiles::of_profile;
use super::sized;
use super::walls::{of_depth, with_walls};
use crate::error::Error;
use crate::puzzle::{GenJob, GenJobs, Generate, Measure, Profile, Rng, Sink, Size};
use crate::traffic::options::{BoardOptions, BoardRequest, Format, Metric};
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::SIDE;

/// What can be asked for without a size.
pub(crate) const SIZES_OF_SIX: &[(Size, RangeInclusive<usize>)] =
    &[(Size::Vehicles, 1..=18), (Size::Moves, 1..=usize::MAX), (Size::Walls, 0..=20)];

/// The ways to make boards. Stored seeds depend on which one a request gets.
enum Generator {
    /// Deepens a board of any size by small changes.
    Annealing,
    /// Draws boards of any size until one fits.
    Sized,
    /// The profile's own 6×6 boards.
    Profile,
    /// Those, with this many walls added.
    Walled(RangeInclusive<usize>),
    /// Boards of these depths, from the catalogue's clusters with walls added.
    DeepWalled(RangeInclusive<usize>),
    /// Boards of these depths, from the catalogue's clusters.
    Catalogue(RangeInclusive<usize>),
}

impl Generator {
    fn of(request: &BoardRequest) -> Self {
        let options = &request.options;
        let moves = request.range(Size::Moves);
        let is_hard = request.profile == Profile::Hard;
        let is_beyond_catalogue = options.own_row.is_some() || options.metric != Metric::Moves;
        let needs_annealing = match options.size {
            Some(_) => is_hard,
            None => is_beyond_catalogue && (is_hard || moves.is_some()),
        };
        let names_shape = options.size.is_some() || options.own_row.is_some();
        let is_six_only = matches!(request.profile, Profile::Edge | Profile::Adversarial);
        match (moves, request.range(Size::Walls)) {
            _ if options.is_minimal || needs_annealing => Self::Annealing,
            _ if names_shape && !(is_six_only && has_usual_shape(request)) => Self::Sized,
            (None, None) => Self::Profile,
            (None, Some(walls)) => Self::Walled(walls),
            (Some(moves), Some(_)) => Self::DeepWalled(moves),
            (Some(moves), None) => Self::Catalogue(moves),
        }
    }
}

/// Whether the size and the own row are those that a request gets if it names neither.
fn has_usual_shape(request: &BoardRequest) -> bool {
    sized::board_size_of(request) == (SIDE, SIDE) && sized::own_row(request) == SIDE / 2 - 1
}

/// The request without its size and own row, if it names only the usual ones and can be met that
/// way.
fn without_usual_shape(request: &BoardRequest) -> Option<BoardRequest> {
    let plain = request.with_options(BoardOptions { size: None, own_row: None, ..request.options });
    (has_usual_shape(request) && Traffic::check_request(&plain, 1).is_ok()).then_some(plain)
}

/// The deepest board that is searched for. At 6×6 none has more moves: 51 without walls, and 60
/// with up to two.
fn max_depth(request: &BoardRequest) -> usize {
    match (request.options.metric, sized::board_size_of(request), request.range(Size::Walls)) {
        (Metric::Steps, ..) => 200,
        (_, (SIDE, SIDE), None) => 51,
        (_, (SIDE, SIDE), Some(_)) => 60,
        _ => 100,
    }
}

fn anneal(request: &BoardRequest, depth: usize, rng: &mut Rng) -> Option<Scenario> {
    let board = Annealer::new(request, depth, format_of(request))
        .search(rng, &mut request.budget())
        .ok()??;
    Some(Scenario::new(board, request.options.metric))
}

impl Generate for Traffic {
    fn job_size(request: &BoardRequest) -> u64 {
        match Generator::of(request) {
            Generator::Annealing => 1,
            Generator::Sized => 4,
            _ if request.profile == Profile::Random => 512,
            _ => 16,
        }
    }

    fn generate(request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
        let board = match Generator::of(request) {
            Generator::Annealing => {
                return anneal(request, rng.within(&annealing::depths(request)), rng);
            }
            // Random boards come first, since stored seeds have those.
            Generator::Sized => {
                return sized::generate(request, rng)
                    .or_else(|| Self::generate(&without_usual_shape(request)?, rng));
            }
            Generator::Profile => of_profile(request, rng),
            Generator::Walled(walls) => with_walls(request, &walls, rng),
            Generator::DeepWalled(moves) | Generator::Catalogue(moves) => {
                of_depth(request, &moves, rng)
            }
        };
        Some(Scenario { metric: request.options.metric, ..board?.into() })
    }

    fn nth(request: &BoardRequest, index: u64) -> Option<Scenario> {
        let rng = &mut request.rng(index);
        match Generator::of(request) {
            Generator::Annealing => anneal(request, annealing::depth_of(request, index), rng),
            _ => Self::generate(request, rng),
        }
    }

    fn advice(request: &BoardRequest) -> Option<&'static str> {
        Some(match Generator::of(request) {
            Generator::Annealing => {
                "ask for fewer ‹moves›, a larger ‹size›, or other ‹vehicles› and ‹walls›"
            }
            Generator::Sized if request.range(Size::Moves).is_some() => {
                "few random boards are deep, so add ‹profile hard› or ask for fewer ‹moves›"
            }
            Generator::Sized if request.solvable == Some(false) => {
                "few roomy boards are trapped, so ask for more ‹vehicles› or ‹walls›, or a smaller \
                 ‹size›"
            }
            Generator::Sized => "ask for fewer ‹vehicles› or ‹walls›",
            _ => return None,
        })
    }

    fn check_request(request: &BoardRequest, count: u64) -> Result<(), Error> {
        match Generator::of(request) {
            Generator::Annealing if request.solvable == Some(false) => Err(Error::Invalid(
                "‹unsolvable› does not go with ‹minimal›, ‹moves› or ‹profile hard›".into(),
            )),
            Generator::Annealing => {
                let limits = [&[(Size::Moves, 1..=max_depth(request))], Self::SIZES].concat();
                Self::check_sizes(&request.sizes, &limits)?;
                sized::check(request, format_of(request))
            }
            Generator::Sized => {
                Self::check_options(request)?;
                sized::check(request, format_of(request))
            }
            _ => {
                Self::check_options(request)?;
                Self::check_sizes(&request.sizes, SIZES_OF_SIX)?;
                request
                    .range(Size::Moves)
                    .map_or(Ok(()), |moves| check_depths(request, &moves, count))
            }
        }
    }

    fn shortfall(request: &BoardRequest, count: u64) -> Option<String> {
        let Generator::Catalogue(moves) = Generator::of(request) else { return None };
        request.likeness().and_then(|_| Planner::new(request, moves).shortfall(count))
    }

    fn planned_jobs(request: &BoardRequest, indices: Range<u64>) -> Option<GenJobs<Scenario>> {
        let Generator::Catalogue(moves) = Generator::of(request) else { return None };
        let jobs = Planner::new(request, moves).jobs(indices);
        Some(Box::new(jobs.map(|job| {
            Box::new(move |sink: &mut Sink<Scenario>| {
                job(&mut |board| sink(board.map(Scenario::from)));
            }) as GenJob<_>
        })))
    }

    fn writing_options(request: &BoardRequest) -> BoardOptions {
        BoardOptions { format: Some(format_of(request)), ..request.options }
    }
}

fn format_of(request: &BoardRequest) -> Format {
    let has_walls = request.range(Size::Walls).is_some();
    let generator = Generator::of(request);
    let needs_list = matches!(generator, Generator::Annealing)
        && annealing::outgrows_letters(request)
        && !has_walls;
    let size = match generator {
        Generator::Annealing | Generator::Sized => request.options.size,
        _ => None,
    };
    request.options.format.unwrap_or(match size {
        Some((rows, columns)) if needs_list && rows == columns => Format::Jams,
        Some((_, SIDE)) => Format::ExitGrid,
        Some(_) => Format::Grid,
        None if has_walls => Format::Line,
        None => Format::Judge,
    })
}

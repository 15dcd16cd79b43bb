//! Meets a request for boards.

use std::ops::{Range, RangeInclusive};

use super::planner::{Planner, check_depths};
use super::profiles::of_profile;
use super::sized;
use super::walls::{of_depth, with_walls};
use crate::error::Error;
use crate::puzzle::{Generate, Job, Jobs, Measure, Profile, Rng, Sink, Size};
use crate::traffic::options::{BoardOptions, BoardRequest, Format};
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::SIDE;

/// What can be asked for without `--size`.
pub(crate) const SIZES_OF_SIX: &[(Size, RangeInclusive<usize>)] =
    &[(Size::Vehicles, 1..=18), (Size::Moves, 1..=usize::MAX), (Size::Walls, 0..=20)];

impl Generate for Traffic {
    fn job_size(request: &BoardRequest) -> u64 {
        match (request.options.size, request.profile) {
            (Some(_), _) => 4,
            (None, Profile::Random) => 512,
            (None, _) => 16,
        }
    }

    fn generate(request: &BoardRequest, rng: &mut Rng) -> Option<Scenario> {
        let board = match (request.range(Size::Moves), request.range(Size::Walls)) {
            _ if request.options.size.is_some() => return sized::generate(request, rng),
            (None, None) => of_profile(request, rng),
            (None, Some(walls)) => with_walls(request, &walls, rng),
            (Some(moves), _) => of_depth(request, &moves, rng),
        };
        Some(Scenario { metric: request.options.metric, ..board?.into() })
    }

    fn check_request(request: &BoardRequest, count: u64) -> Result<(), Error> {
        Self::check_options(request)?;
        if request.options.size.is_some() {
            return sized::check(request, Self::writing_options(request).format.unwrap_or(Format::Grid));
        }
        Self::check_sizes(&request.sizes, SIZES_OF_SIX)?;
        request.range(Size::Moves).map_or(Ok(()), |moves| check_depths(request, &moves, count))
    }

    fn planned_jobs(request: &BoardRequest, indices: Range<u64>) -> Option<Jobs<Scenario>> {
        let is_plain = request.range(Size::Walls).is_none() && request.options.size.is_none();
        let jobs = Planner::new(request, request.range(Size::Moves).filter(|_| is_plain)?).jobs(indices);
        Some(Box::new(jobs.map(|job| {
            Box::new(move |sink: &mut Sink<Scenario>| job(&mut |board| sink(board.map(Scenario::from))))
                as Job<_>
        })))
    }

    fn writing_options(request: &BoardRequest) -> BoardOptions {
        let usual = match request.options.size {
            Some((_, SIDE)) => Format::ExitGrid,
            Some(_) => Format::Grid,
            None if request.range(Size::Walls).is_some() => Format::Line,
            None => Format::Judge,
        };
        BoardOptions { format: request.options.format.or(Some(usual)), ..request.options }
    }
}

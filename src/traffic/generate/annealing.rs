//! Makes a board of a given depth, at any size, by simulated annealing.
//!
//! The search changes a position that has the own car at the exit, and scores it by the farthest
//! position of its cluster. Only small clusters are allowed, so exploring one is quick and proves
//! every depth in it. Once a cluster is deep enough, a position of the wanted depth is taken from
//! it, and spare pieces are taken off that as asked.
//!
//! Stored seeds depend on every constant here and in [`mutation`](super::mutation).

use std::ops::RangeInclusive;

use super::catalogue::CATALOGUE;
use super::cluster::Cluster;
use super::mutation::{add_vehicle, add_wall, mutated};
use super::sized::{USUAL_VEHICLES, board_size_of, own_row};
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Profile, Rng, Size};
use crate::traffic::board::{MAX_SIDE, Position};
use crate::traffic::formats::judge::CONTEST_VEHICLES;
use crate::traffic::minimal::Piece;
use crate::traffic::options::{BoardRequest, Format, Metric};
use crate::traffic::solve::packed::board::SIDE;
use crate::traffic::vehicle::Vehicle;

/// The most states in a cluster. The catalogue's clusters are larger, and are worth exploring.
const MAX_STATES: usize = 700;
const MAX_STATES_AT_SIX: usize = 10_000;
/// The chance in percent of accepting a change that loses one move of depth, and one step.
const CHANCE_OF_LOSS: [usize; 2] = [4, 15];
/// The same for a change that grows the cluster by half and makes it no deeper, as a vehicle that
/// idles apart does.
const CHANCE_OF_GROWTH: usize = 10;
const FEW_MOVES: usize = 8;
/// A start is drawn from at least this many entries of the catalogue.
const FEWEST_STARTS: usize = 200;

/// Whether a crowded board of the request's size has more vehicles than a grid has letters.
pub(super) fn outgrows_letters(request: &BoardRequest) -> bool {
    request.options.size.is_some_and(|(rows, columns)| rows * columns > 144)
}

/// The depths that were asked for, or some that the size reaches easily.
pub(super) fn depths(request: &BoardRequest) -> RangeInclusive<usize> {
    let (rows, columns) = board_size_of(request);
    let deep = (rows.min(columns).pow(4) / 64).clamp(1, 20);
    request.size(
        Size::Moves,
        match (request.profile, request.options.size) {
            (Profile::Hard, None) => 30..=35,
            (Profile::Hard, Some(_)) => deep..=deep + deep / 4,
            _ => deep.div_ceil(4)..=deep,
        },
    )
}

/// The depth of the board with this index. Each run of boards has every depth once, in a random
/// order.
pub(super) fn depth_of(request: &BoardRequest, index: u64) -> usize {
    let mut depths: Vec<_> = depths(request).collect();
    let span = depths.len() as u64;
    Rng::new(request.seed, u64::MAX - index / span).shuffle(&mut depths);
    depths[(index % span) as usize]
}

/// What one board must be like.
pub(super) struct Annealer<'a> {
    request: &'a BoardRequest,
    depth: usize,
    vehicles: RangeInclusive<usize>,
    walls: RangeInclusive<usize>,
}

impl<'a> Annealer<'a> {
    pub fn new(request: &'a BoardRequest, depth: usize, format: Format) -> Self {
        let walls = request.size(Size::Walls, 0..=0);
        let is_for_judge = request.options.size.is_none() && request.range(Size::Walls).is_none();
        let most = if is_for_judge {
            CONTEST_VEHICLES
        } else if outgrows_letters(request) {
            usize::MAX
        } else {
            USUAL_VEHICLES
        };
        let vehicles = request.size(
            Size::Vehicles,
            1..=most.min(format.most_vehicles()).min(MAX_SIDE * MAX_SIDE / 2),
        );
        Self { request, depth, vehicles, walls }
    }

    /// A board, unless the search gives up. It goes on for longer the nearer it has come.
    pub fn search(
        &self,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Position>, SolveError> {
        let (rows, columns) = board_size_of(self.request);
        let area = rows * columns;
        let is_six = (rows, columns) == (SIDE, SIDE);
        let metric = self.request.options.metric;
        // The position that is being changed and its cluster's depth and size, and the step and
        // depth of this start's best.
        let mut current = None::<(Position, usize, usize)>;
        let mut best = (0, 0);
        let mut deepest = 0;
        for step in 0.. {
            budget.check()?;
            if step
                > 150 * area + (0..6).fold(3_000 * area, |steps, _| steps * deepest / self.depth)
            {
                break;
            }
            // A start from the catalogue is nearly deep enough, so at first another start pays
            // better than a change.
            current.take_if(|_| {
                step > best.0 + if is_six { step / 500 } else { (10 + 4 * best.1) * area }
            });
            let board = match &current {
                Some((board, ..)) => mutated(board.clone(), &self.walls, rng),
                None => self.first_board(rng),
            };
            let is_allowed = self.walls.contains(&board.walls.len())
                && (!is_six || board.vehicles.len() <= self.vehicles.end() + 1);
            let limit = if is_six { MAX_STATES_AT_SIX } else { MAX_STATES };
            let Some(cluster) = is_allowed.then(|| Cluster::of(&board, metric, limit)).flatten()
            else {
                continue;
            };
            let depth = cluster.depth().min(self.depth);
            deepest = deepest.max(depth);
            if depth == self.depth {
                let puzzle = cluster.position(&board, depth, |count| rng.below(count));
                if let Some(puzzle) = self.trimmed(puzzle, rng, budget)? {
                    return Ok(Some(puzzle));
                }
                current = None;
            } else if current
                .as_ref()
                .is_none_or(|&(_, depth, size)| accepts(&cluster, (depth, size), metric, rng))
            {
                if current.is_none() || depth > best.1 {
                    best = (step, depth);
                }
                current = Some((
                    cluster.position(&board, 0, |count| rng.below(count)),
                    depth,
                    cluster.size(),
                ));
            }
        }
        Ok(None)
    }

    /// A board of the catalogue, if the one drawn suits the request, and otherwise a crowded one.
    fn first_board(&self, rng: &mut Rng) -> Position {
        let size = board_size_of(self.request);
        let row = self.request.options.own_row;
        let known = (size == (SIDE, SIDE))
            .then(|| self.known_board(rng))
            .filter(|board| row.is_none_or(|row| board.own_car().row == row));
        let most = match size {
            _ if known.is_some() => 0,
            (SIDE, SIDE) => *self.vehicles.end(),
            _ => usize::MAX,
        };
        let own = Vehicle::horizontal(own_row(self.request), size.1 - 2, 2);
        let mut board = known.unwrap_or(Position::unchecked(size, vec![own]));
        (0..*self.walls.start()).for_each(|_| add_wall(&mut board, rng));
        while board.vehicles.len() < most && add_vehicle(&mut board, rng) {}
        if size == (SIDE, SIDE) { board } else { self.jammed(board, rng) }
    }

    /// Changes a board until few moves are legal. Gaps all over a large board would multiply its
    /// states.
    fn jammed(&self, mut board: Position, rng: &mut Rng) -> Position {
        let mut moves = board.slides().len();
        let mut tries = 0..20 * board.rows * board.columns;
        while moves > FEW_MOVES && tries.next().is_some() {
            let other = mutated(board.clone(), &self.walls, rng);
            if let fewer = other.slides().len()
                && fewer <= moves
            {
                board = other;
                moves = fewer;
            }
        }
        board
    }

    /// A board of about the depth wanted. If it is to get walls it falls just short, so that they
    /// must matter.
    fn known_board(&self, rng: &mut Rng) -> Position {
        let at_least = |depth: usize| CATALOGUE.partition_point(|entry| entry.depth() >= depth);
        let end = at_least(self.depth - 1).max(FEWEST_STARTS);
        let first = at_least(self.depth + if *self.walls.start() == 0 { 5 } else { 0 })
            .min(end - FEWEST_STARTS);
        let board = CATALOGUE[rng.within(&(first..=end - 1))].board();
        Position::unchecked(
            (SIDE, SIDE),
            if rng.percent(50) { board } else { board.mirrored() }.vehicles(),
        )
    }

    /// Takes off spare pieces: all of them for a minimal board, and otherwise the vehicles that are
    /// too many.
    ///
    /// One pass leaves a minimal board, since a piece that the cost needs is still needed once
    /// others are gone.
    fn trimmed(
        &self,
        mut board: Position,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Position>, SolveError> {
        let options = &self.request.options;
        let cost = (self.depth as u32, self.request.options.metric);
        rng.shuffle(&mut board.vehicles[1..]);
        for piece in board.pieces() {
            if board.walls.len() < *self.walls.start()
                || board.vehicles.len() < *self.vehicles.start()
            {
                return Ok(None);
            }
            let is_surplus =
                matches!(piece, Piece::Vehicle(_)) && board.vehicles.len() > *self.vehicles.end();
            if options.is_minimal || is_surplus {
                board = board.without_spare(piece, cost, budget)?.unwrap_or(board);
            }
        }
        board.name_in_sequence();
        Ok((self.vehicles.contains(&board.vehicles.len())
            && self.walls.contains(&board.walls.len()))
        .then_some(board))
    }
}

/// Whether the search moves on to a cluster from one of this depth and size.
fn accepts(
    cluster: &Cluster,
    (depth, size): (usize, usize),
    metric: Metric,
    rng: &mut Rng,
) -> bool {
    let is_idle_growth = cluster.depth() <= depth && 2 * cluster.size() > 3 * size;
    (cluster.depth()..depth).all(|_| rng.percent(CHANCE_OF_LOSS[metric as usize]))
        && (!is_idle_growth || rng.percent(CHANCE_OF_GROWTH))
}

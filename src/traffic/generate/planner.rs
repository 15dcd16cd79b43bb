//! Plans a corpus of boards of chosen depths, all distinct for as long as the catalogue lasts.
//!
//! The plan is serial and cheap: it says which cluster and depth each board has, and which of the
//! positions there it is. Depths take turns, and clusters that have not been used come first. Jobs
//! then explore the clusters in parallel. Exploring is the cost, so in a larger corpus a cluster
//! gives several boards a visit.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use ahash::{AHashMap, AHashSet};

use super::catalogue::{CATALOGUE, Entry};
use super::profiles::lettered;
use crate::error::Error;
use crate::puzzle::{GenJob, Likeness, Rng, Sink, Size};
use crate::traffic::fleet::Fleet;
use crate::traffic::formats::judge::CONTEST_VEHICLES;
use crate::traffic::options::BoardRequest;
use crate::traffic::solve::packed::board::Packed;
use crate::traffic::solve::packed::cluster::with_explorer;

/// Up to this index every board has a visit of its own, and a job has one board of each depth.
const SMALL_CORPUS: u64 = 1024;
const BOARDS_PER_JOB: usize = 512;
/// The stream of the seed that orders the clusters. The streams of boards count up from 0.
const ORDER_STREAM: u64 = u64::MAX;

fn boards_per_visit(index: u64) -> u64 {
    1 + (index / SMALL_CORPUS).min(3) + index / 50_000
}

/// The clusters of at least this depth that have the vehicles asked for.
pub(crate) fn eligible(
    request: &BoardRequest,
    depth: usize,
) -> impl Iterator<Item = &'static Entry> + Clone + use<> {
    let vehicles = request.size(Size::Vehicles, 1..=CONTEST_VEHICLES);
    CATALOGUE
        .iter()
        .take_while(move |entry| entry.depth() >= depth)
        .filter(move |entry| vehicles.contains(&entry.board().vehicle_count()))
}

/// The deepest of the eligible clusters of each fleet.
fn one_of_each_fleet(
    request: &BoardRequest,
    depth: usize,
) -> impl Iterator<Item = &'static Entry> + use<> {
    let mut seen = AHashSet::new();
    eligible(request, depth)
        .filter(move |entry| seen.insert(Fleet::of_packed(&entry.board()).digest))
}

/// Refuses depths that the catalogue does not have, and more distinct boards than it has.
pub(crate) fn check_depths(
    request: &BoardRequest,
    moves: &RangeInclusive<usize>,
    count: u64,
) -> Result<(), Error> {
    let deepest = eligible(request, 1).next().map_or(0, Entry::depth);
    if deepest < *moves.end() {
        let vehicles = request.size(Size::Vehicles, 1..=CONTEST_VEHICLES);
        let overall = CATALOGUE.first().map_or(0, Entry::depth);
        return Err(Error::Invalid(format!(
            "we have no board of {} moves with {} to {} vehicles; the most is {deepest} moves, and \
             {overall} with any ‹vehicles›",
            moves.end(),
            vehicles.start(),
            vehicles.end()
        )));
    }
    if request.range(Size::Walls).is_some() {
        return Ok(());
    }
    let (capacity, kind) = match request.likeness() {
        None => return Ok(()),
        Some(Likeness::Group) => (
            one_of_each_fleet(request, *moves.start()).count() as u64,
            "boards of different groups",
        ),
        Some(Likeness::Same) => {
            let positions = eligible(request, *moves.start())
                .flat_map(|entry| moves.clone().map(|depth| u64::from(entry.count_at(depth))));
            // Each cluster has a mirror image.
            (2 * positions.sum::<u64>(), "distinct boards")
        }
    };
    if count > capacity {
        return Err(Error::Invalid(format!(
            "we cannot give {count} {kind} with these options; the most is {capacity}"
        )));
    }
    Ok(())
}

struct Source {
    entry: &'static Entry,
    is_mirrored: bool,
    visits: u32,
}

/// The clusters that have positions left at one depth.
struct Queue {
    depth: usize,
    sources: Vec<u32>,
    next: usize,
    /// The passes through `sources` so far. A cluster with more visits than that is passed over.
    passes: u32,
}

/// One board of the plan.
#[derive(Clone, Copy)]
struct Pick {
    entry: &'static Entry,
    is_mirrored: bool,
    depth: usize,
    /// How many positions of this depth the cluster has given before.
    ordinal: u32,
}

pub(crate) struct Planner {
    seed: u64,
    moves: RangeInclusive<usize>,
    sources: Vec<Source>,
    /// The deepest first, so that a visit can go on to the next depths.
    queues: VecDeque<Queue>,
    given: AHashMap<(u32, usize), u32>,
    /// The cluster being visited, and how many boards it has given on this visit.
    visit: (u32, u64),
    /// What counts as a repeat, if none may be made.
    likeness: Option<Likeness>,
}

impl Planner {
    pub fn new(request: &BoardRequest, moves: RangeInclusive<usize>) -> Self {
        let both_ways =
            |entry| [false, true].map(|is_mirrored| Source { entry, is_mirrored, visits: 0 });
        let mut sources: Vec<_> = if request.is_one_per_group {
            one_of_each_fleet(request, *moves.start()).flat_map(both_ways).collect()
        } else {
            eligible(request, *moves.start()).flat_map(both_ways).collect()
        };
        Rng::new(request.seed, ORDER_STREAM).shuffle(&mut sources);
        if request.is_one_per_group {
            // A cluster and its mirror image are of one group, so only the one that the shuffle put
            // first stays.
            let mut seen = AHashSet::new();
            sources.retain(|source| seen.insert(std::ptr::from_ref(source.entry)));
        }
        // A cluster that is far deeper than needed costs more to explore, and varies less near its
        // goals.
        sources.sort_by_key(|source| source.entry.depth() > moves.end() + 4);
        let (queues, given) = Default::default();
        let mut planner = Self {
            seed: request.seed,
            moves,
            sources,
            queues,
            given,
            visit: (0, u64::MAX),
            likeness: request.likeness(),
        };
        planner.queues =
            planner.moves.clone().rev().map(|depth| planner.full_queue(depth)).collect();
        planner
    }

    fn full_queue(&self, depth: usize) -> Queue {
        let sources = (0..)
            .zip(&self.sources)
            .filter(|(_, source)| source.entry.depth() >= depth)
            .map(|(index, _)| index)
            .collect();
        Queue { depth, sources, next: 0, passes: 0 }
    }

    fn has_left(&self, source: u32, depth: usize) -> bool {
        let Source { entry, visits, .. } = self.sources[source as usize];
        let is_used_up = self.likeness == Some(Likeness::Group) && visits > 0;
        !is_used_up
            && self.given.get(&(source, depth)).copied().unwrap_or(0) < entry.count_at(depth)
    }

    /// Picks the cluster that gives the next board of a queue's depth. Returns `None` once no
    /// cluster has such a position left.
    fn next_source(&mut self, queue: &mut Queue) -> Option<u32> {
        loop {
            let Some(&source) = queue.sources.get(queue.next) else {
                queue.sources.retain(|&source| self.has_left(source, queue.depth));
                let fewest_visits = queue
                    .sources
                    .iter()
                    .map(|&source| self.sources[source as usize].visits)
                    .min()?;
                queue.next = 0;
                queue.passes = fewest_visits.max(queue.passes + 1);
                continue;
            };
            queue.next += 1;
            if self.sources[source as usize].visits <= queue.passes
                && self.has_left(source, queue.depth)
            {
                self.sources[source as usize].visits += 1;
                return Some(source);
            }
        }
    }

    fn pick(&mut self, index: u64) -> Option<Pick> {
        let mut queue = self.queues.pop_front()?;
        let depth = queue.depth;
        if self.visit.1 >= boards_per_visit(index) || !self.has_left(self.visit.0, depth) {
            let Some(source) = self.next_source(&mut queue) else {
                // A depth that has run out drops out of a distinct corpus, and starts over in any
                // other.
                if self.likeness.is_none()
                    && self.given.extract_if(|key, _| key.1 == depth).count() > 0
                {
                    self.queues.push_front(self.full_queue(depth));
                }
                return self.pick(index);
            };
            self.visit = (source, 0);
        }
        self.queues.push_back(queue);
        self.visit.1 += 1;
        let source = &self.sources[self.visit.0 as usize];
        let given = self.given.entry((self.visit.0, depth)).or_default();
        *given += 1;
        Some(Pick {
            entry: source.entry,
            is_mirrored: source.is_mirrored,
            depth,
            ordinal: *given - 1,
        })
    }

    /// Names the depths that run out of boards before a corpus of `count` is whole, if any do.
    pub fn shortfall(mut self, count: u64) -> Option<String> {
        self.likeness?;
        let mut boards = vec![0u64; self.moves.end() + 1];
        for pick in (0..count).map_while(|index| self.pick(index)) {
            boards[pick.depth] += 1;
        }
        let most = *boards.iter().max()?;
        let short: Vec<_> = self
            .moves
            .filter(|&depth| boards[depth] + 1 < most)
            .map(|depth| format!("{} of {depth}", boards[depth]))
            .collect();
        if short.is_empty() {
            return None;
        }
        Some(format!(
            "some depths ran short: the others have up to {most} boards each, but there are only \
             {} moves",
            short.join(", ")
        ))
    }

    /// The jobs that make the boards with these indices. The plan before them is made and dropped.
    pub fn jobs(mut self, indices: Range<u64>) -> impl Iterator<Item = GenJob<Packed>> {
        let mut next = 0;
        let plan_job = move || loop {
            let first = next;
            let seed = self.seed;
            let size =
                if first < SMALL_CORPUS { self.moves.clone().count() } else { BOARDS_PER_JOB };
            let picks: Vec<_> = (first..).take(size).map_while(|index| self.pick(index)).collect();
            next += picks.len() as u64;
            if first >= indices.end || picks.is_empty() {
                return None;
            } else if next > indices.start {
                let wanted = (indices.start.saturating_sub(first)) as usize
                    ..(indices.end.min(next) - first) as usize;
                return Some(Box::new(move |sink: &mut Sink<Packed>| {
                    make_boards(&picks, seed, first, wanted, sink);
                }) as GenJob<Packed>);
            }
        };
        std::iter::from_fn(plan_job)
    }
}

/// Shuffles a job's picks, and makes those at the `wanted` places.
fn make_boards(
    picks: &[Pick],
    seed: u64,
    first: u64,
    wanted: Range<usize>,
    sink: &mut Sink<Packed>,
) {
    let mut places: Vec<_> = (0..picks.len()).collect();
    Rng::new(seed, ORDER_STREAM - 1 - first).shuffle(&mut places);
    let todo: Vec<_> =
        picks.iter().zip(places).filter(|(_, place)| wanted.contains(place)).collect();
    let mut boards = vec![None; picks.len()];
    let mut level = Vec::new();
    with_explorer(|explorer| {
        for visit in todo.chunk_by(|a, b| std::ptr::eq(a.0.entry, b.0.entry)) {
            let start = visit[0].0.entry.board();
            explorer.load(&start, visit.iter().map(|(pick, _)| pick.depth).max().unwrap_or(0));
            let fixed = explorer.fixed_part(&start);
            for &(pick, place) in visit {
                level.clear();
                level.extend(explorer.level(pick.depth));
                // A stride that is prime and larger than any level visits every position once.
                let offset = (seed % 1_000_003 + 1)
                    * (start.east_links % 1_000_033 + u64::from(pick.is_mirrored));
                let rank = ((offset + u64::from(pick.ordinal) * 2_654_435_761) % level.len() as u64)
                    as usize;
                // Ranking the states keeps the result independent of the order of the search.
                let board = explorer.board(*level.select_nth_unstable(rank).1, &fixed);
                let board = if pick.is_mirrored { board.mirrored() } else { board };
                boards[place] =
                    lettered(board.vehicles(), &mut Rng::new(seed, first + place as u64));
            }
        }
    });
    boards.drain(wanted).for_each(sink);
}

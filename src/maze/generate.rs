//! Draws mazes for each profile.

use std::ops::RangeInclusive;

use ahash::{AHashMap, AHashSet};

use super::model::Maze;
use super::point::{MAX_DIMENSIONS, Path, Point};
use super::puzzle::Mazes;
use crate::error::Error;
use crate::parallel::Budget;
use crate::puzzle::{Generate, Measure, Profile, Request, Rng, Size};

const ATTEMPTS: usize = 200;
/// A generated maze is held in memory whole.
const MAX_PATHS: usize = 50_000_000;

fn path_counts(request: &Request) -> RangeInclusive<usize> {
    let usual = match request.profile {
        Profile::Random => 0..=200,
        Profile::Hard => 100..=1000,
        Profile::Edge => 0..=8,
        Profile::Adversarial => 0..=5000,
    };
    request.size(Size::Paths, usual)
}

impl Generate for Mazes {
    fn job_size(request: &Request) -> u64 {
        (20_000
            / ((path_counts(request).end() + request.size(Size::Route, 0..=0).end()) as u64 + 10))
            .max(1)
    }

    fn generate(request: &Request, rng: &mut Rng) -> Option<Maze> {
        if let Some(lengths) = request.range(Size::Route) {
            return with_route(request, &lengths, rng);
        }
        let all_dimensions = request.size(
            Size::Dimensions,
            1 + usize::from(request.profile == Profile::Hard)..=MAX_DIMENSIONS,
        );
        let counts = path_counts(request);
        (0..ATTEMPTS).find_map(|_| {
            let dimensions = rng.within(&all_dimensions);
            let count = rng.within(&counts);
            let is_joined = request.solvable.unwrap_or_else(|| rng.percent(50));
            let maze = match request.profile {
                Profile::Hard => snake(dimensions, count, is_joined, rng),
                Profile::Edge => corner(&all_dimensions, &counts, is_joined, rng),
                Profile::Adversarial if rng.percent(70) => {
                    let dimensions =
                        if rng.percent(60) { *all_dimensions.end() } else { dimensions };
                    let few = *counts.start()..=count.min(counts.start() + 6);
                    let ends = colliding_points(dimensions, rng);
                    let count = rng.within(&few);
                    Maze::from_points(
                        dimensions,
                        ends,
                        grow(&mut ends.to_vec(), dimensions, count, None, rng),
                    )
                }
                Profile::Random | Profile::Adversarial => forest(dimensions, count, is_joined, rng),
            };
            (request.solvable.is_none()
                || request.accepts(Budget::unlimited(|budget| maze.is_connected(budget))))
            .then_some(maze)
        })
    }

    fn check_request(request: &Request, _: u64) -> Result<(), Error> {
        Self::check_options(request)?;
        let limits = [Size::Dimensions, Size::Paths, Size::Route].map(|size| (size, 0..=MAX_PATHS));
        Self::check_sizes(&request.sizes, &limits)?;
        let points = 10usize
            .saturating_pow(*request.size(Size::Dimensions, 1..=MAX_DIMENSIONS).end() as u32);
        let longest = (points - 1).min(*request.size(Size::Paths, 0..=usize::MAX).end());
        if *request.size(Size::Route, 0..=0).end() > longest {
            return Err(Error::Invalid(format!(
                "with these ‹dimensions› and ‹paths›, the longest route is {longest}"
            )));
        }
        Ok(())
    }
}

fn anywhere(dimensions: usize, rng: &mut Rng) -> Point {
    Point::from_coordinates((0..dimensions).map(|_| rng.below(10) as u8))
}

pub(super) fn scramble(paths: &mut [Path], rng: &mut Rng) {
    for path in paths.iter_mut() {
        let last = rng.below(2);
        *path = [path[1 - last], path[last]];
    }
    rng.shuffle(paths);
}

/// Grows `count` paths from `points`, and adds the points that they reach. No path crosses the
/// `barrier`: an axis, and the coordinate on it just beyond the divide.
fn grow(
    points: &mut Vec<Point>,
    dimensions: usize,
    count: usize,
    barrier: Option<(usize, u8)>,
    rng: &mut Rng,
) -> Vec<Path> {
    let mut paths = vec![Path::default(); count];
    let roots = points.len();
    let mut made = 0;
    points.resize(roots + count, Point::default());
    let (barrier_axis, divide) = barrier.unwrap_or((MAX_DIMENSIONS, 0));
    // Every choice is a toss of a coin, so none is a branch. A path that does not fit is
    // overwritten.
    while made < count {
        let known = roots + made;
        let is_latest = rng.percent(50);
        let from = points[rng.below_or(!is_latest, known, known - 1)];
        let axis = rng.below(dimensions);
        let digit = from.get(axis).wrapping_add(rng.pick(&[1, u8::MAX]));
        points[known] = from.with(axis, digit);
        paths[made] = [from, points[known]];
        made += usize::from(
            (digit <= 9) & ((axis != barrier_axis) | (digit.max(from.get(axis)) != divide)),
        );
    }
    scramble(&mut paths, rng);
    paths
}

/// Two random growths. Either both ends are on one of them, or a barrier runs between the ends.
fn forest(dimensions: usize, count: usize, is_joined: bool, rng: &mut Rng) -> Maze {
    let axis = rng.below(dimensions);
    let divide = 2 + rng.below(7) as u8;
    let barrier = (!is_joined).then_some((axis, divide));
    let mut near = Vec::with_capacity(count + 1);
    let mut far = Vec::with_capacity(count / 2 + 1);
    near.push(anywhere(dimensions, rng).with(axis, rng.below(divide.into()) as u8));
    far.push(
        anywhere(dimensions, rng).with(axis, divide + rng.below(10 - usize::from(divide)) as u8),
    );
    let share = count - rng.below(count / 2 + 1);
    let mut paths = grow(&mut near, dimensions, share, barrier, rng);
    paths.append(&mut grow(&mut far, dimensions, count - share, barrier, rng));
    rng.shuffle(&mut paths);
    let mut ends = [rng.pick(&near), rng.pick(if is_joined { &near } else { &far })];
    rng.shuffle(&mut ends);
    Maze::from_points(dimensions, ends, paths)
}

/// The point at this place on the line that winds through the whole grid, along `axes[0]` first.
pub(super) fn winding_point(axes: &[usize], mut place: u64) -> Point {
    axes.iter().fold(Point::default(), |point, &axis| {
        let digit = (place % 10) as u8;
        place /= 10;
        point.with(axis, if place.is_multiple_of(2) { digit } else { 9 - digit })
    })
}

/// One long corridor, whole or with a single gap. It follows the line that winds through the whole
/// grid.
fn snake(dimensions: usize, count: usize, is_joined: bool, rng: &mut Rng) -> Maze {
    let mut axes: Vec<usize> = (0..dimensions).collect();
    rng.shuffle(&mut axes);
    let point = |place: u64| winding_point(&axes, place);
    let places = 10u64.pow(dimensions as u32);
    let length = (count as u64 + u64::from(!is_joined)).min(places - 1);
    let first =
        (rng.below(100_000) as u64 * 100_000 + rng.below(100_000) as u64) % (places - length);
    let mut here = point(first);
    let mut step = 0;
    let mut paths: Vec<Path> = (first + 1..first + length + 1)
        .map(|place| {
            // The line runs straight for nine steps in ten.
            let next = if place % 10 != 0 && step != 0 {
                Point(here.0.wrapping_add(step))
            } else {
                point(place)
            };
            step = if place % 10 == 0 { 0 } else { next.0.wrapping_sub(here.0) };
            [std::mem::replace(&mut here, next), next]
        })
        .collect();
    if !is_joined {
        paths.swap_remove(rng.below(paths.len()));
    }
    // A small grid runs out of paths, so some are listed again.
    while paths.len() < count {
        paths.push(rng.pick(&paths));
    }
    scramble(&mut paths, rng);
    Maze::from_points(dimensions, [point(first), point(first + length)], paths)
}

/// A maze whose shortest route has a length within `lengths`: a walk that never meets itself, with
/// side paths that shorten nothing.
fn with_route(request: &Request, lengths: &RangeInclusive<usize>, rng: &mut Rng) -> Option<Maze> {
    let length = rng.within(lengths);
    let dimensions = request.size(Size::Dimensions, 1..=MAX_DIMENSIONS);
    let counts = request.size(Size::Paths, length..=length + 200);
    let dimensions = rng.within(
        &((*dimensions.start()).max(length.max(1).ilog10() as usize + 1)..=*dimensions.end()),
    );
    let count = rng.within(&((*counts.start()).max(length)..=*counts.end()));
    let mut points =
        (0..8).find_map(|_| random_walk(dimensions, length, rng)).unwrap_or_else(|| {
            let mut axes: Vec<usize> = (0..dimensions).collect();
            rng.shuffle(&mut axes);
            let first = rng
                .below((10u64.pow(dimensions as u32) - length as u64).min(1 << 31) as usize)
                as u64;
            (first..=first + length as u64).map(|place| winding_point(&axes, place)).collect()
        });
    let mut paths: Vec<Path> = points.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    let mut distances: AHashMap<_, usize> = points.iter().copied().zip(0..).collect();
    while paths.len() < count {
        let from = rng.pick(&points);
        let Some(to) = neighbour(from, dimensions, rng) else { continue };
        let near = distances[&from];
        let far = *distances.entry(to).or_insert_with(|| {
            points.push(to);
            near + 1
        });
        if near.abs_diff(far) == 1 {
            paths.push([from, to]);
        }
    }
    scramble(&mut paths, rng);
    Some(Maze::from_points(dimensions, [points[0], points[length]], paths))
}

fn neighbour(point: Point, dimensions: usize, rng: &mut Rng) -> Option<Point> {
    let axis = rng.below(dimensions);
    let digit = point.get(axis).wrapping_add(rng.pick(&[1, u8::MAX]));
    (digit <= 9).then(|| point.with(axis, digit))
}

/// The points of a walk that never meets itself, unless it gets stuck.
fn random_walk(dimensions: usize, length: usize, rng: &mut Rng) -> Option<Vec<Point>> {
    let mut points = vec![anywhere(dimensions, rng)];
    let mut seen = AHashSet::from([points[0]]);
    for last in 0..length {
        points.push(
            (0..8 * dimensions)
                .filter_map(|_| neighbour(points[last], dimensions, rng))
                .find(|&point| seen.insert(point))?,
        );
    }
    Some(points)
}

/// The smallest and largest sizes, equal ends, ends on no path, paths that all point back, and
/// repeats.
fn corner(
    all_dimensions: &RangeInclusive<usize>,
    counts: &RangeInclusive<usize>,
    is_joined: bool,
    rng: &mut Rng,
) -> Maze {
    let mut extreme = |range: &RangeInclusive<usize>| {
        let inner = rng.within(range);
        rng.pick(&[*range.start(), *range.end(), inner, inner])
    };
    let dimensions = extreme(all_dimensions);
    let count = extreme(counts);
    let mut maze = forest(dimensions, count, is_joined, rng);
    let grid_corner = Point::from_coordinates((0..dimensions).map(|_| rng.pick(&[0, 9])));
    match rng.below(6) {
        0 => maze.end = maze.start,
        1 => (maze.start, maze.end) = (grid_corner, grid_corner),
        2 => maze.start = grid_corner,
        3 => {
            let mut points = vec![grid_corner];
            maze.paths = grow(&mut points, dimensions, count, None, rng);
            maze.start = points[count];
            maze.end = grid_corner;
        }
        4 if count >= 2 => maze.paths[0] = [maze.paths[1][1], maze.paths[1][0]],
        _ => maze
            .paths
            .iter_mut()
            .for_each(|path| path.sort_by_key(|point| std::cmp::Reverse(point.0))),
    }
    maze
}

/// Two points that a badly chosen key confuses: digits in a base below 10, or in a large enough
/// base cut to 32 bits.
pub(super) fn colliding_points(dimensions: usize, rng: &mut Rng) -> Path {
    let mut differences = vec![0i64; dimensions];
    if dimensions == 1 {
        differences[0] = 8;
    } else if dimensions == MAX_DIMENSIONS && rng.percent(70) {
        // The differences are the digits of 2^32 in a usual base, so keys of 32 bits collide.
        let base = rng.pick(&[10, 10, 11, 16]);
        let mut rest = 1i64 << 32;
        for difference in &mut differences {
            *difference = if rest % base > 9 { rest % base - base } else { rest % base };
            rest = (rest - *difference) / base;
        }
    } else {
        // One step on the next axis equals this many on this one, if the base is too small.
        let axis = rng.below(dimensions - 1);
        differences[axis] = rng.pick(&[9, 9, 8, 1, dimensions.min(9) as i64]);
        differences[axis + 1] = -1;
    }
    if rng.percent(50) {
        differences.reverse();
    }
    let mut ends = Path::default();
    for (axis, difference) in differences.into_iter().enumerate() {
        let lowest = (-difference).max(0);
        let choices = 10 - difference.unsigned_abs() as usize;
        let digit = lowest + rng.below(choices) as i64;
        ends = [ends[0].with(axis, digit as u8), ends[1].with(axis, (digit + difference) as u8)];
    }
    ends
}

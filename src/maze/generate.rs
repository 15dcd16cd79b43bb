//! Draws mazes for each profile.

use std::ops::RangeInclusive;

use super::model::Path;
use super::parse::write_pair;
use super::point::{MAX_DIMENSIONS, Point};
use super::{Maze, Mazes};
use crate::contest::Generate;
use crate::corpus::{Dice, Profile, Request, Size};
use crate::text::push_number;

const ATTEMPTS: usize = 200;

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
    const IS_BATCHED: bool = true;
    const SIZES: &[(Size, RangeInclusive<usize>)] =
        &[(Size::Dimensions, 1..=MAX_DIMENSIONS), (Size::Paths, 0..=50_000_000)];

    fn job_size(request: &Request) -> u64 {
        (20_000 / (*path_counts(request).end() as u64 + 10)).max(1)
    }

    fn generate(request: &Request, dice: &mut Dice) -> Option<Maze> {
        let all_dimensions = request
            .size(Size::Dimensions, 1 + usize::from(request.profile == Profile::Hard)..=MAX_DIMENSIONS);
        let counts = path_counts(request);
        (0..ATTEMPTS).find_map(|_| {
            let (dimensions, count) = (dice.within(&all_dimensions), dice.within(&counts));
            let is_joined = request.solvable.unwrap_or_else(|| dice.percent(50));
            let maze = match request.profile {
                Profile::Hard => snake(dimensions, count, is_joined, dice),
                Profile::Edge => corner(&all_dimensions, &counts, is_joined, dice),
                Profile::Adversarial if dice.percent(70) => {
                    let dimensions = if dice.percent(60) { *all_dimensions.end() } else { dimensions };
                    let few = *counts.start()..=count.min(counts.start() + 6);
                    let ends = lookalikes(dimensions, dice);
                    let count = dice.within(&few);
                    Maze::new(dimensions, ends, grow(&mut ends.to_vec(), dimensions, count, None, dice))
                }
                Profile::Random | Profile::Adversarial => forest(dimensions, count, is_joined, dice),
            };
            (request.solvable.is_none() || request.accepts(maze.can_be_travelled())).then_some(maze)
        })
    }

    fn write_scenario(maze: &Maze, out: &mut Vec<u8>) {
        push_number(out, maze.dimensions as u64);
        out.push(b'\n');
        write_pair([maze.start, maze.end], maze.dimensions, out);
        maze.paths.iter().for_each(|&path| write_pair(path, maze.dimensions, out));
        out.extend_from_slice(b"-1\n");
    }
}

fn anywhere(dimensions: usize, dice: &mut Dice) -> Point {
    Point::from_coordinates((0..dimensions).map(|_| dice.below(10) as u8))
}

fn scramble(paths: &mut [Path], dice: &mut Dice) {
    paths.iter_mut().for_each(|path| dice.shuffle(path));
    dice.shuffle(paths);
}

/// Grows `count` paths from `points`, and adds the points that they reach. No path crosses the `barrier`:
/// an axis, and the coordinate on it just beyond the divide.
fn grow(
    points: &mut Vec<Point>,
    dimensions: usize,
    count: usize,
    barrier: Option<(usize, u8)>,
    dice: &mut Dice,
) -> Vec<Path> {
    let mut paths = Vec::with_capacity(count);
    while paths.len() < count {
        let from = if dice.percent(50) { points[points.len() - 1] } else { dice.pick(points) };
        let axis = dice.below(dimensions);
        let digit = from.get(axis).wrapping_add(dice.pick(&[1, u8::MAX]));
        if digit <= 9 && barrier != Some((axis, digit.max(from.get(axis)))) {
            points.push(from.with(axis, digit));
            paths.push([from, from.with(axis, digit)]);
        }
    }
    scramble(&mut paths, dice);
    paths
}

/// Two random growths. Either both ends are on one of them, or a barrier runs between the ends.
fn forest(dimensions: usize, count: usize, is_joined: bool, dice: &mut Dice) -> Maze {
    let (axis, divide) = (dice.below(dimensions), 2 + dice.below(7) as u8);
    let barrier = (!is_joined).then_some((axis, divide));
    let mut near = vec![anywhere(dimensions, dice).with(axis, dice.below(divide.into()) as u8)];
    let mut far =
        vec![anywhere(dimensions, dice).with(axis, divide + dice.below(10 - usize::from(divide)) as u8)];
    let share = count - dice.below(count / 2 + 1);
    let mut paths = grow(&mut near, dimensions, share, barrier, dice);
    paths.append(&mut grow(&mut far, dimensions, count - share, barrier, dice));
    dice.shuffle(&mut paths);
    let mut ends = [dice.pick(&near), dice.pick(if is_joined { &near } else { &far })];
    dice.shuffle(&mut ends);
    Maze::new(dimensions, ends, paths)
}

/// One long corridor, whole or with a single gap. It follows the line that winds through the whole grid.
fn snake(dimensions: usize, count: usize, is_joined: bool, dice: &mut Dice) -> Maze {
    let mut axes: Vec<usize> = (0..dimensions).collect();
    dice.shuffle(&mut axes);
    let point = |place: u64| {
        let digit = |rank: u32| {
            let (digit, above) = ((place / 10u64.pow(rank) % 10) as u8, place / 10u64.pow(rank + 1));
            if above % 2 == 0 { digit } else { 9 - digit }
        };
        axes.iter().zip(0..).fold(Point::default(), |point, (&axis, rank)| point.with(axis, digit(rank)))
    };
    let places = 10u64.pow(dimensions as u32);
    let length = (count as u64 + u64::from(!is_joined)).min(places - 1);
    let first = (dice.below(100_000) as u64 * 100_000 + dice.below(100_000) as u64) % (places - length);
    let mut paths: Vec<Path> =
        (first..first + length).map(|place| [point(place), point(place + 1)]).collect();
    if !is_joined {
        paths.swap_remove(dice.below(paths.len()));
    }
    // A small grid runs out of paths, so some are listed again.
    while paths.len() < count {
        paths.push(dice.pick(&paths));
    }
    scramble(&mut paths, dice);
    Maze::new(dimensions, [point(first), point(first + length)], paths)
}

/// The smallest and largest sizes, equal ends, ends on no path, paths that all point back, and repeats.
fn corner(
    all_dimensions: &RangeInclusive<usize>,
    counts: &RangeInclusive<usize>,
    is_joined: bool,
    dice: &mut Dice,
) -> Maze {
    let mut extreme = |range: &RangeInclusive<usize>| {
        let inner = dice.within(range);
        dice.pick(&[*range.start(), *range.end(), inner, inner])
    };
    let (dimensions, count) = (extreme(all_dimensions), extreme(counts));
    let mut maze = forest(dimensions, count, is_joined, dice);
    let grid_corner = Point::from_coordinates((0..dimensions).map(|_| dice.pick(&[0, 9])));
    match dice.below(6) {
        0 => maze.end = maze.start,
        1 => (maze.start, maze.end) = (grid_corner, grid_corner),
        2 => maze.start = grid_corner,
        3 => {
            let mut points = vec![grid_corner];
            maze.paths = grow(&mut points, dimensions, count, None, dice);
            (maze.start, maze.end) = (points[count], grid_corner);
        }
        4 if count >= 2 => maze.paths[0] = [maze.paths[1][1], maze.paths[1][0]],
        _ => maze.paths.iter_mut().for_each(|path| path.sort_by_key(|point| std::cmp::Reverse(point.0))),
    }
    maze
}

/// Two points that a careless key takes for one: digits in a base below 10, or in a sound base cut to 32 bits.
fn lookalikes(dimensions: usize, dice: &mut Dice) -> Path {
    let mut differences = vec![0i64; dimensions];
    if dimensions == 1 {
        differences[0] = 8;
    } else if dimensions == MAX_DIMENSIONS && dice.percent(70) {
        let (base, mut rest) = (dice.pick(&[10, 10, 11, 16]), 1i64 << 32);
        for difference in &mut differences {
            *difference = if rest % base > 9 { rest % base - base } else { rest % base };
            rest = (rest - *difference) / base;
        }
    } else {
        let axis = dice.below(dimensions - 1);
        (differences[axis], differences[axis + 1]) = (dice.pick(&[9, 9, 8, 1, dimensions.min(9) as i64]), -1);
    }
    if dice.percent(50) {
        differences.reverse();
    }
    let mut ends = Path::default();
    for (axis, difference) in differences.into_iter().enumerate() {
        let digit = (-difference).max(0) + dice.below(10 - difference.unsigned_abs() as usize) as i64;
        ends = [ends[0].with(axis, digit as u8), ends[1].with(axis, (digit + difference) as u8)];
    }
    ends
}

//! The mazes that `stress` starts with and `suite` writes.

use ahash::AHashSet;

use crate::maze::generate::{colliding_points, scramble, winding_point};
use crate::maze::model::Maze;
use crate::maze::point::{MAX_DIMENSIONS, Point};
use crate::maze::puzzle::Mazes;
use crate::puzzle::{Profile, Rng, Size, Trap, across_buffer_ends, samples, wrapping_input};

/// A corridor that starts at this place on the winding line, with its paths listed in order.
fn corridor(dimensions: usize, first: u64, length: u64) -> Maze {
    let axes: Vec<_> = (0..dimensions).collect();
    let point = |place| winding_point(&axes, first + place);
    let paths = (0..length).map(|place| [point(place), point(place + 1)]).collect();
    Maze::from_points(dimensions, [point(0), point(length)], paths)
}

fn edited(mut maze: Maze, edit: impl FnOnce(&mut Maze)) -> Maze {
    edit(&mut maze);
    maze
}

fn with_gap(maze: &Maze) -> Maze {
    edited(maze.clone(), |maze| _ = maze.paths.remove(maze.paths.len() / 2))
}

fn scrambled(maze: Maze) -> Maze {
    edited(maze, |maze| scramble(&mut maze.paths, &mut Rng::new(0, 0)))
}

fn backward(maze: Maze) -> Maze {
    edited(maze, |maze| maze.paths.iter_mut().for_each(|path| path.reverse()))
}

fn has_repeated_path(maze: &Maze) -> bool {
    let mut seen = AHashSet::new();
    !maze.paths.iter().all(|[a, b]| seen.insert((a.0.min(b.0), a.0.max(b.0))))
}

/// Two random walks that never meet, with the start on one and the end on the other.
///
/// They have 3 * 10^10 pairs of points, so about 7 pairs collide under any hash of 32 bits, and
/// join the walks.
fn two_walks() -> Maze {
    const PATHS: usize = 180_000;
    let rng = &mut Rng::new(0, 0);
    let mut paths = Vec::new();
    let ends = [0..=4, 5..=9].map(|half| {
        let first = Point::from_coordinates([*half.start(); MAX_DIMENSIONS]);
        let mut walk = vec![first];
        let mut seen = AHashSet::from([first]);
        while walk.len() <= PATHS {
            // Going on from an earlier point now and then keeps the walk from being boxed in.
            let from = if rng.percent(1) { rng.pick(&walk) } else { walk[walk.len() - 1] };
            let axis = rng.below(MAX_DIMENSIONS);
            let digit = from.get(axis).wrapping_add_signed(rng.pick(&[-1, 1]));
            let is_inside = if axis == 0 { half.contains(&digit) } else { digit <= 9 };
            if is_inside && seen.insert(from.with(axis, digit)) {
                walk.push(from.with(axis, digit));
                paths.push([from, from.with(axis, digit)]);
            }
        }
        first
    });
    Maze::from_points(MAX_DIMENSIONS, ends, paths)
}

pub(crate) fn all() -> Vec<Trap<Maze>> {
    let mut traps = rule_traps();
    traps.extend(state_traps());
    traps.extend(capacity_traps());
    traps.extend(stream_traps());
    traps
}

fn rule_traps() -> Vec<Trap<Maze>> {
    let short = || [1, 2, 3, 10].into_iter().map(|dimensions| corridor(dimensions, 2, 5));
    let far_corner = |dimensions| Point::from_coordinates(vec![9; dimensions]);
    let equal_ends = short().flat_map(|maze| {
        [maze.start, maze.paths[2][0], Point::default(), far_corner(maze.dimensions)]
            .map(|end| edited(maze.clone(), |maze| (maze.start, maze.end) = (end, end)))
    });
    let no_paths = short().flat_map(|maze| {
        [maze.start, maze.paths[0][1], maze.end]
            .map(|end| Maze::from_points(maze.dimensions, [maze.start, end], Vec::new()))
    });
    let loose_ends = short().flat_map(|maze| {
        let origin = Point::default();
        let corner = far_corner(maze.dimensions);
        [[origin, maze.end], [maze.start, origin], [origin, corner], [maze.start, corner]]
            .map(|ends| Maze::from_points(maze.dimensions, ends, maze.paths.clone()))
    });
    let repeats = short()
        .flat_map(|maze| [with_gap(&maze), maze])
        .map(|maze| edited(maze.clone(), |twice| twice.paths.extend(backward(maze).paths)));
    // A path along each axis at both ends of the range, and the same two points with no path
    // between them.
    let axes = (1..=MAX_DIMENSIONS)
        .flat_map(|dimensions| (0..dimensions).map(move |axis| (dimensions, axis)));
    let axes = axes.flat_map(|(dimensions, axis)| {
        [(Point::default(), 1), (far_corner(dimensions), 8)].into_iter().flat_map(
            move |(corner, digit)| {
                let ends = [corner, corner.with(axis, digit)];
                [vec![ends], Vec::new()].map(|paths| Maze::from_points(dimensions, ends, paths))
            },
        )
    });
    let collisions = (0..200).map(|index| {
        let dimensions =
            if index % 2 == 0 { MAX_DIMENSIONS } else { 1 + index / 2 % MAX_DIMENSIONS };
        let ends = colliding_points(dimensions, &mut Rng::new(0, index as u64));
        Maze::from_points(dimensions, ends, Vec::new())
    });
    vec![
        Trap::new("one-maze", "a wrong sentence", [corridor(2, 0, 1)]),
        Trap::new("start-is-end", "a start that does not count as reached", equal_ends)
            .with_feature("a start that is also the end", |maze| maze.start == maze.end),
        Trap::new("no-paths", "an empty list of paths that is misread", no_paths)
            .with_feature("an empty list of paths", |maze| maze.paths.is_empty()),
        Trap::new("path-direction", "paths that are walked one way only", short().map(backward)),
        Trap::new(
            "path-order",
            "paths that count only in the order listed",
            short()
                .map(|maze| edited(maze, |copy| copy.paths.reverse()))
                .chain(short().map(scrambled)),
        ),
        Trap::new(
            "missing-path",
            "neighbours that are joined without a path",
            short().map(|maze| with_gap(&maze)),
        ),
        Trap::new("loose-ends", "an error for a start or an end that is on no path", loose_ends),
        Trap::new("repeated-paths", "an error for a path that is listed twice", repeats)
            .with_feature("a path that is listed twice", has_repeated_path),
        Trap::new(
            "colliding-keys",
            "points packed in too small a base, or into 32 bits",
            collisions,
        ),
        Trap::new("every-axis", "a dimension or a coordinate that is left out", axes),
    ]
}

/// Pairs with different answers that differ in one coordinate of an end, or in one path. Both have
/// as many paths.
fn one_part_apart() -> Vec<Maze> {
    let mut mazes = Vec::new();
    for dimensions in [2, MAX_DIMENSIONS] {
        let whole = corridor(dimensions, 0, 2);
        for axis in 0..dimensions {
            let far = |point: Point| point.with(axis, point.get(axis) + 5);
            mazes.extend([
                whole.clone(),
                edited(whole.clone(), |copy| copy.start = far(copy.start)),
            ]);
            mazes.push(edited(whole.clone(), |copy| copy.end = far(copy.end)));
            mazes.push(edited(whole.clone(), |copy| copy.paths[1] = copy.paths[1].map(far)));
        }
    }
    let long = corridor(3, 0, 40);
    for index in 0..long.paths.len() {
        let other = long.paths[(index + 1) % long.paths.len()];
        mazes.extend([long.clone(), edited(long.clone(), |copy| copy.paths[index] = other)]);
    }
    mazes
}

/// Pairs with different answers that have the same lines, the same points or the same digits in
/// another order.
fn reordered() -> Vec<Maze> {
    let mut mazes = Vec::new();
    for dimensions in [2, 3, MAX_DIMENSIONS] {
        let [a, b, c, d] = [(2, 4), (3, 4), (2, 5), (3, 5)]
            .map(|(x, y)| Point::default().with(0, x).with(dimensions - 1, y));
        let mirrored = |point: Point| {
            point.with(0, point.get(dimensions - 1)).with(dimensions - 1, point.get(0))
        };
        let pairs = [
            [[[a, b], [c, d], [c, d]], [[c, d], [a, b], [c, d]]],
            [[[a, b], [a, b], [c, d]], [[a, b], [a, c], [b, d]]],
            [[[a, c], [a, c], [b, d]], [[a, b], [a, c], [d, b]]],
            [[[b, d], [b, d], [a, b]], [[mirrored(b), d], [b, d], [a, b]]],
            [[[a, d], [a, b], [b, d]], [[a, d], [a, b], [b, d].map(mirrored)]],
        ];
        mazes.extend(
            pairs
                .into_iter()
                .flatten()
                .map(|lines| Maze::from_points(dimensions, lines[0], lines[1..].into())),
        );
    }
    mazes
}

/// A corridor of 2^depth points that is joined in pairs, then in fours and so on. No order gives
/// union by size or by rank a deeper tree.
fn joined_by_halves(depth: u32) -> Maze {
    edited(corridor(6, 0, (1 << depth) - 1), |maze| {
        let mut paths: Vec<_> = (1u32..).zip(maze.paths.drain(..)).collect();
        paths.sort_by_key(|(place, _)| place.trailing_zeros());
        maze.paths.extend(paths.into_iter().map(|(_, path)| path));
    })
}

/// A maze of this many points. Paths that lead nowhere come first, so the points of the corridor
/// meet a full table.
fn nearly_full(points: u64) -> Maze {
    let length = (points - 1).min(30_001);
    let dimensions = if points > 1_000_000 { 7 } else { 6 };
    let axes: Vec<_> = (0..dimensions).collect();
    let loose = (length + 1..points - 1)
        .step_by(2)
        .map(|place| [place, place + 1].map(|along| winding_point(&axes, along)));
    edited(scrambled(corridor(dimensions, 0, length)), |maze| _ = maze.paths.splice(..0, loose))
}

/// Bugs that carry something from one scenario into a later one.
fn state_traps() -> Vec<Trap<Maze>> {
    let mazes = || [1, 2, 5, 10].into_iter().map(|dimensions| corridor(dimensions, 1, 6));
    let nearby = mazes().flat_map(|maze| {
        let other_half = edited(maze.clone(), |copy| copy.paths = vec![copy.paths[3]]);
        [
            maze.clone(),
            with_gap(&maze),
            other_half,
            edited(maze.clone(), |copy| copy.paths.clear()),
            maze,
        ]
    });
    vec![
        Trap::new(
            "one-part-apart",
            "a cache across scenarios whose key lacks a part of the maze",
            one_part_apart(),
        ),
        Trap::new("reordered", "a cache across scenarios whose key forgets an order", reordered()),
        Trap::new(
            "repeated-maze",
            "visited points that are not cleared between scenarios",
            mazes().flat_map(|maze| [maze.clone(), maze]),
        ),
        Trap::new(
            "nearby-mazes",
            "paths or components that are left over from an earlier scenario",
            nearby,
        ),
    ]
}

fn capacity_traps() -> Vec<Trap<Maze>> {
    let pairs: Vec<_> = (0..12)
        .map(|index| corridor(3, 20 * index + 100, 4))
        .enumerate()
        .map(|(index, maze)| [maze.clone(), if index < 6 { maze } else { with_gap(&maze) }])
        .collect();
    let filler = corridor(1, 0, 1);
    // A point with all 20 neighbours, left by each of them in turn.
    let centre = Point::from_coordinates([5; MAX_DIMENSIONS]);
    let star: Vec<_> = (0..2 * MAX_DIMENSIONS)
        .map(|index| [centre, centre.with(index / 2, 4 + 2 * (index % 2) as u8)])
        .collect();
    let stars = star.iter().map(|&path| Maze::from_points(MAX_DIMENSIONS, path, star.clone()));
    let crowded = |copies| {
        edited(corridor(2, 0, 2), |maze| _ = maze.paths.splice(..0, vec![maze.paths[0]; copies]))
    };
    let long = |name: &str, catches: &str, dimensions, length| {
        let whole = corridor(dimensions, 7, length);
        Trap::new(
            name,
            catches,
            [
                with_gap(&scrambled(whole.clone())),
                backward(whole.clone()),
                scrambled(whole.clone()),
                whole,
            ],
        )
    };
    // Every path of a grid of five dimensions, so that a search's queue grows wide.
    let points = (0..100_000).map(|place| winding_point(&[0, 1, 2, 3, 4], place));
    let grid = points.flat_map(|from| {
        (0..5)
            .filter(move |&axis| from.get(axis) < 9)
            .map(move |axis| [from, from.with(axis, from.get(axis) + 1)])
    });
    let grid =
        Maze::from_points(5, [Point::default(), Point::from_coordinates([9; 5])], grid.collect());
    let varied = samples::<Mazes>(Profile::Random, &[(Size::Paths, 0..=40)]).take(1100);
    vec![
        Trap::new(
            "twenty-neighbours",
            "too little room for the neighbours of a point",
            stars.chain([crowded(300)]),
        ),
        Trap::new(
            "8-bit-route",
            "a distance of 8 bits, which wraps to its mark for a new point",
            [254, 255, 256, 257].map(|length| corridor(3, 0, length)),
        ),
        long("300-paths", "room for 100 points, or point numbers of 8 bits", 10, 300),
        Trap::new(
            "8-bit-counter",
            "a counter or a stamp of 8 bits, or room for 100 scenarios",
            wrapping_input(256, &pairs, &filler),
        ),
        long("5000-paths", "room for 1,000 points, or recursion along a corridor", 10, 5000),
        Trap::new("1100-mazes", "room for 1,000 scenarios, and tables that fill up", varied),
        Trap::new(
            "full-tables",
            "a hash table that goes wrong when it is nearly full",
            (4..=14).map(|bits| (1 << bits) - 1).chain([100, 1000, 10_000]).map(nearly_full),
        ),
        long("70000-paths", "room for 10,000 points, or point numbers of 16 bits", 5, 70_000),
        Trap::new(
            "16-bit-counter",
            "a counter or a stamp of 16 bits",
            wrapping_input(1 << 16, &pairs, &filler),
        ),
        Trap::new(
            "16-bit-route",
            "a distance of 16 bits, which wraps to its mark for a new point",
            [65_535, 65_536].map(|length| corridor(5, 0, length)),
        ),
        Trap::new(
            "full-grid",
            "room for 100,000 paths, or a queue that takes a point many times",
            [grid, crowded(70_000)],
        ),
        Trap::new(
            "hashed-keys",
            "a hash of 32 bits, or one modulo about 10^9, that is used as a point's key",
            [two_walks()],
        ),
        Trap::new(
            "deepest-tree",
            "union by size or by rank that counts on a shallow tree",
            [joined_by_halves(10), backward(joined_by_halves(10)), joined_by_halves(17)],
        ),
        Trap::new(
            "499000-points",
            "a hash table of about 500,000 places that goes wrong when it is nearly full",
            [nearly_full(499_000)],
        ),
        Trap::new("300000-paths", "a limit on the depth of recursion", [corridor(6, 0, 300_000)]),
        Trap::new(
            "1040000-points",
            "a hash table of about a million places, or a probe that runs off its end",
            [nearly_full(1_040_000)],
        ),
    ]
}

/// Bugs of programs that do their own buffering, or that use threads.
fn stream_traps() -> Vec<Trap<Maze>> {
    let joined = corridor(1, 0, 1);
    let parted = with_gap(&corridor(1, 0, 2));
    let split = |probe: Maze, token| {
        across_buffer_ends::<Mazes>(&probe, token, [corridor(3, 0, 8), joined.clone()])
    };
    let long = scrambled(corridor(5, 0, 30_000));
    let quick = [joined.clone(), parted.clone(), joined.clone()].into_iter().cycle().take(4_000);
    vec![
        Trap::new(
            "slow-ones-first",
            "threads that deliver their answers out of order",
            [with_gap(&long), long].into_iter().chain(quick),
        ),
        Trap::new(
            "split-dimensions",
            "a reader that splits `10` at the end of its buffer",
            // Read as one dimension, its start would be its end.
            split(with_gap(&corridor(10, 0, 2)), "10"),
        ),
        Trap::new(
            "split-end",
            "a reader that splits `-1` at the end of its buffer",
            split(corridor(2, 0, 2), "-1"),
        ),
        Trap::new(
            "long-output",
            "an output buffer of 4 MiB",
            std::iter::repeat_n(parted, 135_000).chain([joined]),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::solve::reference;

    #[test]
    fn the_mazes_of_a_reordered_pair_have_different_answers() {
        for pair in reordered().chunks(2) {
            assert_ne!(
                reference::explore(&pair[0]).route.is_some(),
                reference::explore(&pair[1]).route.is_some()
            );
        }
    }
}

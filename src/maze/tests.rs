//! Both fast solvers against the reference.

use super::model::Maze;
use super::point::Point;
use super::puzzle::Mazes;
use super::solve::chains::MAX_PATHS;
use super::solve::components::Components;
use super::solve::flood;
use super::solve::reference;
use super::solve::route::shortest_route;
use crate::parallel::{Budget, Pool};
use crate::puzzle::{Generate, Profile, Request, Rng, Size, sample_size};
use crate::sys::with_each_instruction_set;
use std::sync::Arc;

#[test]
fn flood_and_union_find_agree_with_the_reference() {
    for (profile, count) in [
        (Profile::Random, 500),
        (Profile::Hard, 100),
        (Profile::Edge, 500),
        (Profile::Adversarial, 100),
    ] {
        let request = Request { seed: 2, profile, ..Request::default() };
        let mut travelled = 0;
        for index in 0..sample_size(count) {
            let maze = Mazes::nth(&request, index).unwrap();
            let expected = reference::explore(&maze).route.is_some();

            let route = Budget::unlimited(|budget| shortest_route(&maze, budget));
            assert_is_shortest(&maze, route.as_deref());
            with_each_instruction_set(|| {
                assert_eq!(
                    Budget::unlimited(|budget| maze.is_connected(budget)),
                    expected,
                    "{maze:?}"
                );
                assert_eq!(
                    Budget::unlimited(|budget| shortest_route(&maze, budget)),
                    route,
                    "{maze:?}"
                );
            });
            // Poor multipliers put many points in each chain.
            for multiplier in [1, 1 << 60, (1 << 44) | (1 << 58)] {
                if maze.start != maze.end && maze.paths.len() <= 300 {
                    assert_eq!(flood::connects(&maze, multiplier), expected, "{maze:?}");
                    assert_eq!(flood::shortest_route(&maze, multiplier), route, "{maze:?}");
                }
            }
            let mut components = Components::new().unwrap();
            Budget::unlimited(|budget| components.connect(&maze.paths, budget));
            assert_eq!(
                maze.start == maze.end || components.are_connected(maze.start, maze.end),
                expected,
                "{maze:?}"
            );
            travelled += u64::from(expected);
        }
        assert!(travelled > 0 && travelled < sample_size(count));
    }
}

fn assert_is_shortest(maze: &Maze, route: Option<&[Point]>) {
    assert_eq!(
        route.map(<[_]>::len),
        reference::explore(maze).route.map(|route| route.len()),
        "{maze:?}"
    );
    let Some(route) = route else { return };
    let paths: ahash::AHashSet<_> =
        maze.paths.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    assert_eq!([route[0], route[route.len() - 1]], [maze.start, maze.end]);
    assert!(route.array_windows().all(|step| paths.contains(step)), "{maze:?}");
}

#[test]
fn one_gap_decides_at_the_sizes_where_the_method_or_the_table_changes() {
    let pool = Arc::new(Pool::new(std::num::NonZeroUsize::new(4)));
    for paths in [MAX_PATHS, MAX_PATHS + 1, 900_000] {
        for solvable in [false, true] {
            let sizes = vec![(Size::Paths, paths..=paths), (Size::Dimensions, 7..=10)];
            let request = Request {
                profile: Profile::Hard,
                sizes,
                solvable: Some(solvable),
                ..Request::default()
            };
            let mut maze = Mazes::nth(&request, 0).unwrap();
            assert_eq!(reference::explore(&maze).route.is_some(), solvable);
            assert_eq!(Budget::unlimited(|budget| maze.is_connected(budget)), solvable);
            if paths <= MAX_PATHS + 1 {
                assert_is_shortest(
                    &maze,
                    Budget::unlimited(|budget| shortest_route(&maze, budget)).as_deref(),
                );
            }
            assert_eq!(solve_in_parts(&mut maze, &pool), solvable);
        }
    }
}

/// Solves a maze as the engine does when it spans many chunks.
fn solve_in_parts(maze: &mut Maze, pool: &Arc<Pool>) -> bool {
    let mut budget = Budget::new(pool, None);
    std::mem::take(&mut maze.paths)
        .chunks(7001)
        .for_each(|part| maze.extend(part, false, &mut budget).unwrap());
    maze.connects(&mut budget).unwrap()
}

/// Near its percolation threshold, a random grid has components of every size, with branches and
/// cycles.
#[test]
fn the_shared_union_find_agrees_with_the_reference_on_branching_mazes() {
    let pool = Arc::new(Pool::new(std::num::NonZeroUsize::new(4)));
    let mut rng = Rng::new(7, 0);
    let mut anywhere = || Point::from_coordinates((0..5).map(|_| rng.below(10) as u8));
    for count in [60_000, 80_000, 300_000] {
        let neighbour = |from: Point, axis: usize| from.with(axis, from.get(axis).abs_diff(1));
        let paths: Vec<_> = (0..count)
            .map(|index| (anywhere(), index % 5))
            .map(|(from, axis)| [from, neighbour(from, axis)])
            .collect();
        let mut components = Components::new().unwrap();
        components.connect(&paths, &mut Budget::new(&pool, None)).unwrap();
        let mut largest = 0;
        for start in [0, 1, 2].map(|index| paths[index][0]) {
            let maze = Maze::from_points(5, [start, start], paths.clone());
            let reached: ahash::AHashSet<_> =
                reference::explore(&maze).reached.into_iter().collect();
            assert!(
                paths.iter().all(|&[point, _]| components.are_connected(start, point)
                    == reached.contains(&point))
            );
            largest = largest.max(reached.len());
        }
        assert!(largest > 2, "only trivial components among {count} paths");
    }
}

#[test]
fn packed_points_keep_their_identity_and_adjacency() {
    let mut rng = Rng::new(1, 0);
    for _ in 0..20_000 {
        let a = Point::from_coordinates((0..10).map(|_| rng.pick(&[0, 0, 1, 5, 8, 9, 9])));
        let b = (0..2).fold(a, |point, _| point.with(rng.below(10), rng.below(10) as u8));
        let distance: u8 =
            a.coordinates(10).zip(b.coordinates(10)).map(|(a, b)| a.abs_diff(b)).sum();
        assert_eq!(a.is_adjacent(b), distance == 1);
        assert_eq!(a.compact() == b.compact(), distance == 0);
        assert!(a.compact() < 1 << 34);
    }
}

#[test]
fn a_maze_in_play_agrees_with_the_reference() {
    use crate::puzzle::{Generate, Request, Rng, sample_size};
    use crate::{Limits, Status};
    let distance = |maze: &Maze| {
        super::solve::reference::explore(maze).route.map(|route| route.len() as u32 - 1)
    };
    let wide = |point: &[u8]| point.iter().map(|&digit| i64::from(digit)).collect::<Vec<_>>();
    for index in 0..sample_size(150) {
        let rng = &mut Rng::new(13, index);
        let start = super::puzzle::Mazes::nth(&Request::default(), index).unwrap();
        let mut maze = start.clone();
        let mut route = vec![maze.start()];
        while rng.percent(90) {
            let moves = maze.moves();
            let is_best = |point: &&Vec<u8>| {
                distance(&maze.play(&wide(point)).unwrap())
                    .is_some_and(|left| Some(left + 1) == distance(&maze))
            };
            let best: Vec<_> = moves.iter().filter(is_best).cloned().collect();
            assert_eq!(maze.best_moves(&Limits::NONE).unwrap(), best);
            let choices = if rng.percent(70) { best } else { moves };
            let Some(point) = choices.get(rng.below(choices.len())) else { break };
            maze = maze.play(&wide(point)).unwrap();
            route.push(point.clone());
        }
        let cost = route.len() as u32 - 1;
        let status = match distance(&maze) {
            Some(0) if distance(&start) == Some(cost) => Status::Optimal,
            Some(0) => Status::Longer,
            _ => Status::Unfinished,
        };
        let score = start.score(&format!("{route:?}"), &Limits::NONE).unwrap();
        assert_eq!(
            (score.status, score.cost, score.distance_left),
            (status, cost, distance(&maze)),
            "{start}"
        );
    }
}

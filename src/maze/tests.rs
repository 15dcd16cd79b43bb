//! Both fast solvers against the reference.

use super::components::Components;
use super::point::Point;
use super::{Mazes, reference};
use crate::corpus::{Dice, Profile, Request, Size, sample_size};
use crate::engine::Workers;

#[test]
fn flood_and_union_find_agree_with_the_reference() {
    for (profile, count) in
        [(Profile::Random, 500), (Profile::Hard, 100), (Profile::Edge, 500), (Profile::Adversarial, 100)]
    {
        let request = Request { seed: 2, profile, ..Request::default() };
        let mut travelled = 0;
        for index in 0..sample_size(count) {
            let maze = request.scenario::<Mazes>(index).unwrap();
            let expected = reference::explore(&maze).route.is_some();
            assert_eq!(maze.can_be_travelled(), expected, "{maze:?}");
            let mut components = Components::default();
            components.connect(&maze.paths, Workers::serial());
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

#[test]
fn one_gap_decides_at_the_sizes_where_the_method_or_the_table_changes() {
    let workers = Workers::new(std::num::NonZeroUsize::new(4));
    for paths in [super::flood::MOST_PATHS, super::flood::MOST_PATHS + 1, 900_000] {
        for solvable in [false, true] {
            let sizes = vec![(Size::Paths, paths..=paths), (Size::Dimensions, 7..=10)];
            let request =
                Request { profile: Profile::Hard, sizes, solvable: Some(solvable), ..Request::default() };
            let mut maze = request.scenario::<Mazes>(0).unwrap();
            assert_eq!(reference::explore(&maze).route.is_some(), solvable);
            assert_eq!(maze.can_be_travelled(), solvable);
            std::mem::take(&mut maze.paths).chunks(7001).for_each(|part| maze.extend(part, false, &workers));
            assert_eq!(maze.take_components(&workers).are_connected(maze.start, maze.end), solvable);
        }
    }
}

#[test]
fn packed_points_keep_their_identity_and_adjacency() {
    let mut dice = Dice::new(1, 0);
    for _ in 0..20_000 {
        let a = Point::from_coordinates((0..10).map(|_| dice.pick(&[0, 0, 1, 5, 8, 9, 9])));
        let b = (0..2).fold(a, |point, _| point.with(dice.below(10), dice.below(10) as u8));
        let distance: u8 = a.coordinates(10).zip(b.coordinates(10)).map(|(a, b)| a.abs_diff(b)).sum();
        assert_eq!(a.is_adjacent(b), distance == 1);
        assert_eq!(a.compact() == b.compact(), distance == 0);
        assert!(a.compact() < 1 << 34);
    }
}

//! The fast solver against the reference, on rooms that are free to use every rule.

use std::num::NonZeroUsize;

use super::op::Op;
use super::puzzle::Mari;
use super::room::{INSIDE, Room, avoids_house_rules};
use super::solve::reference;
use super::solve::solver::{self, solutions};
use crate::parallel::{Budget, Pool};
use crate::puzzle::{Generate, Profile, Request, Rng, Size, sample_size};
use crate::sys::{bits, with_each_instruction_set};
use std::sync::Arc;

/// Any legal room at all: repeats, useless instructions, crowds of gears, doors without keys.
fn any_room(rng: &mut Rng, max_instructions: usize) -> Room {
    let wall_percent = rng.pick(&[0, 10, 30]);
    let mut room =
        Room { facing: rng.below(4) as u8, is_preloaded: rng.percent(30), ..Room::default() };
    room.floor = bits(INSIDE)
        .filter(|_| !rng.percent(wall_percent))
        .fold(0, |all, square| all | (1 << square));
    let end = rng.pick_bit(INSIDE);
    let step = rng.pick(&[1, 63, 6, 58]);
    let door = end | end.rotate_left(step);
    let rail = end.rotate_left(2 * step);
    if rng.percent(50) && (door | rail) & !INSIDE == 0 {
        (room.door, room.rail, room.floor) = (door, rail, room.floor | door | rail);
    }
    let mut free = room.floor & !room.door & !room.rail;
    let counts = [1, rng.pick(&[1, 1, 3]), rng.below(2), rng.pick(&[0, 0, 1, 2, 5, 9])];
    let [robot, exits, key, gears] = counts.map(|count| {
        let before = free;
        (0..count).for_each(|_| free ^= rng.pick_bit(free));
        before ^ free
    });
    room.robot = robot.trailing_zeros() as u8;
    room.exits = exits;
    room.key = key;
    room.gears = gears;
    let favourite = rng.pick(&Op::ALL);
    for _ in 0..rng.within(&(1..=max_instructions)).max(rng.within(&(1..=max_instructions))) {
        let any = rng.pick(&Op::ALL);
        room.instructions.push(rng.pick(&[Op::P1, Op::P2, favourite, any, any, any]));
    }
    room
}

fn assert_agrees(room: &Room, pool: &Arc<Pool>) -> bool {
    let all = reference::all_solutions(room);
    let best = reference::best(&all);
    with_each_instruction_set(|| {
        assert_eq!(room.solution(&crate::Limits::NONE).unwrap(), best, "{room:?}");
    });
    // With no allowance, the room gets the larger tables and the threads from the start.
    let eager = solver::solve_with_allowance(room, 0, &mut Budget::new(pool, None));
    assert_eq!(eager.unwrap(), best, "{room:?}");
    let listed: Vec<_> = solutions(room, 4).into_iter().map(|solution| solution.0).collect();
    assert_eq!(listed, all.into_iter().take(4).collect::<Vec<_>>(), "{room:?}");
    best.is_some()
}

#[test]
fn agrees_with_the_reference_on_any_room() {
    let pool = Arc::new(Pool::new(NonZeroUsize::new(3)));
    let count = sample_size(1500);
    let solvable = (0..count)
        .filter(|&index| assert_agrees(&any_room(&mut Rng::new(3, index), 6), &pool))
        .count();
    assert!(
        (count / 20..count / 2).contains(&(solvable as u64)),
        "{solvable} of {count} is a poor mix"
    );
}

#[test]
fn agrees_with_the_reference_on_rooms_built_around_a_solution() {
    let pool = Arc::new(Pool::new(NonZeroUsize::new(3)));
    let request = Request { seed: 4, unrestricted: true, ..Request::default() };
    assert!(
        (0..sample_size(400))
            .all(|index| assert_agrees(&Mari::nth(&request, index).unwrap(), &pool))
    );
}

#[test]
#[ignore = "the reference takes long"]
fn agrees_with_the_reference_on_seven_and_eight_instructions() {
    let pool = Arc::new(Pool::new(NonZeroUsize::new(3)));
    for (size, count) in [(7, 30), (8, 8)] {
        let rooms = (0..)
            .map(|index| any_room(&mut Rng::new(5, index), size))
            .filter(|room| room.instructions.len() == size);
        rooms.take(sample_size(count) as usize).for_each(|room| _ = assert_agrees(&room, &pool));
        let sizes = vec![(Size::Instructions, size..=size)];
        let request = Request { seed: 6, sizes, unrestricted: true, ..Request::default() };
        assert!(
            (0..sample_size(count))
                .all(|index| assert_agrees(&Mari::nth(&request, index).unwrap(), &pool))
        );
    }
}

/// The gear below the robot can only be pushed into the corridor to the exit, and then plugs it.
#[test]
fn a_gear_that_plugs_the_way_two_pushes_on_is_seen_early() {
    let text = " p1 p2 x2 x2 bk zr zl tl zl tr\n2.rdd\n.k...\n....G\nGG.G.\nG.#..\n#.#..\n.EG..\n";
    let room: Room = text.parse().unwrap();
    let (solution, states) =
        Budget::unlimited(|budget| Ok((solver::solve(&room, budget)?, budget.states)));
    assert_eq!(solution, None);
    assert!(states < 1_000_000, "{states} states");
}

#[test]
fn default_rooms_have_one_solution_and_everything_matters_in_a_fair_share() {
    for profile in [Profile::Random, Profile::Hard, Profile::Edge, Profile::Adversarial] {
        let request = Request { seed: 9, profile, ..Request::default() };
        let count = if profile == Profile::Random { 200 } else { 10 };
        let rooms: Vec<_> = (0..count).map(|index| Mari::nth(&request, index).unwrap()).collect();
        for room in &rooms {
            assert!(avoids_house_rules(room));
            assert_eq!(reference::all_solutions(room).len(), 1, "{room:?}");
            assert!(
                profile != Profile::Hard
                    || room.solution(&crate::Limits::NONE).unwrap().unwrap().0.len()
                        == room.set_and_pool().1.len()
            );
        }
        if profile == Profile::Random {
            let assert_matters = |what: &str, remove: &dyn Fn(&mut Room)| {
                let changes = |room: &&Room| {
                    let mut without = (*room).clone();
                    remove(&mut without);
                    solutions(&without, 2) != solutions(room, 2)
                };
                let share = rooms.iter().filter(changes).count();
                assert!(share >= 10, "{what} matters in {share} rooms of 200");
            };
            assert_matters("gears", &|room| room.gears = 0);
            assert_matters("the key", &|room| room.key = 0);
            assert_matters("the door", &|room| {
                room.floor &= !room.door;
                room.door = 0;
                room.rail = 0;
            });
            for op in Op::ALL {
                assert_matters(op.name(), &|room| {
                    room.is_preloaded &= room.instructions[0] != op;
                    room.instructions.retain(|other| *other != op);
                });
            }
        }
    }
}

/// Walks at random, and compares each position with the list of all the room's solutions.
#[test]
fn a_room_in_play_agrees_with_the_reference() {
    use crate::{Limits, Status};
    let mut winnable_later = 0;
    let request = Request { seed: 6, unrestricted: true, ..Request::default() };
    let built = (0..sample_size(150)).map(|index| Mari::nth(&request, index).unwrap());
    let free = (0..sample_size(600)).map(|index| any_room(&mut Rng::new(14, index), 5));
    for (index, room) in (0..).zip(built.chain(free)) {
        let rng = &mut Rng::new(12, index);
        let solutions = super::solve::reference::all_solutions(&room);
        let start = super::RoomInPlay::from(room);
        let mut game = start.clone();
        while !game.is_solved() {
            let played = game.played();
            let texts = solutions.iter().map(|sets| super::Solution(sets.clone()).lines());
            let rests: Vec<_> =
                texts.filter_map(|sets| Some(sets.strip_prefix(&played[..])?.to_vec())).collect();
            let fewest = rests.iter().map(Vec::len).min();
            let mut best: Vec<_> = rests
                .iter()
                .filter(|rest| Some(rest.len()) == fewest)
                .map(|rest| rest[0].clone())
                .collect();
            best.dedup();
            assert_eq!(game.best_moves(&Limits::NONE).unwrap(), best, "{game:?}");
            let distance = fewest.map(|sets| sets as u32);
            assert_eq!(game.distance(&Limits::NONE), Ok(distance), "{game:?}");
            if !played.is_empty() {
                let score = start.score(&played.join("\n"), &Limits::NONE).unwrap();
                assert_eq!((score.status, score.distance_left), (Status::Unfinished, distance));
                winnable_later += usize::from(fewest.is_some());
            }
            let moves = if rng.percent(50) { best } else { game.moves() };
            let Some(set) = moves.get(rng.below(moves.len())) else { break };
            game = game.play(set).unwrap();
        }
        let score = start.score(&game.played().join(" / "), &Limits::NONE).unwrap();
        assert_eq!(game.is_solved(), matches!(score.status, Status::Optimal | Status::Longer));
    }
    assert!(winnable_later > 50, "{winnable_later}");
}

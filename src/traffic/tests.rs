//! The solvers and the plain reference must agree, and every format must read back what it wrote.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use super::board::Square;
use super::formats::dialect::Dialect;
use super::options::{BoardOptions, BoardRequest};
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::solve::axis::Axis;
use super::solve::large::lane_search_of_all;
use super::solve::large::methods::Methods;
use super::solve::{cost, reference, solution_by};
use super::{Exit, Format, Metric, Move, Position, Status, Vehicle};
use crate::parallel::{Budget, Limits, MemoryCap, Pool, SolveError, StatusLine};
use crate::puzzle::{Generate, Item, Likeness, Measure, Profile, Rng, Size, sample_size};
use crate::sys::with_each_instruction_set;
use crate::text::Cursor;

/// A board with long vehicles, turned so that its exit is on any side.
fn board(
    size: (usize, usize),
    sizes: Vec<(Size, std::ops::RangeInclusive<usize>)>,
    rng: &mut Rng,
) -> Option<Position> {
    let options = BoardOptions { size: Some(size), ..BoardOptions::default() };
    let mut board =
        Traffic::generate(&BoardRequest { options, sizes, ..BoardRequest::default() }, rng)?
            .into_board();
    for index in 0..board.vehicles.len() {
        let vehicle = board.vehicles[index];
        let grid = board.grid();
        let (row, column) = vehicle.square_at(vehicle.position() + vehicle.length);
        let is_free = row < size.0 && column < size.1 && grid[row][column] == Square::Empty;
        board.vehicles[index].length += usize::from(is_free && rng.percent(10));
    }
    Some((0..rng.below(4)).fold(board, |board, _| board.transposed().mirrored()))
}

pub(super) fn small_boards(count: u64) -> impl Iterator<Item = Position> {
    (0..sample_size(count)).filter_map(|index| {
        let rng = &mut Rng::new(7, index);
        let rows = rng.within(&(3..=7));
        let columns = rng.within(&(4..=7));
        let mut sizes =
            vec![(Size::Vehicles, 2..=(rows * columns / 3).min(11)), (Size::Walls, 0..=1)];
        // Few random boards are deep.
        if rng.percent(40) {
            sizes.push((Size::Moves, 5..=40));
        }
        board((rows, columns), sizes, rng)
    })
}

fn solve_by(methods: Methods, board: &Position, metric: Metric) -> Result<Option<u32>, SolveError> {
    let plan = solution_by(methods, board, metric, &mut Budget::of(&Limits::NONE))?;
    Ok(plan.map(|plan| cost(&plan, metric)))
}

#[test]
fn each_method_alone_and_all_in_short_turns_agree_with_the_reference() {
    let none = Methods::NONE;
    let mut deep = 0;
    let mut trapped = 0;
    for (board, &metric) in small_boards(500)
        .flat_map(|board| Metric::ALL.iter().map(move |metric| (board.clone(), metric)))
    {
        let Ok(expected) = reference::fewest(&board, metric, 3_000) else { continue };
        let check = |name, methods| {
            assert_eq!(
                solve_by(methods, &board, metric),
                Ok(expected),
                "{name}, {metric:?}\n{board}"
            );
        };
        for axes in [&[Axis::Horizontal], &[Axis::Vertical]] {
            with_each_instruction_set(|| check("lanes", Methods { axes, ..none }));
        }

        check("turns", Methods { first_turn: 1, ..Methods::ALL });
        check(
            "subsets",
            Methods { first_turn: 1, subset_rounds: 2, pairs: false, plans: false, ..Methods::ALL },
        );
        assert_eq!(board.distance(metric, &Limits::NONE), Ok(expected), "{metric:?}\n{board}");
        // SAT cannot prove a board trapped.
        if expected.is_some() {
            check("SAT", Methods { sat: true, ..none });
        }
        deep += usize::from(metric == Metric::Moves && expected >= Some(4));
        trapped += usize::from(expected.is_none());
    }
    assert!(deep > 20 && trapped > 20, "{deep} deep, {trapped} trapped");
}

#[test]
fn the_plan_search_agrees_with_the_reference_or_stops_below_it() {
    let solve = |board: &Position, metric, max_states| {
        let methods = Methods { plans: true, first_turn: 6, max_states, ..Methods::NONE };
        solution_by(methods, board, metric, &mut Budget::of(&Limits::NONE))
    };
    let mut deep = 0;
    let mut trapped = 0;
    let mut stopped = 0;
    for (index, mut board) in (0..).zip(small_boards(1_500)) {
        // The generator keeps other vehicles out of the own car's lane, so some boards get another
        // own car.
        let rng = &mut Rng::new(5, index);
        if rng.percent(30) {
            let other = rng.below(board.vehicles.len());
            board.vehicles.swap(0, other);
            board.exit = Exit::ahead_of(board.vehicles[0]);
        }
        for &metric in Metric::ALL {
            let Ok(expected) = reference::fewest(&board, metric, 3_000) else { continue };
            let mut plans = Vec::new();
            with_each_instruction_set(|| plans.push(solve(&board, metric, 3_000)));
            assert!(plans.iter().all(|plan| *plan == plans[0]), "{metric:?}\n{board}");
            for result in [plans.remove(0), solve(&board, metric, 1 + index % 20)] {
                match result {
                    Ok(plan) => assert_eq!(
                        plan.map(|moves| cost(&moves, metric)),
                        expected,
                        "{metric:?}\n{board}"
                    ),
                    Err(error) => {
                        let at_least = error.undecided(None).at_least;
                        assert!(
                            expected.is_none_or(|optimum| at_least <= optimum),
                            "{at_least} {metric:?}\n{board}"
                        );
                        stopped += usize::from(expected == Some(at_least));
                    }
                }
            }
            let is_decided = plans[0].is_ok();
            let is_obvious = solve_by(Methods::NONE, &board, metric).is_ok();
            deep += usize::from(is_decided && metric == Metric::Moves && expected >= Some(6));
            trapped += usize::from(expected.is_none() && !is_obvious);
        }
    }
    assert!(
        deep > 50 && trapped > 10 && stopped > 20,
        "{deep} deep, {trapped} trapped, {stopped} stopped"
    );
}

/// A 4×5 board in the north-east corner of a 16×16 one, behind a wall, with this many further cars
/// of one axis.
fn walled_in(small: &Position, cars: usize, is_horizontal: bool) -> Position {
    let mut board = Position { rows: 16, columns: 16, ..small.clone() };
    board.vehicles.iter_mut().for_each(|vehicle| vehicle.column += 11);
    board.walls.iter_mut().for_each(|wall| wall.1 += 11);
    board.walls.extend((0..4).map(|row| (row, 10)).chain((11..16).map(|column| (4, column))));
    for square in 0..256 {
        let car = Vehicle { is_horizontal, ..Vehicle::horizontal(square / 16, square % 16, 2) };
        let grid = board.grid();
        // Each lane keeps a square free, so that its cars can move.
        let is_free = |(row, column): (usize, usize)| {
            car.position() > usize::from(!is_horizontal && column > 10) * 5
                && row.max(column) < 16
                && (row > 4 || column < 10)
                && grid[row][column] == Square::Empty
        };
        if board.vehicles.len() < small.vehicles.len() + cars && car.squares().all(is_free) {
            board.vehicles.push(car);
        }
    }
    assert_eq!(board.vehicles.len(), small.vehicles.len() + cars);
    board.name_in_sequence();
    board
}

#[test]
fn every_method_and_width_of_node_keeps_a_small_boards_answer_among_many_vehicles() {
    let mut deep = 0;
    for index in 0..sample_size(40) {
        let sizes = vec![(Size::Vehicles, 4..=6), (Size::Moves, 3..=4)];
        let options = BoardOptions { size: Some((4, 5)), ..BoardOptions::default() };
        let small =
            Traffic::nth(&BoardRequest { options, sizes, ..BoardRequest::default() }, index)
                .unwrap()
                .into_board();
        let board = walled_in(&small, [17, 33, 65, 80][index as usize % 4], index % 8 < 4);
        for &metric in Metric::ALL {
            let expected = reference::fewest(&small, metric, usize::MAX).unwrap();
            let none = Methods::NONE;
            for methods in
                [Methods::ALL, Methods { plans: true, ..none }, Methods { sat: true, ..none }]
            {
                assert_eq!(solve_by(methods, &board, metric), Ok(expected), "{metric:?}\n{board}");
            }
            // Each idle car multiplies the states at every unit of cost that the estimate lacks, so
            // in steps they are only priced.
            let is_priced = |axis: &Axis| (*axis == Axis::Horizontal) != (index % 8 < 4);
            for axis in [Axis::Horizontal, Axis::Vertical]
                .into_iter()
                .filter(|axis| metric == Metric::Moves || is_priced(axis))
            {
                assert_eq!(
                    lane_search_of_all(&board, metric, axis),
                    expected,
                    "{axis:?} {metric:?}\n{board}"
                );
            }
            deep += usize::from(metric == Metric::Moves && expected > Some(3));
        }
    }
    assert!(deep > 5, "{deep} deep");
}

#[test]
fn a_tight_trapped_board_takes_little_work() {
    let mut tight = 0;
    for index in 0..sample_size(600) {
        let Some(board) = board((7, 8), vec![(Size::Vehicles, 21..=23)], &mut Rng::new(6, index))
        else {
            continue;
        };
        if solve_by(Methods::NONE, &board, Metric::Moves).is_err()
            && reference::fewest(&board, Metric::Moves, 2_000) == Ok(None)
        {
            let methods = Methods { max_states: 20_000, ..Methods::ALL };
            assert_eq!(solve_by(methods, &board, Metric::Moves), Ok(None), "{board}");
            tight += 1;
        }
    }
    assert!(tight > 3, "{tight} tight");
}

#[test]
fn pairs_prove_most_trapped_boards_and_accuse_no_other() {
    let none = Methods::NONE;
    let mut proved = 0;
    let mut missed = 0;
    for board in (0..sample_size(2000))
        .filter_map(|index| board((6, 7), vec![(Size::Vehicles, 13..=15)], &mut Rng::new(8, index)))
    {
        let is_obvious = solve_by(none, &board, Metric::Moves).is_ok();
        let Some(Ok(expected)) =
            (!is_obvious).then(|| reference::fewest(&board, Metric::Moves, 2_000))
        else {
            continue;
        };
        let is_proved = solve_by(Methods { pairs: true, ..none }, &board, Metric::Moves).is_ok();
        assert!(!is_proved || expected.is_none(), "{board}");
        proved += usize::from(is_proved);
        missed += usize::from(!is_proved && expected.is_none());
    }
    assert!(proved > 10 + 5 * missed, "{proved} proved, {missed} missed");
}

/// Each line of the file has the fewest moves, the fewest steps, and a board.
#[test]
fn hard_boards_keep_their_optima() {
    for line in include_str!("../../data/hard-boards.txt").lines() {
        let [moves, steps, board] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let found = [Metric::Moves, Metric::Steps]
            .map(|metric| solve_by(Methods::ALL, &board.parse().unwrap(), metric));
        assert_eq!(found, [moves, steps].map(|cost| Ok(cost.parse().ok())), "{line}");
    }
}

/// The plan or the bounds, and the count of states. They must be the same for any number of
/// threads.
fn on_any_number_of_threads(
    methods: Methods,
    board: &Position,
    metric: Metric,
) -> (Result<Option<Vec<Move>>, SolveError>, u64) {
    static POOLS: LazyLock<[Arc<Pool>; 4]> =
        LazyLock::new(|| [1, 2, 3, 8].map(|count| Arc::new(Pool::new(NonZeroUsize::new(count)))));
    let [alone, others @ ..] = POOLS.each_ref().map(|pool| {
        let mut budget = Budget::new(pool, None);
        (solution_by(methods, board, metric, &mut budget), budget.states)
    });
    assert!(others.iter().all(|other| *other == alone), "{metric:?}\n{board}");
    alone
}

#[test]
fn plans_bounds_and_states_do_not_depend_on_the_threads() {
    let mut stopped = 0;
    let mut solved_late = 0;
    for index in 0..sample_size(600) {
        let rng = &mut Rng::new(9, index);
        let Some(board) = board((9, 9), vec![(Size::Vehicles, 25..=27)], rng) else { continue };
        let metric = Metric::ALL[index as usize % 2];
        // Such a long first turn makes every round worth sharing.
        let methods = Methods { first_turn: 4_000, max_states: 15_000, ..Methods::ALL };
        match on_any_number_of_threads(methods, &board, metric) {
            (Err(_), _) => stopped += 1,
            (Ok(plan), states) => solved_late += usize::from(plan.is_some() && states > 3_000),
        }
    }
    assert!(stopped > 3 && solved_late > 3, "{stopped} stopped, {solved_late} solved late");
}

/// A board that takes seconds, and its fewest moves.
fn hard_board() -> (Position, u32) {
    let line = include_str!("../../data/hard-boards.txt").lines().next().unwrap();
    let fields: Vec<_> = line.split(' ').collect();
    (fields[2].parse().unwrap(), fields[0].parse().unwrap())
}

#[test]
fn a_board_that_passes_the_memory_cap_is_undecided_within_its_bounds() {
    static CAP: LazyLock<MemoryCap> = LazyLock::new(|| MemoryCap::new(400 << 10));
    let (board, optimum) = hard_board();
    let methods = Methods { memory: Some(&CAP), plans: false, first_turn: 4_000, ..Methods::ALL };
    let error = on_any_number_of_threads(methods, &board, Metric::Moves).0.unwrap_err();
    assert!(error.describe(None).contains("limits on memory"));
    assert!((2..=optimum).contains(&error.undecided(None).at_least));
}

#[test]
fn cancelling_stops_all_the_threads_of_a_board() {
    let (board, optimum) = hard_board();
    for threads in [1, 3] {
        let pool = Arc::new(Pool::new(NonZeroUsize::new(threads)));
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let trigger = Arc::clone(&is_cancelled);
        let after_a_round = StatusLine(Arc::new(move |_| trigger.store(true, Relaxed)));
        let mut budget =
            Budget::new(&pool, None).cancelled_by([&is_cancelled; 2]).showing(Some(&after_a_round));
        let methods = Methods { first_turn: 4_000, ..Methods::ALL };
        let error = solution_by(methods, &board, Metric::Moves, &mut budget).unwrap_err();
        assert!(error.describe(None).contains("cancelled"));
        assert!(error.undecided(None).at_least <= optimum);
    }
}

#[test]
fn annealed_boards_have_their_depth_and_minimal_ones_need_every_piece() {
    for index in 0..sample_size(24) {
        let metric = Metric::ALL[index as usize % 2];
        let size = [(6, 6), (5, 6), (6, 7)][index as usize % 3];
        let options = BoardOptions {
            size: Some(size),
            metric,
            is_minimal: index % 4 < 2,
            ..BoardOptions::default()
        };
        let depth = 8 + index as usize % 5;
        let walls = index as usize / 4 % 2;
        let sizes = vec![(Size::Moves, depth..=depth), (Size::Walls, walls..=walls)];
        let request =
            BoardRequest { profile: Profile::Hard, options, sizes, ..BoardRequest::default() };
        let board = Traffic::nth(&request, index).unwrap().into_board();
        let fewest = |board: &Position| {
            reference::fewest(board, metric, usize::MAX).unwrap().unwrap() as usize
        };
        assert_eq!(
            (fewest(&board), board.walls.len(), board.size()),
            (depth, walls, size),
            "{board}"
        );
        let mut lesser = vec![board.clone(); board.vehicles.len() - 1 + walls];
        for (piece, rest) in (1..).zip(&mut lesser) {
            if piece < board.vehicles.len() {
                _ = rest.vehicles.remove(piece);
            } else {
                rest.walls.clear();
            }
        }
        let is_minimal = lesser.iter().all(|rest| fewest(rest) < depth);
        assert!(is_minimal || !options.is_minimal, "{board}");
        assert_eq!(
            Budget::unlimited(|budget| board.is_minimal((depth as u32, metric), budget)),
            is_minimal
        );
    }
}

/// `score`, `play`, `distance` and `best_moves` tell one story, also once the own car is at the
/// edge.
#[test]
fn the_best_moves_are_the_first_moves_of_optimal_lists() {
    let mut checked = 0;
    for (start, &metric) in small_boards(80).zip(Metric::ALL.iter().cycle()) {
        if !matches!(reference::fewest(&start, metric, 300), Ok(Some(_))) {
            continue;
        }
        let fewest =
            |board: &Position| reference::fewest(board, metric, usize::MAX).unwrap().unwrap();
        let spelled = |moves: &[Move]| {
            format!("[{}]", moves.iter().map(|step| format!("{step} ")).collect::<String>())
        };
        let score = |board: &Position, moves: &[Move]| {
            board.score(&spelled(moves), metric, &Limits::NONE).unwrap()
        };
        let solution = |board: &Position| board.solution(metric, &Limits::NONE).unwrap().unwrap();
        let end = |board: &Position, moves: &[Move]| {
            moves.iter().fold(board.clone(), |board, &step| board.play(step).unwrap())
        };

        let plan = solution(&start);
        let at_edge = end(&start, &start.solution(Metric::Steps, &Limits::NONE).unwrap().unwrap());
        let starts_at_edge = at_edge.clone().with_arrival(None).unwrap();
        for board in [
            start.clone(),
            end(&start, &plan[..plan.len().saturating_sub(1)]),
            at_edge,
            starts_at_edge,
        ] {
            assert_eq!(board.distance(metric, &Limits::NONE), Ok(Some(fewest(&board))), "{board}");
            assert_eq!(board.fleet(), start.facing_east().fleet());
            assert_eq!(score(&board, &solution(&board)).status, Status::Optimal, "{board}");
            let is_best = |&step: &Move| {
                let after = board.play(step).unwrap();
                let list = [vec![step], solution(&after)].concat();
                assert_eq!(
                    end(&board, &list).distance(metric, &Limits::NONE),
                    Ok(Some(0)),
                    "{board}"
                );
                let is_optimal = score(&board, &list).status == Status::Optimal;
                assert_eq!(
                    is_optimal,
                    score(&board, &[step]).cost + fewest(&after) == fewest(&board),
                    "{board}{step}"
                );
                is_optimal
            };
            let expected: Vec<_> = board.moves().into_iter().filter(is_best).collect();
            assert_eq!(board.best_moves(metric, &Limits::NONE).unwrap(), expected, "{board}");
        }
        checked += 1;
    }
    assert!(checked > 15);
}

#[test]
fn a_board_displays_as_text_that_keeps_its_names() {
    let names = ["x", "X", "A", "P", "R", "r", "K", "o", "a", "B", "0", "AB", "é", "x2"];
    for (index, mut board) in (0..).zip(small_boards(600)) {
        let rng = &mut Rng::new(4, index);
        let mut names = names[..if rng.percent(70) { 11 } else { names.len() }].to_vec();
        rng.shuffle(&mut names);
        for (vehicle, name) in board.vehicles.iter_mut().zip(names) {
            *vehicle = vehicle.named(name).unwrap();
        }
        let mut read: Position =
            board.to_string().parse().unwrap_or_else(|error| panic!("{error}\n{board}"));
        for position in [&mut board, &mut read] {
            position.vehicles[1..].sort_by_key(|vehicle| vehicle.name);
        }
        assert_eq!(read, board);
    }
}

#[test]
fn boards_of_every_size_read_back_from_every_format_that_holds_them() {
    let mut written = [0; Format::ALL.len()];
    let sizes = (3..=16).flat_map(|rows| (3..=16).map(move |columns| (rows, columns)));
    let squares =
        (3..=16).chain([6; 4]).map(|side| (side, side)).cycle().take(sample_size(400) as usize);
    for (index, size) in (0..).zip(sizes.clone().chain(sizes).chain(squares)) {
        let rng = &mut Rng::new(3, index);
        let Some(board) = board(size, vec![(Size::Walls, 0..=2 * rng.below(2))], rng) else {
            continue;
        };
        let expected =
            Traffic::identity(&Scenario::new(board.clone(), Metric::Moves), Likeness::Same);
        for &format in Format::ALL {
            let Ok(text) = board.to_text(format).map(|text| text.repeat(2)) else { continue };
            let size = (format == Format::Csv).then(|| board.facing_east().size());
            let mut cursor = Cursor::new(text.as_bytes());
            let dialect = Dialect::of(
                &cursor.ahead().take(9).collect::<Vec<_>>(),
                &BoardOptions { size, ..BoardOptions::default() },
            );
            for _ in 0..2 {
                assert!(cursor.skip_blank_lines(true), "{text}");
                assert!(
                    matches!(dialect.read(&mut cursor), Item::Scenario(read) if Traffic::identity(&read, Likeness::Same) == expected),
                    "{text}"
                );
            }
            assert_eq!(cursor.warnings.total(), 0, "{text}");
            written[format as usize] += 1;
        }
    }
    assert!(written.iter().all(|&count| count > 10), "{written:?}");
}

#[test]
fn sat_alone_agrees_with_the_reference_past_seven_by_seven() {
    let sat = Methods { sat: true, ..Methods::NONE };
    let mut deep = 0;
    for index in 0..sample_size(60) {
        let rng = &mut Rng::new(9, index);
        let size = (rng.within(&(8..=12)), rng.within(&(8..=12)));
        let sizes = vec![(Size::Vehicles, 5..=8), (Size::Walls, 4..=12), (Size::Moves, 3..=9)];
        let Some(board) = board(size, sizes, rng) else { continue };
        for &metric in Metric::ALL {
            let Ok(expected @ Some(_)) = reference::fewest(&board, metric, 10_000) else {
                continue;
            };
            assert_eq!(solve_by(sat, &board, metric), Ok(expected), "{metric:?}\n{board}");
            deep += usize::from(expected > Some(2));
        }
    }
    assert!(deep > 20, "{deep} deep");
}

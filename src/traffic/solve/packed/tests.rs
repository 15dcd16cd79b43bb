//! The fast solver against the reference, under strategies that force each of its parts to work.

use super::board::{Packed, SIDE};
use super::solver::{distance, solution};
use super::strategy::{Backward, Strategy};
use crate::parallel::Budget;
use crate::puzzle::{Generate, Profile, Request, Rng, Size, sample_size};
use crate::sys::with_each_instruction_set;
use crate::traffic::puzzle::Traffic;
use crate::traffic::solve::axis::Axis;
use crate::traffic::solve::cost;
use crate::traffic::solve::reference;
use crate::traffic::{Metric, Move, Position};

const EAGER: Backward = Backward { first_try: 0, steps_percent: usize::MAX };
const BREADTH_FIRST: Strategy = Strategy::BREADTH_FIRST;
const LANES: Strategy = Strategy { hand_over: 0, warm_up: 0, ..Strategy::DEFAULT };
const STRATEGIES: [Strategy; 11] = [
    Strategy::DEFAULT,
    BREADTH_FIRST,
    Strategy::FORWARD_ONLY,
    Strategy { restore_factor: 99, ..Strategy::FORWARD_ONLY },
    Strategy { backward: EAGER, restore_factor: 0, ..BREADTH_FIRST },
    Strategy { backward: Backward { first_try: 20, ..EAGER }, restore_factor: 99, ..BREADTH_FIRST },
    Strategy { backward: Backward { first_try: 20, ..EAGER }, restore_factor: 0, ..BREADTH_FIRST },
    Strategy { axis: Some(Axis::Horizontal), ..LANES },
    Strategy { axis: Some(Axis::Vertical), ..LANES },
    Strategy { hand_over: 1, ..LANES },
    Strategy { hand_over: 5, ..LANES },
];

fn assert_agrees(board: &Packed) -> Option<u32> {
    assert_agrees_in(Metric::Steps, board);
    assert_agrees_in(Metric::Moves, board)
}

fn assert_agrees_in(metric: Metric, board: &Packed) -> Option<u32> {
    let start = Position::from(board);
    let expected = reference::fewest(&start, metric, usize::MAX).unwrap();
    let found = |strategy| Budget::unlimited(|budget| distance(board, metric, strategy, budget));
    with_each_instruction_set(|| {
        assert_eq!([BREADTH_FIRST, LANES].map(found), [expected; 2], "{board:?}");
    });
    for strategy in STRATEGIES {
        assert_eq!(found(strategy), expected, "{board:?} {strategy:?}");
        let moves = Budget::unlimited(|budget| solution(board, metric, strategy, budget));
        let end = |moves: &[Move]| {
            moves.iter().fold(start.clone(), |board, &step| board.play(step).unwrap())
        };
        let is_right =
            |end: Position| end.is_solved() && end.has_left() == (metric == Metric::Moves);
        assert!(moves.as_deref().map(end).is_none_or(is_right));
        assert_eq!(moves.map(|moves| cost(&moves, metric)), expected, "{board:?} {strategy:?}");
    }
    expected
}

fn boards(
    profile: Profile,
    vehicles: std::ops::RangeInclusive<usize>,
    count: u64,
) -> impl Iterator<Item = Packed> {
    let request = Request {
        seed: 11,
        profile,
        sizes: vec![(Size::Vehicles, vehicles)],
        ..Request::default()
    };
    (0..sample_size(count))
        .map(move |index| Traffic::nth(&request, index).unwrap().packed().unwrap())
}

#[test]
fn agrees_with_the_reference_on_random_boards_of_every_size() {
    let answers: Vec<_> =
        boards(Profile::Random, 1..=18, 600).map(|board| assert_agrees(&board)).collect();
    assert!(answers.contains(&None) && answers.iter().any(|&moves| moves > Some(6)));
}

#[test]
fn agrees_with_the_reference_on_corners_and_deep_boards() {
    boards(Profile::Edge, 1..=14, 150).for_each(|board| _ = assert_agrees(&board));
    assert!(boards(Profile::Hard, 1..=11, 10).all(|board| assert_agrees(&board) >= Some(30)));
}

#[test]
fn both_named_searches_agree_with_the_reference_where_the_backward_side_opens() {
    let states = |board: &Packed, strategy| {
        Budget::unlimited(|budget| {
            distance(board, Metric::Moves, strategy, budget).map(|_| budget.states)
        })
    };
    let opens =
        |board: &Packed| states(board, BREADTH_FIRST) != states(board, Strategy::FORWARD_ONLY);
    let answers: Vec<_> = boards(Profile::Random, 12..=14, 6000)
        .filter(opens)
        .map(|board| assert_agrees(&board))
        .collect();
    assert!(answers.contains(&None) && answers.iter().any(Option::is_some), "{answers:?}");
}

#[test]
fn agrees_with_the_reference_among_walls() {
    let mut rng = Rng::new(5, 0);
    for mut board in boards(Profile::Random, 5..=13, 400) {
        for _ in 0..4 {
            let row = rng.below(SIDE);
            let column = rng.below(SIDE);
            board.walls |= u64::from(board.drawing[row][column] == b'.') << (8 * row + column);
        }
        assert_agrees(&board);
    }
}

#[test]
fn every_listed_deep_board_takes_the_moves_that_it_claims() {
    for line in include_str!("../../../../data/deep-boards.txt").lines() {
        let board = line.parse::<Position>().unwrap().packed().unwrap();
        let claimed = line[..2].parse().ok();
        assert!(claimed >= Some(30) && board.vehicle_count() <= 10);
        assert_eq!(board.fewest_moves(), claimed, "{line}");
    }
}

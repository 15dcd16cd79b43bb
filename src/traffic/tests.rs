//! The solvers and the plain reference must agree, and every format must read back what it wrote.

use super::board::Square;
use super::formats::layout::Layout;
use super::options::{BoardOptions, BoardRequest};
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::solve::large::solver::Methods;
use super::solve::{cost, solution_by};
use super::{Format, Metric, Position, Status, reference};
use crate::parallel::{Budget, Limits};
use crate::puzzle::{Generate, Item, Measure, Rng, Size, sample_size};
use crate::text::Cursor;

/// A board with long vehicles, turned so that its exit is on any side.
fn board(
    size: (usize, usize),
    sizes: Vec<(Size, std::ops::RangeInclusive<usize>)>,
    rng: &mut Rng,
) -> Option<Position> {
    let options = BoardOptions { size: Some(size), ..BoardOptions::default() };
    let mut board =
        Traffic::generate(&BoardRequest { options, sizes, ..BoardRequest::default() }, rng)?.into_board();
    for index in 0..board.vehicles.len() {
        let (vehicle, grid) = (board.vehicles[index], board.grid());
        let (row, column) = vehicle.square_at(vehicle.position() + vehicle.length);
        let is_free = row < size.0 && column < size.1 && grid[row][column] == Square::Empty;
        board.vehicles[index].length += usize::from(is_free && rng.percent(10));
    }
    Some((0..rng.below(4)).fold(board, |board, _| board.transposed().mirrored()))
}

pub(super) fn small_boards(count: u64) -> impl Iterator<Item = Position> {
    (0..sample_size(count)).filter_map(|index| {
        let rng = &mut Rng::new(7, index);
        let (rows, columns) = (rng.within(&(3..=7)), rng.within(&(4..=7)));
        let mut sizes = vec![(Size::Vehicles, 2..=(rows * columns / 3).min(11)), (Size::Walls, 0..=1)];
        // Few random boards are deep.
        sizes.extend(rng.percent(40).then_some((Size::Moves, 5..=40)));
        board((rows, columns), sizes, rng)
    })
}

#[test]
fn search_sat_and_reference_agree_in_both_metrics() {
    let (mut deep, mut trapped) = (0, 0);
    for (board, &metric) in
        small_boards(500).flat_map(|board| Metric::ALL.iter().map(move |metric| (board.clone(), metric)))
    {
        let Ok(expected) = reference::fewest(&board, metric, 3_000) else { continue };
        let cost = |search, sat| {
            Budget::unlimited(|budget| solution_by(Methods { search, sat }, &board, metric, budget))
                .map(|it| cost(&it, metric))
        };
        assert_eq!(cost(true, false), expected, "search, {metric:?}\n{board}");
        assert_eq!(board.distance(metric, &Limits::NONE), Ok(expected), "{metric:?}\n{board}");
        // SAT cannot prove a board trapped.
        if expected.is_some_and(|cost| cost < 16) {
            assert_eq!(cost(false, true), expected, "SAT, {metric:?}\n{board}");
        }
        deep += usize::from(metric == Metric::Moves && expected >= Some(4));
        trapped += usize::from(expected.is_none());
    }
    assert!(deep > 20 && trapped > 20, "{deep} deep, {trapped} trapped");
}

#[test]
fn the_best_moves_are_those_that_the_reference_finds_nearer() {
    let mut checked = 0;
    for (board, &metric) in small_boards(60).zip(Metric::ALL.iter().cycle()) {
        let Ok(Some(distance)) = reference::fewest(&board, metric, 300) else { continue };
        let is_best = |&step: &super::Move| {
            let after = board.play(step).unwrap();
            let left = if after.has_left() {
                Some(0)
            } else {
                reference::fewest(&after, metric, usize::MAX).unwrap()
            };
            left.map(|left| left + cost(&[step], metric)) == Some(distance)
        };
        assert_eq!(
            board.best_moves(metric, &Limits::NONE).unwrap(),
            board.moves().into_iter().filter(is_best).collect::<Vec<_>>()
        );
        let plan = board.solution(metric, &Limits::NONE).unwrap().unwrap();
        let text: String = plan.iter().map(|step| format!("{step} ")).collect();
        assert_eq!(
            board.score(&text, metric, &Limits::NONE).unwrap().status,
            Status::Optimal,
            "{board}{text}"
        );
        assert!(
            plan.iter().all(|&step| board.play(step).ok().is_none_or(|after| after.fleet() == board.fleet()))
        );
        checked += 1;
    }
    assert!(checked > 15);
}

#[test]
fn boards_of_every_size_read_back_from_every_format_that_holds_them() {
    let mut written = [0; Format::ALL.len()];
    let sizes = (3..=16).flat_map(|rows| (3..=16).map(move |columns| (rows, columns)));
    let squares = (3..=16).chain([6; 4]).map(|side| (side, side)).cycle().take(sample_size(400) as usize);
    for (index, size) in (0..).zip(sizes.clone().chain(sizes).chain(squares)) {
        let rng = &mut Rng::new(3, index);
        let Some(board) = board(size, vec![(Size::Walls, 0..=2 * rng.below(2))], rng) else { continue };
        let expected = Traffic::identity(&Scenario::new(board.clone(), Metric::Moves));
        for &format in Format::ALL {
            let Ok(text) = board.to_text(format).map(|text| text.repeat(2)) else { continue };
            let size = (format == Format::Csv).then(|| board.facing_east().size());
            let mut cursor = Cursor::new(text.as_bytes());
            let layout = Layout::of(
                &cursor.ahead().take(9).collect::<Vec<_>>(),
                &BoardOptions { size, ..BoardOptions::default() },
            );
            for _ in 0..2 {
                assert!(cursor.skip_blank_lines(true), "{text}");
                assert!(
                    matches!(layout.read(&mut cursor), Item::Scenario(it) if Traffic::identity(&it) == expected),
                    "{text}"
                );
            }
            assert_eq!(cursor.warnings.total(), 0, "{text}");
            written[format as usize] += 1;
        }
    }
    assert!(written.iter().all(|&count| count > 10), "{written:?}");
}

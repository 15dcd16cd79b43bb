//! The search, the SAT planner and the plain reference must agree.

use super::board::{LargeBoard, Square};
use super::formats::layout::{AnyBoard, AnyLayout};
use super::puzzle::AnyBoards;
use super::solve::solver::{Methods, solve_with};
use crate::parallel::Budget;
use crate::picture::Side;
use crate::puzzle::{
    BoardOptions, Generate, Item, Metric, Profile, Request, Rng, Size, TextFormat, sample_size,
};
use crate::text::Cursor;
use crate::traffic::board::Board;
use crate::traffic::puzzle::Traffic;

/// Small boards with walls and long vehicles, turned so that the exit is on any side.
fn boards(count: u64) -> impl Iterator<Item = LargeBoard> {
    (0..count).filter_map(|index| {
        let rng = &mut Rng::new(7, index);
        let (rows, columns) = (rng.within(&(3..=7)), rng.within(&(4..=7)));
        let mut sizes = vec![(Size::Vehicles, 2..=(rows * columns / 3).min(11)), (Size::Walls, 0..=1)];
        // Few random boards are deep.
        sizes.extend(rng.percent(40).then_some((Size::Moves, 5..=40)));
        let request = Request { board_size: Some((rows, columns)), sizes, ..Request::default() };
        let mut board = AnyBoards::generate(&request, rng)?.to_large().into_owned();
        for index in 0..board.vehicles.len() {
            let (vehicle, grid) = (board.vehicles[index], board.grid());
            let (row, column) = vehicle.square_at(vehicle.position() + vehicle.length);
            let is_free = row < rows && column < columns && grid[row][column] == Square::Empty;
            board.vehicles[index].length += usize::from(is_free && rng.percent(15));
        }
        // Reflecting a board whose exit is said to be elsewhere moves its real exit there.
        let side = rng.pick(&[Side::East, Side::West, Side::South, Side::North]);
        for turn in [Side::West, Side::South] {
            if side == turn || side == Side::North {
                board.exit.side = turn;
                board = board.facing_east();
            }
        }
        board.exit.side = side;
        Some(board)
    })
}

#[test]
fn search_sat_and_reference_agree_in_both_metrics() {
    let (mut deep, mut trapped) = (0, 0);
    for (board, metric) in
        boards(sample_size(500)).flat_map(|board| Metric::ALL.map(|metric| (board.clone(), metric)))
    {
        let Ok(expected) = super::reference::fewest(&board, metric, 3_000) else { continue };
        let cost = |search, sat| {
            Budget::unlimited(|budget| solve_with(&board, metric, Methods { search, sat }, budget))
                .map(|it| it.cost)
        };
        assert_eq!(cost(true, false), expected, "search, {metric:?}\n{board}");
        assert_eq!(
            board.fewest(metric, None).unwrap(),
            expected.map(|cost| cost as u32),
            "{metric:?}\n{board}"
        );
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
fn sat_agrees_with_the_small_solver_past_the_first_rounds() {
    let request = Request { profile: Profile::Hard, ..Request::default() };
    for start in (0..sample_size(3)).filter_map(|index| Traffic::nth(&request, index)) {
        let history = crate::traffic::reference::replay(&start, &start.solution().unwrap()).unwrap();
        let board = Board::from_vehicles(&history[history.len() - 18]).unwrap();
        let solved = Budget::unlimited(|budget| {
            solve_with(&board.into(), Metric::Moves, Methods { search: false, sat: true }, budget)
        });
        assert_eq!(solved.map(|it| it.cost as u32), board.fewest_moves(), "{board}");
    }
}

#[test]
fn every_format_reads_back_as_the_same_board() {
    let mut written = [0; TextFormat::ALL.len()];
    for (board, format) in boards(600).flat_map(|board| TextFormat::ALL.map(|format| (board.clone(), format)))
    {
        let mut text = Vec::new();
        if board.write_as(format, &mut text).is_err() {
            continue;
        }
        let options = BoardOptions {
            size: (format == TextFormat::Csv).then(|| board.facing_east().size()),
            ..BoardOptions::default()
        };
        let text = String::from_utf8(text).unwrap().repeat(2);
        let mut cursor = Cursor::new(text.as_bytes());
        let layout = AnyLayout::of(&cursor.ahead().take(9).collect::<Vec<_>>(), options);
        let expected = AnyBoards::identity(&AnyBoard::Large(Box::new(board), Metric::Moves));
        for _ in 0..2 {
            assert!(cursor.skip_blank_lines(true), "{text}");
            assert!(
                matches!(layout.read(&mut cursor), Item::Scenario(read) if AnyBoards::identity(&read) == expected),
                "{text}"
            );
        }
        written[format as usize] += 1;
    }
    assert!(written.iter().all(|&count| count > 2), "{written:?}");
}

//! What a host program can count on: the library leaves nothing behind, and gives typed values.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use throughway::mari::{Instruction, Room, Tile};
use throughway::maze::Maze;
use throughway::traffic::{Exit, Position, Vehicle};
use throughway::{Answer, Corpus, Error, Input, Limits, Metric, PuzzleKind, Size, Solver};

fn boards(count: u64) -> Vec<u8> {
    let mut text = Vec::new();
    Solver::new().generate(&Corpus::new(PuzzleKind::Traffic, 1, count), &mut text).unwrap();
    text
}

/// Fails where a silent pipe would block for ever.
struct SilentAfter {
    text: Cursor<Vec<u8>>,
    _alive: Arc<()>,
}

impl Read for SilentAfter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        assert!(count > 0, "this read would block");
        Ok(count)
    }
}

#[test]
fn a_run_that_ends_early_drops_the_reader_and_never_waits_for_it() {
    // A wrong order of stopping shows only in some runs.
    for tail in [3, 3, 3, 3, 3, 3, 3, 3, 30_000] {
        let alive = Arc::new(());
        let mut text = boards(20_000);
        text.truncate(text.len() - 2);
        text.extend(b"1\njunk\n".iter().chain(&boards(tail)));
        let input = Input::from_reader(
            "in",
            SilentAfter { text: Cursor::new(text), _alive: Arc::clone(&alive) },
        );
        assert!(matches!(Solver::new().threads(3).solve(input, io::sink()), Err(Error::Input(_))));
        assert_eq!(Arc::strong_count(&alive), 1);
    }
}

#[test]
fn truncating_an_opened_file_does_not_kill_the_host() {
    struct Truncates(std::fs::File);

    impl Write for Truncates {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.set_len(0).map(|()| bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, boards(50_000)).unwrap();
    let result = Solver::new()
        .threads(2)
        .solve(Input::open(&file).unwrap(), Truncates(file.reopen().unwrap()));
    assert!(matches!(result, Err(Error::Read { .. })), "{result:?}");
}

#[test]
fn typed_answers_are_the_printed_ones_from_outside_and_inside_the_callers_pool() {
    let text = boards(5000);
    let mut printed = Vec::new();
    Solver::new().solve(Input::from_bytes("in", text.clone()), &mut printed).unwrap();
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let sentences = || {
        let mut lines = String::new();
        let visit = |number, answer| {
            lines += &match answer {
                Answer::Traffic(Some(moves)) => {
                    format!("Scenario #{number} requires {moves} moves.\n")
                }
                _ => format!("You are trapped in scenario #{number}.\n"),
            };
            ControlFlow::Continue(())
        };
        Solver::new()
            .pool(Arc::clone(&pool))
            .for_each(Input::from_bytes("in", text.clone()), visit)
            .unwrap();
        lines.into_bytes()
    };
    assert!(sentences() == printed && pool.install(sentences) == printed);
    let check = |output: &[u8]| {
        Solver::new()
            .check(Input::from_bytes("in", text.clone()), Input::from_bytes("out", output))
            .unwrap()
    };
    assert!(check(&printed).is_accepted());
    assert_eq!(check(&printed[..printed.len() - 3]).first_wrong_scenario(), Some(5000));
}

#[test]
fn constructed_scenarios_display_as_text_that_parses_back_to_an_equal_value() {
    let vehicles = [Vehicle::horizontal(2, 0, 2), Vehicle::vertical(1, 4, 2)];
    let new = |vehicles: &[Vehicle], walls: &[_]| {
        Position::new((6, 6), vehicles, walls, Exit::ahead_of(Vehicle::horizontal(2, 0, 2)))
    };
    let boards = [&[][..], &[(0, 4), (3, 4)]].map(|walls| new(&vehicles, walls).unwrap());
    assert_eq!(
        boards.each_ref().map(|board| board.distance(Metric::Moves, &Limits::NONE)),
        [Ok(Some(2)), Ok(None)]
    );
    assert_eq!(
        HashSet::from(boards.clone()),
        boards.iter().map(|board| board.to_string().parse().unwrap()).collect()
    );
    let maze = Maze::new([0], [1], [([1], [0])]).unwrap();
    assert!(HashSet::from([maze]).contains(&"1\n0 1\n1 0\n-1\n".parse().unwrap()));

    for wrong in [
        Vehicle::horizontal(2, 1, 2),
        Vehicle::vertical(5, 5, 2),
        Vehicle::vertical(0, 5, usize::MAX),
    ] {
        assert!(matches!(new(&[vehicles[0], wrong], &[]), Err(Error::Invalid(_))));
    }
    assert!(new(&[], &[]).is_err() && new(&vehicles, &[(2, 0)]).is_err());
    let no_rows = Corpus::new(PuzzleKind::Traffic, 1, 1).board_size(0, 5);
    assert!(matches!(Solver::new().generate(&no_rows, io::sink()), Err(Error::Invalid(_))));
    assert!(Maze::new([10], [1], []).is_err() && Maze::new(&[1][..], &[1, 2][..], []).is_err());
    assert!(Room::new(&[Instruction::P1], false, &[[Tile::Floor; 5]; 7]).is_err());
    let too_many = Corpus::new(PuzzleKind::Mari, 1, 1).size(Size::Instructions, 11..=11);
    assert!(matches!(Solver::new().generate(&too_many, io::sink()), Err(Error::Invalid(_))));
}

#[test]
fn one_scenario_can_have_a_time_limit() {
    let lines: Vec<_> = include_str!("../data/mari-slow.in").lines().take(8).collect();
    let room: Room = lines.join("\n").parse().unwrap();
    assert!(room.solution(&Limits::NONE.time(Duration::from_nanos(1))).is_err());
}

#[test]
fn an_error_keeps_the_bounds_of_an_undecided_board() {
    let line = include_str!("../data/hard-boards.txt").lines().next().unwrap();
    let optimum: u32 = line.split(' ').nth(1).unwrap().parse().unwrap();
    let text = line.rsplit(' ').next().unwrap();
    let alone = || -> Result<_, Error> {
        Ok(text
            .parse::<Position>()?
            .solution(Metric::Steps, &Limits::NONE.time(Duration::from_nanos(1)))?)
    };
    let solver = Solver::new().metric(Metric::Steps).time_limit(Duration::from_nanos(1));
    for error in
        [alone().unwrap_err(), solver.solve(Input::from_bytes("in", text), io::sink()).unwrap_err()]
    {
        let bounds = error.undecided().unwrap();
        assert!(
            (1..=optimum).contains(&bounds.at_least)
                && bounds.at_most.is_none()
                && bounds.best.is_none()
        );
        assert!(bounds.to_string().contains("time limit"));
    }
    assert!("?".parse::<Position>().unwrap_err().undecided().is_none());
}

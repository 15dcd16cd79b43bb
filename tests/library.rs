//! The public interface, used as a dependent crate would use it. Whatever compiles here must keep
//! compiling.

use std::time::Duration;

use throughway::{Error, Input, Limits, Metric, PuzzleKind, Severity, Solver, mari, maze, traffic};

#[test]
fn a_solver_reports_warnings_and_passed_over_errors() {
    let solver = Solver::default()
        .threads(2)
        .puzzle(PuzzleKind::Maze)
        .keep_going(true)
        .time_limit(Duration::MAX);
    let text = "1\n0 5\n0 5\n-1\n1\n0 x\n-1\n0\n";
    let (sender, received) = std::sync::mpsc::channel();
    let mut output = Vec::new();
    let solver = solver.on_warning(move |message| sender.send(message).unwrap());
    let summary = solver.solve(Input::from_reader("in", text.as_bytes()), &mut output).unwrap();
    let said: Vec<_> = received.try_iter().collect();
    assert_eq!(output, b"Maze #1 can be travelled\n");
    assert_eq!(
        (summary.scenarios(), summary.failed(), summary.warnings(), summary.bytes()),
        (1, 1, 1, text.len() as u64)
    );
    let facts: Vec<_> = said
        .iter()
        .map(|message| (message.severity(), message.position(), message.scenario()))
        .collect();
    assert_eq!(
        facts,
        [(Severity::Warning, Some((3, 1)), Some(1)), (Severity::Error, Some((6, 3)), Some(2))]
    );
    assert!(said[1].message().contains("`x`"));
}

#[test]
fn each_way_to_fail_has_its_own_error() {
    let solver = Solver::new();
    assert!(matches!(Input::open("no such file"), Err(Error::Read { .. })));
    assert!(matches!(
        solver.solve(Input::from_bytes("in", "?!"), Vec::new()),
        Err(Error::Input(_))
    ));
    assert!(matches!(
        solver.solve(Input::open("data/maze.in").unwrap(), &mut [0; 3][..]),
        Err(Error::Write(_))
    ));
    assert!(
        solver
            .solve(Input::open("data/traffic.in").unwrap(), Vec::new())
            .unwrap()
            .states_expanded()
            > 0
    );
}

#[test]
fn single_scenarios_are_parsed_and_solved() {
    let board: traffic::Position = "..B...AAB...........................".parse().unwrap();
    let moves: Vec<_> = board
        .solution(Metric::Moves, &Limits::NONE)
        .unwrap()
        .unwrap()
        .into_iter()
        .map(|step: traffic::Move| (step.vehicle(), step.distance()))
        .collect();
    assert_eq!(moves, [('B', 2), ('A', 6)]);

    let room: mari::Room = format!("p1 tr\n1....\n.E...\n{}", ".....\n".repeat(5)).parse().unwrap();
    assert_eq!(room.solution(&Limits::NONE), Ok(None::<mari::Solution>));
    let room: mari::Room = format!("p1 tr\n1....\nE....\n{}", ".....\n".repeat(5)).parse().unwrap();
    assert_eq!(room.solution(&Limits::NONE).unwrap().unwrap().sets(), [["tr", "p1"]]);

    let maze: maze::Maze = "1\n0 1\n-1".parse().unwrap();
    assert_eq!(maze.solution(&Limits::NONE), Ok(None));
    assert!(
        include_str!("../data/maze.in")
            .parse::<maze::Maze>()
            .unwrap_err()
            .to_string()
            .contains("3 scenarios")
    );
    assert_eq!(PuzzleKind::Mari.name(), "mari");
}

//! No reply may cause a panic, and none may have an answer once it is all reasoning.
#![no_main]

use throughway::mari::{Room, RoomInPlay};
use throughway::maze::Maze;
use throughway::traffic::Position;
use throughway::{Limits, Metric, Status};

fn statuses(reply: &str) -> [Status; 3] {
    let board: Position = "...a...\nxx.a...\n.......\n.....#.".parse().unwrap();
    let room: Room = " p2 p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n".parse().unwrap();
    let maze: Maze = "2\n0 0 1 1\n0 0 0 1\n1 1 0 1\n-1\n".parse().unwrap();
    let scores = [
        board.score(reply, Metric::Moves, &Limits::NONE),
        RoomInPlay::from(room).score(reply, &Limits::NONE),
        maze.score(reply, &Limits::NONE),
    ];
    scores.map(|score| score.unwrap().status)
}

libfuzzer_sys::fuzz_target!(|reply: &str| {
    statuses(reply);
    assert_eq!(statuses(&format!("{reply}</think>")), [Status::Unreadable; 3]);
});

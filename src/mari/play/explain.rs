//! A room's solution as JSON and as pictures.

use super::game::{RoomInPlay, read_loose_set, spelled};
use super::picture::panel;
use super::replay::PlayedSets;
use super::trace::Trace;
use crate::input::unpadded;
use crate::mari::op::{Op, Ops, write_ops};
use crate::mari::puzzle::Mari;
use crate::mari::room::Room;
use crate::mari::solve::reference::{Game, Square};
use crate::mari::solve::solver;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;
use crate::puzzle::Explain;
use crate::text::{Fault, Lines, counted, push_array, push_field, push_solvable};

impl Explain for Mari {
    fn write_json(
        room: &mut Room,
        with_witness: bool,
        budget: &mut Budget,
        out: &mut Vec<u8>,
    ) -> Result<(), SolveError> {
        let solution = solver::solve(room, budget)?;
        let push_set = |out: &mut Vec<u8>, set: &Ops| {
            out.push(b'"');
            write_ops(set, out);
            out.pop();
            out.push(b'"');
        };
        let push_square = |out: &mut Vec<u8>, (row, column): Square| {
            out.extend_from_slice(&[b'[', b'0' + row as u8, b',', b'0' + column as u8, b']']);
        };
        push_solvable(out, solution.is_some());
        push_field(out, "sets", solution.as_ref(), |out, solution| {
            push_array(out, &solution.0, push_set);
        });
        if with_witness {
            let trace = solution.map(|solution| Trace::new(&Game::new(room), &solution));
            push_field(out, "witness", trace.as_ref(), |out, trace| {
                push_array(out, trace.sets(), |out, route| {
                    push_array(out, route.iter().copied(), push_square);
                });
            });
        }
        Ok(())
    }

    fn draw_start(room: &Room) -> Picture {
        let names: Vec<_> = room.instructions.iter().map(|op| op.name()).collect();
        let preloaded = if room.is_preloaded { " (the first is in the set already)" } else { "" };
        let lines = vec![format!("instructions: {}{preloaded}", names.join(" "))];
        Picture {
            headline: String::new(),
            panels: vec![panel(String::new(), &Game::new(room), &[])],
            lines,
        }
    }

    fn draw(room: &Room, budget: &mut Budget) -> Result<Picture, SolveError> {
        let Some(solution) = solver::solve(room, budget)? else {
            return Ok(draw_sets(room, &[], "no solution".into()).0);
        };
        let sets: Vec<_> = solution.0.iter().map(|set| set.to_vec()).collect();
        Ok(draw_sets(room, &sets, counted(sets.len(), "set")).0)
    }

    /// The sets stand on lines of their own, or have slashes between them.
    fn draw_play(room: &Room, moves: &[u8]) -> Result<Picture, Fault> {
        let mut sets = Vec::new();
        for line in Lines::new(unpadded(moves)).non_blank() {
            let text = String::from_utf8_lossy(line.text);
            for set in text.trim_start_matches('\u{feff}').split('/') {
                sets.push(
                    read_loose_set(set)
                        .map_err(|_| line.unexpected("a set of instructions, such as `p1 tr`"))?,
                );
            }
        }
        if sets.is_empty() {
            return Err(Lines::line_at(moves, 0, 1).fault(0, "no set", "a set on each line"));
        }
        let (mut picture, played) = draw_sets(room, &sets, String::new());
        picture.headline = counted(played.legal_sets(), "legal set");
        picture.lines.push(played.fault().unwrap_or("the robot wins".into()));
        Ok(picture)
    }
}

/// The start, each legal set, and the first illegal one up to the instruction that fails.
fn draw_sets(room: &Room, sets: &[Vec<Op>], headline: String) -> (Picture, PlayedSets) {
    let played = RoomInPlay::from(room.clone()).play_sets(sets.iter().cloned().map(Ok));
    let mut picture = Picture { headline, ..Mari::draw_start(room) };
    picture.panels[0].caption = "start".into();
    for (number, scene) in (1..).zip(played.scenes()) {
        picture.panels.push(panel(format!("set {number}"), &scene.game, &scene.route));
    }
    let illegal_number = played.legal_sets() + 1;
    if let Some(scene) = played.crash() {
        picture.panels.push(panel(
            format!("set {illegal_number} fails"),
            &scene.game,
            &scene.route,
        ));
    }
    for (number, set) in (1..=illegal_number).zip(sets) {
        picture.lines.push(format!("set {number}: {}", spelled(set)));
    }
    (picture, played)
}

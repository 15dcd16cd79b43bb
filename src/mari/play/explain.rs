//! A room's solution as JSON and as pictures.

use super::picture::panel;
use super::trace::Trace;
use crate::mari::op::{Ops, write_ops};
use crate::mari::puzzle::Mari;
use crate::mari::room::Room;
use crate::mari::solve::reference::{Game, Square};
use crate::mari::solve::solver;
use crate::parallel::{Budget, SolveError};
use crate::picture::Picture;
use crate::puzzle::Explain;
use crate::text::{counted, push_array, push_field, push_solvable};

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
            push_array(out, &solution.0, push_set)
        });
        if with_witness {
            let trace = solution.map(|solution| Trace::new(&Game::new(room), &solution));
            push_field(out, "witness", trace.as_ref(), |out, trace| {
                push_array(out, trace.sets(), |out, (_, route)| {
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
        let start = Game::new(room);
        let Picture { mut panels, mut lines, .. } = Self::draw_start(room);
        panels[0].caption = "start".into();
        let Some(solution) = solver::solve(room, budget)? else {
            return Ok(Picture { headline: "no solution".into(), panels, lines });
        };
        let mut came_from = start.robot;
        for (number, ((game, entered), set)) in
            (1..).zip(Trace::new(&start, &solution).sets().zip(solution.lines()))
        {
            let route = [entered, &[std::mem::replace(&mut came_from, game.robot)]].concat();
            panels.push(panel(format!("set {number}"), game, &route));
            lines.push(format!("set {number}: {set}"));
        }
        Ok(Picture { headline: counted(solution.0.len(), "set"), panels, lines })
    }
}

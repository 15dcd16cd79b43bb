//! Poses a board as a question.

use crate::parallel::{Budget, SolveError};
use crate::picture::Side;
use crate::puzzle::{ModelAnswer, Pose};
use crate::text::{Page, push_number};
use crate::traffic::board::{Position, Square};
use crate::traffic::options::Metric;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::{Scenario, Stored};
use crate::traffic::solve::cost;
use crate::traffic::solve::packed::board::{Packed, SIDE};

impl Pose for Traffic {
    fn write_prompt(scenario: &Scenario, page: &mut Page) {
        match &scenario.stored {
            Stored::Packed(board) if board.walls == 0 && board.has_judge_letters() => {
                let question = Question {
                    size: (SIDE, SIDE),
                    has_walls: false,
                    own: "x",
                    exit: (Side::East, board.own.trailing_zeros() as usize / 8),
                    unused: ["Z", "Y"],
                };
                question.write(scenario.metric, page, |page| draw_packed(board, page));
            }
            stored => stored.board().write_prompt(scenario.metric, page),
        }
    }

    fn write_text(scenario: &Scenario, out: &mut Vec<u8>) {
        match &scenario.stored {
            // Such a grid always reads back as it is, so the check of that is spared.
            Stored::Packed(board)
                if board.walls == 0
                    && board.has_judge_letters()
                    && board.drawing.as_flattened().contains(&b'.') =>
            {
                for mut row in board.drawing {
                    row[SIDE] = b'\n';
                    out.extend_from_slice(&row[..=SIDE]);
                }
                out.push(b'\n');
            }
            stored => stored.board().write_own_text(out),
        }
    }

    fn model_answer(scenario: &Scenario, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let Some(plan) = scenario.solution(budget)? else {
            return Ok(ModelAnswer { depth: None, text: "trapped".into() });
        };
        let mut text = Vec::with_capacity(4 * plan.len() + 4);
        for step in &plan {
            text.extend_from_slice(step.name.as_bytes());
            text.push(if step.distance < 0 { b'-' } else { b'+' });
            push_number(&mut text, step.distance.unsigned_abs().into());
            text.push(b' ');
        }
        if text.pop().is_none() {
            text.extend_from_slice(b"[]");
        }
        Ok(ModelAnswer { depth: Some(cost(&plan, scenario.metric)), text })
    }

    fn write_group(scenario: &Scenario, page: &mut Page) {
        scenario.fleet().write(page);
    }

    fn metric(scenario: &Scenario) -> &'static str {
        scenario.metric.name()
    }
}

/// What a prompt says about a board, beside its drawing.
struct Question<'a> {
    size: (usize, usize),
    has_walls: bool,
    own: &'a str,
    exit: (Side, usize),
    /// Two names that stand for no vehicle, so that an example with them is no hint.
    unused: [&'a str; 2],
}

impl Question<'_> {
    fn write(&self, metric: Metric, page: &mut Page, draw: impl FnOnce(&mut Page)) {
        page.words("This is a sliding-block puzzle on a board of ")
            .number(self.size.0)
            .words(" rows and ")
            .number(self.size.1);
        page.words(
            " columns. Squares with the same name form one vehicle, and a . is an empty square.",
        );
        page.words(if self.has_walls { " A # is a wall." } else { "" }).end_paragraph();
        draw(page);
        page.end_line().words(
            "A horizontal vehicle slides left and right, and a vertical one up and down. No \
             vehicle may turn, or pass through anything. Get vehicle ",
        );
        let edge = match self.exit.0 {
            Side::East => "right edge in row ",
            Side::West => "left edge in row ",
            Side::South => "bottom edge in column ",
            Side::North => "top edge in column ",
        };
        page.words(self.own)
            .words(" to the exit, which is on the ")
            .words(edge)
            .number(self.exit.1 + 1);
        page.words(", counting from 1. No other vehicle may leave the board. ");
        let (goal, end) = match metric {
            Metric::Moves => (
                "Use as few moves as possible. A move slides one vehicle by any number of squares, \
                 and the last move drives ",
                " to the exit.",
            ),
            Metric::Steps => (
                "Move the vehicles as few squares as possible in total. You have won as soon as ",
                " touches the edge at the exit.",
            ),
        };
        page.words(goal).words(self.own).words(end).end_paragraph();
        page.words(
            "Write a move as the vehicle's name, a sign and the number of squares: + is right or \
             down, and - is left or up. If there is no way out, answer with the word trapped. Put \
             your final answer in answer tags. On another board it might be <answer>",
        );
        page.words(self.unused[0]).words("-1 ").words(self.unused[1]).words("+2</answer>");
    }
}

fn draw_packed(board: &Packed, page: &mut Page) {
    for row in board.drawing {
        let spaced: [u8; 2 * SIDE - 1] =
            std::array::from_fn(|at| if at % 2 == 0 { row[at / 2] } else { b' ' });
        page.out.extend_from_slice(&spaced);
        page.end_line();
    }
}

impl Position {
    /// The rules, this board and the form of the answer, as a question that [`score`](Self::score)
    /// can mark.
    pub fn prompt(&self, metric: Metric) -> String {
        Page::plain(|page| self.write_prompt(metric, page))
    }

    fn write_prompt(&self, metric: Metric, page: &mut Page) {
        let [one, other] = self.unused_names();
        let question = Question {
            size: self.size(),
            has_walls: !self.walls.is_empty(),
            own: self.own_car().name(),
            exit: (self.exit.side, self.exit.lane),
            unused: [&one, &other],
        };
        question.write(metric, page, |page| self.draw_named(page));
    }

    /// Writes the squares under their vehicles' names. Spaces keep long names apart.
    fn draw_named(&self, page: &mut Page) {
        let width =
            self.vehicles.iter().map(|vehicle| vehicle.name.chars().count()).max().unwrap_or(1);
        let grid = self.grid();
        for row in &grid[..self.rows] {
            let mut gap = 0;
            for square in &row[..self.columns] {
                let name = match *square {
                    Square::Empty => ".",
                    Square::Wall => "#",
                    Square::Vehicle(index) => self.vehicles[usize::from(index)].name(),
                };
                page.out.extend(std::iter::repeat_n(b' ', gap));
                page.words(name);
                gap = width + 1 - name.chars().count();
            }
            page.end_line();
        }
    }

    fn unused_names(&self) -> [String; 2] {
        let letters = ('A'..='Z').rev().map(String::from);
        let candidates = letters.chain((1..).map(|number| format!("V{number}")));
        let is_like = |name: &str| {
            self.vehicles.iter().any(|vehicle| vehicle.name.eq_ignore_ascii_case(name))
        };
        let mut unused = candidates.filter(|name| !is_like(name));
        std::array::from_fn(|_| unused.next().unwrap_or_default())
    }
}

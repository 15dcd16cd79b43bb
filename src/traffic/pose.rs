//! Poses a board as a question.

use super::board::{Position, Square};
use super::options::Metric;
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::solve::cost;
use crate::parallel::{Budget, SolveError};
use crate::picture::Side;
use crate::puzzle::{ModelAnswer, Pose};

impl Pose for Traffic {
    fn prompt(scenario: &Scenario) -> String {
        scenario.board().prompt(scenario.metric)
    }

    fn text(scenario: &Scenario) -> String {
        scenario.board().to_string()
    }

    fn model_answer(scenario: &Scenario, budget: &mut Budget) -> Result<ModelAnswer, SolveError> {
        let plan = scenario.solution(budget)?;
        let text = match plan.as_deref() {
            None => "trapped".into(),
            Some([]) => "[]".into(),
            Some(moves) => moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        };
        Ok(ModelAnswer { depth: plan.map(|plan| cost(&plan, scenario.metric)), text })
    }

    fn group(scenario: &Scenario) -> String {
        scenario.board().fleet()
    }
}

impl Position {
    /// The rules, this board and the form of the answer, as a question that [`score`](Self::score) can mark.
    pub fn prompt(&self, metric: Metric) -> String {
        let own = self.own_car().name;
        let (edge, lane) = match self.exit.side {
            Side::East => ("right", "row"),
            Side::West => ("left", "row"),
            Side::South => ("bottom", "column"),
            Side::North => ("top", "column"),
        };
        let walls = if self.walls.is_empty() { "" } else { " A # is a wall." };
        let goal = match metric {
            Metric::Moves => format!(
                "Use as few moves as possible. A move slides one vehicle by any number of squares, and the last move drives {own} to the exit."
            ),
            Metric::Steps => format!(
                "Move the vehicles as few squares as possible in total. You have won as soon as {own} touches the edge at the exit."
            ),
        };
        let [one, other] = self.unused_names();
        format!(
            "This is a sliding-block puzzle on a board of {} rows and {} columns. Squares with the same name form one vehicle, \
             and a . is an empty square.{walls}\n\n{}\n\
             A horizontal vehicle slides left and right, and a vertical one up and down. No vehicle may turn, or pass through \
             anything. Get vehicle {own} to the exit, which is on the {edge} edge in {lane} {}, counting from 1. No other vehicle \
             may leave the board. {goal}\n\n\
             Write a move as the vehicle's name, a sign and the number of squares: + is right or down, and - is left or up. If there \
             is no way out, answer with the word trapped. Put your final answer in answer tags. On another board it might \
             be <answer>{one}-1 {other}+2</answer>",
            self.rows,
            self.columns,
            self.drawing(),
            self.exit.lane + 1,
        )
    }

    /// The squares under their vehicles' names. Spaces keep long names apart.
    fn drawing(&self) -> String {
        let width = self.vehicles.iter().map(|it| it.name.chars().count()).max().unwrap_or(1);
        let label = |square: &Square| {
            let name = match *square {
                Square::Empty => ".",
                Square::Wall => "#",
                Square::Vehicle(index) => self.vehicles[usize::from(index)].name(),
            };
            format!("{name:width$} ")
        };
        let line = |row: &[Square; _]| {
            format!("{}\n", row[..self.columns].iter().map(label).collect::<String>().trim_end())
        };
        self.grid()[..self.rows].iter().map(line).collect()
    }

    /// Two names that stand for no vehicle, so that an example with them is no hint.
    fn unused_names(&self) -> [String; 2] {
        let letters = ('A'..='Z').rev().map(String::from);
        let candidates = letters.chain((1..).map(|number| format!("V{number}")));
        let is_like = |name: &str| self.vehicles.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let mut unused = candidates.filter(|name| !is_like(name));
        std::array::from_fn(|_| unused.next().unwrap_or_default())
    }
}

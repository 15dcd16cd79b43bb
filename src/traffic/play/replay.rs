//! Plays a list of moves on a board. That takes no solving.

use super::reply::Slides;
use crate::parallel::{Budget, SolveError};
use crate::puzzle::{Ending, Replay, Wording};
use crate::reply::final_answer;
use crate::text::{Fault, counted, quoted};
use crate::traffic::board::Position;
use crate::traffic::formats::move_list::Written;
use crate::traffic::formats::move_list::{Form, read_list};
use crate::traffic::options::Metric;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve;

fn wording(metric: Metric) -> Wording {
    Wording {
        unit: metric.unit(),
        denial: "trapped",
        refutation: "the own car does not get out, but it can in",
    }
}

/// A board on which moves are played one by one, up to the first illegal one.
struct Player {
    board: Position,
    metric: Metric,
    legal_moves: usize,
    cost: u32,
    has_won: bool,
    illegal_move: Option<String>,
    /// Whether each name is spelled as the board spells it.
    has_exact_names: bool,
}

impl Player {
    fn new(board: Position, metric: Metric) -> Self {
        Self {
            metric,
            legal_moves: 0,
            cost: 0,
            // In moves, a car that starts at the edge must still drive off.
            has_won: board.arrival.is_some() || metric == Metric::Steps && board.is_at_exit(),
            illegal_move: None,
            has_exact_names: true,
            board,
        }
    }

    /// `south` is the sign of a bare distance to the south.
    fn play(&mut self, written: Written, south: isize) {
        if self.illegal_move.is_some() {
            return;
        }
        let driven = self
            .board
            .slide_of(written.name, written.distance, written.is_horizontal)
            .and_then(|mut slide| {
                let vehicle = &self.board.vehicles[slide.vehicle];
                self.has_exact_names &= vehicle.name.as_bytes() == written.name;
                if !vehicle.is_horizontal && written.is_horizontal.is_none() {
                    slide.distance *= south;
                }
                self.board.apply(slide)
            });
        match driven {
            Ok(driven) => {
                self.cost += self.metric.cost([driven as isize].into_iter()) as u32;
                self.legal_moves += 1;
                self.has_won |= self.board.arrival.is_some();
            }
            Err(reason) => {
                let spelled =
                    quoted(&[written.name, format!("{:+}", written.distance).as_bytes()].concat());
                let place = written.line.map_or(String::new(), |line| format!(" on line {line}"));
                self.illegal_move = Some(format!(
                    "move {}, {spelled}{place}, is illegal: {reason}",
                    self.legal_moves + 1
                ));
            }
        }
    }

    fn replay(&self) -> Replay {
        let ending = match &self.illegal_move {
            Some(reason) => Ending::Illegal(reason.clone()),
            None if self.has_won => Ending::Won,
            // A table with no rows, like `[]`, says that the board is trapped.
            None if self.legal_moves == 0 => Ending::Denied,
            None => Ending::Unfinished(format!(
                "the own car does not get out in these {}",
                counted(self.legal_moves, "move")
            )),
        };
        Replay {
            ending,
            cost: self.cost,
            legal_moves: self.legal_moves,
            wording: wording(self.metric),
        }
    }

    /// We forgive more in a table than the checker of the course that it comes from.
    fn amsterdam_warning(&self, is_plain: bool) -> Option<&'static str> {
        if self.board.has_left() {
            Some(
                "warning: the own car drives past the edge; the Amsterdam course's checker fails \
                 that",
            )
        } else if self.has_won && !self.board.is_at_exit() {
            Some(
                "warning: the own car does not end at the edge; the Amsterdam course's checker \
                 fails that",
            )
        } else if !is_plain {
            Some(
                "warning: the table is not `car,move` with whole numbers; the Amsterdam course's \
                 checker fails that",
            )
        } else if !self.has_exact_names {
            Some(
                "warning: a name is not spelled as on the board; the Amsterdam course's checker \
                 fails that",
            )
        } else {
            None
        }
    }
}

/// What a list of moves has done on a board.
pub(crate) struct PlayedList {
    pub replay: Replay,
    /// Why the text is no list of moves.
    pub fault: Option<Fault>,
    /// Advice that does not change the status.
    pub remark: Option<&'static str>,
    player: Player,
}

impl PlayedList {
    /// Plays a list as a program prints it. `text` has `lines_before` lines above it.
    pub fn of_text(scenario: &Scenario, text: &[u8], lines_before: u64) -> Self {
        let metric = scenario.metric;
        let new_player = || Player::new(scenario.board().into_owned(), metric);
        let mut player = new_player();
        let form = match read_list(text, lines_before, &mut |written| player.play(written, 1)) {
            Ok(form) => form,
            Err(fault) => {
                let (line, column) = fault.position().unwrap_or((1, 1));
                let reason =
                    format!("unreadable at line {line}, column {column}: {}", fault.message);
                let replay = Replay::unplayed(Ending::Unreadable(reason), wording(metric));
                return Self { replay, fault: Some(fault), remark: None, player: new_player() };
            }
        };
        let replay = match form {
            Form::Trapped => Replay::unplayed(Ending::Denied, wording(metric)),
            Form::Blank if !player.has_won => {
                Replay::unplayed(Ending::Unfinished("the list is empty".into()), wording(metric))
            }
            _ => player.replay(),
        };
        let remark = match (replay.failure(), form) {
            (Some(_), _) if wins_upside_down(new_player(), text) => Some(
                "note: these moves would win if north were positive; here south and east are \
                 positive",
            ),
            (None, Form::Table { is_plain }) => player.amsterdam_warning(is_plain),
            _ => None,
        };
        Self { replay, fault: None, remark, player }
    }

    /// Plays the final answer of a reply.
    pub fn of_reply(board: &Position, reply: &str, metric: Metric) -> Self {
        let mut player = Player::new(board.clone(), metric);
        let replay =
            Replay::of_statement(final_answer(reply, &Slides(board)), wording(metric), |moves| {
                for step in moves {
                    player.play(Written::of(step), 1);
                }
                player.replay()
            });
        Self { replay, fault: None, remark: None, player }
    }

    /// The least cost of finishing after the legal moves.
    pub fn distance_left(
        &self,
        optimum: Option<u32>,
        budget: &mut Budget,
    ) -> Result<Option<u32>, SolveError> {
        let Player { board, metric, has_won, legal_moves, .. } = &self.player;
        // Every move can be taken back, so none changes whether the own car is trapped.
        match optimum {
            _ if *has_won => Ok(Some(0)),
            Some(_) if *legal_moves > 0 => solve::distance(board, *metric, budget),
            _ => Ok(optimum),
        }
    }
}

fn wins_upside_down(mut player: Player, text: &[u8]) -> bool {
    let is_read = read_list(text, 0, &mut |written| player.play(written, -1)).is_ok();
    is_read && player.has_won && player.illegal_move.is_none()
}

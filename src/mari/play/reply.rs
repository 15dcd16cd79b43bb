//! Reads the sets of a reply, and scores them.

use super::game::RoomInPlay;
use crate::mari::op::Op;
use crate::parallel::{Budget, Limits};
use crate::plan::Undecided;
use crate::puzzle::{Replay, Score, Wording};
use crate::reply::{Arrow, Notation, Token, final_answer};

/// A set is the instructions up to a line's end, a slash, an arrow or a bracket.
struct Sets;

impl Notation for Sets {
    type Move = Vec<Op>;

    const DENIALS: &'static [&'static str] = &[];
    const AFFIRMATIONS: &'static [&'static str] = &[];

    fn read_line(&self, tokens: &[Token]) -> Option<Vec<Vec<Op>>> {
        // In a list of lists, quotes are around instructions and not around sets.
        let is_nested =
            tokens.windows(2).any(|pair| matches!(pair, [Token::Open('['), Token::Open(_)]));
        let mut sets = vec![Vec::new()];
        for &token in tokens {
            match token {
                Token::Word(word) => sets.last_mut()?.push(Op::from_name(word.as_bytes())?),
                Token::Quote if is_nested => {}
                _ if token.is_punctuation() || token == Token::Arrow(Arrow::Right) => {
                    sets.push(Vec::new());
                }
                _ => return None,
            }
        }
        sets.retain(|set| !set.is_empty());
        Some(sets)
    }

    fn knows(&self, word: &str) -> bool {
        Op::from_name(word.as_bytes()).is_some()
    }
}

impl RoomInPlay {
    /// Judges the final answer of a reply: the further sets, or the claim that there is no
    /// solution.
    pub fn score(&self, reply: &str, limits: &Limits) -> Result<Score, Undecided> {
        let wording = Wording::counting("set");
        let mut reached = self.clone();
        let replay = Replay::of_statement(final_answer(reply, &Sets), wording, |sets| {
            let played = self.clone().play_sets(sets.iter().cloned().map(Ok));
            reached = played.reached().clone();
            let count = played.legal_sets();
            match played.illegality {
                Some(reason) => Replay::illegal_after(count, reason, wording),
                None => Replay::legal(count, reached.is_solved(), wording),
            }
        });
        Budget::within(limits, |budget| {
            let optimum = self.sets_left(budget)?;
            let distance_left = if replay.legal_moves == 0 || optimum.is_none() {
                optimum
            } else {
                reached.sets_left(budget)?
            };
            replay.score(optimum, distance_left)
        })
    }
}

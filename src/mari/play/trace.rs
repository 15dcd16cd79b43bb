//! Plays a printed solution under the reference rules.

use arrayvec::ArrayVec;

use crate::mari::op::{MAX_INSTRUCTIONS, Op, Ops};
use crate::mari::room::Solution;
use crate::mari::solve::reference::{Game, Square};

/// The gaps at which one insertion turns the set `before` into `set`. Twins give several.
pub(crate) fn gaps_that_make(before: Ops, set: &[Op]) -> impl Iterator<Item = usize> {
    (0..set.len()).filter(move |&gap| set[..gap].iter().chain(&set[gap + 1..]).eq(&before))
}

/// A solution as it was played.
#[derive(Default)]
pub(crate) struct Trace {
    /// Every square entered.
    pub squares: Vec<Square>,
    /// The number of squares entered by the end of each set.
    ends: ArrayVec<usize, MAX_INSTRUCTIONS>,
}

impl Trace {
    /// Empty if the solution does not win.
    pub fn new(start: &Game, solution: &Solution) -> Self {
        let mut trace = Self { squares: Vec::with_capacity(32), ..Self::default() };
        trace.wins_from(start, &solution.0);
        trace
    }

    /// The squares entered in each set.
    pub fn sets(&self) -> impl Iterator<Item = &[Square]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.squares[start..end])
    }

    fn wins_from(&mut self, game: &Game, sets: &[Ops]) -> bool {
        let Some((set, later)) = sets.split_first() else { return game.is_won() };
        let squares_before = self.squares.len();
        let sets_before = self.ends.len();
        for gap in gaps_that_make(game.set(), set) {
            if let Ok(next) = game.turn(gap, set[gap], |square| self.squares.push(square))
                && (later.is_empty() || !next.is_won())
            {
                self.ends.push(self.squares.len());
                if self.wins_from(&next, later) {
                    return true;
                }
            }
            self.squares.truncate(squares_before);
            self.ends.truncate(sets_before);
        }
        false
    }
}

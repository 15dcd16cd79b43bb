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
    /// The game after each set, and the number of squares entered until then.
    games: ArrayVec<(Game, usize), MAX_INSTRUCTIONS>,
}

impl Trace {
    /// Empty if the solution does not win.
    pub fn new(start: &Game, solution: &Solution) -> Self {
        let mut trace = Self { squares: Vec::with_capacity(32), ..Self::default() };
        trace.wins_from(start, &solution.0);
        trace
    }

    /// The game after each set, with the squares entered in that set.
    pub fn sets(&self) -> impl Iterator<Item = (&Game, &[Square])> {
        let mut start = 0;
        self.games.iter().map(move |(game, end)| {
            (game, &self.squares[std::mem::replace(&mut start, *end)..*end])
        })
    }

    fn wins_from(&mut self, game: &Game, sets: &[Ops]) -> bool {
        let Some((set, later)) = sets.split_first() else { return game.is_won() };
        let (squares, games) = (self.squares.len(), self.games.len());
        gaps_that_make(game.set(), set).any(|gap| {
            if let Ok(next) = game.turn(gap, set[gap], |square| self.squares.push(square))
                && (later.is_empty() || !next.is_won())
            {
                self.games.push((next.clone(), self.squares.len()));
                if self.wins_from(&next, later) {
                    return true;
                }
            }
            self.squares.truncate(squares);
            self.games.truncate(games);
            false
        })
    }
}

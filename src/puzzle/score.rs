//! How good one answer is, for every puzzle.

/// How an answer fares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It wins at the least cost, or rightly says that there is no solution.
    Optimal,
    /// It wins at a higher cost.
    Longer,
    /// One of its moves breaks the rules.
    Illegal,
    /// Its moves are legal, but do not win. So it is with a wrong claim, and with one that lacks
    /// its moves.
    Unfinished,
    /// The text holds no answer that can be read whole.
    Unreadable,
    /// The status depends on an optimum that a limit has left open. Only `check --moves` reports
    /// this; a method such as `score` fails with the bounds.
    Undecided,
}

impl Status {
    /// Every status that a method such as `score` can give.
    pub const ALL: &[Self] =
        &[Self::Optimal, Self::Longer, Self::Illegal, Self::Unfinished, Self::Unreadable];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["optimal", "longer", "illegal", "unfinished", "unreadable", "undecided"][self as usize]
    }

    /// [`Score::credit`], from the fields of a score that was stored.
    pub fn credit(self, cost: u32, optimum: Option<u32>, distance_left: Option<u32>) -> f64 {
        let share = |part: u32, whole: u32| {
            if part < whole { f64::from(part) / f64::from(whole) } else { 1.0 }
        };
        match (self, optimum, distance_left) {
            (Self::Optimal, ..) => 1.0,
            (Self::Longer, Some(optimum), _) => 0.5 + 0.5 * share(optimum, cost),
            (Self::Illegal | Self::Unfinished, Some(optimum), Some(left)) => {
                0.5 * (1.0 - share(left, optimum))
            }
            _ => 0.0,
        }
    }
}

/// How good one answer is. A board's cost is in its metric, a room's in sets, and a maze's in paths
/// walked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// How it fares.
    pub status: Status,
    /// The cost of the legal moves.
    pub cost: u32,
    /// The least cost of a solution, or `None` if there is none.
    pub optimum: Option<u32>,
    /// How many moves were played before the first illegal one.
    pub legal_moves: usize,
    /// The least cost of finishing after those moves: 0 if they win, and `None` if nothing can.
    pub distance_left: Option<u32>,
    /// The status in a sentence, which names no move of a solution. Its wording may change between
    /// releases.
    pub message: String,
}

impl Score {
    /// Whether the answer wins, at any cost, or rightly says that nothing does.
    pub fn is_accepted(&self) -> bool {
        match self.status {
            Status::Optimal | Status::Longer => true,
            Status::Undecided => self.distance_left == Some(0),
            Status::Illegal | Status::Unfinished | Status::Unreadable => false,
        }
    }

    /// From 0 to 1: 1 if optimal, `0.5 + 0.5 × optimum / cost` if longer,
    /// `0.5 × (1 − distance_left / optimum)` for progress, and 0 for anything else.
    pub fn credit(&self) -> f64 {
        self.status.credit(self.cost, self.optimum, self.distance_left)
    }
}

//! What a puzzle tells the reader of replies, and what it gets back.

use super::tokens::Token;

/// Words that may stand between two moves.
pub(crate) const LINKS: &[&str] = &["and", "then", "first", "next", "finally"];

/// How the answers to one puzzle are written.
pub(crate) trait Notation {
    type Move;

    /// The claims that nothing wins, beside those of every puzzle. A phrase is in lower case, with
    /// `N` for a number.
    const DENIALS: &[&str];
    /// The claims that something wins.
    const AFFIRMATIONS: &[&str];

    /// The moves of one line, or `None` unless it understands every token.
    fn read_line(&self, tokens: &[Token]) -> Option<Vec<Self::Move>>;

    /// The moves of a text that a program could have printed as it is.
    fn read_plain(&self, _text: &str) -> Option<Vec<Self::Move>> {
        None
    }

    /// Whether a word can be part of a list of moves.
    fn knows(&self, word: &str) -> bool;
}

/// What a reply says in the end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Statement<M> {
    Moves(Vec<M>),
    NoSolution,
    /// Nothing at all, or that there is a solution, but not which.
    NoMoves,
}

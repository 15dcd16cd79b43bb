//! Reads a claim about whether anything wins. It must be the whole answer, since a keyword in a
//! sentence proves nothing.

use super::notation::{Notation, Statement};
use super::tokens::Token;

const DENIALS: &[&str] =
    &["no solution", "there is no solution", "no solution exists", "unsolvable", "impossible"];
/// No phrase has more tokens.
const LONGEST: usize = 16;

pub(super) fn read_claim<N: Notation>(tokens: &[Token]) -> Option<Statement<N::Move>> {
    if tokens.len() > LONGEST {
        return None;
    }
    let mut words = Vec::new();
    for &token in tokens {
        match token {
            Token::Word(word) => {
                words.push(word.to_ascii_lowercase().replace("traveled", "travelled"));
            }
            Token::Number(_) => words.push("N".into()),
            Token::Hash => words.push("#".into()),
            _ if token.is_punctuation() => {}
            _ => return None,
        }
    }
    let phrase = words.join(" ").replace("# N", "N");
    if DENIALS.contains(&&*phrase) || N::DENIALS.contains(&&*phrase) {
        Some(Statement::NoSolution)
    } else {
        N::AFFIRMATIONS.contains(&&*phrase).then_some(Statement::NoMoves)
    }
}

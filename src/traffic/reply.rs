//! Reads the moves of a board from a reply, also where they are written in words.

use super::board::Position;
use super::formats::move_list::{Form, direction, read_list};
use super::options::Metric;
use super::score::Replay;
use super::vehicle::{Move, name_from};
use crate::puzzle::Status;
use crate::reply::{Notation, Region, Statement, Token, final_answer};

const UNITS: &[&str] = &[
    "square",
    "squares",
    "step",
    "steps",
    "space",
    "spaces",
    "cell",
    "cells",
    "unit",
    "units",
    "position",
    "positions",
];
/// They may stand between a move's name, direction and distance. The last ones are the fields of a JSON object.
const FILLERS: &[&str] = &["by", "to", "the", "move", "moves", "slides", "direction", "distance"];
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

fn number(token: Token) -> Option<i32> {
    match token {
        Token::Number(number) => Some(number.try_into().unwrap_or(i32::MAX)),
        _ => (1..).zip(NUMBERS).find(|(_, word)| token.is_any(&[word])).map(|(number, _)| number),
    }
}

/// Whether a direction is horizontal, and its sign.
fn way(token: Token) -> Option<(bool, isize)> {
    let Token::Word(word) = token else { return None };
    direction(word.trim_end_matches("wards").trim_end_matches("ward").as_bytes())
}

struct Slides<'a>(&'a Position);

impl Notation for Slides<'_> {
    type Move = Move;

    const DENIALS: &'static [&'static [&'static str]] = &[&["trapped"]];

    fn read_move(&self, tokens: &[Token], _: bool) -> Option<(Move, usize)> {
        const LONGEST_MOVE: usize = 12;
        let &[Token::Word(word), ref rest @ ..] = tokens else { return None };
        // The parts that follow the name, each with the number of tokens up to it.
        let is_part = |&(_, token): &(usize, Token)| {
            !(matches!(token, Token::Quote | Token::Colon) || token.is_any(FILLERS) || token.is_any(UNITS))
        };
        let mut parts = (2..).zip(rest.iter().copied()).take(LONGEST_MOVE).filter(is_part);
        let (first, second) = (parts.next(), parts.next());
        let is_name = || word.chars().count() <= 2 || self.0.find(word.as_bytes()).is_ok();
        let spelled = || {
            let (first, (length, second)) = (first?.1, second?);
            let (is_horizontal, sign, squares) = match first {
                Token::Sign(sign) => (None, sign.into(), number(second)?),
                _ => {
                    let ((is_horizontal, sign), squares) =
                        way(first).zip(number(second)).or_else(|| way(second).zip(number(first)))?;
                    (Some(is_horizontal), sign, squares)
                }
            };
            let name = name_from(word.as_bytes()).filter(|_| is_name())?;
            Some((Move { name, distance: sign as i32 * squares, is_horizontal }, length))
        };
        let unsigned = || match first? {
            (length, token @ Token::Number(_)) if word.len() <= 2 && self.0.find(word.as_bytes()).is_ok() => {
                Some((Move::new(name_from(word.as_bytes())?, number(token)?), length))
            }
            _ => None,
        };
        // As in `XR5`.
        let joined = || {
            let is_plausible = word.len() <= 5 && word.ends_with(|it: char| it.is_ascii_digit());
            Some((is_plausible.then(|| word.parse().ok())??, 1))
        };
        let (found, length) = spelled().or_else(unsigned).or_else(joined)?;
        Some((found, length + usize::from(tokens.get(length).is_some_and(|unit| unit.is_any(UNITS)))))
    }
}

/// Whether `check --moves` would read the text as it is.
fn is_plain_list(text: &str) -> bool {
    let mut has_plain_names = true;
    let form =
        read_list(text.as_bytes(), 0, &mut |written| has_plain_names &= name_from(written.name).is_some());
    form.is_ok_and(|form| form != Form::Blank) && has_plain_names
}

/// Plays the final answer of a reply.
pub(super) fn replay_reply(board: &Position, reply: &str, metric: Metric) -> Replay {
    let region = Region::of(reply);
    let replay = |list: &str| Replay::new(board, list.as_bytes(), 0, metric);
    if is_plain_list(region.text()) {
        return replay(region.text());
    }
    match final_answer(region, &Slides(board)) {
        Some(Statement::Moves(moves)) => {
            replay(&format!("[{}]", moves.iter().map(|step| format!("{step:#} ")).collect::<String>()))
        }
        Some(Statement::NoSolution) => replay("trapped"),
        Some(Statement::NoMoves) => {
            Replay::failing(board, metric, Status::Unfinished, "the answer lists no moves")
        }
        None => Replay::unreadable(board, metric),
    }
}

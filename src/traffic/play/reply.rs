//! Rewrites the wider spellings of a reply's moves, so that the reader of programs' lists can read
//! them.

use std::fmt::Write;

use crate::reply::{Arrow, LINKS, Notation, Token};
use crate::traffic::board::Position;
use crate::traffic::formats::move_list::{direction, read_list};
use crate::traffic::vehicle::{Move, name_from};

/// Words that add nothing to a move, as in `slide the red car x right by 2 squares`.
const FILLERS: &[&str] = &[
    "move", "moves", "slide", "slides", "the", "red", "car", "truck", "vehicle", "by", "square",
    "squares", "step", "steps", "space", "spaces", "cell", "cells", "unit", "units",
];
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

pub(super) struct Slides<'a>(pub &'a Position);

/// `up` for `Upwards`. A single letter is left to the strict reader, since it may be a name.
fn direction_word(word: &str) -> Option<&str> {
    let stem = word.trim_end_matches("wards").trim_end_matches("ward");
    (stem.len() > 1 && direction(stem.as_bytes()).is_some()).then_some(stem)
}

impl Slides<'_> {
    fn is_name(&self, word: &str) -> bool {
        self.0.index_of(word.as_bytes()).is_some()
    }

    /// The tokens that carry meaning, with numbers as numbers and directions as words.
    fn essentials<'t>(&self, tokens: &[Token<'t>]) -> Vec<Token<'t>> {
        let mut kept = Vec::with_capacity(tokens.len());
        for (index, &token) in tokens.iter().enumerate() {
            let follows_word = index > 0
                && matches!(tokens[index - 1], Token::Word(_))
                && matches!(kept.last(), Some(Token::Word(_)) | None);
            let precedes_number = matches!(tokens.get(index + 1), Some(Token::Number(_)));
            kept.push(match token {
                Token::Word(word) if self.is_name(word) => token,
                Token::Word(_) if token.is_any(FILLERS) || token.is_any(LINKS) => continue,
                Token::Word(word) => match NUMBERS.iter().position(|name| token.is_any(&[name])) {
                    Some(index) => Token::Number(index as i32 + 1),
                    None => Token::Word(direction_word(word).unwrap_or(word)),
                },
                Token::Arrow(Arrow::Up) => Token::Word("up"),
                Token::Arrow(Arrow::Down) => Token::Word("down"),
                Token::Arrow(Arrow::Left) => Token::Word("left"),
                Token::Arrow(Arrow::Right) if follows_word && precedes_number => {
                    Token::Word("right")
                }
                Token::Arrow(Arrow::Right) => continue,
                Token::Colon if follows_word => continue,
                _ if token.is_punctuation() => continue,
                _ => token,
            });
        }
        kept
    }

    /// The moves of a strict list. A name that the board lacks is taken for one only if it is short
    /// and its move has a sign.
    fn read_strictly(&self, text: &str) -> Option<Vec<Move>> {
        let mut moves = Some(Vec::new());
        read_list(text.as_bytes(), 0, &mut |written| {
            let looks_like_name = !written.is_bare
                && matches!(written.name, [first] | [first, _] if first.is_ascii_alphabetic());
            let name = name_from(written.name).filter(|name| looks_like_name || self.is_name(name));
            match (&mut moves, name) {
                (Some(moves), Some(name)) => moves.push(Move {
                    name,
                    distance: written.distance as i32,
                    is_horizontal: written.is_horizontal,
                }),
                _ => moves = None,
            }
        })
        .ok()?;
        moves.filter(|moves| !moves.is_empty())
    }
}

impl Notation for Slides<'_> {
    type Move = Move;

    const DENIALS: &'static [&'static str] =
        &["trapped", "you are trapped in scenario N", "no way out", "there is no way out"];
    const AFFIRMATIONS: &'static [&'static str] =
        &["scenario N requires N moves", "scenario N requires N steps"];

    fn read_line(&self, tokens: &[Token]) -> Option<Vec<Move>> {
        let essentials = self.essentials(tokens);
        let is_direction = |word| direction_word(word).is_some() && !self.is_name(word);
        let mut text = String::new();
        let mut rest = &essentials[..];
        while !rest.is_empty() {
            let (written, length) = match *rest {
                [Token::Sign(sign), Token::Number(squares), ..] => {
                    (write!(text, "{:+} ", sign * squares), 2)
                }
                [Token::Number(squares), Token::Word("to"), Token::Word(way), ..]
                    if is_direction(way) =>
                {
                    (write!(text, "{way} {squares} "), 3)
                }
                [Token::Number(squares), Token::Word(way), ref after @ ..]
                    if is_direction(way) && !matches!(after, [Token::Number(_), ..]) =>
                {
                    (write!(text, "{way} {squares} "), 2)
                }
                [Token::Word("to"), Token::Word(way), ..] if is_direction(way) => {
                    (write!(text, "{way} "), 2)
                }
                [Token::Number(number), ..] => (write!(text, "{number} "), 1),
                [Token::Word(word), ..] => (write!(text, "{word} "), 1),
                _ => return None,
            };
            written.ok()?;
            rest = &rest[length..];
        }
        if text.is_empty() { Some(Vec::new()) } else { self.read_strictly(&text) }
    }

    fn read_plain(&self, text: &str) -> Option<Vec<Move>> {
        self.read_strictly(text)
    }

    fn knows(&self, word: &str) -> bool {
        [FILLERS, LINKS, &NUMBERS].iter().any(|words| Token::Word(word).is_any(words))
            || direction_word(word).is_some()
            || self.is_name(word)
    }
}

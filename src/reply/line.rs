//! One line of a reply: moves, a claim, prose, or a damaged part of a list.

use super::claim::read_claim;
use super::notation::{LINKS, Notation, Statement};
use super::tokens::{Token, tokens};

/// The words that may stand before an item's number.
pub(super) const ITEM_NAMES: &[&str] = &["step", "move", "set", "turn"];

pub(super) struct Line<'a> {
    text: &'a str,
    /// Without the item's number or bullet.
    tokens: Vec<Token<'a>>,
    pub is_item: bool,
    pub number: Option<i32>,
}

/// The words of three letters or more that stand by themselves.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split_whitespace()
        .map(|word| word.trim_matches(|character: char| character.is_ascii_punctuation()));
    words.filter(|word| word.len() >= 3 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// Whether a line has only the marks of squares, and a `.` or `#` that ends no word.
pub(super) fn is_row_of_drawing(line: &str) -> bool {
    // A full stop ends a word or an item's number, so only another dot stands for a square.
    let has_square = |word: &str| {
        let word = word.trim_start_matches(|character: char| character.is_ascii_digit());
        let has_inner_mark = word
            .char_indices()
            .any(|(at, character)| at > 0 && at + 1 < word.len() && matches!(character, '.' | '#'));
        has_inner_mark || word.starts_with("..") || word.ends_with("..")
    };
    let has_lone_square = line.split_whitespace().any(|word| word == "." || word == "#");
    line.chars().all(|character| {
        character.is_alphanumeric() || character.is_whitespace() || ".#|:>^<".contains(character)
    }) && (has_lone_square || line.split_whitespace().any(has_square))
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let body = text.trim_start().trim_start_matches(['#', '>']).trim_start();
        let after_bullet =
            ["- ", "* ", "+ ", "• "].iter().find_map(|bullet| body.strip_prefix(bullet));
        let mut tokens = tokens(after_bullet.unwrap_or(body));
        let marker = match tokens[..] {
            [Token::Number(number), Token::Stop | Token::Close | Token::Colon, _, ..] => {
                Some((number, 2))
            }
            [
                name,
                Token::Number(number),
                Token::Stop | Token::Close | Token::Colon | Token::Sign(-1),
                ..,
            ] if name.is_any(ITEM_NAMES) => Some((number, 3)),
            _ => None,
        };
        tokens.drain(..marker.map_or(0, |(_, length)| length));
        let number = marker.map(|(number, _)| number);
        Self { text, tokens, is_item: after_bullet.is_some() || number.is_some(), number }
    }

    /// Whether it holds nothing but markup, brackets and rules.
    pub fn is_blank(&self) -> bool {
        let is_rule = self.text.contains("---");
        let is_silent =
            |token: &Token| token.is_punctuation() || is_rule && *token == Token::Sign(-1);
        self.tokens.iter().all(is_silent) && !self.is_empty_list()
    }

    fn is_empty_list(&self) -> bool {
        matches!(
            self.tokens[..],
            [Token::Open('['), Token::Close] | [Token::Open('['), Token::Close, Token::Stop]
        )
    }

    fn is_row_of_table(&self) -> bool {
        self.text.trim_start().starts_with('|')
    }

    /// Its moves, if every token is part of one or stands between two.
    pub fn moves<N: Notation>(&self, notation: &N) -> Option<Vec<N::Move>> {
        // Round brackets after a bare move hold a remark, which may look like another move.
        let before_bracket = self
            .tokens
            .iter()
            .position(|&token| token == Token::Open('('))
            .map(|at| &self.tokens[..at]);
        let has_remark = before_bracket.is_some_and(|before| {
            before.iter().any(|token| {
                matches!(token, Token::Number(_))
                    || matches!(token, Token::Word(_)) && !token.is_any(LINKS)
            })
        });
        if has_remark || self.is_row_of_table() || self.is_empty_list() {
            return None;
        }
        notation.read_line(&self.tokens)
    }

    /// What it says, if all of it is a claim.
    pub fn claim<N: Notation>(&self) -> Option<Statement<N::Move>> {
        if self.is_empty_list() {
            Some(Statement::Moves(Vec::new()))
        } else {
            read_claim::<N>(&self.tokens)
        }
    }

    /// Whether it is text beside a list, and no damaged part of it: it has a word that no move has,
    /// and is a whole sentence, has no number, or stands apart.
    pub fn is_prose<N: Notation>(&self, notation: &N, stands_apart: bool) -> bool {
        if self.is_item || self.is_row_of_table() || self.claim::<N>().is_some() {
            return false;
        }
        let is_known = |word| notation.knows(word) || Token::Word(word).is_any(ITEM_NAMES);
        let is_sentence =
            self.text.trim_end().trim_end_matches(['*', '_']).ends_with(['.', '!', '?', ':']);
        let has_number = self.text.contains(|character: char| character.is_ascii_digit());
        plain_words(self.text).any(|word| !is_known(word))
            && (is_sentence || !has_number || stands_apart)
    }

    /// What follows the words and the colon that introduce a list.
    pub fn after_introduction(&self) -> Option<Self> {
        let (before, after) = self.text.rsplit_once([':', '：'])?;
        let rest = Self::new(after);
        let introduces = if rest.is_blank() {
            self.number.is_none() || !self.is_blank()
        } else {
            !self.is_item && plain_words(before).next().is_some()
        };
        introduces.then_some(rest)
    }

    pub fn is_drawn(&self) -> bool {
        is_row_of_drawing(self.text)
    }
}

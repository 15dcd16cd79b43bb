//! Reads the list of moves, or the claim, in the region that holds an answer.

use super::json;
use super::region::Region;
use super::tokens::{Token, tokens};

/// How the moves of one puzzle are written.
pub(crate) trait Notation {
    type Move;

    /// Phrases that claim that there is no solution, beside those of every puzzle.
    const DENIALS: &[&[&str]];
    /// Whether round brackets after a move hold a remark, and not another move.
    const HAS_REMARKS: bool = true;

    /// The move that these tokens start with, and how many of them it takes.
    fn read_move(&self, tokens: &[Token], is_nested: bool) -> Option<(Self::Move, usize)>;
}

/// What a reply says in the end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Statement<M> {
    Moves(Vec<M>),
    NoSolution,
    /// Nothing at all, or that there is a solution, but not which.
    NoMoves,
}

const DENIALS: &[&[&str]] = &[
    &["no", "solution"],
    &["unsolvable"],
    &["impossible"],
    &["not", "solvable"],
    &["not", "possible"],
    &["cannot", "be", "solved"],
];
const AFFIRMATIONS: &[&[&str]] =
    &[&["can", "be", "travelled"], &["can", "be", "traveled"], &["can", "be", "solved"], &["solvable"]];
/// A sentence with one of these claims nothing.
const DOUBTS: &[&str] = &["if", "whether", "or", "maybe", "perhaps", "might", "unsure"];
/// They may stand between moves.
const LINKS: &[&str] = &[
    "and", "then", "first", "next", "finally", "move", "moves", "slide", "the", "car", "truck", "vehicle",
    "red",
];
const ITEM_NAMES: &[&str] = &["step", "move", "set", "turn"];

/// What one line contributes to a list.
enum Line<M> {
    /// It has no words and no numbers.
    Blank,
    /// Moves alone, or a numbered or bulleted item with a remark.
    Moves { moves: Vec<M>, is_item: bool },
    /// Other text, with the moves that start it and those that end it.
    Prose { leading: Vec<M>, trailing: Vec<M>, has_colon: bool },
}

/// The tokens after a number or a bullet, if the line has one.
fn item_body<'t, 'a>(line: &str, tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    match tokens {
        [Token::Number(_), Token::Stop | Token::Close | Token::Colon, rest @ ..] => Some(rest),
        [name, Token::Number(_), Token::Stop | Token::Close | Token::Colon | Token::Sign(-1), rest @ ..]
            if name.is_any(ITEM_NAMES) =>
        {
            Some(rest)
        }
        [Token::Sign(_), rest @ ..] => Some(rest),
        _ => ["* ", "• "].iter().any(|bullet| line.trim_start().starts_with(bullet)).then_some(tokens),
    }
}

fn read_line<N: Notation>(line: &str, notation: &N) -> Line<N::Move> {
    let all = tokens(line);
    if !all.iter().any(|token| token.is_content()) {
        return Line::Blank;
    }
    let body = item_body(line, &all);
    let is_nested = all.windows(2).any(|pair| matches!(pair, [Token::Open('['), Token::Open(_)]));
    let has_remarks = N::HAS_REMARKS && !matches!(body.unwrap_or(&all), [Token::Open(_), ..]);
    let mut rest = body.unwrap_or(&all);
    let mut leading = None;
    let mut moves = Vec::new();
    let mut has_colon = false;
    while let [first, after @ ..] = rest {
        if let Some((found, length)) = notation.read_move(rest, is_nested) {
            moves.push(found);
            rest = &rest[length..];
            continue;
        }
        rest = after;
        match (first, after) {
            (Token::Open('('), _) if has_remarks && !moves.is_empty() => {
                rest = &after[after.iter().position(|&it| it == Token::Close).unwrap_or(after.len())..];
            }
            // What follows explains the item.
            (Token::Sign(_) | Token::Colon, _) if body.is_some() && !moves.is_empty() => break,
            (Token::Number(_), [Token::Stop | Token::Close | Token::Colon, Token::Word(_), ..]) => {}
            (Token::Colon, _) => has_colon = moves.is_empty(),
            _ if first.is_content() && !first.is_any(LINKS) => {
                leading.get_or_insert(std::mem::take(&mut moves));
                has_colon = false;
            }
            _ => {}
        }
    }
    match leading {
        None if moves.is_empty() => Line::Prose { leading: Vec::new(), trailing: moves, has_colon },
        None => Line::Moves { moves, is_item: body.is_some() },
        Some(leading) if body.is_some() && !leading.is_empty() => {
            Line::Moves { moves: leading, is_item: true }
        }
        Some(leading) => Line::Prose { leading, trailing: moves, has_colon },
    }
}

/// The claim of the last sentence of a line that makes one.
fn read_claim<N: Notation>(line: &str) -> Option<Statement<N::Move>> {
    let all = tokens(line);
    let words: Vec<_> = all.iter().copied().filter(|token| token.is_content()).collect();
    if matches!(words[..], [word] if word.is_any(&["no", "none", "null"])) {
        return Some(Statement::NoSolution);
    }
    all.split(|&token| token == Token::Stop).rev().find_map(|sentence| {
        let says = |phrase: &&[&str]| {
            let is_phrase =
                |part: &[Token]| part.iter().zip(*phrase).all(|(token, word)| token.is_any(&[word]));
            let is_negated = |at: usize| at > 0 && sentence[at - 1].is_any(&["not", "t"]);
            sentence.windows(phrase.len()).enumerate().any(|(at, part)| is_phrase(part) && !is_negated(at))
        };
        if sentence.iter().any(|&token| token == Token::Question || token.is_any(DOUBTS)) {
            None
        } else if DENIALS.iter().chain(N::DENIALS).any(says) {
            Some(Statement::NoSolution)
        } else {
            AFFIRMATIONS.iter().any(says).then_some(Statement::NoMoves)
        }
    })
}

/// The lines that say something.
fn content_lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| line.chars().any(char::is_alphanumeric))
}

/// Every line must belong to the list, or introduce it.
fn read_enclosed<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    let mut all = Vec::new();
    for (index, line) in content_lines(text).enumerate() {
        match read_line(line, notation) {
            Line::Moves { moves, .. } => all.extend(moves),
            Line::Prose { leading, trailing, has_colon }
                if index == 0 && leading.is_empty() && (has_colon || !trailing.is_empty()) =>
            {
                all = trailing;
            }
            _ => return read_claim::<N>(line).filter(|_| all.is_empty()),
        }
    }
    (!all.is_empty()).then_some(Statement::Moves(all))
}

/// The list goes on for as long as the lines do.
fn read_announced<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    let mut lines = content_lines(text);
    let first = lines.next()?;
    let mut all = match read_line(first, notation) {
        Line::Moves { moves, .. } => moves,
        Line::Prose { leading, .. } if !leading.is_empty() => return Some(Statement::Moves(leading)),
        Line::Prose { trailing, has_colon, .. } if has_colon || !trailing.is_empty() => trailing,
        _ => return read_claim::<N>(first),
    };
    while let Some(Line::Moves { moves, .. }) = lines.next().map(|line| read_line(line, notation)) {
        all.extend(moves);
    }
    (!all.is_empty()).then_some(Statement::Moves(all))
}

/// The list is the last run of lines. A blank line ends it, unless the items are numbered or bulleted.
fn read_ending<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    let mut pieces = Vec::new();
    let mut may_skip_blanks = true;
    for line in text.lines().rev() {
        match read_line(line, notation) {
            Line::Blank if may_skip_blanks => {}
            Line::Moves { moves, is_item } => {
                pieces.push(moves);
                may_skip_blanks = is_item;
            }
            Line::Prose { trailing, has_colon, .. }
                if !trailing.is_empty() && (pieces.is_empty() || has_colon) =>
            {
                pieces.push(trailing);
                break;
            }
            _ if pieces.is_empty() => return read_claim::<N>(line),
            _ => break,
        }
    }
    (!pieces.is_empty()).then(|| Statement::Moves(pieces.into_iter().rev().flatten().collect()))
}

/// `None` if the region holds no answer.
pub(crate) fn final_answer<N: Notation>(region: Region, notation: &N) -> Option<Statement<N::Move>> {
    match (json::as_lines(region.text()), region) {
        (Some(lines), _) if lines == "[]" => Some(Statement::Moves(Vec::new())),
        (Some(lines), _) => read_enclosed(&lines, notation),
        (None, Region::Blank) => Some(Statement::NoMoves),
        (None, Region::Enclosed(text)) => read_enclosed(text, notation),
        (None, Region::Announced(text)) => read_announced(text, notation),
        (None, Region::Unmarked(text)) => read_ending(text, notation),
    }
}

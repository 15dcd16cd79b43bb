//! Finds the part of a reply that holds its final answer.

use memchr::{memchr_iter, memmem};

use super::line::{ITEM_NAMES, is_row_of_drawing};
use super::notation::LINKS;
use super::reasoning::starts_with_any_case;
use super::tokens::{Token, tokens};

/// The text that holds the answer, by what marks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Region<'a> {
    /// All of it is the answer.
    Enclosed(&'a str),
    /// It follows `Answer:`, so the answer starts it.
    Announced(&'a str),
    /// Nothing marks the answer, so the answer must end it.
    Unmarked(&'a str),
}

const FENCE: &str = "```";
const BOX: &str = "\\boxed{";

/// The places of an ASCII `mark` in any case. Its first byte must be no letter.
fn places<'a>(text: &'a str, mark: &'a str) -> impl DoubleEndedIterator<Item = usize> + 'a {
    memchr_iter(mark.as_bytes()[0], text.as_bytes())
        .filter(move |&at| starts_with_any_case(&text[at..], mark))
}

/// What the last closed `<answer>` tag holds.
pub(super) fn last_tag(text: &str) -> Option<&str> {
    let last_closing = places(text, "</answer>").next_back()?;
    let start = places(&text[..last_closing], "<answer>").next_back()? + "<answer>".len();
    let length = places(&text[start..], "</answer>").next()?;
    Some(&text[start..start + length])
}

/// A fenced block without the line that names its language.
fn without_language(block: &str) -> &str {
    match block.split_once('\n') {
        Some((first, rest))
            if first.trim_end().bytes().all(|byte| byte.is_ascii_alphabetic())
                && !rest.trim().is_empty()
                && first.len() > 2 =>
        {
            rest
        }
        _ => block,
    }
}

/// The text inside a fence that surrounds all of it, or else the text itself.
pub(super) fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix(FENCE).and_then(|rest| rest.strip_suffix(FENCE));
    inside.map_or(text, without_language)
}

/// The length of a box's contents, which `text` starts with. `None` if it is never closed.
fn box_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    })
}

/// Boxes with no sentence between them hold one list, so the last one brings those before it along.
fn last_box(text: &str) -> Option<(usize, Region<'_>)> {
    let mut starts = places(text, BOX).map(|at| at + BOX.len()).rev();
    let last = starts.next()?;
    let Some(length) = box_length(&text[last..]) else { return Some((last, Region::Enclosed(""))) };
    let is_prose = |token: &Token| {
        matches!(token, Token::Word(_)) && !token.is_any(LINKS) && !token.is_any(ITEM_NAMES)
    };
    let mut first = last;
    for earlier in starts {
        let between = &text[earlier..first];
        match box_length(between) {
            Some(length) if !tokens(&between[length..]).iter().any(is_prose) => first = earlier,
            _ => break,
        }
    }
    Some((last, Region::Enclosed(&text[first..last + length])))
}

fn is_drawing(block: &str) -> bool {
    let lines = || block.lines().filter(|line| !line.trim().is_empty());
    2 * lines().filter(|line| is_row_of_drawing(line)).count() > lines().count()
}

fn last_block<'a>(text: &'a str, fences: &[usize]) -> Option<(usize, Region<'a>)> {
    fences.as_chunks().0.iter().rev().find_map(|&[opening, closing]| {
        let block = without_language(&text[opening + FENCE.len()..closing]);
        (!is_drawing(block)).then_some((opening, Region::Enclosed(block)))
    })
}

/// What follows `Answer:` or `Final answer:` at the start of a line, up to the next fence. The
/// label may be bold or a heading.
fn last_announcement<'a>(text: &'a str, fences: &[usize]) -> Option<(usize, Region<'a>)> {
    const MARKUP: [char; 6] = ['*', '_', '#', '>', ' ', '\t'];
    let without_word = |text: &'a str, word: &str| {
        let text = text.trim_end_matches(MARKUP);
        let start = text.len().checked_sub(word.len())?;
        text.get(start..)?.eq_ignore_ascii_case(word).then(|| &text[..start])
    };
    let ends_label = |&colon: &usize| {
        let Some(before) = without_word(&text[..colon], "answer") else { return false };
        let before = without_word(before, "final").unwrap_or(before).trim_end_matches(MARKUP);
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    let colon = memchr_iter(b':', text.as_bytes()).rfind(ends_label)?;
    let end = fences.iter().copied().find(|&fence| fence > colon).unwrap_or(text.len());
    Some((colon, Region::Announced(&text[colon + 1..end])))
}

impl<'a> Region<'a> {
    /// The mark that starts last decides, so of two nested ones it is the inner.
    pub fn of(text: &'a str) -> Self {
        let fences: Vec<_> = memmem::find_iter(text.as_bytes(), FENCE).collect();
        let marked = [last_box(text), last_block(text, &fences), last_announcement(text, &fences)];
        match marked.into_iter().flatten().max_by_key(|&(start, _)| start) {
            Some((_, region)) => region,
            None => Self::Unmarked(&text[fences.last().map_or(0, |fence| fence + FENCE.len())..]),
        }
    }
}

//! Reads the list of moves, or the claim, that is a reply's final answer.

use super::json;
use super::line::Line;
use super::notation::{Notation, Statement};
use super::reasoning::spoken_part;
use super::region::{Region, last_tag, unfenced};

/// `None` if the reply holds no answer that can be read whole.
pub(crate) fn final_answer<N: Notation>(reply: &str, notation: &N) -> Option<Statement<N::Move>> {
    if reply.trim_start().is_empty() {
        return Some(Statement::NoMoves);
    }
    let text = &*spoken_part(reply);
    if let Some(answer) = last_tag(text) {
        return read_enclosed(unfenced(answer), notation);
    } else if let Some(value) = json::parse(text) {
        return read_whole(&json::as_lines(value)?, notation);
    }
    match Region::of(text) {
        Region::Enclosed(text) => read_enclosed(text, notation),
        Region::Announced(text) if json::parse(text).is_some() => read_enclosed(text, notation),
        Region::Announced(text) => {
            notation.read_plain(text).map(Statement::Moves).or_else(|| read_start(text, notation))
        }
        Region::Unmarked(text) => {
            notation.read_plain(text).map(Statement::Moves).or_else(|| read_end(text, notation))
        }
    }
}

fn read_enclosed<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    match json::parse(text) {
        Some(value) => read_whole(&json::as_lines(value)?, notation),
        None => read_whole(text, notation),
    }
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = Line<'_>> {
    text.lines().flat_map(|line| line.split('\r')).map(Line::new)
}

/// Every line must belong to the list.
fn read_whole<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    if let Some(moves) = notation.read_plain(text) {
        return Some(Statement::Moves(moves));
    }
    let filled: Vec<_> = lines(text).filter(|line| !line.is_blank()).collect();
    if let [only] = &filled[..]
        && let Some(claim) = only.claim::<N>()
    {
        return Some(claim);
    }
    let mut moves = Vec::new();
    for line in filled {
        moves.extend(line.moves(notation)?);
    }
    (!moves.is_empty()).then_some(Statement::Moves(moves))
}

/// The answer goes on up to a line of prose. If it starts on the line of its label, a blank line
/// ends it too.
fn read_start<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    let is_beside_label = lines(text).next().is_some_and(|first| !first.is_blank());
    let mut answer = None;
    let mut has_gap = false;
    for line in lines(text) {
        if line.is_blank() {
            has_gap = true;
            continue;
        } else if has_gap && is_beside_label {
            break;
        }
        match (&mut answer, line.moves(notation)) {
            (None, Some(moves)) => answer = (!moves.is_empty()).then_some(Statement::Moves(moves)),
            (None, None) => answer = Some(line.claim::<N>()?),
            (Some(Statement::Moves(all)), Some(moves)) if !all.is_empty() => all.extend(moves),
            (Some(_), None) if line.is_prose(notation, has_gap) => break,
            (Some(_), _) => return None,
        }
        has_gap = false;
    }
    answer
}

/// The answer ends the text, and starts after a colon, a drawing or a line of prose.
fn read_end<N: Notation>(text: &str, notation: &N) -> Option<Statement<N::Move>> {
    let mut parts = Vec::new();
    let mut claim = None;
    let mut first_number = None;
    let mut has_gap = false;
    for whole in lines(text).rev() {
        if whole.is_blank() {
            has_gap = true;
            continue;
        }
        let moves = whole.moves(notation);
        let is_heading = moves.as_ref().is_some_and(Vec::is_empty);
        let rest = if moves.is_none() { whole.after_introduction() } else { None };
        let line = rest.as_ref().unwrap_or(&whole);
        let is_last = parts.is_empty() && claim.is_none();
        match moves.or_else(|| rest.as_ref()?.moves(notation)) {
            _ if is_heading || line.is_blank() => break,
            Some(moves) if claim.is_none() && !moves.is_empty() => parts.push(moves),
            None if is_last => claim = Some(line.claim::<N>()?),
            None if whole.is_prose(notation, has_gap) || whole.is_drawn() => break,
            _ => return None,
        }
        first_number = line.number.or(first_number);
        has_gap = false;
        if rest.is_some() {
            break;
        }
    }
    // A list whose numbers start late has lost its first items.
    let is_whole = !parts.is_empty() && first_number.is_none_or(|number| number <= 1);
    if claim.is_none() && is_whole {
        return Some(Statement::Moves(parts.into_iter().rev().flatten().collect()));
    }
    claim
}

//! Reads and writes lists of moves: lines like `a-1 x+6`, `XR5` or `M Down 1;`, and `car,move` tables.

use std::io::Write;
use std::str::FromStr;

use super::cells::{cells, column, integer};
use crate::error::Error;
use crate::text::{Fault, Line, Lines, Word, quoted};
use crate::traffic::vehicle::{Move, name_from};

/// A move as it is written.
pub(crate) struct Written<'a> {
    pub line: u64,
    pub name: &'a [u8],
    pub distance: isize,
    /// The axis, if the move names a direction.
    pub is_horizontal: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Words,
    Table,
    /// The word `trapped`, or JSON's `null`.
    Trapped,
    /// No text at all.
    Blank,
}

/// The moves for one board.
pub(crate) struct MoveList<'a> {
    pub moves: Vec<Written<'a>>,
    pub form: Form,
}

const NAME_COLUMNS: [&str; 2] = ["car", "vehicle"];
const DISTANCE_COLUMNS: [&str; 4] = ["move", "distance", "steps", "step"];

/// Reads the whole text as the moves for one board.
pub(crate) fn read_answer(text: &[u8]) -> Result<MoveList<'_>, Fault> {
    let mut lists = read_lists(text, 1);
    let (first, second) = (lists.swap_remove(0), Lines::new(text).filter(is_header).nth(1));
    second.map_or(first, |line| Err(line.fault(0, "a second table", "the moves for one board")))
}

/// Reads a table for each board, or a line for each. The moves for a lone board may take many lines.
pub(crate) fn read_lists(text: &[u8], boards: usize) -> Vec<Result<MoveList<'_>, Fault>> {
    let mut lines: Vec<_> = Lines::new(text).collect();
    let is_filled = |line: &Line| !words(line).is_empty() || line.text.contains(&b'[');
    // A spreadsheet may name its delimiter on a line of its own.
    let is_content =
        |line: &&Line| is_filled(line) && words(line).first().is_none_or(|it| !it.text.starts_with(b"sep="));
    if lines.iter().find(is_content).is_some_and(is_header) {
        lines.retain(|line| is_content(&line));
        return lines.chunk_by(|_, line| !is_header(line)).map(read_table).collect();
    } else if boards == 1 {
        return vec![read_lines(&lines)];
    }
    // A blank line is a board's empty list only if that gives every board a line.
    while lines.len() > boards && lines.pop_if(|line| !is_filled(line)).is_some() {}
    if lines.len() != boards {
        lines.retain(is_filled);
    }
    lines.chunks(1).map(read_lines).collect()
}

fn is_header(line: &Line) -> bool {
    let has_name =
        |word: &Word| NAME_COLUMNS.iter().any(|name| word.text.eq_ignore_ascii_case(name.as_bytes()));
    let words = words(line);
    words.len() > 1
        && words.iter().any(has_name)
        && words.iter().all(|word| integer(word.text).is_none())
        && column(&cells(line), &NAME_COLUMNS).is_some()
}

fn read_table<'a>(lines: &[Line<'a>]) -> Result<MoveList<'a>, Fault> {
    let header = cells(&lines[0]);
    let [Some(name), Some(distance)] =
        [&NAME_COLUMNS[..], &DISTANCE_COLUMNS].map(|names| column(&header, names))
    else {
        return Err(lines[0].fault(0, "a table with no distances", "a column `move` or `distance`"));
    };
    let way = column(&header, &["direction"]);
    let read_row = |line: &Line<'a>| {
        let cells = cells(line);
        let (name, distance) = (cells.get(name)?.text, integer(cells.get(distance)?.text)?);
        let written = Written { line: line.number, name, distance, is_horizontal: None };
        match way.filter(|_| distance > 0).and_then(|way| direction(cells.get(way)?.text)) {
            _ if cells.len() > header.len() && header.len() == 2 => None,
            Some((is_horizontal, sign)) => {
                Some(Written { distance: sign * distance, is_horizontal: Some(is_horizontal), ..written })
            }
            None => Some(written),
        }
    };
    let rows =
        lines[1..].iter().map(|line| read_row(line).ok_or_else(|| line.unexpected("a car and its distance")));
    Ok(MoveList { moves: rows.collect::<Result<_, _>>()?, form: Form::Table })
}

/// The words of a line. The brackets and quotes of a JSON witness part them too.
fn words<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for word in line.words() {
        let mut offset = word.offset;
        for text in word.text.split(|byte| b";\"'[]".contains(byte)) {
            words.extend((!text.is_empty()).then_some(Word { text, offset }));
            offset += text.len() + 1;
        }
    }
    words
}

/// Whether a direction is horizontal, and its sign.
fn direction(word: &[u8]) -> Option<(bool, isize)> {
    const NAMES: [[&str; 3]; 4] =
        [["r", "right", "east"], ["l", "left", "west"], ["d", "down", "south"], ["u", "up", "north"]];
    let index =
        NAMES.iter().position(|names| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes())))?;
    Some((index < 2, if index % 2 == 0 { 1 } else { -1 }))
}

fn read_lines<'a>(lines: &[Line<'a>]) -> Result<MoveList<'a>, Fault> {
    let mut list = MoveList { moves: Vec::new(), form: Form::Blank };
    for line in lines {
        let words = words(line);
        let is_claim =
            matches!(words[..], [word] if word.text.eq_ignore_ascii_case(b"trapped") || word.text == b"null");
        if is_claim && list.form == Form::Blank {
            list.form = Form::Trapped;
            continue;
        } else if words.is_empty() && !line.text.contains(&b'[') {
            continue;
        } else if list.form == Form::Trapped {
            return Err(line.unexpected("nothing after `trapped`"));
        }
        list.form = Form::Words;
        let mut rest = &words[..];
        while !rest.is_empty() {
            let (written, used) = next_move(line.number, rest).ok_or_else(|| unreadable(line, rest))?;
            list.moves.push(written);
            rest = &rest[used..];
        }
    }
    Ok(list)
}

/// The move that these words start with, and how many of them it takes.
fn next_move<'a>(line: u64, words: &[Word<'a>]) -> Option<(Written<'a>, usize)> {
    let text = |index: usize| words.get(index).map(|word| word.text);
    let signed = |name, number| Some(Written { line, name, distance: integer(number)?, is_horizontal: None });
    let directed = |name, way, number: &[u8]| {
        let ((is_horizontal, sign), squares) =
            (direction(way)?, integer(number).filter(|_| number[0].is_ascii_digit())?);
        Some(Written { line, name, distance: sign * squares, is_horizontal: Some(is_horizontal) })
    };
    let first = text(0)?;
    let digits = first.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1);
    let sign = first.iter().skip(1).position(|byte| b"+-\xE2".contains(byte)).map(|at| at + 1);
    let joined = sign.and_then(|at| signed(&first[..at], &first[at..]));
    let lettered = || {
        (digits > 1).then(|| directed(&first[..digits - 1], &first[digits - 1..digits], &first[digits..]))?
    };
    (joined.or_else(lettered).map(|it| (it, 1)))
        .or_else(|| Some((directed(first, text(1)?, text(2)?)?, 3)))
        .or_else(|| Some((signed(first, text(1)?).filter(|_| name_from(first).is_some())?, 2)))
}

fn unreadable(line: &Line, words: &[Word]) -> Fault {
    let word = words[0];
    let after_dash = word.text.splitn(2, |&byte| byte == b'-').nth(1);
    let lacks_distance = after_dash
        .is_some_and(|way| !way.is_empty() && way.iter().all(u8::is_ascii_alphabetic))
        || words.get(1).is_some_and(|way| direction(way.text).is_some())
        || matches!(word.text, [_, way] if direction(&[*way]).is_some());
    let found = quoted(word.text) + if lacks_distance { ", a move with no distance" } else { "" };
    line.fault(word.offset, found, "a move such as `a-1`, `XR5` or `M Down 1`, or `trapped`")
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let line = Lines::line_at(text.trim().as_bytes(), 0, 1);
        let list = read_lines(&[line]).map_err(|fault| Error::input("<text>", *fault))?;
        match list.moves[..] {
            [Written { name, distance, .. }]
                if let Some(name) = name_from(name)
                    && !line.is_complete() =>
            {
                Ok(Self { name, distance: distance as i32 })
            }
            _ => Err(Error::input("<text>", *line.unexpected("one move, such as `a-1`"))),
        }
    }
}

/// A `car,move` table. A trapped board has only the header.
pub(crate) fn write_move_table(moves: &[Move]) -> Vec<u8> {
    let mut table = b"car,move\n".to_vec();
    moves.iter().for_each(|step| _ = writeln!(table, "{},{}", step.name, step.distance));
    table
}

//! Reads and writes one list of moves: lines like `a-1 x+6`, `XR5` or `M Down 1;`, or a `car,move`
//! table.

use std::io::Write;
use std::str::FromStr;

use super::cells::{cells, column, integer};
use crate::error::Error;
use crate::text::{Diagnostic, Fault, Line, Lines, Severity, Word, quoted};
use crate::traffic::vehicle::{Move, name_from};

/// The longest list that is read. A solver that moves at random can print millions of moves.
pub(crate) const MAX_LIST_BYTES: usize = 64 << 20;

/// A move as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    /// A reply's moves have no line.
    pub line: Option<u64>,
    pub name: &'a [u8],
    pub distance: isize,
    /// The axis, if the move names a direction.
    pub is_horizontal: Option<bool>,
    /// Whether it is a name and a number, with no sign and no direction.
    pub is_bare: bool,
}

impl<'a> Written<'a> {
    pub fn of(step: &'a Move) -> Self {
        Self {
            line: None,
            name: step.name.as_bytes(),
            distance: step.distance as isize,
            is_horizontal: step.is_horizontal,
            is_bare: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Words,
    /// `is_plain` holds for the header `car,move` above bare whole numbers, as the Amsterdam
    /// course's checker wants it.
    Table {
        is_plain: bool,
    },
    /// The word `trapped`, or JSON's `null`.
    Trapped,
    /// No text at all.
    Blank,
}

const NAME_COLUMNS: [&str; 2] = ["car", "vehicle"];

/// Gives each move of a list to `visit`, so that a long one takes no memory. The text has
/// `lines_before` lines above it.
pub(crate) fn read_list<'a>(
    text: &'a [u8],
    lines_before: u64,
    visit: &mut dyn FnMut(Written<'a>),
) -> Result<Form, Fault> {
    if text.len() > MAX_LIST_BYTES {
        let message = format!("the list takes more than {} MiB, the limit", MAX_LIST_BYTES >> 20);
        return Err(Box::new(Diagnostic::general(Severity::Error, message)));
    }
    let numbered = |line: Line<'a>| Line { number: lines_before + line.number, ..line };
    let mut lines = Lines::new(text).map(numbered).filter(is_content).peekable();
    match lines.next_if(is_header) {
        Some(header) => read_table(&header, lines, visit),
        None => read_lines(lines, visit),
    }
}

/// Whether a text has a table of moves, or a move or a claim on each of its lines.
pub(crate) fn is_list(text: &[u8]) -> bool {
    let mut lines = Lines::new(text).filter(is_content).peekable();
    match lines.peek() {
        None => false,
        Some(first) if is_header(first) => Columns::of(first).is_ok(),
        Some(_) => lines.all(|line| read_list(line.text, 0, &mut drop).is_ok()),
    }
}

/// Whether a line says anything about moves. A spreadsheet may name its delimiter on a line of its
/// own.
pub(super) fn is_content(line: &Line) -> bool {
    if line.text.first().is_some_and(|&first| first.is_ascii_alphanumeric() && first != b's') {
        return true;
    }
    let is_filled = |word: Word| word.text.iter().any(|byte| !b";\"'".contains(byte));
    line.words().any(is_filled)
        && line.words().next().is_none_or(|first| {
            !first.text.strip_prefix(b"\"").unwrap_or(first.text).starts_with(b"sep=")
        })
}

pub(super) fn is_header(line: &Line) -> bool {
    // Each of the names has three letters in a row, which few lines of moves have.
    let are_letters = |bytes: &[u8; 3]| bytes.iter().all(u8::is_ascii_alphabetic);
    let mentions = |name: &&str| {
        line.text.windows(name.len()).any(|bytes| bytes.eq_ignore_ascii_case(name.as_bytes()))
    };
    if !line.text.array_windows().any(are_letters) || !NAME_COLUMNS.iter().any(mentions) {
        return false;
    }
    let words = words(line);
    words.len() > 1
        && words.iter().all(|word| integer(word.text).is_none())
        && column(&cells(line), &NAME_COLUMNS).is_some()
}

/// Where a table has the parts of a move.
struct Columns {
    name: usize,
    distance: usize,
    direction: Option<usize>,
    /// A column `move` beside the distances holds either the moves' numbers or their directions.
    number_or_direction: Option<usize>,
    count: usize,
}

impl Columns {
    fn of(line: &Line) -> Result<Self, Fault> {
        let header = cells(line);
        let name = column(&header, &NAME_COLUMNS).unwrap_or(0);
        let mut others: Vec<_> =
            ["move", "steps", "step"].iter().filter_map(|name| column(&header, &[name])).collect();
        // Of two such columns, one before the name numbers the moves.
        if others.len() > 1 {
            others.retain(|&place| place > name);
        }
        let distance = match (column(&header, &["distance"]), &others[..]) {
            (Some(place), _) | (None, &[place]) => place,
            (None, []) => {
                return Err(line.fault(
                    0,
                    "a table with no distances",
                    "a column `move` or `distance`",
                ));
            }
            (None, _) => {
                return Err(line.fault(
                    0,
                    "two columns that could hold the distances",
                    "one named `distance`",
                ));
            }
        };
        let direction = column(&header, &["direction", "dir"]);
        let number_or_direction = column(&header, &["move"]).filter(|&place| place != distance);
        Ok(Self { name, distance, direction, number_or_direction, count: header.len() })
    }

    fn read<'a>(&self, line: &Line<'a>) -> Result<Written<'a>, Fault> {
        let cells = cells(line);
        let cell = |place: usize| cells.get(place).filter(|cell| !cell.text.is_empty());
        let has_slipped = self.count == 2 && cells.len() > 2;
        let distance = cell(self.distance).and_then(|cell| integer(cell.text));
        let (name, distance) = match (cell(self.name), distance) {
            (Some(name), Some(distance)) if !has_slipped => (name, distance),
            _ => return Err(line.unexpected("a car and its distance")),
        };
        let written = Written {
            line: Some(line.number),
            name: name.text,
            distance,
            is_horizontal: None,
            is_bare: false,
        };

        let is_word = |cell: &&Word| direction(cell.text).is_some();
        let way = self
            .direction
            .and_then(cell)
            .or_else(|| self.number_or_direction.and_then(cell).filter(is_word));
        let Some(way) = way else { return Ok(written) };
        let (is_horizontal, sign) = match (way.text, direction(way.text)) {
            (_, Some((is_horizontal, sign))) => (Some(is_horizontal), sign),
            (b"+" | b"1" | b"+1", _) => (None, 1),
            (b"-" | b"-1", _) => (None, -1),
            (other, _) => {
                return Err(line.fault(
                    way.offset,
                    quoted(other),
                    "a direction such as `up`, `L` or `east`",
                ));
            }
        };
        if distance < 0 && sign > 0 {
            return Err(line.fault(
                way.offset,
                "a direction and a sign that disagree",
                "a distance with no sign",
            ));
        }
        Ok(Written { distance: sign * distance.abs(), is_horizontal, ..written })
    }
}

fn read_table<'a>(
    header: &Line,
    rows: impl Iterator<Item = Line<'a>>,
    visit: &mut dyn FnMut(Written<'a>),
) -> Result<Form, Fault> {
    let columns = Columns::of(header)?;
    let mut is_plain = header.text == b"car,move";
    for row in rows {
        if is_header(&row) {
            return Err(row.fault(0, "a second table", "the moves for one board"));
        }
        let written = columns.read(&row)?;
        let number = row.text.strip_prefix(written.name).and_then(|rest| rest.strip_prefix(b","));
        is_plain &= number
            .and_then(|digits| str::from_utf8(digits).ok()?.trim().parse::<i32>().ok())
            .is_some();
        visit(written);
    }
    Ok(Form::Table { is_plain })
}

/// The words of a line. The brackets and quotes of a JSON witness part them too.
fn words<'a>(line: &Line<'a>) -> Vec<Word<'a>> {
    let mut words = Vec::with_capacity(16);
    for word in line.words() {
        let mut offset = word.offset;
        for text in word.text.split(|byte| matches!(byte, b';' | b'"' | b'\'' | b'[' | b']')) {
            if !text.is_empty() {
                words.push(Word { text, offset });
            }
            offset += text.len() + 1;
        }
    }
    words
}

/// Whether a direction is horizontal, and its sign.
pub(crate) fn direction(word: &[u8]) -> Option<(bool, isize)> {
    const NAMES: [[&str; 4]; 4] = [
        ["r", "e", "right", "east"],
        ["l", "w", "left", "west"],
        ["d", "s", "down", "south"],
        ["u", "n", "up", "north"],
    ];
    let index = NAMES
        .iter()
        .position(|names| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes())))?;
    Some((index < 2, if index % 2 == 0 { 1 } else { -1 }))
}

fn read_lines<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    visit: &mut dyn FnMut(Written<'a>),
) -> Result<Form, Fault> {
    const EXPECTED: &str = "moves, `[]` or `trapped`";
    let mut form = Form::Blank;
    let mut has_moves = false;
    // The text of the lines with no words, as far as is needed to tell whether it is `[]`.
    let mut brackets = Vec::new();
    let mut last = Line::default();
    for line in lines {
        let words = words(&line);
        let is_claim = match words[..] {
            [word] => word.text.eq_ignore_ascii_case(b"trapped") || word.text == b"null",
            _ => false,
        };
        if form == Form::Trapped {
            return Err(line.unexpected("nothing after `trapped`"));
        } else if is_claim && form == Form::Blank {
            form = Form::Trapped;
            continue;
        }
        form = Form::Words;
        last = line;
        has_moves |= !words.is_empty();
        if !has_moves && brackets.len() <= 2 {
            brackets.extend(line.squares().map(|(_, byte)| byte));
        }
        let mut rest = &words[..];
        while !rest.is_empty() {
            let (written, used) = next_move(rest).ok_or_else(|| unreadable(&line, rest))?;
            visit(Written { line: Some(line.number), ..written });
            rest = &rest[used..];
        }
    }
    if form == Form::Words && !has_moves && brackets != b"[]" {
        Err(last.unexpected(EXPECTED))
    } else {
        Ok(form)
    }
}

/// A move such as `a-1`, from its name and its number.
fn signed_move<'a>(name: &'a [u8], number: &[u8]) -> Option<Written<'a>> {
    let distance = integer(number)?;
    let is_bare = number[0].is_ascii_digit();
    Some(Written { line: None, name, distance, is_horizontal: None, is_bare })
}

/// A move such as `M Down 1`. Its number has no sign.
fn directed_move<'a>(name: &'a [u8], way: &[u8], number: &[u8]) -> Option<Written<'a>> {
    let (is_horizontal, sign) = direction(way)?;
    if !number.first()?.is_ascii_digit() {
        return None;
    }
    let distance = sign * integer(number)?;
    Some(Written { line: None, name, distance, is_horizontal: Some(is_horizontal), is_bare: false })
}

/// A move that is one word: `a-1` or `XR5`.
fn move_of_word(word: &[u8]) -> Option<Written<'_>> {
    // 0xE2 starts the minus sign of Unicode.
    if let Some(sign) = (1..word.len()).find(|&at| matches!(word[at], b'+' | b'-' | 0xE2))
        && let Some(written) = signed_move(&word[..sign], &word[sign..])
    {
        return Some(written);
    }
    let way = word.iter().rposition(|byte| !byte.is_ascii_digit()).filter(|&way| way > 0)?;
    directed_move(&word[..way], &word[way..=way], &word[way + 1..])
}

/// The move that these words start with, and how many of them it takes.
fn next_move<'a>(words: &[Word<'a>]) -> Option<(Written<'a>, usize)> {
    let first = words.first()?.text;
    if let Some(written) = move_of_word(first) {
        return Some((written, 1));
    }
    let second = words.get(1)?.text;
    if let Some(third) = words.get(2)
        && let Some(written) = directed_move(first, second, third.text)
    {
        return Some((written, 3));
    }
    name_from(first)?;
    Some((signed_move(first, second)?, 2))
}

fn unreadable(line: &Line, words: &[Word]) -> Fault {
    let word = words[0];
    let after_dash = word.text.splitn(2, |&byte| byte == b'-').nth(1);
    let is_word = |way: &[u8]| !way.is_empty() && way.iter().all(u8::is_ascii_alphabetic);
    let precedes_direction = words.get(1).is_some_and(|way| direction(way.text).is_some());
    let ends_in_direction = word.text.len() == 2 && direction(&word.text[1..]).is_some();
    let lacks_distance = after_dash.is_some_and(is_word) || precedes_direction || ends_in_direction;
    let found = quoted(word.text) + if lacks_distance { ", a move with no distance" } else { "" };
    line.fault(word.offset, found, "a move such as `a-1`, `XR5` or `M Down 1`, or `trapped`")
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let line = Lines::line_at(text.trim().as_bytes(), 0, 1);
        let mut moves = Vec::new();
        read_lines([line].into_iter(), &mut |written| moves.push(written))
            .map_err(|fault| Error::input("<text>", *fault))?;
        match moves[..] {
            [Written { name, distance, is_horizontal, .. }]
                if let Some(name) = name_from(name)
                    && !line.is_complete() =>
            {
                Ok(Self { name, distance: distance as i32, is_horizontal })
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

//! Reads a user's moves, and replays them.

use super::board::{LargeBoard, Slide};
use super::formats::listed::fields;
use super::replay::Replay;
use crate::diagnostic::Fault;
use crate::text::{Line, Lines, quoted};

/// A move as it is written.
pub(crate) struct Written<'a> {
    line: Line<'a>,
    name: &'a [u8],
    distance: isize,
}

/// The moves for one board. `None` claims that it is trapped.
pub(crate) type MoveList<'a> = Option<Vec<Written<'a>>>;

fn distance_of(text: &[u8]) -> Option<isize> {
    str::from_utf8(text).ok()?.replace('\u{2212}', "-").parse::<i32>().ok().map(|distance| distance as isize)
}

fn is_header(line: &Line) -> bool {
    matches!(fields(line)[..], [car, step] if car.text.eq_ignore_ascii_case(b"car") && step.text.eq_ignore_ascii_case(b"move"))
}

/// Reads a `car,move` table for each board, or a line like `a-1 x+6` for each. A lone board may take many lines.
pub(crate) fn read_move_lists(text: &[u8], boards: usize) -> Result<Vec<MoveList<'_>>, Fault> {
    let lines: Vec<_> = Lines::new(text).filter(|line| !fields(line).is_empty()).collect();
    if lines.first().is_some_and(is_header) {
        let read_row = |line: &Line<'_>| match fields(line)[..] {
            [name, distance] => distance_of(distance.text)
                .map(|distance| (name.offset..name.offset + name.text.len(), distance)),
            _ => None,
        };
        let tables = lines[1..].split(is_header).map(|rows| {
            let row = |&line| {
                let (name, distance) = read_row(&line).ok_or_else(|| line.unexpected("`CAR,DISTANCE`"))?;
                Ok(Written { line, name: &line.text[name], distance })
            };
            rows.iter().map(row).collect::<Result<_, Fault>>().map(Some)
        });
        return tables.collect();
    }
    let lists = lines.iter().map(read_line).collect::<Result<Vec<_>, _>>()?;
    Ok(if boards == 1 {
        vec![lists.into_iter().collect::<Option<Vec<_>>>().map(|lists| lists.into_iter().flatten().collect())]
    } else {
        lists
    })
}

/// The brackets and quotes of a JSON witness may stay.
fn read_line<'a>(line: &Line<'a>) -> Result<MoveList<'a>, Fault> {
    let mut moves = Vec::new();
    for field in fields(line) {
        let text = field.text.strip_prefix(b"[").unwrap_or(field.text);
        let text = text.strip_suffix(b"]").unwrap_or(text);
        if line.only_word().is_some() && (text.eq_ignore_ascii_case(b"trapped") || text == b"null") {
            return Ok(None);
        } else if !text.is_empty() {
            let signed = (1..text.len())
                .filter(|&at| !text[at].is_ascii_digit())
                .find_map(|at| Some((at, distance_of(&text[at..])?)));
            let (at, distance) = signed.ok_or_else(|| {
                line.fault(field.offset, quoted(text), "a move such as `a-1` or `x+6`, or `trapped`")
            })?;
            moves.push(Written { line: *line, name: &text[..at], distance });
        }
    }
    Ok(Some(moves))
}

/// Replays moves, or names the first that is illegal and says why.
pub(crate) fn replay_list(board: &LargeBoard, moves: &[Written]) -> Result<Replay, String> {
    let mut replay = Replay::new(board);
    for (number, written) in (1..).zip(moves) {
        let find = |is_match: fn(&[u8], &[u8]) -> bool| {
            let matches: Vec<_> = (0..board.names.len())
                .filter(|&index| is_match(board.names[index].as_bytes(), written.name))
                .collect();
            (matches.len() == 1).then(|| matches[0])
        };
        let vehicle = find(<[u8]>::eq).or_else(|| find(<[u8]>::eq_ignore_ascii_case));
        let vehicle = vehicle.ok_or_else(|| format!("the board has no vehicle {}", quoted(written.name)));
        vehicle.and_then(|vehicle| replay.play(Slide { vehicle, distance: written.distance })).map_err(
            |reason| {
                let spelled = quoted(&[written.name, format!("{:+}", written.distance).as_bytes()].concat());
                format!("move {number}, {spelled} on line {}, is illegal: {reason}", written.line.number)
            },
        )?;
    }
    Ok(replay)
}

//! Tells which vehicle of a grid or a line is the own car, and whether `x` is a wall. A wrong
//! choice gives a wrong answer, so this never guesses.
//!
//! The candidates are the horizontal vehicles `x`, `X` and `A`, and `R` and `r` in the middle row.
//! Three signs choose among them: the middle row, where published sets keep the own car; the other
//! letters, which follow a known pattern in the statement, in Fogleman's database and in what `gen`
//! writes; and the file, which has one own letter.

use arrayvec::ArrayVec;

use super::drawing::{Drawing, Flaw};
use crate::traffic::scenario::Stored;

/// The letters that an own car may have unless the user names one.
pub(super) const CANDIDATES: &[u8] = b"xXARr";

/// With this many boards, a letter that is in the middle row of each outweighs the pattern of the
/// letters.
const TELLING_BOARDS: usize = 4;

/// How a board was drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Line,
    /// `exit_row` is the row that ends in `>`.
    Grid {
        exit_row: Option<usize>,
    },
}

#[derive(Clone, Copy)]
struct Candidate {
    letter: u8,
    row: usize,
    column: usize,
    is_in_middle: bool,
}

/// What one board says about its own car.
pub(super) struct Signs<'a> {
    drawing: &'a Drawing,
    source: Source,
    candidates: ArrayVec<Candidate, 6>,
}

impl<'a> Signs<'a> {
    pub fn of(drawing: &'a Drawing, source: Source) -> Self {
        let exit_row = if let Source::Grid { exit_row } = source { exit_row } else { None };
        let middle = exit_row.unwrap_or((drawing.rows().max(1) - 1) / 2);
        let candidate = |&letter: &u8| {
            let vehicle =
                drawing.vehicle_in_any_case(letter).filter(|vehicle| vehicle.is_horizontal)?;
            let is_in_middle = vehicle.row == middle;
            let needs_middle = exit_row.is_some() || letter.eq_ignore_ascii_case(&b'r');
            (is_in_middle || !needs_middle).then_some(Candidate {
                letter,
                row: vehicle.row,
                column: vehicle.column,
                is_in_middle,
            })
        };
        let mut signs =
            Self { drawing, source, candidates: CANDIDATES.iter().filter_map(candidate).collect() };

        // A line may have been put in lower case, which turns its `A` into `a`.
        if source == Source::Line && !drawing.has_capitals() {
            let has_no_rival = signs.candidates.iter().all(|rival| !rival.is_in_middle);
            signs
                .candidates
                .extend(candidate(&b'a').filter(|own| own.is_in_middle || has_no_rival));
        }
        // A row of walls is no candidate, where another one that is drawn would make them walls.
        let makes_walls = |candidate: &Candidate| {
            let outranks_x = if source == Source::Line {
                candidate.letter.is_ascii_uppercase()
            } else {
                candidate.is_in_middle
            };
            outranks_x && x_is_wall(drawing, source, candidate.letter, false)
        };
        if signs.has_candidate(b'x') && signs.candidates.iter().any(makes_walls) {
            signs.candidates.retain(|candidate| candidate.letter != b'x');
        }
        signs
    }

    fn find(&self, letter: u8) -> Option<Candidate> {
        self.candidates.iter().copied().find(|candidate| candidate.letter == letter)
    }

    pub fn has_candidate(&self, letter: u8) -> bool {
        self.find(letter).is_some()
    }

    /// Whether the marks that `counts` picks come from the start of `sequence`, with no gap. `x`
    /// and `X` never count.
    fn runs_through(&self, sequence: impl Iterator<Item = u8>, counts: fn(&u8) -> bool) -> bool {
        let drawn = self
            .drawing
            .marks()
            .iter()
            .filter(|mark| counts(mark) && !b"xX".contains(mark))
            .fold(0u128, |all, mark| all | (1 << mark));
        // Our own writers pass over the letters that a format reserves.
        let has_bit = |mark: u8| (drawn >> mark) & 1 == 1;
        let run = sequence.take_while(|&mark| has_bit(mark) || b"xoXP".contains(&mark));
        run.fold(drawn, |left, mark| left & !(1 << mark)) == 0
    }

    /// The own car by this board's signs alone, if they leave one letter.
    fn verdict(&self) -> Option<u8> {
        if let [only] = self.candidates[..] {
            return Some(only.letter);
        }
        let in_middle: ArrayVec<_, 6> = self
            .candidates
            .iter()
            .filter(|candidate| candidate.is_in_middle)
            .map(|candidate| candidate.letter)
            .collect();
        let is_uncontested = |own: Candidate| own.is_in_middle || in_middle.is_empty();
        let is_line = self.source == Source::Line;

        if let Some(own) = self.find(b'x') {
            if self.has_candidate(b'a') {
                return None;
            }
            let is_like_fogleman = self.drawing.may_have_x_walls() && self.drawing.has(b'A');
            if !is_line && !is_like_fogleman {
                let is_like_statement = self.drawing.has(b'a')
                    && self.runs_through(b'a'..=b'z', u8::is_ascii_lowercase);
                let is_lettered =
                    is_like_statement || self.runs_through(b'B'..=b'Z', u8::is_ascii_alphanumeric);
                return (is_lettered || is_uncontested(own)).then_some(b'x');
            }
        }
        // An `X` with no `W` is outside the run of the letters.
        let has_stray_x = self.drawing.has(b'X') && !self.drawing.has(b'W');
        for first in [b'A', b'a'] {
            let Some(own) = self.find(first) else { continue };
            if !self.runs_through((first..first + 26).chain(b'a'..=b'z'), u8::is_ascii_alphanumeric)
            {
                continue;
            } else if !has_stray_x {
                // `gen --row` writes lines with `A` in any row, but never with an `X`.
                let may_be_generated = is_line && !self.drawing.has(b'X');
                return (may_be_generated || is_uncontested(own)).then_some(first);
            } else if !is_line && self.has_candidate(b'X') {
                // This is a board of the statement in capitals, unless the row says otherwise.
                return in_middle.iter().all(|&letter| letter == b'X').then_some(b'X');
            }
        }
        if let [only] = in_middle[..] { Some(only) } else { None }
    }

    /// The own car, given the letter that the file's first boards agree on. With no candidate the
    /// result is the letter that was expected, so that assembling the board says what is wrong with
    /// it.
    fn own_letter(&self, of_file: Option<u8>) -> Result<u8, Flaw> {
        let usual = if self.source == Source::Line { b'A' } else { b'x' };
        let Some(&first) = self.candidates.first() else { return Ok(of_file.unwrap_or(usual)) };
        let verdict = self.verdict();
        let flaw = |found: String| Flaw {
            row: first.row,
            column: first.column,
            found,
            expected: "one own car; name it with ‹own›".into(),
        };
        let letters = || {
            let quoted: Vec<_> = self
                .candidates
                .iter()
                .map(|candidate| format!("`{}`", char::from(candidate.letter)))
                .collect();
            quoted.join(" or ")
        };

        let Some(expected) = of_file else {
            return verdict
                .ok_or_else(|| flaw(format!("a board whose own car could be {}", letters())));
        };
        if let Some(letter) = verdict.filter(|letter| letter.eq_ignore_ascii_case(&expected)) {
            return Ok(letter);
        }
        // No board with a capital for its own car is lettered as the statement's are.
        let is_of_other_file = verdict == Some(b'x') && expected.is_ascii_uppercase();
        if self.has_candidate(expected) && !is_of_other_file {
            return Ok(expected);
        }
        Err(flaw(format!(
            "a board whose own car could be {}, in a file whose own car is `{}`",
            letters(),
            char::from(expected)
        )))
    }
}

/// Whether the squares marked `x` are walls, beside the own car with this letter. `is_named` says
/// that the user chose that car.
///
/// In Fogleman's lines `x` is the wall. In a grid it is an ordinary letter, unless the grid is
/// lettered like those lines.
fn x_is_wall(drawing: &Drawing, source: Source, own: u8, is_named: bool) -> bool {
    match source {
        _ if own == b'x' => false,
        Source::Line => !(own == b'r' && !drawing.has_capitals() && drawing.is_vehicle(b'x')),
        Source::Grid { .. } => {
            own != b'X'
                && drawing.may_have_x_walls()
                && (is_named || own == b'A' || !drawing.is_vehicle(b'x'))
        }
    }
}

/// The meaning of a drawing's letters.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Roles {
    own: u8,
    has_x_walls: bool,
}

impl Roles {
    fn of(
        drawing: &Drawing,
        source: Source,
        named: Option<u8>,
        of_file: Option<u8>,
    ) -> Result<Self, Flaw> {
        let own = match named {
            Some(letter) if source == Source::Line => drawing.spelling(letter),
            Some(letter) => letter,
            None => Signs::of(drawing, source).own_letter(of_file)?,
        };
        Ok(Self {
            own,
            has_x_walls: x_is_wall(drawing, source, own, named.is_some()) && drawing.has(b'x'),
        })
    }

    /// The flaw of a drawing that is a legal board under both meanings.
    fn conflict_with(self, rival: Self, drawing: &Drawing) -> Flaw {
        if rival.own == self.own {
            let (row, column) = drawing.first_square(b'x');
            let found = "`x`, which could be a vehicle or walls".into();
            let expected = "a line with `o` for space if they are walls, or else a grid with `.`";
            return Flaw { row, column, found, expected: expected.into() };
        }
        let (row, column) = drawing.first_square(rival.own);
        let [one, other] = [self.own, rival.own].map(char::from);
        let found = format!("a board whose own car could be `{one}` or `{other}`");
        Flaw { row, column, found, expected: "one own car; name it with ‹own›".into() }
    }

    fn assemble(self, mut drawing: Drawing, source: Source) -> Result<Stored, Flaw> {
        if self.has_x_walls {
            drawing.replace(b'x', b'#');
        }
        if source == Source::Line && self.own != b'X' && !drawing.is_vehicle(b'X') {
            drawing.replace(b'X', b'#');
        }
        drawing.assemble_facing_east(self.own)
    }
}

/// The board of a grid or a line. `named` is the own letter that the user gives, and `of_file` the
/// one that the first boards settle.
///
/// A line with `.` for space, or a grid with `o`, mixes two conventions. It is refused if they make
/// two different boards of it.
pub(super) fn board_of(
    drawing: Drawing,
    source: Source,
    named: Option<u8>,
    of_file: Option<u8>,
) -> Result<Stored, Flaw> {
    let roles = Roles::of(&drawing, source, named, of_file)?;
    let (other, is_mixed) = match source {
        Source::Line => (Source::Grid { exit_row: None }, !drawing.had_o_for_space),
        Source::Grid { exit_row } => (Source::Line, drawing.had_o_for_space && exit_row.is_none()),
    };
    if is_mixed
        && let Ok(rival) = Roles::of(&drawing, other, named, None)
        && (drawing.spelling(rival.own), rival.has_x_walls)
            != (drawing.spelling(roles.own), roles.has_x_walls)
        && drawing.has(b'.')
        && rival.assemble(drawing.clone(), other).is_ok()
        && roles.assemble(drawing.clone(), source).is_ok()
    {
        return Err(roles.conflict_with(rival, &drawing));
    }
    roles.assemble(drawing, source)
}

/// Whether a grid is a legal board with the own car that the user names, or else with any of its
/// candidates.
pub(super) fn is_legal_grid(drawing: &Drawing, source: Source, named: Option<u8>) -> bool {
    let is_legal = |own| {
        Roles::of(drawing, source, Some(own), None)
            .is_ok_and(|roles| roles.assemble(drawing.clone(), source).is_ok())
    };
    match named {
        Some(own) => is_legal(own),
        None => {
            Signs::of(drawing, source).candidates.iter().any(|candidate| is_legal(candidate.letter))
        }
    }
}

/// The own letter that the first boards of a file settle between them, if they do.
pub(super) fn settle(boards: &[(Drawing, Source)]) -> Option<u8> {
    let mut agreeing: Vec<Signs> = Vec::new();
    let mut letters = [CANDIDATES, b"a"].concat();
    for signs in boards.iter().map(|(drawing, source)| Signs::of(drawing, *source)) {
        // A board that shares no letter with those above it gets its own error later.
        if letters.iter().any(|&letter| signs.has_candidate(letter)) {
            letters.retain(|&letter| signs.has_candidate(letter));
            agreeing.push(signs);
        }
    }
    let only = |mut letters: Vec<u8>| {
        letters.dedup();
        if let [letter] = letters[..] { Some(letter) } else { None }
    };
    let stays_in_middle = |letter: &u8| {
        agreeing.iter().all(|signs| signs.find(*letter).is_some_and(|own| own.is_in_middle))
    };
    let by_row = if agreeing.len() >= TELLING_BOARDS {
        only(letters.iter().copied().filter(stays_in_middle).collect())
    } else {
        None
    };
    let by_verdicts = only(
        agreeing
            .iter()
            .filter_map(Signs::verdict)
            .filter(|letter| letters.contains(letter))
            .collect(),
    );
    only(letters).or(by_row).or(by_verdicts)
}

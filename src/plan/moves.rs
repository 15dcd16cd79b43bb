//! A board's moves, and the names of its vehicles.

use std::fmt;
use std::hash::{Hash, Hasher};

use arrayvec::ArrayString;

/// The most characters in a name.
pub(crate) const MAX_NAME: usize = 8;

pub(crate) type Name = ArrayString<{ 4 * MAX_NAME }>;

/// The name with this text, if it has only letters, digits and `_`. Such a name needs no quoting
/// anywhere.
pub(crate) fn name_from(text: &[u8]) -> Option<Name> {
    let text = str::from_utf8(text).ok()?;
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || character == '_');
    if !is_plain || !(1..=MAX_NAME).contains(&text.chars().count()) {
        return None;
    }
    Name::from(text).ok()
}

#[inline]
pub(crate) fn letter_name(letter: u8) -> Name {
    let mut name = Name::new();
    name.push(char::from(letter & 0x7F));
    name
}

/// One move: a vehicle slides east or south, or for a negative distance west or north.
///
/// It displays as `a-1` or `x+6`, and parses from any spelling that `check --moves` reads. With
/// `{:#}` it keeps a direction that its text named.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub(crate) name: Name,
    pub(crate) distance: i32,
    /// Whether it is horizontal, if its text named a direction. Playing it on a vehicle of the
    /// other axis is illegal.
    pub(crate) is_horizontal: Option<bool>,
}

/// `a Up 1` and `a-1` are one move.
impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.distance == other.distance
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name, self.distance).hash(state);
    }
}

impl Move {
    #[inline]
    pub(crate) fn new(name: Name, distance: i32) -> Self {
        Self { name, distance, is_horizontal: None }
    }

    /// The vehicle's name, as the board spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first letter of that name.
    pub fn vehicle(self) -> char {
        self.name.chars().next().unwrap_or_default()
    }

    /// Squares east or south, or if negative west or north. The last move of a solution in
    /// [moves](crate::Metric::Moves) takes the own car wholly off the board.
    pub fn distance(self) -> i32 {
        self.distance
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_horizontal = match self.is_horizontal {
            Some(is_horizontal) if f.alternate() => is_horizontal,
            _ => return write!(f, "{}{:+}", self.name, self.distance),
        };
        let ways = if is_horizontal { ["Left", "Right"] } else { ["Up", "Down"] };
        write!(
            f,
            "{} {} {}",
            self.name,
            ways[usize::from(self.distance >= 0)],
            self.distance.unsigned_abs()
        )
    }
}

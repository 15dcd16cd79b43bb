//! Pictures of solutions. A puzzle describes a [`Picture`] once, for the terminal and for SVG
//! alike.

/// A scenario's picture.
pub(crate) struct Picture {
    /// The answer in a few words.
    pub headline: String,
    pub panels: Vec<Panel>,
    /// Text below the panels.
    pub lines: Vec<String>,
}

impl Picture {
    pub(super) fn title(&self, subject: &str) -> String {
        if self.headline.is_empty() {
            subject.into()
        } else {
            format!("{subject}: {}", self.headline)
        }
    }
}

/// One grid with a caption. The panels of a picture have one size.
pub(crate) struct Panel {
    pub caption: String,
    pub rows: Vec<Vec<Cell>>,
    /// The edge that has a gap, and the row or the column of the gap.
    pub exit: Option<(Side, usize)>,
    /// The labels of [`Cell::named`] cells.
    pub names: Vec<Box<str>>,
}

/// An edge of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The right edge.
    East,
    /// The bottom edge.
    South,
    /// The left edge.
    West,
    /// The top edge.
    North,
}

impl Side {
    /// Every side.
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["east", "south", "west", "north"][self as usize]
    }
}

/// The glyph of a panel's first name. It starts Unicode's private use area.
const FIRST_NAME: u32 = 0xE000;

impl Panel {
    pub fn new(
        caption: String,
        height: usize,
        width: usize,
        cell: impl Fn(usize, usize) -> Cell,
    ) -> Self {
        let rows =
            (0..height).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect();
        Self { caption, rows, exit: None, names: Vec::new() }
    }

    pub(super) fn label(&self, cell: Cell) -> String {
        let name = u32::from(cell.glyph)
            .checked_sub(FIRST_NAME)
            .and_then(|index| self.names.get(index as usize));
        name.map_or_else(|| cell.glyph.into(), ToString::to_string)
    }

    pub(super) fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    /// What the terminal shows. It must tell cells apart without colour.
    pub glyph: char,
    pub shape: Shape,
    pub role: Role,
}

impl Cell {
    pub const BLANK: Self = Self { glyph: ' ', shape: Shape::Nothing, role: Role::Background };
    pub const FLOOR: Self = Self { glyph: '.', shape: Shape::EmptyMark, role: Role::Background };
    pub const WALL: Self = Self { glyph: '#', shape: Shape::Solid, role: Role::Wall };

    /// A block with one of its panel's names.
    pub fn named(index: usize, role: Role) -> Self {
        Self {
            glyph: char::from_u32(FIRST_NAME + index as u32).unwrap_or('?'),
            shape: Shape::Block,
            role,
        }
    }
}

/// What SVG draws for a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Nothing,
    EmptyMark,
    Solid,
    /// A rounded box with its glyph, joined with equal cells in line.
    Block,
    /// A disc with its glyph.
    Token,
    /// A triangle that points as its glyph does.
    Arrow,
    /// Its glyph alone.
    Label,
    Trail,
    Dot,
    /// A line between the centres of the cells on both sides.
    Across,
    Down,
}

/// A cell's role, which each medium gives a colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The own car, the robot, the route.
    Player,
    Moved,
    Goal,
    Secondary,
    Plain,
    Wall,
    Background,
}

//! Pictures of solutions. A puzzle describes a [`Picture`] once, for the terminal and for SVG alike.

/// A scenario's picture.
pub(crate) struct Picture {
    /// The answer in a few words.
    pub headline: String,
    pub panels: Vec<Panel>,
    /// Text below the panels.
    pub lines: Vec<String>,
}

/// One grid with a caption. The panels of a picture have one size.
pub(crate) struct Panel {
    pub caption: String,
    pub rows: Vec<Vec<Cell>>,
    /// The row that has a gap in the east edge.
    pub exit_row: Option<usize>,
}

impl Panel {
    pub fn new(caption: String, height: usize, width: usize, cell: impl Fn(usize, usize) -> Cell) -> Self {
        let rows = (0..height).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect();
        Self { caption, rows, exit_row: None }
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

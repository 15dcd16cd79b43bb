//! A board of any size, in the user's own names and orientation.

use crate::picture::Side;
use crate::traffic::board::{Board, SIDE, Vehicle};

pub(crate) const MAX_SIDE: usize = 16;

/// A gap in the edge of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Exit {
    pub side: Side,
    /// Its row if it is in the east or the west, and otherwise its column.
    pub lane: usize,
}

/// One slide. Distances to the east and to the south are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub vehicle: usize,
    pub distance: isize,
}

/// A rectangular board of up to 16×16 squares, with vehicles of any length from 2, and an exit on any side.
///
/// It parses from every board format, and displays in one that can hold it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LargeBoard {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// The own car comes first. The letters are not used.
    pub(crate) vehicles: Vec<Vehicle>,
    pub(crate) names: Vec<Box<str>>,
    /// Rows and columns, in reading order.
    pub(crate) walls: Vec<(usize, usize)>,
    pub(crate) exit: Exit,
}

/// What stands on a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Square {
    Empty,
    Wall,
    Vehicle(usize),
}

impl Vehicle {
    /// The row or the column that it slides in.
    pub(crate) fn lane(self) -> usize {
        if self.is_horizontal { self.row } else { self.column }
    }

    /// How far along its lane it starts.
    pub(crate) fn position(self) -> usize {
        if self.is_horizontal { self.column } else { self.row }
    }

    pub(crate) fn at(self, position: usize) -> Self {
        if self.is_horizontal { Self { column: position, ..self } } else { Self { row: position, ..self } }
    }

    /// The row and the column of a place in its lane.
    pub(crate) fn square_at(self, position: usize) -> (usize, usize) {
        if self.is_horizontal { (self.row, position) } else { (position, self.column) }
    }
}

impl Exit {
    /// To the east of a horizontal car, or to the south of a vertical one.
    pub fn ahead_of(own: Vehicle) -> Self {
        Self { side: if own.is_horizontal { Side::East } else { Side::South }, lane: own.lane() }
    }

    /// The sign of a slide toward it.
    pub fn sign(self) -> isize {
        if matches!(self.side, Side::East | Side::South) { 1 } else { -1 }
    }

    fn ends_a_row(self) -> bool {
        matches!(self.side, Side::East | Side::West)
    }
}

impl LargeBoard {
    pub(crate) fn own_car(&self) -> Vehicle {
        self.vehicles[0]
    }

    pub(crate) fn lane_length(&self, vehicle: Vehicle) -> usize {
        if vehicle.is_horizontal { self.columns } else { self.rows }
    }

    pub(crate) fn has_exit_in_line(&self) -> bool {
        self.exit.ends_a_row() == self.own_car().is_horizontal && self.exit.lane == self.own_car().lane()
    }

    /// The squares between the own car and the edge that has the exit.
    pub(crate) fn distance_to_exit(&self) -> usize {
        let own = self.own_car();
        if self.exit.sign() > 0 {
            self.lane_length(own) - own.position() - own.length
        } else {
            own.position()
        }
    }

    pub(crate) fn grid(&self) -> [[Square; MAX_SIDE]; MAX_SIDE] {
        let mut grid = [[Square::Empty; MAX_SIDE]; MAX_SIDE];
        self.walls.iter().for_each(|&(row, column)| grid[row][column] = Square::Wall);
        for (index, vehicle) in self.vehicles.iter().enumerate() {
            vehicle.squares().for_each(|(row, column)| grid[row][column] = Square::Vehicle(index));
        }
        grid
    }

    /// The board reflected so that its exit is in the east. That reverses the slides along the way out, if the
    /// exit was in the west or the north.
    pub(crate) fn facing_east(&self) -> Self {
        let mut board = self.clone();
        if !self.exit.ends_a_row() {
            (board.rows, board.columns) = (self.columns, self.rows);
            board.walls.iter_mut().for_each(|wall| *wall = (wall.1, wall.0));
            for it in &mut board.vehicles {
                (it.row, it.column, it.is_horizontal) = (it.column, it.row, !it.is_horizontal);
            }
        }
        if self.exit.sign() < 0 {
            board.walls.iter_mut().for_each(|wall| wall.1 = board.columns - 1 - wall.1);
            for it in &mut board.vehicles {
                it.column = board.columns - it.column - if it.is_horizontal { it.length } else { 1 };
            }
        }
        board.walls.sort_unstable();
        board.exit.side = Side::East;
        board
    }

    /// The same board for the 6×6 solver, if it fits. Its letters follow the order of the vehicles.
    pub(crate) fn to_small(&self) -> Option<Board> {
        let is_small = (self.rows, self.columns) == (SIDE, SIDE) && self.has_exit_in_line();
        let board = is_small.then(|| self.facing_east())?;
        Board::new(&board.vehicles, &board.walls).ok()
    }
}

impl From<Board> for LargeBoard {
    fn from(board: Board) -> Self {
        let vehicles = board.vehicles();
        let squares = (0..SIDE * SIDE).map(|square| (square / SIDE, square % SIDE));
        Self {
            rows: SIDE,
            columns: SIDE,
            names: vehicles.iter().map(|it| char::from(it.letter).to_string().into()).collect(),
            walls: squares.filter(|&(row, column)| board.is_wall(row, column)).collect(),
            exit: Exit::ahead_of(vehicles[0]),
            vehicles: vehicles.into_iter().map(|it| Vehicle { letter: b'x', ..it }).collect(),
        }
    }
}

//! A board of any size, in the user's own names and orientation.

use super::vehicle::{Vehicle, serial_names};
use crate::error::Error;
use crate::picture::Side;

pub(crate) const MAX_SIDE: usize = 16;

/// A gap in the edge of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exit {
    /// The edge.
    pub side: Side,
    /// Its row if it is in the east or the west, and otherwise its column.
    pub lane: usize,
}

impl Exit {
    /// To the east of a horizontal car, or to the south of a vertical one.
    pub fn ahead_of(own: Vehicle) -> Self {
        Self { side: if own.is_horizontal { Side::East } else { Side::South }, lane: own.lane() }
    }

    /// The sign of a slide toward it.
    pub(crate) fn sign(self) -> isize {
        if matches!(self.side, Side::East | Side::South) { 1 } else { -1 }
    }

    fn ends_a_row(self) -> bool {
        matches!(self.side, Side::East | Side::West)
    }
}

/// A board of up to 16×16 squares, with walls, vehicles of any length from 2, and an exit on any
/// side.
///
/// It parses from every [format](super::Format), and displays as a text that keeps its size and its
/// names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// The own car comes first.
    pub(crate) vehicles: Vec<Vehicle>,
    /// Rows and columns, in reading order.
    pub(crate) walls: Vec<(usize, usize)>,
    pub(crate) exit: Exit,
    /// See [`Position::arrival`].
    pub(crate) arrival: Option<usize>,
}

/// What stands on a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Square {
    Empty,
    Wall,
    Vehicle(u8),
}

impl Position {
    /// A board of this many rows and columns. The first vehicle is the own car, and walls are (row,
    /// column) pairs.
    ///
    /// Unless every vehicle has a name, they are named `x`, `a`, `b` and so on.
    pub fn new(
        size: (usize, usize),
        vehicles: &[Vehicle],
        walls: &[(usize, usize)],
        exit: Exit,
    ) -> Result<Self, Error> {
        let require =
            |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::Invalid(rule.into())) };
        let (rows, columns) = size;
        require(rows.max(columns) <= MAX_SIDE, "a board has at most 16x16 squares")?;
        require(!vehicles.is_empty(), "a board needs an own car")?;
        require(
            vehicles.iter().all(|vehicle| vehicle.length >= 2),
            "a vehicle is at least 2 squares long",
        )?;
        require(
            exit.lane < if exit.ends_a_row() { rows } else { columns },
            "the exit must be beside the board",
        )?;
        let mut is_taken = [[false; MAX_SIDE]; MAX_SIDE];
        for (row, column) in vehicles.iter().flat_map(Vehicle::squares).chain(walls.iter().copied())
        {
            let is_free = row < rows
                && column < columns
                && !std::mem::replace(&mut is_taken[row][column], true);
            require(is_free, "vehicles and walls must be on the board, and must not overlap")?;
        }
        let mut board =
            Self { walls: walls.to_vec(), exit, ..Self::unchecked(size, vehicles.to_vec()) };
        board.walls.sort_unstable();
        if vehicles.iter().any(|vehicle| vehicle.name.is_empty()) {
            board.name_in_sequence();
        }
        let is_new = |(index, vehicle): (usize, &Vehicle)| {
            board.vehicles[..index].iter().all(|other| other.name != vehicle.name)
        };
        require(
            board.vehicles.iter().enumerate().all(is_new),
            "no two vehicles may have one name",
        )?;
        Ok(board)
    }

    /// A board of legally placed vehicles, with no walls, and with its exit ahead of the own car.
    pub(crate) fn unchecked((rows, columns): (usize, usize), vehicles: Vec<Vehicle>) -> Self {
        Self {
            rows,
            columns,
            exit: Exit::ahead_of(vehicles[0]),
            vehicles,
            walls: Vec::new(),
            arrival: None,
        }
    }

    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// The own car, then the others. An own car that [has left](Self::has_left) is listed at the
    /// edge.
    pub fn vehicles(&self) -> &[Vehicle] {
        &self.vehicles
    }

    /// The row and the column of each wall, in reading order.
    pub fn walls(&self) -> &[(usize, usize)] {
        &self.walls
    }

    /// Where the own car must leave.
    pub fn exit(&self) -> Exit {
        self.exit
    }

    /// Whether the own car touches the edge at its exit, or a move has brought it there.
    pub fn is_solved(&self) -> bool {
        self.arrival.is_some() || self.is_at_exit()
    }

    /// Whether the own car has driven past the edge. After that, only it may move, and only on out.
    pub fn has_left(&self) -> bool {
        self.arrival > Some(0)
    }

    /// `None` until a move has won by bringing the own car to its exit. From then on, the squares
    /// that the car has driven past the edge, up to its length.
    pub fn arrival(&self) -> Option<usize> {
        self.arrival
    }

    /// The board with the [`arrival`](Self::arrival) of one that was stored.
    pub fn with_arrival(self, arrival: Option<usize>) -> Result<Self, Error> {
        let is_possible = match arrival {
            None => true,
            Some(0) => self.has_exit_in_line(),
            Some(squares) => self.is_at_exit() && squares <= self.own_car().length,
        };
        if is_possible {
            Ok(Self { arrival, ..self })
        } else {
            Err(Error::Invalid("the own car cannot have left".into()))
        }
    }

    pub(crate) fn is_at_exit(&self) -> bool {
        self.has_exit_in_line() && self.distance_to_exit() == 0
    }

    pub(crate) fn name_in_sequence(&mut self) {
        self.vehicles
            .iter_mut()
            .zip(serial_names())
            .for_each(|(vehicle, name)| vehicle.name = name);
    }

    pub(crate) fn own_car(&self) -> &Vehicle {
        &self.vehicles[0]
    }

    pub(crate) fn lane_length(&self, vehicle: &Vehicle) -> usize {
        if vehicle.is_horizontal { self.columns } else { self.rows }
    }

    pub(crate) fn has_exit_in_line(&self) -> bool {
        self.exit.ends_a_row() == self.own_car().is_horizontal
            && self.exit.lane == self.own_car().lane()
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

    /// What stands on one square. For many squares, [`Self::grid`] is quicker.
    pub(crate) fn square(&self, row: usize, column: usize) -> Square {
        match self.vehicles.iter().position(|vehicle| vehicle.covers(row, column)) {
            Some(index) => Square::Vehicle(index as u8),
            None if self.walls.contains(&(row, column)) => Square::Wall,
            None => Square::Empty,
        }
    }

    pub(crate) fn grid(&self) -> [[Square; MAX_SIDE]; MAX_SIDE] {
        let mut grid = [[Square::Empty; MAX_SIDE]; MAX_SIDE];
        self.walls.iter().for_each(|&(row, column)| grid[row][column] = Square::Wall);
        for (index, vehicle) in (0..).zip(&self.vehicles) {
            vehicle.squares().for_each(|(row, column)| grid[row][column] = Square::Vehicle(index));
        }
        grid
    }

    /// The board with rows and columns swapped.
    pub(crate) fn transposed(mut self) -> Self {
        (self.rows, self.columns) = (self.columns, self.rows);
        self.walls.iter_mut().for_each(|wall| *wall = (wall.1, wall.0));
        self.walls.sort_unstable();
        for vehicle in &mut self.vehicles {
            (vehicle.row, vehicle.column, vehicle.is_horizontal) =
                (vehicle.column, vehicle.row, !vehicle.is_horizontal);
        }
        self.exit.side =
            [Side::South, Side::East, Side::North, Side::West][self.exit.side as usize];
        self
    }

    /// The board upside down.
    pub(crate) fn mirrored(mut self) -> Self {
        self.walls.iter_mut().for_each(|wall| wall.0 = self.rows - 1 - wall.0);
        self.walls.sort_unstable();
        for vehicle in &mut self.vehicles {
            vehicle.row =
                self.rows - vehicle.row - if vehicle.is_horizontal { 1 } else { vehicle.length };
        }
        match self.exit.side {
            Side::North => self.exit.side = Side::South,
            Side::South => self.exit.side = Side::North,
            Side::East | Side::West => self.exit.lane = self.rows - 1 - self.exit.lane,
        }
        self
    }

    /// The board reflected so that its exit is in the east. That reverses the slides along the way
    /// out, if the exit was in the west or the north.
    pub(crate) fn facing_east(&self) -> Self {
        let board = self.clone();
        match self.exit.side {
            Side::East => board,
            Side::South => board.transposed(),
            Side::North => board.mirrored().transposed(),
            Side::West => board.transposed().mirrored().transposed(),
        }
    }
}

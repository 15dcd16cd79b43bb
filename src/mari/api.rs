//! The public methods of [`Room`].

use std::fmt;

use super::formats::{Flaw, TILES, assemble};
use super::op::{MAX_INSTRUCTIONS, Op, Ops};
use super::room::{Room, Solution};
use super::solve::solver;
use crate::error::Error;
use crate::parallel::{Budget, Limits};
use crate::plan::Undecided;

/// A square of a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// The robot, facing north.
    RobotNorth,
    /// The robot, facing east.
    RobotEast,
    /// The robot, facing south.
    RobotSouth,
    /// The robot, facing west.
    RobotWest,
    /// A wall.
    Wall,
    /// An empty square.
    Floor,
    /// An exit.
    Exit,
    /// A gear.
    Gear,
    /// The key.
    Key,
    /// One of the door's two squares.
    Door,
    /// The square that the door slides to.
    Rail,
}

impl Room {
    /// A room of these tiles. If `is_preloaded`, the first instruction is in the set from the
    /// start.
    ///
    /// ```
    /// use throughway::mari::{Instruction, Room, Tile};
    ///
    /// let mut tiles = [[Tile::Floor; 5]; 7];
    /// (tiles[0][0], tiles[0][2]) = (Tile::RobotEast, Tile::Exit);
    /// let room = Room::new(&[Instruction::P2], false, &tiles)?;
    /// assert_eq!(room.solution(&throughway::Limits::NONE)?.unwrap().sets(), [["p2"]]);
    /// assert_eq!((room.instructions(), room.is_preloaded(), room.grid()), (&[Instruction::P2][..], false, tiles));
    /// assert_eq!(room.to_string().parse::<Room>()?, room);
    /// # Ok::<(), throughway::Error>(())
    /// ```
    pub fn new(
        instructions: &[Op],
        is_preloaded: bool,
        tiles: &[[Tile; 5]; 7],
    ) -> Result<Self, Error> {
        let instructions = Ops::try_from(instructions).ok().filter(|list| !list.is_empty());
        let instructions = instructions.ok_or_else(|| {
            Error::Invalid(format!("a room needs 1 to {MAX_INSTRUCTIONS} instructions"))
        })?;
        // `Tile` lists the tiles in the order of `TILES`.
        assemble(instructions, is_preloaded, &tiles.map(|row| row.map(|tile| TILES[tile as usize])))
            .map_err(|Flaw(_, found, expected)| {
                Error::Invalid(format!("found {found}; expected {expected}"))
            })
    }

    /// The solution with the fewest sets, and of those the one whose text sorts first.
    ///
    /// It is found on the calling thread; a [`Solver`](crate::Solver) shares a hard room among its
    /// threads.
    pub fn solution(&self, limits: &Limits) -> Result<Option<Solution>, Undecided> {
        Budget::within(limits, |budget| solver::solve(self, budget))
    }

    /// The instructions on offer, in their order.
    pub fn instructions(&self) -> &[Op] {
        &self.instructions
    }

    /// Whether the first instruction is in the set from the start.
    pub fn is_preloaded(&self) -> bool {
        self.is_preloaded
    }

    /// The seven rows of five tiles, as [`Room::new`] takes them.
    pub fn grid(&self) -> [[Tile; 5]; 7] {
        use Tile::*;
        let all = [
            RobotNorth, RobotEast, RobotSouth, RobotWest, Wall, Floor, Exit, Gear, Key, Door, Rail,
        ];
        let tile = |byte| {
            all[TILES.iter().position(|&known| known == byte).expect("a tile of a legal room")]
        };
        std::array::from_fn(|row| self.row(row).map(tile))
    }
}

/// The judge's format.
impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

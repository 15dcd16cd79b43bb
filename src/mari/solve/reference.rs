//! The rules of M.A.R.I., written to be read: a grid of tiles, a list of instructions, and
//! backtracking.
//!
//! Replaying other people's answers uses these rules too, so they say why the robot fails.

#[cfg(test)]
use std::collections::BTreeSet;

use crate::mari::op::{Op, Ops};
use crate::mari::room::{HEIGHT, Room, WIDTH, row_and_column};

/// A row and a column.
pub(crate) type Square = (usize, usize);

/// A room in the middle of play.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Game {
    /// The tiles as they are now, with the floor under the robot.
    pub tiles: [[u8; WIDTH]; HEIGHT],
    pub robot: Square,
    pub facing: usize,
    has_key: bool,
    /// Each instruction of the set, and whether it has swapped.
    set: arrayvec::ArrayVec<(Op, bool), 10>,
    pub pool: Ops,
}

/// Why a set cannot be played, and which of its instructions, from 0, is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crash {
    pub index: usize,
    pub reason: &'static str,
}

impl Game {
    pub fn new(room: &Room) -> Self {
        let tiles = room.tiles();
        let robot = row_and_column(room.robot);
        let (set, pool) = room.set_and_pool();
        let set = set.iter().map(|&op| (op, false)).collect();
        let pool = pool.iter().copied().collect();
        Self { tiles, robot, facing: room.facing.into(), has_key: false, set, pool }
    }

    /// The set as it is printed.
    pub fn set(&self) -> Ops {
        self.set.iter().map(|&(op, _)| op).collect()
    }

    pub fn is_on_exit(&self) -> bool {
        self.tiles[self.robot.0][self.robot.1] == b'E'
    }

    pub fn is_won(&self) -> bool {
        self.is_on_exit() && !self.tiles.as_flattened().contains(&b'k')
    }

    /// Every (gap, instruction) that a turn could try.
    pub fn insertions(&self) -> impl Iterator<Item = (usize, Op)> + use<> {
        let pool = self.pool.clone();
        let gaps = 0..=self.set.len();
        Op::ALL
            .into_iter()
            .filter(move |op| pool.contains(op))
            .flat_map(move |op| gaps.clone().map(move |gap| (gap, op)))
    }

    /// Plays one turn. `visit` sees each square that the robot enters.
    pub fn turn(&self, gap: usize, op: Op, visit: impl FnMut(Square)) -> Result<Self, Crash> {
        let mut game = self.clone();
        game.play_turn(gap, op, visit)?;
        Ok(game)
    }

    /// Plays one turn in place. After a crash the game stands where the instruction failed.
    pub fn play_turn(
        &mut self,
        gap: usize,
        op: Op,
        mut visit: impl FnMut(Square),
    ) -> Result<(), Crash> {
        let Some(unused) = self.pool.iter().position(|&unused| unused == op) else {
            return Err(Crash { index: gap, reason: "is not among the unused instructions" });
        };
        self.pool.remove(unused);
        self.set.insert(gap, (op, false));
        let last = self.set.len() - 1;
        if let Some(index) = self.set[..last].iter().position(|&(op, _)| op == Op::Nop) {
            return Err(Crash { index, reason: "is not last in the set" });
        }
        let mut times = 1;
        for index in 0..=last {
            match self.set[index].0 {
                Op::Bk => return Ok(()),
                Op::X2 => times *= 2,
                _ => {
                    for _ in 0..times {
                        self.perform(index, &mut visit)
                            .map_err(|reason| Crash { index, reason })?;
                    }
                    times = 1;
                }
            }
        }
        if times > 1 { Err(Crash { index: last, reason: "has nothing to double" }) } else { Ok(()) }
    }

    fn perform(
        &mut self,
        index: usize,
        visit: &mut impl FnMut(Square),
    ) -> Result<(), &'static str> {
        let (op, has_swapped) = self.set[index];
        match op {
            Op::P1 | Op::P2 => {
                for _ in 0..if op == Op::P1 { 1 } else { 2 } {
                    self.step()?;
                    visit(self.robot);
                }
            }
            Op::Tl => self.facing = (self.facing + 3) % 4,
            Op::Tr => self.facing = (self.facing + 1) % 4,
            Op::Zl | Op::Zr => {
                let turns_left = (op == Op::Zl) != has_swapped;
                self.facing = (self.facing + if turns_left { 3 } else { 1 }) % 4;
                self.set[index].1 = !has_swapped;
            }
            Op::Uk => self.slide_door()?,
            Op::Bk | Op::Nop | Op::X2 => {}
        }
        let tile = &mut self.tiles[self.robot.0][self.robot.1];
        if *tile == b'k' {
            *tile = b'.';
            self.has_key = true;
        }
        Ok(())
    }

    fn ahead_of(&self, (row, column): Square) -> Option<Square> {
        let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][self.facing];
        let ahead = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (ahead.0 < HEIGHT && ahead.1 < WIDTH).then_some(ahead)
    }

    fn step(&mut self) -> Result<(), &'static str> {
        let (row, column) = self.ahead_of(self.robot).ok_or("leaves the room")?;
        match self.tiles[row][column] {
            b'#' => return Err("hits a wall"),
            b'd' => return Err("hits the door"),
            b'G' => self.push_gear((row, column))?,
            _ => {}
        }
        self.robot = (row, column);
        Ok(())
    }

    fn push_gear(&mut self, gear: Square) -> Result<(), &'static str> {
        let (row, column) = self.ahead_of(gear).ok_or("pushes a gear out of the room")?;
        match self.tiles[row][column] {
            b'.' => {}
            b'#' => return Err("pushes a gear against a wall"),
            b'G' => return Err("pushes a gear against another gear"),
            b'd' => return Err("pushes a gear against the door"),
            b'E' => return Err("pushes a gear on to an exit, where no gear may go"),
            b'k' => return Err("pushes a gear on to the key, where no gear may go"),
            _ => return Err("pushes a gear on to the door's rail, where no gear may go"),
        }
        self.tiles[gear.0][gear.1] = b'.';
        self.tiles[row][column] = b'G';
        Ok(())
    }

    fn slide_door(&mut self) -> Result<(), &'static str> {
        let tiles = self.tiles.as_flattened_mut();
        let is_track = |tile: &u8| matches!(tile, b'd' | b'r');
        let first = tiles.iter().position(is_track).ok_or("finds no door")?;
        let last = tiles.iter().rposition(is_track).ok_or("finds no door")?;
        if !self.has_key {
            return Err("needs the key");
        }
        tiles.swap(first, last);
        if self.tiles[self.robot.0][self.robot.1] == b'd' {
            Err("slides the door on to the robot")
        } else {
            Ok(())
        }
    }
}

/// Every solution, by its text.
#[cfg(test)]
pub(crate) fn all_solutions(room: &Room) -> BTreeSet<Vec<Ops>> {
    fn explore(game: &Game, played: &mut Vec<Ops>, found: &mut BTreeSet<Vec<Ops>>) {
        for next in game.insertions().filter_map(|(gap, op)| game.turn(gap, op, drop).ok()) {
            played.push(next.set());
            if next.is_won() {
                found.insert(played.clone());
            } else {
                explore(&next, played, found);
            }
            played.pop();
        }
    }
    let mut found = BTreeSet::new();
    explore(&Game::new(room), &mut Vec::new(), &mut found);
    found
}

/// The solution with the fewest sets, and of those the first by its text.
#[cfg(test)]
pub(crate) fn best(solutions: &BTreeSet<Vec<Ops>>) -> Option<crate::mari::room::Solution> {
    let fewest = solutions.iter().map(Vec::len).min()?;
    solutions
        .iter()
        .filter(|sets| sets.len() == fewest)
        .cloned()
        .map(crate::mari::room::Solution)
        .min_by_key(ToString::to_string)
}

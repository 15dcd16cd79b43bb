//! The rules of M.A.R.I., written to be read: a grid of tiles, a list of instructions, and backtracking.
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
        let (pool, gaps) = (self.pool.clone(), 0..=self.set.len());
        Op::ALL
            .into_iter()
            .filter(move |op| pool.contains(op))
            .flat_map(move |op| gaps.clone().map(move |gap| (gap, op)))
    }

    /// Plays one turn. `visit` sees each square that the robot enters.
    pub fn turn(&self, gap: usize, op: Op, mut visit: impl FnMut(Square)) -> Result<Self, Crash> {
        let mut game = self.clone();
        let copy = game.pool.iter().position(|&unused| unused == op);
        game.pool.remove(
            copy.ok_or(Crash { index: gap, reason: "is not among the unused instructions" })?,
        );
        game.set.insert(gap, (op, false));
        if let Some(index) =
            game.set[..game.set.len() - 1].iter().position(|&(op, _)| op == Op::Nop)
        {
            return Err(Crash { index, reason: "is not last in the set" });
        }
        let mut times = 1;
        for index in 0..game.set.len() {
            match game.set[index].0 {
                Op::Bk => return Ok(game),
                Op::X2 => times *= 2,
                _ => {
                    for _ in 0..std::mem::replace(&mut times, 1) {
                        game.perform(index, &mut visit)
                            .map_err(|reason| Crash { index, reason })?;
                    }
                }
            }
        }
        if times > 1 {
            Err(Crash { index: game.set.len() - 1, reason: "has nothing to double" })
        } else {
            Ok(game)
        }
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
            (*tile, self.has_key) = (b'.', true);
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
            b'G' => {
                let beyond = self
                    .ahead_of((row, column))
                    .filter(|&(row, column)| self.tiles[row][column] == b'.');
                let beyond = beyond.ok_or("pushes a gear that cannot move")?;
                (self.tiles[row][column], self.tiles[beyond.0][beyond.1]) = (b'.', b'G');
            }
            _ => {}
        }
        self.robot = (row, column);
        Ok(())
    }

    fn slide_door(&mut self) -> Result<(), &'static str> {
        let tiles = self.tiles.as_flattened_mut();
        let is_track = |tile: &u8| matches!(tile, b'd' | b'r');
        let (first, last) = tiles
            .iter()
            .position(is_track)
            .zip(tiles.iter().rposition(is_track))
            .ok_or("finds no door")?;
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

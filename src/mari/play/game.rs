//! Plays a room set by set under the reference rules.

use super::picture::panel;
use super::trace::gaps_that_make;
use crate::error::Error;
use crate::mari::op::{Op, Ops};
use crate::mari::room::{Room, Solution};
use crate::mari::solve::reference::{Crash, Game};
use crate::mari::solve::solver;
use crate::parallel::{Budget, Limits, SolveError};
use crate::picture::Picture;
use crate::plan::Undecided;

pub(super) fn spelled(set: &[Op]) -> String {
    set.iter().map(|op| op.name()).collect::<Vec<_>>().join(" ")
}

/// Reads a set in any case, with spaces or commas. The error is the end of a sentence that starts
/// with the set.
pub(super) fn read_loose_set(text: &str) -> Result<Vec<Op>, String> {
    let words = text.split(|character: char| character.is_whitespace() || character == ',');
    let instruction = |word: &str| {
        Op::from_name(word.as_bytes())
            .ok_or_else(|| format!(" has {word:?}, which is no instruction"))
    };
    words.filter(|word| !word.is_empty()).map(instruction).collect()
}

/// A room, and the sets that have been played in it. A move is the next set, written as the judge
/// prints it.
///
/// ```
/// use throughway::mari::{Room, RoomInPlay};
/// use throughway::{Limits, Status};
///
/// let room = RoomInPlay::from(" p2 p1\n1...E\n#####\n#####\n#####\n#####\n#####\n#####\n".parse::<Room>()?);
/// assert_eq!(room.best_moves(&Limits::NONE)?, ["p1"]);
/// assert!(room.play("p1")?.play("p2 p1")?.is_solved());
/// assert_eq!(room.score("Answer: p1 / p1 p2", &Limits::NONE)?.status, Status::Optimal);
/// # Ok::<(), throughway::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RoomInPlay {
    room: Room,
    played: Vec<Ops>,
    /// Twins of `zl` or `zr` print alike in either order, so the sets can stand for several games.
    /// There is at least one.
    games: Vec<Game>,
}

impl From<Room> for RoomInPlay {
    fn from(room: Room) -> Self {
        Self { games: vec![Game::new(&room)], played: Vec::new(), room }
    }
}

impl RoomInPlay {
    /// The room as it was before the first set.
    pub fn room(&self) -> &Room {
        &self.room
    }

    /// The sets so far.
    pub fn played(&self) -> Vec<String> {
        self.played.iter().map(|set| spelled(set)).collect()
    }

    /// The seven rows as they are now, in the judge's symbols.
    pub fn rows(&self) -> Vec<String> {
        let game = self.now();
        let mut tiles = game.tiles;
        tiles[game.robot.0][game.robot.1] = b'0' + game.facing as u8;
        tiles.iter().map(|row| row.map(char::from).iter().collect()).collect()
    }

    /// The instructions that can still be inserted.
    pub fn unused(&self) -> Vec<&'static str> {
        self.now().pool.iter().map(|op| op.name()).collect()
    }

    /// Whether the last set has won.
    pub fn is_solved(&self) -> bool {
        self.games.iter().any(Game::is_won)
    }

    /// Every set that can be played next, in the order of their texts.
    pub fn moves(&self) -> Vec<String> {
        self.followers().iter().map(Self::last_set).collect()
    }

    /// The room after one more set, or [`Error::Invalid`] with the reason that the set is illegal.
    pub fn play(&self, set: &str) -> Result<Self, Error> {
        let after = read_loose_set(set).and_then(|set| self.after(&set));
        after.map_err(|reason| Error::Invalid(format!("the set{reason}")))
    }

    /// The fewest further sets that win, or `None` if none do.
    pub fn distance(&self, limits: &Limits) -> Result<Option<u32>, Undecided> {
        Budget::within(limits, |budget| self.sets_left(budget))
    }

    /// The fewest further sets that win, and of those the ones whose text sorts first.
    pub fn solution(&self, limits: &Limits) -> Result<Option<Solution>, Undecided> {
        Budget::within(limits, |budget| self.solve(budget))
    }

    /// The [`moves`](Self::moves) that start a solution with the fewest sets.
    pub fn best_moves(&self, limits: &Limits) -> Result<Vec<String>, Undecided> {
        Budget::within(limits, |budget| {
            let Some(sets @ 1..) = self.sets_left(budget)? else { return Ok(Vec::new()) };
            let followers = self.followers();
            let played: Vec<_> = followers.iter().map(|follower| &follower.played[..]).collect();
            let go_on_to_win = solver::win_within(&self.room, &played, sets - 1, budget)?;
            let best = followers
                .iter()
                .zip(go_on_to_win)
                .filter(|(after, wins)| *wins || after.is_solved());
            Ok(best.map(|(after, _)| after.last_set()).collect())
        })
    }

    /// A picture of the room as it is now, as an SVG document.
    pub fn to_svg(&self) -> String {
        let lines = vec![
            format!("set: {}", spelled(&self.now().set())),
            format!("unused: {}", self.unused().join(" ")),
        ];
        Picture {
            headline: String::new(),
            panels: vec![panel(String::new(), self.now(), &[])],
            lines,
        }
        .to_svg("")
    }

    /// A game that the sets stand for, and one that has won if any has.
    pub(crate) fn now(&self) -> &Game {
        self.games.iter().find(|game| game.is_won()).unwrap_or(&self.games[0])
    }

    /// Every game that the sets stand for.
    pub(super) fn games(&self) -> &[Game] {
        &self.games
    }

    /// The room after a set. The error is the end of a sentence that starts with that set.
    pub(crate) fn after(&self, set: &[Op]) -> Result<Self, String> {
        let open_games = || self.games.iter().filter(|game| !game.is_won());
        let before = open_games().next().ok_or(" follows the set that won")?.set();
        let mut games = Vec::new();
        let mut first_crash = None;
        for game in open_games() {
            for gap in gaps_that_make(before.clone(), set) {
                match game.turn(gap, set[gap], drop) {
                    Ok(next) => games.push(next),
                    Err(crash) => _ = first_crash.get_or_insert(crash),
                }
            }
        }
        // Ten twins would otherwise make 10! games.
        games.sort();
        games.dedup();
        match (games.first(), first_crash) {
            (Some(game), _) => {
                let played = [&self.played[..], &[game.set()]].concat();
                Ok(Self { room: self.room.clone(), played, games })
            }
            (None, Some(Crash { index, reason })) => {
                Err(format!(", instruction {}: `{}` {reason}", index + 1, set[index].name()))
            }
            (None, None) => Err(" is not the set before it with one instruction inserted".into()),
        }
    }

    fn followers(&self) -> Vec<Self> {
        let inserted = |(gap, op)| {
            let mut set = self.games[0].set();
            set.insert(gap, op);
            set
        };
        let mut sets: Vec<_> = self.games[0].insertions().map(inserted).collect();
        sets.sort();
        sets.dedup();
        sets.iter().filter_map(|set| self.after(set).ok()).collect()
    }

    fn last_set(&self) -> String {
        spelled(&self.games[0].set())
    }

    pub(crate) fn solve(&self, budget: &mut Budget) -> Result<Option<Solution>, SolveError> {
        if self.is_solved() {
            Ok(Some(Solution(Vec::new())))
        } else {
            solver::solve_after(&self.room, &self.played, budget)
        }
    }

    pub(super) fn sets_left(&self, budget: &mut Budget) -> Result<Option<u32>, SolveError> {
        Ok(self.solve(budget)?.map(|solution| solution.0.len() as u32))
    }
}

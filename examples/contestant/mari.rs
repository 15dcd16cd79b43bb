//! Exhaustive backtracking, under the rules or with one of them broken.

use std::collections::HashSet;

use super::mari_bugs::{BUGS, Bug};

/// Rows of 6, with a border of `!` all around.
type Tiles = [u8; 55];

/// The last three squares of the room, which a set of 32 bits leaves out.
const LAST_SQUARES: u64 = 0b111 << 44;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    tiles: Tiles,
    gears: u64,
    robot: usize,
    facing: usize,
    has_key: bool,
    /// Each instruction's first two letters, and whether it has swapped.
    set: [([u8; 2], bool); 10],
    size: usize,
    /// The squares that the robot has left, and the steps that it has taken.
    trail: u64,
    steps: usize,
}

impl State {
    fn with(mut self, name: [u8; 2], gap: usize) -> Self {
        self.set.copy_within(gap..self.size, gap + 1);
        self.set[gap] = (name, false);
        self.size += 1;
        self
    }
}

/// How far the robot goes in one set.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "only the search for trap rooms reads it")]
pub struct Travel {
    pub steps: usize,
    pub distance: usize,
}

pub struct Search {
    start: State,
    bug: Bug,
    pool: Vec<[u8; 2]>,
    played: Vec<State>,
    /// The part of the state that the memo lacks, if there is a memo, and what that holds.
    memo: Option<(&'static str, HashSet<State>)>,
    is_reversed: bool,
    /// The text of every solution.
    pub solutions: Vec<String>,
    /// Each set of the solution that was found last.
    pub travel: Vec<Travel>,
    /// The sets that were run.
    pub runs: usize,
}

pub fn answer(input: &str, bug: &str) {
    let bug = BUGS.iter().find(|known| known.1 == bug).map_or(Bug::None, |known| known.0);
    for (index, room) in input.lines().collect::<Vec<_>>().chunks_exact(8).enumerate() {
        let search = Search::of(room, bug, usize::MAX);
        print!(
            "{}{}",
            if index > 0 { "\n" } else { "" },
            search.solutions.first().map_or("No solution.\n", |text| text)
        );
    }
}

impl Search {
    /// Finds the solutions, shortest first, unless that takes more than `max_runs` sets.
    pub fn of(room: &[&str], bug: Bug, max_runs: usize) -> Self {
        let mut tiles: Tiles = format!("!!!!!!{}!!!!!!!!", room[1..].join("!"))
            .into_bytes()
            .try_into()
            .expect("a room");
        let robot = tiles.iter().position(u8::is_ascii_digit).expect("a robot");
        let facing = usize::from(std::mem::replace(&mut tiles[robot], b'.') - b'0');
        let gears =
            (0..tiles.len()).filter(|&at| tiles[at] == b'G').fold(0, |all, at| all | (1 << at));
        let gears = if bug == Bug::LastGearsLost { gears & !LAST_SQUARES } else { gears };
        let has_key = !tiles.contains(&b'k');
        let tiles = tiles.map(|tile| if tile == b'G' { b'.' } else { tile });
        let mut start = State {
            tiles,
            gears,
            robot,
            facing,
            has_key,
            set: Default::default(),
            size: 0,
            trail: 0,
            steps: 0,
        };
        let mut pool: Vec<_> = room[0]
            .split_whitespace()
            .map(|name| [name.as_bytes()[0], name.as_bytes()[1]])
            .collect();
        if bug == Bug::AlwaysPreloaded || !room[0].starts_with(' ') && bug != Bug::NeverPreloaded {
            start.set[0].0 = pool.remove(0);
            start.size = 1;
        }
        pool.sort();
        if bug == Bug::KeylessUkDropped && has_key {
            pool.retain(|name| name != b"uk");
        }
        if bug == Bug::MergesCopies {
            pool.dedup();
        }
        let name = BUGS.iter().find(|known| known.0 == bug).map_or("", |known| known.1);
        let memo = name
            .trim_end_matches("-reversed")
            .strip_prefix("memo-lacks-")
            .map(|part| (part, HashSet::new()));
        let is_reversed = name.ends_with("-reversed");
        if is_reversed {
            pool.reverse();
        }
        let mut search = Self {
            start,
            bug,
            pool,
            played: Vec::new(),
            memo,
            is_reversed,
            solutions: Vec::new(),
            travel: Vec::new(),
            runs: 0,
        };
        if bug != Bug::PreloadedRuns || search.run(&mut start).is_some() {
            search.explore(&start, max_runs);
        }
        search.solutions.sort_by_key(|text| (text.lines().count(), text.clone()));
        search.solutions.dedup();
        search
    }

    /// Whether the memo, if there is one, has not met this state before.
    fn is_new(&mut self, mut state: State) -> bool {
        let Some((part, seen)) = &mut self.memo else { return true };
        state.trail = 0;
        state.steps = 0;
        match *part {
            "row" => state.robot %= 6,
            "column" => state.robot /= 6,
            "direction" => state.facing = 0,
            "key" => state.has_key = false,
            "gears" => state.gears = 0,
            "last-gears" => state.gears &= !LAST_SQUARES,
            "door" => state.tiles = self.start.tiles,
            "phases" => state.set.iter_mut().for_each(|op| op.1 = false),
            "order" => state.set.sort(),
            _ => state.set = Default::default(),
        }
        seen.insert(state)
    }

    /// Whether a bound that is too tight takes the exit to be out of reach.
    fn is_pruned(&self, state: &State) -> bool {
        if ![Bug::BoundIsStrict, Bug::BoundLacksX2, Bug::BoundOfOneSet].contains(&self.bug) {
            return false;
        }
        let names = state.set[..state.size].iter().map(|op| &op.0).chain(&self.pool);
        let steps = |name: &[u8; 2]| match name {
            b"p1" => 1,
            b"p2" => 2,
            b"x2" if self.bug != Bug::BoundLacksX2 => 2,
            _ => 0,
        };
        let sets = if self.bug == Bug::BoundOfOneSet { 1 } else { self.pool.len() };
        let reach = sets * names.map(steps).sum::<usize>();
        let exits = (0..state.tiles.len()).filter(|&at| state.tiles[at] == b'E');
        exits
            .map(|exit| distance(state.robot, exit))
            .all(|way| way + usize::from(self.bug == Bug::BoundIsStrict) > reach)
    }

    fn played_travel(&self) -> Vec<Travel> {
        let before = std::iter::once(&self.start).chain(&self.played);
        let travel = |(from, to): (&State, &State)| Travel {
            steps: to.steps - from.steps,
            distance: distance(from.robot, to.robot),
        };
        before.zip(&self.played).map(travel).collect()
    }

    /// Whether the bug keeps an instruction from behind the bk, since it fails in every gap before.
    fn is_denied_as_filler(&self, state: &State, name: [u8; 2], bk: usize) -> bool {
        let denied = match self.bug {
            Bug::FailingP1Filler => b"p1",
            Bug::FailingP2Filler => b"p2",
            Bug::FailingUkFiller => b"uk",
            _ => return false,
        };
        name == *denied && (0..=bk).all(|gap| self.run(&mut state.with(name, gap)).is_none())
    }

    fn explore(&mut self, state: &State, max_runs: usize) {
        if !self.is_new(*state) || self.is_pruned(state) {
            return;
        }
        let bk = state.set[..state.size].iter().position(|op| op.0 == *b"bk");
        let last_gap = bk.filter(|_| self.bug == Bug::NothingBehindBk).unwrap_or(state.size);
        for choice in 0..self.pool.len() {
            if choice > 0 && self.pool[choice] == self.pool[choice - 1] || self.runs > max_runs {
                continue;
            }
            let name = self.pool.remove(choice);
            let last_gap = match bk {
                Some(bk) if self.is_denied_as_filler(state, name, bk) => bk,
                _ => last_gap,
            };
            for gap in if self.bug == Bug::AppendOnly { state.size } else { 0 }..=last_gap {
                let gap = if self.is_reversed { last_gap - gap } else { gap };
                let mut next = state.with(name, gap);
                self.runs += 1;
                let Some(has_won) = self.run(&mut next) else { continue };
                self.played.push(next);
                if has_won && (self.bug != Bug::UsesAll || self.pool.is_empty()) {
                    self.solutions.push(self.played.iter().map(|state| self.line(state)).collect());
                    self.travel = self.played_travel();
                } else if self.bug != Bug::NopEndsPlay || name != *b"no" {
                    self.explore(&next, max_runs);
                }
                self.played.pop();
            }
            self.pool.insert(choice, name);
        }
    }

    fn line(&self, state: &State) -> String {
        let name = |(name, has_swapped): &([u8; 2], bool)| match name {
            b"no" => "nop".into(),
            b"zl" | b"zr" if *has_swapped && self.bug == Bug::PrintsPhase => {
                if name == b"zl" { "zr" } else { "zl" }.into()
            }
            _ => String::from_utf8_lossy(name).into_owned(),
        };
        let set = &state.set[..state.size];
        let end = set
            .iter()
            .position(|op| op.0 == *b"bk" && self.bug == Bug::BkDropsRest)
            .map_or(set.len(), |at| at + 1);
        set[..end].iter().map(name).collect::<Vec<_>>().join(" ") + "\n"
    }

    /// Whether the set wins, or `None` if it is illegal or the robot fails.
    fn run(&self, state: &mut State) -> Option<bool> {
        let bug = self.bug;
        let start = &self.start;
        let must_be_last = |name: &[u8; 2]| {
            name == b"no" && bug != Bug::NopAnywhere || name == b"bk" && bug == Bug::BkOnlyLast
        };
        (!state.set[..state.size.saturating_sub(1)].iter().any(|op| must_be_last(&op.0)))
            .then_some(())?;
        match bug {
            Bug::PositionResets => state.robot = start.robot,
            Bug::DirectionResets => state.facing = start.facing,
            Bug::KeyResets => state.has_key = start.has_key,
            Bug::GearsReset => state.gears = start.gears,
            Bug::DoorResets => state.tiles = start.tiles,
            _ => {}
        }
        let mut times = 1;
        let mut is_x2_last = false;
        for index in 0..state.size {
            is_x2_last = state.set[index].0 == *b"x2";
            match &state.set[index].0 {
                b"bk" if bug != Bug::BkIgnored => break,
                b"x2" => times *= if bug == Bug::X2Ignored { 1 } else { 2 },
                _ => {
                    let is_uk = |index: usize| state.set[index].0 == *b"uk";
                    let runs = match bug {
                        Bug::X2UkOnce if is_uk(index) => 1,
                        Bug::UkOncePerSet if is_uk(index) && (0..index).any(is_uk) => 0,
                        _ => times,
                    };
                    for run in 1..=runs {
                        let had_key = state.has_key;
                        self.perform(state, index)?;
                        if bug == Bug::X2SkipsKey && runs > 1
                            || bug == Bug::DoubledIsOne && run < runs
                        {
                            state.has_key = had_key;
                        }
                    }
                    times = if bug == Bug::X2DoublesRest { times } else { 1 };
                }
            }
            let is_on_exit = state.tiles[state.robot] == b'E';
            if is_on_exit && state.has_key && bug == Bug::WinsOnCrossing {
                return Some(true);
            }
        }
        state.has_key |= state.tiles[state.robot] == b'k' && bug != Bug::X2SkipsKey;
        let is_first_exit = || !state.tiles[..state.robot].contains(&b'E');
        let is_on_exit =
            state.tiles[state.robot] == b'E' && (bug != Bug::OneExit || is_first_exit());
        let fails = is_x2_last && bug != Bug::X2Last
            || is_on_exit && !state.has_key && bug == Bug::ExitWithoutKey;
        (!fails).then_some(is_on_exit && (state.has_key || bug == Bug::KeyNotNeeded))
    }

    fn perform(&self, state: &mut State, index: usize) -> Option<()> {
        let bug = self.bug;
        let (name, has_swapped) = state.set[index];
        match &name {
            b"p1" => self.step(state)?,
            b"p2" if bug == Bug::P2Jumps => {
                state.robot =
                    ahead(state.robot, state.facing).filter(|&at| state.tiles[at] != b'!')?;
                self.step(state)?;
            }
            b"p2" => {
                self.step(state)?;
                state.has_key |= bug == Bug::KeyOnPassing && state.tiles[state.robot] == b'k';
                self.step(state)?;
            }
            b"uk" if !state.has_key && bug != Bug::UkNeedsNoKey => {
                (bug == Bug::UkWaits).then_some(())?;
            }
            // Such a robot counts as holding the key, since it needs none to win.
            b"uk" if self.start.has_key && bug != Bug::UkInKeylessRoom => return None,
            b"uk" => self.slide_door(state)?,
            b"tl" | b"tr" | b"zl" | b"zr" => {
                state.facing =
                    (state.facing + if (name[1] == b'l') != has_swapped { 3 } else { 1 }) % 4;
                let is_stuck = name == *b"zl" && bug == Bug::ZlNeverSwaps
                    || name == *b"zr" && bug == Bug::ZrNeverSwaps;
                for (at, op) in state
                    .set
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, op)| op.0 == name && name[0] == b'z')
                {
                    if (at == index || bug == Bug::PhaseShared) && !is_stuck {
                        op.1 = !has_swapped || bug == Bug::SwapsOnce;
                    }
                }
            }
            _ => {}
        }
        state.has_key |= state.tiles[state.robot] == b'k' && bug != Bug::KeyAtSetEnd;
        Some(())
    }

    fn slide_door(&self, state: &mut State) -> Option<()> {
        let first = state.tiles.iter().position(|tile| b"dr".contains(tile))?;
        match self.bug {
            Bug::RailLost if (state.trail >> first) & 0b101 != 0 => return None,
            Bug::DoorVanishes => state.tiles[first..first + 3].fill(b'r'),
            Bug::DoorSlidesOnce if state.tiles != self.start.tiles => {}
            _ => state.tiles.swap(first, first + 2),
        }
        state.has_key &= self.bug != Bug::KeyUsedUp;
        (state.tiles[state.robot] != b'd' || self.bug == Bug::DoorSpares).then_some(())
    }

    fn step(&self, state: &mut State) -> Option<()> {
        let bug = self.bug;
        let mut next = ahead(state.robot, state.facing)?;
        if bug == Bug::EdgeWraps && state.tiles[next] == b'!' && state.facing % 2 == 1 {
            next = ahead(next, state.facing)?;
        }
        match state.tiles[next] {
            _ if bug == Bug::ExitBlocks && state.tiles[state.robot] == b'E' && state.has_key => {
                return None;
            }
            _ if bug == Bug::StartStays && next == self.start.robot => return None,
            b'#' => return (bug == Bug::WallStops).then_some(()),
            b'!' => return (bug == Bug::EdgeStops).then_some(()),
            b'd' if bug != Bug::DoorOpen => return (bug == Bug::DoorStops).then_some(()),
            b'r' if bug == Bug::RailBlocks => return None,
            b'r' if bug
                == if self.start.tiles[next] == b'r' {
                    Bug::FirstRailBlocks
                } else {
                    Bug::OpenedRailBlocks
                } =>
            {
                return None;
            }
            _ => {}
        }
        if (state.gears >> next) & 1 == 1 {
            let beyond = ahead(next, state.facing)?;
            if !self.takes_gear(state, beyond) {
                return (bug == Bug::GearStops).then_some(());
            }
            state.gears =
                (state.gears & !(1 << next)) | (u64::from(bug != Bug::GearLost) << beyond);
        }
        self.leave_square(state);
        state.robot = next;
        Some(())
    }

    fn leave_square(&self, state: &mut State) {
        state.trail |= 1 << state.robot;
        state.steps += 1;
        match (self.bug, state.tiles[state.robot]) {
            (Bug::ExitErased, b'E') | (Bug::KeyErased, b'k') => state.tiles[state.robot] = b'.',
            (Bug::GearReturns, _) => state.gears |= self.start.gears & (1 << state.robot),
            _ => {}
        }
    }

    fn takes_gear(&self, state: &State, square: usize) -> bool {
        let bug = self.bug;
        match state.tiles[square] {
            _ if (state.gears >> square) & 1 == 1 => bug == Bug::GearOnGear,
            _ if bug == Bug::GearSquareBlocks && (self.start.gears >> square) & 1 == 1 => false,
            b'#' => bug == Bug::GearOnWall,
            b'!' => bug == Bug::GearOffEdge,
            b'E' => bug == Bug::GearOnExit,
            b'd' => bug == Bug::GearOnDoor,
            b'r' if bug == Bug::GearOnWalkedRail => (state.trail >> square) & 1 == 1,
            b'r' if self.start.tiles[square] == b'd' => {
                bug == Bug::GearOnRail || bug == Bug::GearOnOldDoor
            }
            b'r' => bug == Bug::GearOnRail || bug == Bug::GearOnFirstRail,
            b'k' if !state.has_key => bug == Bug::GearOnKey,
            b'k' if bug == Bug::KeySquareBlocks => false,
            _ => bug != Bug::GearIsWall && (bug != Bug::StartBlocks || square != self.start.robot),
        }
    }
}

fn ahead(square: usize, facing: usize) -> Option<usize> {
    square.checked_add_signed([-6, 1, 6, -1][facing])
}

fn distance(a: usize, b: usize) -> usize {
    (a / 6).abs_diff(b / 6) + (a % 6).abs_diff(b % 6)
}

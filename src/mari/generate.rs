//! Draws rooms for each profile.
//!
//! A random room seldom has exactly one solution. So a game is played first, in an empty room, and the
//! walls, the key, the door and the gears are put around its route. The solver then has the last word.

use std::ops::RangeInclusive;

use super::motion::Motion;
use super::op::{MAX_INSTRUCTIONS, Op, Ops};
use super::program::Program;
use super::reference::Game;
use super::room::{HEIGHT, INSIDE, Room, Solution, WIDTH, neighbours, square};
use super::solver::some_solutions;
use super::{Mari, judge};
use crate::contest::Generate;
use crate::corpus::{Dice, Profile, Request, Size};
use crate::engine::{Effort, Halt};

/// The most instructions in a published room.
const USUAL_INSTRUCTIONS: usize = 6;
const PALETTE: [Op; 16] = {
    use Op::{Bk, Nop, P1, P2, Tl, Tr, X2, Zl, Zr};
    [P1, P1, P1, P1, P2, P2, P2, Tl, Tl, Tr, Tr, Zl, Zr, X2, Nop, Bk]
};
const THEMES: usize = 120;
const ATTEMPTS_A_THEME: usize = 1500;

/// What must matter in a room. It is drawn first and kept through many attempts, so that what is hard to
/// build still gets its share.
struct Theme {
    instructions: usize,
    /// An instruction that the solution must run.
    star: Op,
    gears: usize,
    has_key: bool,
    has_door: bool,
    has_second_exit: bool,
    /// Whether the solution must use every instruction.
    uses_all: bool,
    /// The chance that a square off the route is floor.
    openness: usize,
    /// What the other instructions are drawn from.
    palette: Vec<Op>,
    /// The most instructions that the drafted game leaves unused.
    most_spare: usize,
}

impl Generate for Mari {
    const IS_BATCHED: bool = false;
    const SIZES: &[(Size, RangeInclusive<usize>)] = &[(Size::Instructions, 1..=MAX_INSTRUCTIONS)];

    fn job_size(_: &Request) -> u64 {
        2
    }

    fn generate(request: &Request, dice: &mut Dice) -> Option<Room> {
        (0..THEMES).find_map(|round| {
            let theme = Theme::draw(request, round >= THEMES / 8, dice);
            (0..ATTEMPTS_A_THEME * if theme.has_door { 4 } else { 1 }).find_map(|_| {
                let mut room = build(&theme, request.unrestricted, dice)?;
                if request.solvable == Some(false) {
                    // A near miss is a better test than a sealed room.
                    let index = dice.below(room.instructions.len());
                    room.instructions[index] = dice.pick(&[Op::P1, Op::P2, Op::Tl, Op::Tr]);
                    return solutions(&room, 1).is_empty().then_some(room);
                }
                if request.unrestricted {
                    return room
                        .solution()
                        .filter(|best| !theme.uses_all || uses_all(&room, best))
                        .map(|_| room);
                }
                let [only] = solutions(&room, 2).try_into().ok()?;
                theme.matters(&room, &only).then_some(room)
            })
        })
    }

    fn write_scenario(room: &Room, out: &mut Vec<u8>) {
        room.write_instructions(out);
        for row in 0..HEIGHT {
            out.extend((0..WIDTH).map(|column| room.tile(row, column)).chain([b'\n']));
        }
    }

    fn hold_to_statement(room: &Room, effort: &mut Effort) -> Result<(), Halt> {
        let found = match &some_solutions(room, 2, effort)?[..] {
            [_] => return Ok(()),
            [first, second] => {
                format!("several solutions, such as `{}` and `{}`", first.on_one_line(), second.on_one_line())
            }
            _ => "no solution".into(),
        };
        Err(Halt::Refused(format!("found {found}; expected exactly one").into()))
    }
}

pub(super) fn solutions(room: &Room, wanted: usize) -> Vec<Solution> {
    Effort::unlimited(|effort| some_solutions(room, wanted, effort))
}

/// Whether no line of play can meet a house rule, whatever its outcome.
pub(super) fn avoids_house_rules(room: &Room) -> bool {
    let count = |op| room.instructions.iter().filter(|&&other| other == op).count();
    let track = room.door | room.rail;
    let doubling_is_plain =
        count(Op::X2) == 1 && room.key == 0 && [Op::Zl, Op::Zr, Op::Bk, Op::Nop].map(count) == [0; 4];
    (count(Op::X2) == 0 || doubling_is_plain)
        && (count(Op::Nop) == 0 || count(Op::Bk) == 0)
        && (count(Op::Uk) == 0 || track != 0)
        && track & track << 6 == 0
}

fn uses_all(room: &Room, solution: &Solution) -> bool {
    solution.0.len() == room.set_and_pool().1.len()
}

impl Theme {
    /// A `modest` theme asks for little, for sizes at which the others have failed.
    fn draw(request: &Request, modest: bool, dice: &mut Dice) -> Self {
        let usual = match request.profile {
            Profile::Random => 3..=USUAL_INSTRUCTIONS,
            Profile::Edge => 1..=USUAL_INSTRUCTIONS - 1,
            Profile::Hard | Profile::Adversarial => USUAL_INSTRUCTIONS..=USUAL_INSTRUCTIONS,
        };
        let instructions = dice.within(&request.size(Size::Instructions, usual));
        let is_rich = instructions >= 3 && !modest;
        let star = if is_rich { dice.pick(&Op::ALL) } else { dice.pick(&[Op::P1, Op::P2]) };
        let may_have_key = is_rich && (star != Op::X2 || request.unrestricted);
        let has_door = star == Op::Uk || may_have_key && instructions >= 4 && dice.percent(20);
        Self {
            instructions,
            star,
            gears: if is_rich { dice.pick(&[0, 0, 0, 1, 1, 2]) } else { 0 },
            has_key: has_door || may_have_key && dice.percent(25),
            has_door,
            has_second_exit: request.profile == Profile::Edge && dice.percent(40),
            uses_all: request.profile == Profile::Hard,
            // Few kinds of instruction make few texts, and so few solutions.
            palette: if modest {
                vec![star, star, dice.pick(&PALETTE), dice.pick(&PALETTE)]
            } else {
                PALETTE.into()
            },
            most_spare: if modest { instructions / 2 } else { usize::from(instructions > 2) },
            openness: match request.profile {
                _ if modest => 0,
                Profile::Adversarial => dice.pick(&[70, 85, 100]),
                _ => dice.pick(&[0, 20, 40, 60]),
            },
        }
    }

    /// Whether the only solution runs the star and passes the door, and the room would have other
    /// solutions without its gears, and without its key.
    fn matters(&self, room: &Room, only: &Solution) -> bool {
        let differs = |changed: Room| solutions(&changed, 2) != std::slice::from_ref(only);
        let runs_star = |set: &Ops| {
            set.split_inclusive(|&op| op == Op::Bk).next().is_some_and(|run| run.contains(&self.star))
        };
        let passes_door = || {
            let entered = judge::replay(Game::new(room), only).into_iter().flat_map(|(_, route)| route);
            entered.fold(0, |all, (row, column)| all | 1u64 << square(row, column)) & room.door != 0
        };
        (!self.uses_all || uses_all(room, only))
            && only.0.iter().any(runs_star)
            && (!self.has_door || passes_door())
            && (self.gears == 0 || differs(Room { gears: 0, ..room.clone() }))
            && (!self.has_key || self.has_door || differs(Room { key: 0, ..room.clone() }))
    }
}

/// A game in an empty room, where `uk` does nothing.
#[derive(Clone, Copy)]
struct Draft {
    program: Program,
    pose: u8,
    route: u64,
    /// Squares where an instruction ended before the first `uk`.
    stops: u64,
    /// Squares entered after it.
    unlocked_route: Option<u64>,
    /// Squares just ahead of the robot as it entered each one: where gears would go.
    ahead: u64,
}

impl Draft {
    fn run(mut self) -> Option<Self> {
        let mut doublings = 0;
        for op in (0..self.program.len()).map(|index| self.program.get(index)) {
            if op == Op::X2 {
                doublings += 1;
                continue;
            }
            let (pose, swept) = Motion::of(op, std::mem::take(&mut doublings)).from(self.pose);
            (self.pose, self.route) = (pose, self.route | swept);
            self.ahead |= if swept == 0 { 0 } else { Motion::of(Op::P1, 0).from(pose).1 };
            match &mut self.unlocked_route {
                Some(route) => *route |= swept,
                None if op == Op::Uk => self.unlocked_route = Some(0),
                None => self.stops |= 1 << (pose / 4),
            }
        }
        self.program = self.program.after_run();
        (doublings == 0 && self.route & !INSIDE == 0).then_some(self)
    }

    fn turn(self, op: Op, dice: &mut Dice) -> Option<Self> {
        (0..4).find_map(|_| {
            let gap = dice.below(self.program.len() + 1);
            let program = match op {
                Op::Nop => self.program,
                Op::Bk => self.program.first(gap),
                _ => self.program.inserted(gap, op),
            };
            Self { program, ..self }.run()
        })
    }
}

fn draw_instructions(theme: &Theme, dice: &mut Dice) -> Ops {
    use Op::{P1, P2, Uk};
    let mut ops = Ops::from_iter([theme.star]);
    ops.extend((theme.has_door && theme.star != Uk).then_some(Uk));
    ops.extend((!matches!(theme.star, P1 | P2)).then(|| dice.pick(&[P1, P2])));
    while ops.len() < theme.instructions {
        ops.push(dice.pick(&theme.palette));
    }
    dice.shuffle(&mut ops);
    ops
}

fn build(theme: &Theme, unrestricted: bool, dice: &mut Dice) -> Option<Room> {
    let mut instructions = draw_instructions(theme, dice);
    let (start, facing) = (dice.pick_bit(INSIDE), dice.below(4) as u8);
    let robot = start.trailing_zeros() as u8;
    let is_preloaded =
        instructions.len() > 1 && !matches!(instructions[0], Op::Bk | Op::Nop) && dice.percent(30);
    let program = Program(if is_preloaded { instructions[0] as u64 } else { 0 });
    let mut draft =
        Draft { program, pose: 4 * robot + facing, route: start, stops: 0, unlocked_route: None, ahead: 0 };
    let spare = if theme.uses_all || dice.percent(60) { 0 } else { dice.below(theme.most_spare + 1) };
    let played = usize::from(is_preloaded)..instructions.len() - spare;
    for &op in &instructions[played] {
        draft = draft.turn(op, dice)?;
    }
    dice.shuffle(&mut instructions[usize::from(is_preloaded)..]);

    let mut room = Room { instructions, is_preloaded, robot, facing, ..Room::default() };
    let mut taken = start;
    let mut claim = |squares: u64| {
        (squares != 0 && squares & (taken | !INSIDE) == 0).then(|| taken |= squares).map(|()| squares)
    };
    room.exits = claim(1 << (draft.pose / 4))?;
    if theme.has_key {
        room.key = claim(dice.pick_bit(draft.stops & !start & !room.exits))?;
    }
    if theme.has_door {
        let step = dice.pick(if unrestricted { &[1, 63, 6, 58] } else { &[1, 63] });
        let passage = dice.pick_bit(draft.unlocked_route? & !room.exits);
        room.door = claim(passage)? | claim(passage.rotate_left(step) & !draft.route)?;
        room.rail = claim(passage.rotate_left(2 * step))?;
    }
    for _ in 0..theme.gears {
        let spots = if dice.percent(70) { draft.route } else { neighbours(draft.route) & INSIDE };
        room.gears |= claim(dice.pick_bit(spots & !start & !room.exits))?;
    }
    if theme.has_second_exit {
        room.exits |= claim(dice.pick_bit(neighbours(draft.route) & INSIDE))?;
    }
    let open = crate::bits::bits(INSIDE)
        .filter(|_| dice.percent(theme.openness))
        .fold(0, |all, square| all | 1 << square);
    room.floor = (taken | draft.route | open | if room.gears == 0 { 0 } else { draft.ahead }) & INSIDE;
    (unrestricted || avoids_house_rules(&room)).then_some(room)
}

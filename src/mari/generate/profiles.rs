//! Draws rooms for each profile.
//!
//! A random room seldom has exactly one solution. So a game is played first, in an empty room, and
//! the walls, the key, the door and the gears are put around its route. The solver then checks the
//! room.

use super::draft::Draft;
use crate::error::Error;
use crate::mari::op::{MAX_INSTRUCTIONS, Op, Ops};
use crate::mari::play::trace::Trace;
use crate::mari::puzzle::Mari;
use crate::mari::room::{
    HEIGHT, INSIDE, Room, Solution, WIDTH, avoids_house_rules, neighbours, square,
};
use crate::mari::solve::program::Program;
use crate::mari::solve::reference::Game;
use crate::mari::solve::solver::{solutions, solve};
use crate::parallel::Budget;
use crate::puzzle::{Generate, Profile, Request, Rng, Size};

/// The most instructions in a published room.
const USUAL_INSTRUCTIONS: usize = 6;
const PALETTE: [Op; 16] = {
    use Op::{Bk, Nop, P1, P2, Tl, Tr, X2, Zl, Zr};
    [P1, P1, P1, P1, P2, P2, P2, Tl, Tl, Tr, Tr, Zl, Zr, X2, Nop, Bk]
};
const REQUIREMENT_DRAWS: usize = 120;
const ATTEMPTS_PER_DRAW: usize = 1500;

/// What must matter in a room. It is drawn first and kept through many attempts, so that what is
/// hard to build still gets its share.
struct Requirements {
    instructions: usize,
    /// The length of the answer, if one is asked for.
    sets: Option<usize>,
    /// An instruction that the solution must run.
    required: Op,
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
    max_spare: usize,
}

impl Generate for Mari {
    fn job_size(_: &Request) -> u64 {
        2
    }

    fn generate(request: &Request, rng: &mut Rng) -> Option<Room> {
        let sets = request.range(Size::Sets).map(|range| rng.within(&range));
        let has_length = |solution: &Solution| sets.is_none_or(|sets| solution.0.len() == sets);
        (0..REQUIREMENT_DRAWS).find_map(|round| {
            let needs = Requirements::draw(request, sets, round >= REQUIREMENT_DRAWS / 8, rng);
            (0..ATTEMPTS_PER_DRAW * if needs.has_door { 4 } else { 1 }).find_map(|_| {
                let mut room = build(&needs, request.unrestricted, rng)?;
                if request.solvable == Some(false) {
                    // A near miss is a better test than a sealed room.
                    let index = rng.below(room.instructions.len());
                    room.instructions[index] = rng.pick(&[Op::P1, Op::P2, Op::Tl, Op::Tr]);
                    return solutions(&room, 1).is_empty().then_some(room);
                }
                if request.unrestricted {
                    return Budget::unlimited(|budget| solve(&room, budget))
                        .filter(|best| {
                            has_length(best) && (!needs.uses_all || uses_all(&room, best))
                        })
                        .map(|_| room);
                }
                let [only] = solutions(&room, 2).try_into().ok()?;
                (has_length(&only) && needs.matters(&room, &only)).then_some(room)
            })
        })
    }

    fn check_request(request: &Request, _: u64) -> Result<(), Error> {
        Self::check_options(request)?;
        let most = *request.size(Size::Instructions, 1..=MAX_INSTRUCTIONS).end();
        if *request.size(Size::Sets, 1..=1).end() > most {
            return Err(Error::Invalid(format!(
                "with these ‹instructions›, the most sets are {most}"
            )));
        }
        Ok(())
    }
}

fn uses_all(room: &Room, solution: &Solution) -> bool {
    solution.0.len() == room.set_and_pool().1.len()
}

impl Requirements {
    /// Simple requirements ask for little. They are for sizes at which the others have failed.
    fn draw(request: &Request, sets: Option<usize>, is_simple: bool, rng: &mut Rng) -> Self {
        let usual = match request.profile {
            Profile::Random => 3..=USUAL_INSTRUCTIONS,
            Profile::Edge => 1..=USUAL_INSTRUCTIONS - 1,
            Profile::Hard | Profile::Adversarial => USUAL_INSTRUCTIONS..=USUAL_INSTRUCTIONS,
        };
        let usual = match sets {
            Some(sets) => sets..=(sets + 2).min(USUAL_INSTRUCTIONS).max(sets),
            None => usual,
        };
        let (fewest, most) = request.size(Size::Instructions, usual).into_inner();
        let instructions = rng.within(&(fewest.max(sets.unwrap_or(0))..=most));
        let is_rich = instructions >= 3 && !is_simple;
        let required = if is_rich { rng.pick(&Op::ALL) } else { rng.pick(&[Op::P1, Op::P2]) };
        let may_have_key = is_rich && (required != Op::X2 || request.unrestricted);
        let has_door = required == Op::Uk || may_have_key && instructions >= 4 && rng.percent(20);
        Self {
            instructions,
            sets,
            required,
            gears: if is_rich { rng.pick(&[0, 0, 0, 1, 1, 2]) } else { 0 },
            has_key: has_door || may_have_key && rng.percent(25),
            has_door,
            has_second_exit: request.profile == Profile::Edge && rng.percent(40),
            uses_all: request.profile == Profile::Hard,
            // Few kinds of instruction make few texts, and so few solutions.
            palette: if is_simple {
                vec![required, required, rng.pick(&PALETTE), rng.pick(&PALETTE)]
            } else {
                PALETTE.into()
            },
            max_spare: if is_simple { instructions / 2 } else { usize::from(instructions > 2) },
            openness: match request.profile {
                _ if is_simple => 0,
                Profile::Adversarial => rng.pick(&[70, 85, 100]),
                _ => rng.pick(&[0, 20, 40, 60]),
            },
        }
    }

    /// Whether the only solution runs the required instruction and passes the door, and the room
    /// would have other solutions without its gears, and without its key.
    fn matters(&self, room: &Room, only: &Solution) -> bool {
        let differs = |changed: Room| solutions(&changed, 2) != std::slice::from_ref(only);
        let runs_required = |set: &Ops| {
            let running = set.iter().position(|&op| op == Op::Bk).map_or(set.len(), |bk| bk + 1);
            set[..running].contains(&self.required)
        };
        let passes_door = || {
            let entered = Trace::new(&Game::new(room), only).squares;
            entered.iter().any(|&(row, column)| (room.door >> square(row, column)) & 1 == 1)
        };
        (!self.uses_all || uses_all(room, only))
            && only.0.iter().any(runs_required)
            && (!self.has_door || passes_door())
            && (self.gears == 0 || differs(Room { gears: 0, ..room.clone() }))
            && (!self.has_key || self.has_door || differs(Room { key: 0, ..room.clone() }))
    }
}

fn draw_instructions(needs: &Requirements, rng: &mut Rng) -> Ops {
    use Op::{P1, P2, Uk};
    let mut ops = Ops::from_iter([needs.required]);
    if needs.has_door && needs.required != Uk {
        ops.push(Uk);
    }
    ops.extend((!matches!(needs.required, P1 | P2)).then(|| rng.pick(&[P1, P2])));
    while ops.len() < needs.instructions {
        ops.push(rng.pick(&needs.palette));
    }
    rng.shuffle(&mut ops);
    ops
}

fn build(needs: &Requirements, unrestricted: bool, rng: &mut Rng) -> Option<Room> {
    let mut instructions = draw_instructions(needs, rng);
    let place = rng.below(HEIGHT * WIDTH);
    let facing = rng.below(4) as u8;
    let robot = square(place / WIDTH, place % WIDTH);
    let start = 1 << robot;
    let is_preloaded = instructions.len() > needs.sets.unwrap_or(1)
        && !matches!(instructions[0], Op::Bk | Op::Nop)
        && rng.percent(30);
    let program = Program(if is_preloaded { instructions[0] as u64 } else { 0 });

    let spare = if needs.uses_all || rng.percent(60) { 0 } else { rng.below(needs.max_spare + 1) };
    let first = usize::from(is_preloaded);
    let played = first..needs.sets.map_or(instructions.len() - spare, |sets| first + sets);
    let draft = Draft::draw(4 * robot + facing, program, &instructions[played], rng)?;
    rng.shuffle(&mut instructions[usize::from(is_preloaded)..]);

    let mut room = Room { instructions, is_preloaded, robot, facing, ..Room::default() };
    let mut taken = start;
    let mut claim = |squares: u64| {
        if squares == 0 || squares & (taken | !INSIDE) != 0 {
            return None;
        }
        taken |= squares;
        Some(squares)
    };
    room.exits = claim(1 << (draft.pose / 4))?;
    if needs.has_key {
        room.key = claim(rng.pick_bit(draft.stops & !start & !room.exits))?;
    }
    if needs.has_door {
        let step = rng.pick(if unrestricted { &[1, 63, 6, 58] } else { &[1, 63] });
        let passage = rng.pick_bit(draft.unlocked_route? & !room.exits);
        room.door = claim(passage)? | claim(passage.rotate_left(step) & !draft.route)?;
        room.rail = claim(passage.rotate_left(2 * step))?;
    }
    for _ in 0..needs.gears {
        let spots = if rng.percent(70) { draft.route } else { neighbours(draft.route) & INSIDE };
        room.gears |= claim(rng.pick_bit(spots & !start & !room.exits))?;
    }
    if needs.has_second_exit {
        room.exits |= claim(rng.pick_bit(neighbours(draft.route) & INSIDE))?;
    }
    room.floor = taken | draft.route;
    for square in crate::sys::bits(INSIDE) {
        if rng.percent(needs.openness) {
            room.floor |= 1 << square;
        }
    }
    if room.gears != 0 {
        room.floor |= draft.ahead;
    }
    room.floor &= INSIDE;
    (unrestricted || avoids_house_rules(&room)).then_some(room)
}

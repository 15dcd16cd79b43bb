//! Searches for rooms whose answer changes when a rule is broken, and prints `data/trap-rooms.txt`.
//!
//! It changes generated rooms at random, and keeps those that still have exactly one solution. Each
//! of the contestant's bugs is then tried on them.
//!
//! Usage: `cargo run --release --example trap_rooms -- STEPS [BUG]...`. With no BUG it searches for
//! all of them. The rarest need about a million steps. It finds no room for `memo-lacks-door`, the
//! walked rails, or the bugs with `last-gears` in a memo or with `uk` as filler. Those were built
//! for their bugs, so keep the ones that the file has.

#[allow(dead_code)]
#[path = "contestant/mari.rs"]
mod mari;
#[path = "contestant/mari_bugs.rs"]
mod mari_bugs;

use mari::{Search, Travel};
use mari_bugs::{BUGS, Bug};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use throughway::{Corpus, PuzzleKind, Size, Solver};

const ROOMS_PER_TRAP: usize = 3;
/// Keeps every room quick for a plain solution in a slow language.
const MAX_RUNS: usize = 4000;
const MAX_RUNS_IF_LONG: usize = 100_000;

type Room = Vec<String>;

fn search(room: &Room, bug: Bug, max_runs: usize) -> Option<Vec<String>> {
    let search = Search::of(&room.iter().map(String::as_str).collect::<Vec<_>>(), bug, max_runs);
    (search.runs <= max_runs).then_some(search.solutions)
}

fn generated(count: u64, instructions: std::ops::RangeInclusive<usize>) -> Vec<Room> {
    let corpus = Corpus::new(PuzzleKind::Mari, 1, count).size(Size::Instructions, instructions);
    let mut text = Vec::new();
    Solver::new().generate(&corpus, &mut text).expect("options that can be met");
    String::from_utf8_lossy(&text)
        .lines()
        .map(String::from)
        .collect::<Vec<_>>()
        .chunks(8)
        .map(Vec::from)
        .collect()
}

/// Whether the room is legal, and no house rule decides its answer.
fn is_fair(room: &Room) -> bool {
    let count = |name| room[0].matches(name).count();
    let tiles = room[1..].join(" ");
    let doubling_is_plain = count("x2") == 1 && count("z") + count("bk") + count("nop") == 0;
    let has_door = tiles.contains("ddr") || tiles.contains("rdd");
    room.join("\n").parse::<throughway::mari::Room>().is_ok()
        && (count("x2") == 0 || doubling_is_plain)
        && count("nop") * count("bk") == 0
        && (has_door || count("uk") == 0 && !tiles.contains('d'))
        && (count("x2") == 0
            || search(room, Bug::DoubledIsOne, MAX_RUNS) == search(room, Bug::None, MAX_RUNS))
}

fn changed(room: &Room, below: &mut impl FnMut(usize) -> usize) -> Room {
    let (mut names, mut tiles): (Vec<_>, _) =
        (room[0].split(' ').collect(), room[1..].concat().into_bytes());
    for _ in 0..=below(3) {
        let here = below(35);
        let there = below(35);
        let index = below(names.len());
        match below(8) {
            0 => {
                names[index] =
                    ["p1", "p1", "p2", "tl", "tr", "zl", "zr", "x2", "uk", "bk", "nop"][below(11)];
            }
            1 if names.len() < 7 => names.push(["p1", "p2", "tl", "tr", "zl", "zr"][below(6)]),
            2 | 3 => tiles.swap(here, there),
            _ => tiles[here] = b"....GG#Ek"[below(9)],
        }
    }
    std::iter::once(names.join(" "))
        .chain(tiles.chunks(5).map(|row| String::from_utf8_lossy(row).into()))
        .collect()
}

/// How surely the room shows the bug, whatever the order in which a program searches. 0 if it does
/// not.
fn score(right: &str, wrong: &[String]) -> usize {
    match wrong.first() {
        _ if !wrong.iter().any(|text| text == right) => 13,
        Some(first) if first.lines().count() < right.lines().count() => wrong.len().min(12),
        _ => 0,
    }
}

/// For each way to measure how far a play goes, the rooms that hill-climbing takes furthest: two
/// with an x2, and two without.
fn far_travel(steps: usize, below: &mut impl FnMut(usize) -> usize) -> Vec<Room> {
    let measures: [fn(&[Travel]) -> usize; 4] = [
        |sets| sets.last().map_or(0, |set| set.distance),
        |sets| sets.last().map_or(0, |set| set.steps),
        |sets| sets.iter().rev().take(2).map(|set| set.distance).sum(),
        |sets| sets.iter().map(|set| set.steps).sum(),
    ];
    let mut rooms = Vec::new();
    for (measure, has_x2) in
        measures.into_iter().flat_map(|measure| [(measure, false), (measure, true)])
    {
        // A bound is tightest in a play that uses every instruction.
        let height = |room: &Room| {
            let search = (room[0].contains("x2") == has_x2 && is_fair(room)).then(|| {
                Search::of(
                    &room.iter().map(String::as_str).collect::<Vec<_>>(),
                    Bug::None,
                    MAX_RUNS,
                )
            })?;
            let turns = room[0].split(' ').count() - 1;
            (search.runs <= MAX_RUNS && search.solutions.len() == 1 && search.travel.len() == turns)
                .then(|| measure(&search.travel))
        };
        let mut climbs: Vec<_> = generated(3000, 4..=7)
            .into_iter()
            .filter_map(|room| Some((height(&room)?, room)))
            .take(40)
            .collect();
        for step in 0..steps {
            let index = step % climbs.len();
            let room = changed(&climbs[index].1, below);
            if let Some(reached) = height(&room).filter(|&reached| reached >= climbs[index].0) {
                climbs[index] = (reached, room);
            }
        }
        climbs.sort_by_key(|climb| std::cmp::Reverse(climb.0));
        eprintln!("far-travel: {} and {}", climbs[0].0, climbs[1].0);
        rooms.extend(climbs.into_iter().take(2).map(|climb| climb.1));
    }
    rooms
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let steps: usize =
        std::env::args().nth(1).ok_or("usage: trap_rooms STEPS [BUG]...")?.parse()?;
    let wanted: Vec<_> = std::env::args().skip(2).collect();
    let bugs: Vec<_> = BUGS
        .iter()
        .filter(|bug| wanted.is_empty() || wanted.iter().any(|name| name == bug.1))
        .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let mut rooms = generated(3000, 3..=6);
    // For each bug: the best rooms so far, each with its score and the generated room that it came
    // from.
    let mut best: Vec<Vec<(usize, usize, Room)>> = vec![Vec::new(); bugs.len()];
    for _ in 0..steps {
        let origin = below(rooms.len());
        let room = changed(&rooms[origin], &mut below);
        let Some([right]) = is_fair(&room)
            .then(|| <[String; 1]>::try_from(search(&room, Bug::None, MAX_RUNS)?).ok())
            .flatten()
        else {
            continue;
        };
        for (&&(bug, ..), best) in bugs.iter().zip(&mut best) {
            if best.get(ROOMS_PER_TRAP - 1).is_none_or(|worst| worst.0 < 8)
                && let score @ 1.. =
                    search(&room, bug, 10 * MAX_RUNS).map_or(0, |wrong| score(&right, &wrong))
                && best.iter().all(|old| old.1 != origin || old.0 < score)
            {
                best.retain(|old| old.1 != origin);
                best.push((score, origin, room.clone()));
                best.sort_by_key(|find| std::cmp::Reverse(find.0));
                best.truncate(ROOMS_PER_TRAP);
            }
        }
        // Rooms that have lost their key or door make the rare rules rarer still.
        if ['k', 'd'].iter().all(|&tile| {
            room[1..].concat().contains(tile) >= rooms[origin][1..].concat().contains(tile)
        }) {
            rooms[origin] = room;
        }
    }
    for ((_, name, catches), best) in bugs.iter().zip(best) {
        println!("= {name}: {catches}");
        eprintln!("{name}: scores {:?}", best.iter().map(|find| find.0).collect::<Vec<_>>());
        best.iter().for_each(|find| println!("{}", find.2.join("\n")));
    }
    if wanted.is_empty() || wanted.iter().any(|name| name == "far-travel") {
        println!("= far-travel: a bound on how far a set or a play can go that is too tight");
        far_travel(steps / 4, &mut below).iter().for_each(|room| println!("{}", room.join("\n")));
    }
    if !wanted.is_empty() {
        return Ok(());
    }
    println!("= long-lists: room for fewer than 10 instructions");
    for size in 7..=10 {
        let quick = generated(12, size..=size)
            .into_iter()
            .filter_map(|room| Some((search(&room, Bug::None, MAX_RUNS_IF_LONG)?[0].len(), room)));
        println!("{}", quick.max().ok_or("no quick room")?.1.join("\n"));
    }
    Ok(())
}

//! Searches for Traffic Jam boards of 30 moves and more with few vehicles, by simulated annealing.
//!
//! `data/deep-boards.txt`, where `gen traffic --profile hard` starts from, came out of this search.
//!
//! Usage: `cargo run --release --example deep_boards -- SEED SECONDS MOST_VEHICLES`

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use throughway::traffic::Position;
use throughway::{Limits, Metric};

const DEEP: u32 = 30;
const STEPS_A_RUN: u32 = 30_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Vehicle {
    is_horizontal: bool,
    lane: usize,
    start: usize,
    length: usize,
}

/// The one-line form, if nothing overlaps. The first vehicle is the own car.
fn one_line(vehicles: &[Vehicle]) -> Option<String> {
    let mut squares = [b'.'; 36];
    for (vehicle, letter) in vehicles.iter().zip(b'A'..) {
        for along in vehicle.start..vehicle.start + vehicle.length {
            let index = if vehicle.is_horizontal {
                6 * vehicle.lane + along
            } else {
                6 * along + vehicle.lane
            };
            (std::mem::replace(&mut squares[index], letter) == b'.').then_some(())?;
        }
    }
    String::from_utf8(squares.into()).ok()
}

fn mutated(
    vehicles: &[Vehicle],
    most: usize,
    below: &mut impl FnMut(usize) -> usize,
) -> Vec<Vehicle> {
    let mut next = vehicles.to_vec();
    for _ in 0..=below(2) {
        let index = below(next.len());
        let length = 2 + usize::from(below(5) < 2);
        let fresh = Vehicle {
            is_horizontal: below(2) == 0,
            lane: below(6),
            start: below(7 - length),
            length,
        };
        match below(4) {
            0 if next.len() < most => next.push(fresh),
            0 | 1 if index > 0 => next[index] = fresh,
            _ => next[index].start = below(7 - next[index].length),
        }
    }
    next
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers = std::env::args()
        .skip(1)
        .map(|argument| argument.parse())
        .collect::<Result<Vec<u64>, _>>()?;
    let [seed, seconds, most] = numbers[..] else {
        return Err("usage: deep_boards SEED SECONDS MOST_VEHICLES".into());
    };
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    let end = Instant::now() + Duration::from_secs(seconds);

    // The deepest board for each choice of vehicles and lanes.
    let mut deepest = BTreeMap::<Vec<Vehicle>, (u32, String)>::new();
    while Instant::now() < end {
        let own = Vehicle {
            is_horizontal: true,
            lane: 1 + below(2),
            start: 0,
            length: 2 + usize::from(below(8) == 0),
        };
        let mut current = vec![own];
        let mut depth = 1;
        for _ in 0..STEPS_A_RUN {
            let next = mutated(&current, most as usize, &mut below);
            let Some(line) = one_line(&next) else { continue };
            let Some(moves) = line.parse::<Position>()?.distance(Metric::Moves, &Limits::NONE)?
            else {
                continue;
            };
            if moves >= DEEP {
                let mut lanes = next.clone();
                lanes.sort();
                lanes.iter_mut().for_each(|vehicle| vehicle.start = 0);
                let best = deepest.entry(lanes).or_default();
                *best = (moves, line).max(best.clone());
            }
            let tolerance = -1.1 * ((below(10_000) + 1) as f64 / 10_000.0).ln();
            if f64::from(moves) + tolerance >= f64::from(depth) {
                current = next;
                depth = moves;
            }
        }
    }
    deepest.values().for_each(|(moves, line)| println!("{moves} {line}"));
    Ok(())
}

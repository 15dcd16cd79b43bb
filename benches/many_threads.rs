//! Estimates what more threads than this machine has would gain on corpora of large boards.
//!
//! It times each board alone, and then replays the engine's rules on those times:
//!
//! - Threads claim boards in input order.
//! - No board starts while the answers that wait behind an unfinished one fill the cap on memory.
//! - Once no board is left to claim, idle threads help those that are running.
//!
//! Two threads are also measured, as a check of the simulation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use throughway::traffic::{Format, Position};
use throughway::{Corpus, Input, Limits, Metric, PuzzleKind, Scenario, Solver};

const BOARDS: u64 = 100_000;
const SEED: u64 = 5;
/// The engine lets 16 MiB wait for each thread, and an answer has about 36 bytes.
const WAITING_ANSWERS_PER_THREAD: usize = (16 << 20) / 36;
/// A quicker board is taken to gain nothing from a helper.
const WORTH_HELPING: Duration = Duration::from_millis(5);

struct Cost {
    alone: Duration,
    /// How many times as fast the board is solved with one helper.
    gain_from_helper: f64,
}

/// What idle threads can do for a board that is running.
#[derive(Clone, Copy)]
enum Help {
    /// One of them gives the measured gain, and more of them add nothing.
    Measured,
    /// They share its work perfectly. No way of splitting a search can do better.
    Perfect,
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn solving_time(text: &[u8], metric: Metric, threads: usize) -> Duration {
    let solver = Solver::new().threads(threads).metric(metric);
    let input = Input::from_bytes("boards", text);
    timed(|| _ = solver.solve(input, std::io::sink()).unwrap())
}

fn cost_of(board: &Position, metric: Metric) -> Cost {
    let alone = timed(|| _ = board.distance(metric, &Limits::NONE).unwrap());
    if alone < WORTH_HELPING {
        return Cost { alone, gain_from_helper: 1.0 };
    }
    let text = board.to_text(Format::Grid).unwrap();
    let helped = solving_time(text.as_bytes(), metric, 2);
    Cost { alone, gain_from_helper: alone.div_duration_f64(helped).clamp(1.0, 2.0) }
}

/// The simulated wall seconds.
fn simulate(costs: &[Cost], threads: usize, help: Help) -> f64 {
    let mut free_at: BinaryHeap<_> = vec![Reverse(Duration::ZERO); threads].into();
    let mut ends = Vec::with_capacity(costs.len());
    let mut now = Duration::ZERO;
    for (index, cost) in costs.iter().enumerate() {
        let Reverse(free) = free_at.pop().unwrap();
        now = now.max(free);
        if let Some(blocker) = index.checked_sub(threads * WAITING_ANSWERS_PER_THREAD) {
            now = now.max(ends[blocker]);
        }
        ends.push(now + cost.alone);
        free_at.push(Reverse(now + cost.alone));
    }

    // Each running board has its work left and its gain. The oldest ones get the helpers.
    let mut running: Vec<(f64, f64)> = (ends.iter().zip(costs))
        .filter(|&(&end, _)| end > now)
        .map(|(&end, cost)| ((end - now).as_secs_f64(), cost.gain_from_helper))
        .collect();
    let mut seconds = now.as_secs_f64();
    while !running.is_empty() {
        let speed = |(place, &(_, gain)): (usize, &(f64, f64))| match help {
            Help::Measured if place < threads - running.len() => gain,
            Help::Measured => 1.0,
            Help::Perfect => threads as f64 / running.len() as f64,
        };
        let speeds: Vec<_> = running.iter().enumerate().map(speed).collect();
        let times_left = running.iter().zip(&speeds).map(|(&(left, _), speed)| left / speed);
        let step = times_left.fold(f64::INFINITY, f64::min);
        for ((left, _), speed) in running.iter_mut().zip(&speeds) {
            *left -= step * speed;
        }
        running.retain(|&(left, _)| left > 1e-9);
        seconds += step;
    }
    seconds
}

fn report(side: usize, metric: Metric) {
    let solver = Solver::new();
    let mut text = Vec::new();
    let corpus = Corpus::new(PuzzleKind::Traffic, SEED, BOARDS).board_size(side, side);
    solver.generate(&corpus, &mut text).unwrap();
    let mut costs = Vec::new();
    let measure = |_, scenario| {
        if let Scenario::Traffic(board) = scenario {
            costs.push(cost_of(&board, metric));
        }
        ControlFlow::Continue(())
    };
    solver.threads(1).read(Input::from_bytes("boards", &text[..]), measure).unwrap();

    let [one, two] = [1, 2].map(|threads| solving_time(&text, metric, threads));
    let serial = simulate(&costs, 1, Help::Measured);
    let gain = |threads, help| serial / simulate(&costs, threads, help);
    let slowest = costs.iter().map(|cost| cost.alone).max().unwrap_or_default();
    println!(
        "| {side}×{side}, {} | {:.0}% | {:.2} | {:.2} | {:.1} | {:.1} | {:.0} |",
        metric.name(),
        100.0 * slowest.as_secs_f64() / serial,
        one.div_duration_f64(two),
        gain(2, Help::Measured),
        gain(16, Help::Measured),
        gain(64, Help::Measured),
        gain(16, Help::Perfect),
    );
}

fn main() {
    println!("| boards | slowest board | 2, measured | 2 | 16 | 64 | 16, with perfect help |");
    for side in [9, 12] {
        for &metric in Metric::ALL {
            report(side, metric);
        }
    }
}

//! Tests of the queue that need no clock. A task waits for something that must be able to happen
//! meanwhile, so a fault shows as a hang.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use super::Task;
use crate::api::Solver;
use crate::error::Error;
use crate::input::Input;
use crate::parallel::{BYTES_PER_THREAD, Budget, JOBS_PER_THREAD, SolveError};
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;

/// Calls `solve` for each board, with whether it is the marked one. Each batch weighs `bytes`.
struct Scripted<F> {
    solve: F,
    bytes: usize,
}

impl<F: Fn(bool, &mut Budget) + Send + Sync + 'static> Task<Traffic> for Scripted<F> {
    type Output = ();
    type Batch = Vec<u64>;

    fn run(&self, scenario: &mut Scenario, budget: &mut Budget) -> Result<(), SolveError> {
        (self.solve)(scenario.board().vehicles.len() > 1, budget);
        Ok(())
    }

    fn emit(&self, (): (), number: u64, batch: &mut Vec<u64>) {
        batch.push(number);
    }

    fn bytes(&self, _: &Vec<u64>) -> usize {
        self.bytes
    }
}

/// Runs a task on large boards, of which the one with the index `marked` has a second vehicle.
/// `consume` gets each number in turn.
fn run(
    solver: &Solver,
    count: usize,
    marked: usize,
    task: impl Task<Traffic, Batch = Vec<u64>>,
    mut consume: impl FnMut(u64),
) -> Result<(), Error> {
    let mut boards = vec!["xx.....\n.......\n\n"; count];
    boards[marked] = "xx.....\naa.....\n\n";
    let mut next = 1;
    solver.open(Input::from_bytes("boards", boards.concat()))?.perform::<Traffic, _>(
        task,
        &mut |batch| {
            for number in batch {
                assert_eq!(number, next);
                next += 1;
                consume(number);
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    assert_eq!(next - 1, count as u64);
    Ok(())
}

fn wait_for(counter: &AtomicUsize, value: usize) {
    while counter.load(SeqCst) < value {
        std::thread::sleep(std::time::Duration::from_micros(50));
    }
}

#[test]
fn a_first_scenario_that_waits_for_the_100_000th_stops_no_other() {
    const COUNT: usize = 100_000;
    for threads in [2, 3, 8] {
        let solved = AtomicUsize::new(0);
        let solve = move |is_marked, _: &mut Budget| {
            if is_marked {
                wait_for(&solved, COUNT - 1);
            }
            solved.fetch_add(1, SeqCst);
        };
        run(&Solver::new().threads(threads), COUNT, 0, Scripted { solve, bytes: 1 << 16 }, drop)
            .unwrap();
    }
}

#[test]
fn the_answers_before_a_slow_scenario_are_written_while_it_runs_once() {
    for threads in [1, 2, 8] {
        let written = Arc::new(AtomicUsize::new(0));
        let seen = Arc::clone(&written);
        let starts = AtomicUsize::new(0);
        let solve = move |is_marked, budget: &mut Budget| {
            if is_marked {
                assert_eq!(starts.fetch_add(1, SeqCst), 0);
                budget.flush_earlier_answers();
                wait_for(&seen, 5);
            }
        };
        let count_written = |_| _ = written.fetch_add(1, SeqCst);
        run(&Solver::new().threads(threads), 10, 5, Scripted { solve, bytes: 0 }, count_written)
            .unwrap();
    }
}

#[test]
fn a_blocked_reader_stops_the_feeder_at_the_cap() {
    const THREADS: usize = 2;
    const COUNT: usize = 2_000;
    /// This many batches fill the window.
    const FULL: usize = 4 * THREADS;
    let solved = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&solved);
    let task = Scripted {
        solve: move |_, _: &mut Budget| _ = counter.fetch_add(1, SeqCst),
        bytes: BYTES_PER_THREAD / 4,
    };
    let solver = Solver::new().threads(THREADS).chunk_bytes(Some(1));
    let consume = |number| {
        let written = number as usize - 1;
        wait_for(&solved, COUNT.min(written + FULL));
        assert!(solved.load(SeqCst) <= written + FULL + THREADS * JOBS_PER_THREAD);
    };
    run(&solver, COUNT, 0, task, consume).unwrap();
}

#[test]
fn a_panic_in_a_task_is_an_error_on_any_number_of_threads() {
    for threads in [1, 2, 8] {
        let solve = |is_marked: bool, _: &mut Budget| assert!(!is_marked, "on purpose");
        let ending =
            run(&Solver::new().threads(threads), 20_000, 9_000, Scripted { solve, bytes: 0 }, drop);
        assert!(matches!(ending, Err(Error::Worker(_))));
    }
}

//! Runs a few jobs on idle threads, with the result that running them one after another would have.
//!
//! In order, the jobs would stop at the first that is *decisive*. Side by side, later jobs may have
//! started by then, and their work is thrown away. So nothing depends on the number of threads.
//!
//! The calling thread takes jobs too, and waits only for a job that a helper has begun. A job waits
//! for nothing, so no two threads wait for each other. This is why it uses no scope of rayon: a
//! thread that waits there starts other work, which could wait for the memory that its own holds.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;

use crossbeam_channel::{Sender, unbounded};

use super::budget::{Budget, SolveError};
use super::pool::Pool;
use crate::sys::locked;

/// While the calling thread waits, it looks at its deadline this often.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Does a job, and returns whether it is decisive.
pub(crate) type Work<J> = fn(&mut J, &mut Budget) -> Result<bool, SolveError>;

/// A job that has been run.
struct Finished<J> {
    job: J,
    states: u64,
    ending: Result<bool, SolveError>,
}

struct Offer<J> {
    /// A job is taken out by the thread that runs it.
    jobs: Vec<Mutex<Option<J>>>,
    work: Work<J>,
    next: AtomicUsize,
    /// Set once the caller needs no more results.
    is_withdrawn: AtomicBool,
    /// Each helper holds this for reading while it works.
    helpers: RwLock<()>,
}

impl<J> Offer<J> {
    /// Runs the next job that nobody has taken, and returns it with its index.
    fn run_next(&self, budget: &mut Budget) -> Option<(usize, Finished<J>)> {
        let index = self.next.fetch_add(1, Relaxed);
        let mut job = locked(self.jobs.get(index)?).take()?;
        budget.states = 0;
        let ending = (self.work)(&mut job, budget);
        if ending != Ok(false) {
            // No later job can matter.
            self.next.fetch_max(self.jobs.len(), Relaxed);
        }
        Some((index, Finished { job, states: budget.states, ending }))
    }

    fn help(&self, results: &Sender<std::thread::Result<(usize, Finished<J>)>>) {
        let _at_work = self.helpers.read();
        let mut budget = Budget::new(Pool::serial(), None).cancelled_by([&self.is_withdrawn; 2]);
        while let Some(result) =
            catch_unwind(AssertUnwindSafe(|| self.run_next(&mut budget))).transpose()
        {
            let _ = results.send(result);
        }
    }
}

/// Stops the helpers and waits for those at work, also if the calling thread panics.
struct Withdraw<'a, J>(&'a Offer<J>);

impl<J> Drop for Withdraw<'_, J> {
    fn drop(&mut self) {
        self.0.is_withdrawn.store(true, Relaxed);
        self.0.next.fetch_max(self.0.jobs.len(), Relaxed);
        drop(self.0.helpers.write());
    }
}

/// Runs the jobs up to the first that is decisive or fails, and leaves only those in `jobs`. Their
/// states go to `budget`. Helpers are invited only if `is_worth_sharing`, and if they have nothing
/// else to do.
pub(crate) fn run_until_decided<J: Send + 'static>(
    jobs: &mut Vec<J>,
    work: Work<J>,
    is_worth_sharing: bool,
    budget: &mut Budget,
) -> Result<(), SolveError> {
    let pool = budget.pool;
    if is_worth_sharing && jobs.len() > 1 && !pool.has_backlog() && pool.start().is_some() {
        return run_side_by_side(jobs, work, budget);
    }
    for index in 0..jobs.len() {
        let ending = work(&mut jobs[index], budget);
        if ending != Ok(false) {
            jobs.truncate(index + 1);
            return ending.map(drop);
        }
    }
    Ok(())
}

fn run_side_by_side<J: Send + 'static>(
    jobs: &mut Vec<J>,
    work: Work<J>,
    budget: &mut Budget,
) -> Result<(), SolveError> {
    let count = jobs.len();
    let offered = jobs.drain(..).map(|job| Mutex::new(Some(job))).collect();
    let offer = Arc::new(Offer {
        jobs: offered,
        work,
        next: AtomicUsize::new(0),
        is_withdrawn: AtomicBool::new(false),
        helpers: RwLock::new(()),
    });
    let _withdraw = Withdraw(&offer);
    let (sender, from_helpers) = unbounded();
    for _ in 1..count.min(budget.pool.threads()) {
        let offer = Arc::clone(&offer);
        let sender = sender.clone();
        budget.pool.spawn(move || offer.help(&sender));
    }

    let mut results: Vec<_> = (0..count).map(|_| None).collect();
    let mut own_budget = budget.clone();
    while let Some((index, finished)) = offer.run_next(&mut own_budget) {
        results[index] = Some(finished);
    }
    while jobs.len() < count {
        let Some(Finished { job, states, ending }) = results[jobs.len()].take() else {
            budget.check()?;
            if let Ok(result) = from_helpers.recv_timeout(POLL_INTERVAL) {
                let (index, finished) = result.unwrap_or_else(|panic| resume_unwind(panic));
                results[index] = Some(finished);
            }
            continue;
        };
        jobs.push(job);
        budget.states += states;
        if ending? {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::sync::Barrier;

    use super::*;
    use crate::parallel::Cancel;

    type Job = Box<dyn FnMut(&mut Budget) -> Result<bool, SolveError> + Send>;

    /// The number of jobs that count, their states, and the ending.
    fn run(
        threads: usize,
        mut jobs: Vec<Job>,
        cancel: &Cancel,
    ) -> (usize, u64, Result<(), SolveError>) {
        let pool = Arc::new(Pool::new(NonZeroUsize::new(threads)));
        let mut budget = Budget::new(&pool, None).cancelled_by([&cancel.0; 2]);
        let ending = run_until_decided(&mut jobs, |job, budget| job(budget), true, &mut budget);
        (jobs.len(), budget.states, ending)
    }

    /// Two jobs that are sure to run on different threads. `work` is told whether it is on a
    /// helper.
    fn pair(
        work: impl Fn(bool, &mut Budget) -> Result<bool, SolveError> + Clone + Send + 'static,
    ) -> Vec<Job> {
        let caller = std::thread::current().id();
        let both_started = Arc::new(Barrier::new(2));
        let job = move |budget: &mut Budget| {
            both_started.wait();
            work(std::thread::current().id() != caller, budget)
        };
        vec![Box::new(job.clone()), Box::new(job)]
    }

    #[test]
    fn only_the_jobs_up_to_the_first_decisive_one_count() {
        for threads in [1, 2, 3, 8] {
            let job = |index: u64| -> Job {
                Box::new(move |budget| {
                    budget.states += 1 << index;
                    Ok(index >= 2)
                })
            };
            assert_eq!(run(threads, (0..6).map(job).collect(), &Cancel::new()), (3, 7, Ok(())));
        }
    }

    #[test]
    fn cancelling_reaches_a_helper_that_would_never_end() {
        let cancel = Cancel::new();
        let trigger = cancel.clone();
        let (stopped, has_stopped) = unbounded();
        let jobs = pair(move |is_helper, budget| {
            trigger.cancel();
            while is_helper && budget.check().is_ok() {
                std::thread::yield_now();
            }
            stopped.send(()).unwrap();
            Ok(false)
        });
        assert_eq!(run(2, jobs, &cancel).2, Err(SolveError::Cancelled));
        assert_eq!(has_stopped.iter().take(2).count(), 2);
    }

    #[test]
    #[should_panic = "on purpose"]
    fn a_helpers_panic_reaches_the_caller() {
        let _ = run(
            2,
            pair(|is_helper, _| if is_helper { panic!("on purpose") } else { Ok(false) }),
            &Cancel::new(),
        );
    }
}

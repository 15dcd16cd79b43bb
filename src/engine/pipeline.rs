//! Parallel work with ordered results and bounded memory.
//!
//! ```text
//! feeder thread     rayon      rayon, in turn     rayon       calling thread
//!     jobs    --->  work  --->   sequence   --->  finish  --->    sink
//!      `------------ bounded queue of one-shot receivers ----------'
//! ```
//!
//! The queue gives both the order and the back-pressure. Nothing in the pool ever blocks: a thread whose
//! result is early leaves it at the [`Turnstile`]. A panic drops a one-shot sender, which wakes the sink.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{Sender, bounded};

use super::Workers;
use crate::Error;

/// Jobs in flight for each thread: enough that no thread waits for the feeder or the sink to wake.
pub(crate) const JOBS_PER_THREAD: usize = 8;

/// The stages that a job passes through.
pub(crate) trait Stages: Send + Sync + 'static {
    type Job: Send;
    type Worked: Send;
    /// What `sequence` carries from one job to the next.
    type Carry: Send;
    type Sequenced: Send;
    type Done: Send;

    /// Whether the job is too small to start threads for.
    fn is_light(&self, job: &Self::Job) -> bool;
    fn work(&self, job: Self::Job) -> Self::Worked;
    /// The only serial stage. It sees the jobs in order.
    fn sequence(&self, carry: &mut Self::Carry, worked: Self::Worked) -> Self::Sequenced;
    fn finish(&self, sequenced: Self::Sequenced) -> Self::Done;

    /// Called when no more results are wanted. Returns whether to wait for the jobs under way, which
    /// is only possible if the next job is sure to come: the feeder may be blocked on a silent pipe.
    fn abandon(&self) -> bool {
        false
    }
}

/// Passes every job through the stages and on to `sink`, in order, until `sink` breaks.
pub(crate) fn run<S: Stages, B>(
    workers: &Arc<Workers>,
    jobs_per_thread: usize,
    stages: Arc<S>,
    mut carry: S::Carry,
    mut jobs: impl Iterator<Item = S::Job> + Send + 'static,
    mut sink: impl FnMut(S::Done) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    let panicked = || Error::Worker("a worker panicked, which is a bug in throughway".into());

    let first = loop {
        let Some(job) = jobs.next() else { return Ok(None) };
        let stay = workers.is_current()
            || !workers.is_running() && stages.is_light(&job)
            || workers.pool().is_none();
        if !stay {
            break job;
        }
        let all_stages = || stages.finish(stages.sequence(&mut carry, stages.work(job)));
        if let ControlFlow::Break(reason) =
            sink(catch_unwind(AssertUnwindSafe(all_stages)).map_err(|_| panicked())?)
        {
            return Ok(Some(reason));
        }
    };

    let (enqueue, queue) = bounded(jobs_per_thread * workers.threads());
    let turnstile =
        Arc::new(Turnstile { stages: Arc::clone(&stages), state: Mutex::new(Waiting::new(carry)) });
    let workers = Arc::clone(workers);
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let must_stop = Arc::clone(&is_abandoned);
    let feed = move || {
        let Some(pool) = workers.pool() else { return };
        for (index, job) in std::iter::once(first).chain(jobs).enumerate() {
            let (deliver, delivery) = bounded(1);
            if must_stop.load(Ordering::Relaxed) || enqueue.send(delivery).is_err() {
                return;
            }
            let turnstile = Arc::clone(&turnstile);
            pool.spawn(move || turnstile.arrive(index, turnstile.stages.work(job), deliver));
        }
    };
    let feeder = std::thread::Builder::new().name("feeder".into()).spawn(feed);
    let feeder = feeder.map_err(|error| Error::Worker(format!("cannot start a thread: {error}")))?;
    let ending = queue
        .iter()
        .find_map(|delivery| delivery.recv().map(&mut sink).map(ControlFlow::break_value).transpose());
    let Some(ending) = ending else { return feeder.join().map(|()| None).map_err(|_| panicked()) };
    is_abandoned.store(true, Ordering::Relaxed);
    // After a panic, later jobs may be stuck at the turnstile for good.
    if stages.abandon() && ending.is_ok() {
        queue.iter().for_each(|delivery| _ = delivery.recv());
    }
    ending.map(Some).map_err(|_| panicked())
}

/// Lets results through the serial stage in order, on whichever thread completes the order.
struct Turnstile<S: Stages> {
    stages: Arc<S>,
    state: Mutex<Waiting<S>>,
}

struct Waiting<S: Stages> {
    early: BTreeMap<usize, (S::Worked, Sender<S::Done>)>,
    next: usize,
    /// Absent while a thread is in the serial stage.
    carry: Option<S::Carry>,
}

impl<S: Stages> Waiting<S> {
    fn new(carry: S::Carry) -> Self {
        Self { early: BTreeMap::new(), next: 0, carry: Some(carry) }
    }
}

impl<S: Stages> Turnstile<S> {
    fn arrive(&self, index: usize, worked: S::Worked, deliver: Sender<S::Done>) {
        let lock = || self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = lock();
        state.early.insert(index, (worked, deliver));
        let Some(mut carry) = state.carry.take() else { return };
        loop {
            let turn = state.next;
            let Some((worked, deliver)) = state.early.remove(&turn) else { break };
            state.next += 1;
            drop(state);
            let sequenced = self.stages.sequence(&mut carry, worked);
            let stages = Arc::clone(&self.stages);
            rayon::spawn(move || _ = deliver.send(stages.finish(sequenced)));
            state = lock();
        }
        state.carry = Some(carry);
    }
}

/// [`run`] for independent jobs: one parallel stage, with results in order.
pub(crate) fn map_in_order<J: Send + 'static, D: Send + 'static, B>(
    workers: &Arc<Workers>,
    jobs_per_thread: usize,
    jobs: impl Iterator<Item = J> + Send + 'static,
    work: impl Fn(J) -> D + Send + Sync + 'static,
    sink: impl FnMut(D) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    struct Map<J, D>(Box<dyn Fn(J) -> D + Send + Sync>);

    impl<J: Send + 'static, D: Send + 'static> Stages for Map<J, D> {
        type Job = J;
        type Worked = D;
        type Carry = ();
        type Sequenced = D;
        type Done = D;

        fn is_light(&self, _: &J) -> bool {
            false
        }
        fn work(&self, job: J) -> D {
            self.0(job)
        }
        fn sequence(&self, (): &mut (), worked: D) -> D {
            worked
        }
        fn finish(&self, sequenced: D) -> D {
            sequenced
        }
    }

    run(workers, jobs_per_thread, Arc::new(Map(Box::new(work))), (), jobs, sink)
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;

    fn squares(threads: usize, panic_at: u32) -> (Vec<u32>, Result<Option<()>, Error>) {
        let mut seen = Vec::new();
        let square = move |job| if job == panic_at { panic!("on purpose") } else { job * job };
        let end =
            map_in_order(&Arc::new(Workers::new(NonZeroUsize::new(threads))), 2, 0..500, square, |done| {
                seen.push(done);
                ControlFlow::Continue(())
            });
        (seen, end)
    }

    #[test]
    fn results_keep_their_order_and_a_panic_ends_the_run_after_them() {
        for threads in [1, 2, 7] {
            let (seen, end) = squares(threads, 300);
            assert_eq!(seen, (0..300).map(|job| job * job).collect::<Vec<_>>());
            assert!(matches!(end, Err(Error::Worker(_))));
        }
    }
}

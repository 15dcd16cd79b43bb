//! Parallel work with ordered results and bounded memory.
//!
//! ```text
//! feeder thread     rayon     rayon, in order     rayon       calling thread
//!     jobs    --->  work  --->   sequence   --->  finish  --->    sink
//!      `------------ bounded queue of one-shot receivers ----------'
//! ```
//!
//! The queue gives both the order and the back-pressure. No thread of the pool waits for an earlier
//! job: it leaves an early result in the [`ReorderBuffer`], under a lock that is held only briefly.
//! A panic drops a one-shot sender, which wakes the sink.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::pool::Pool;
use super::queue::{panicked, unless_panicked};
use crate::error::Error;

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

    /// Called when no more results are wanted. Returns whether to wait for the feeder and the jobs under
    /// way. That is wrong if the feeder may be blocked on a silent pipe.
    fn cancel(&self) -> bool {
        true
    }
}

/// What the source of jobs yields.
pub(crate) enum Feed<J> {
    Job(J),
    /// Asks that all earlier results reach the sink first, because getting the next job may block.
    Barrier,
}

/// An entry of the queue from the feeder to the sink.
enum Ticket<D> {
    Result(Receiver<D>),
    Barrier(Sender<()>),
}

/// Passes every job through the stages and on to `sink`, in order, until `sink` breaks.
pub(crate) fn run_stages<S: Stages>(
    pool: &Arc<Pool>,
    jobs_per_thread: usize,
    stages: Arc<S>,
    mut carry: S::Carry,
    mut jobs: Box<dyn Iterator<Item = Feed<S::Job>> + Send>,
    sink: &mut dyn FnMut(S::Done) -> ControlFlow<()>,
) -> Result<(), Error> {
    let first = loop {
        let Some(feed) = jobs.next() else { return Ok(()) };
        let Feed::Job(job) = feed else { continue };
        if !pool.is_current()
            && (pool.is_running() || !stages.is_light(&job))
            && pool.start().is_some()
        {
            break job;
        }
        let done = unless_panicked(|| stages.finish(stages.sequence(&mut carry, stages.work(job))));
        if sink(done.ok_or_else(panicked)?).is_break() {
            return Ok(());
        }
    };

    let (enqueue, queue) = bounded(jobs_per_thread * pool.threads());
    let state =
        Mutex::new(ReorderState { early: BTreeMap::new(), next: 0, carry: Some(Some(carry)) });
    let buffer = Arc::new(ReorderBuffer { stages: Arc::clone(&stages), state });
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let (pool, must_stop) = (Arc::clone(pool), Arc::clone(&is_cancelled));
    let feed = move || {
        let mut index = 0;
        for feed in std::iter::once(Feed::Job(first)).chain(jobs) {
            let Feed::Job(job) = feed else {
                let (release, released) = bounded(1);
                if enqueue.send(Ticket::Barrier(release)).is_err() || released.recv().is_err() {
                    return;
                }
                continue;
            };
            let (deliver, result) = bounded(1);
            if must_stop.load(Relaxed) || enqueue.send(Ticket::Result(result)).is_err() {
                return;
            }
            let buffer = Arc::clone(&buffer);
            pool.start().expect("started for the first job").spawn(move || {
                buffer.insert(index, unless_panicked(|| buffer.stages.work(job)), deliver);
            });
            index += 1;
        }
    };
    let feeder = std::thread::Builder::new().name("feeder".into()).spawn(feed);
    let feeder =
        feeder.map_err(|error| Error::Worker(format!("cannot start a thread: {error}")))?;
    let early_end = queue.iter().find_map(|ticket| match ticket {
        Ticket::Barrier(release) => release.send(()).err().map(|_| Err(panicked())),
        Ticket::Result(result) => {
            result.recv().map(|done| sink(done).break_value()).map_err(|_| panicked()).transpose()
        }
    });
    is_cancelled.store(true, Relaxed);
    if early_end.is_none() || stages.cancel() {
        for ticket in &queue {
            if let Ticket::Result(result) = ticket {
                let _ = result.recv();
            }
        }
        feeder.join().map_err(|_| panicked())?;
    }
    early_end.unwrap_or(Ok(()))
}

/// Runs the serial stage on results in order, on whichever thread brings the next one.
struct ReorderBuffer<S: Stages> {
    stages: Arc<S>,
    state: Mutex<ReorderState<S>>,
}

/// A job's result, unless it panicked, and where to send it in the end.
type Early<S> = (Option<<S as Stages>::Worked>, Sender<<S as Stages>::Done>);

struct ReorderState<S: Stages> {
    early: BTreeMap<usize, Early<S>>,
    next: usize,
    /// `None` while a thread is in the serial stage, and `Some(None)` after a panic.
    carry: Option<Option<S::Carry>>,
}

impl<S: Stages> ReorderBuffer<S> {
    fn insert(&self, index: usize, worked: Option<S::Worked>, deliver: Sender<S::Done>) {
        let lock = || self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = lock();
        state.early.insert(index, (worked, deliver));
        let Some(mut carry) = state.carry.take() else { return };
        while let next = state.next
            && let Some((worked, deliver)) = state.early.remove(&next)
        {
            state.next += 1;
            drop(state);
            let sequence =
                |(carry, worked)| unless_panicked(|| self.stages.sequence(carry, worked));
            if let Some(sequenced) = carry.as_mut().zip(worked).and_then(sequence) {
                let stages = Arc::clone(&self.stages);
                rayon::spawn_fifo(move || {
                    _ = unless_panicked(|| deliver.send(stages.finish(sequenced)))
                });
            } else {
                carry = None;
            }
            state = lock();
        }
        state.carry = Some(carry);
    }
}

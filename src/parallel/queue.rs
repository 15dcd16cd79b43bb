//! Independent jobs on the pool, with their results in order and in bounded memory.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::limits::Cancel;
use super::load::Load;
use super::pool::Pool;
use crate::error::Error;

/// The result of `work`, or `None` if it panicked. The panic hook has printed the message by then.
pub(crate) fn unless_panicked<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

pub(crate) fn panicked() -> Error {
    Error::Worker("a worker panicked, which is a bug in throughway".into())
}

/// A job's result, and the bytes that it holds.
pub(crate) struct Weighed<R> {
    pub result: R,
    pub bytes: usize,
}

/// `None` if the job panicked, or was not run.
type Finished<R> = Option<Weighed<R>>;

/// One thread both adds the jobs and takes the results. Dropping the queue waits for the jobs that
/// have started, and skips the others.
pub(crate) struct OrderedQueue<R> {
    pool: Arc<Pool>,
    load: Load,
    /// A place for each job whose result has not been taken. It is `None` until the job finishes.
    places: VecDeque<Option<Finished<R>>>,
    /// The index of the job in the first place.
    first_index: usize,
    sender: Sender<(usize, Finished<R>)>,
    receiver: Receiver<(usize, Finished<R>)>,
    abandoned: Cancel,
}

impl<R: Send + 'static> OrderedQueue<R> {
    pub fn new(pool: &Arc<Pool>, jobs_per_thread: usize) -> Self {
        let (sender, receiver) = unbounded();
        Self {
            pool: Arc::clone(pool),
            load: Load::new(pool.threads(), jobs_per_thread),
            places: VecDeque::new(),
            first_index: 0,
            sender,
            receiver,
            abandoned: Cancel::new(),
        }
    }

    /// Starts a job. It runs at once on this thread if there is no pool that this thread may wait
    /// for.
    pub fn push(&mut self, job: impl FnOnce() -> Weighed<R> + Send + 'static) {
        let index = self.first_index + self.places.len();
        self.places.push_back(None);
        self.load.start_job();
        let sender = self.sender.clone();
        let abandoned = self.abandoned.clone();
        let run = move || {
            let finished = if abandoned.is_cancelled() { None } else { unless_panicked(job) };
            let _ = sender.send((index, finished));
        };
        if self.pool.is_current() || self.pool.start().is_none() {
            run();
        } else {
            self.pool.spawn(run);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn has_room(&self) -> bool {
        self.load.has_room()
    }

    /// The next result, if it is ready. This never waits.
    pub fn try_pop(&mut self) -> Result<Option<R>, Error> {
        while let Ok((index, finished)) = self.receiver.try_recv() {
            self.store(index, finished);
        }
        let Some(Some(finished)) = self.places.pop_front_if(|place| place.is_some()) else {
            return Ok(None);
        };
        self.first_index += 1;
        let Weighed { result, bytes } = finished.ok_or_else(panicked)?;
        self.load.release_result(bytes);
        Ok(Some(result))
    }

    /// Waits until some job finishes, or until the deadline.
    pub fn wait(&mut self, deadline: Option<Instant>) {
        let message = match deadline {
            Some(deadline) => self.receiver.recv_deadline(deadline).ok(),
            None => self.receiver.recv().ok(),
        };
        if let Some((index, finished)) = message {
            self.store(index, finished);
        }
    }

    /// The next result if it is ready, or else `None` as soon as there is room for another job.
    pub fn pop_until_room(&mut self) -> Result<Option<R>, Error> {
        self.pop_unless(Self::has_room)
    }

    /// Waits for the next result. `None` if no job is left.
    pub fn pop(&mut self) -> Result<Option<R>, Error> {
        self.pop_unless(Self::is_empty)
    }

    fn pop_unless(&mut self, stops_waiting: fn(&Self) -> bool) -> Result<Option<R>, Error> {
        loop {
            let ready = self.try_pop()?;
            if ready.is_some() || stops_waiting(self) {
                return Ok(ready);
            }
            self.wait(None);
        }
    }

    fn store(&mut self, index: usize, finished: Finished<R>) {
        self.load.finish_job(finished.as_ref().map_or(0, |weighed| weighed.bytes));
        self.places[index - self.first_index] = Some(finished);
    }
}

impl<R> Drop for OrderedQueue<R> {
    fn drop(&mut self) {
        self.abandoned.cancel();
        self.receiver.iter().take(self.load.unfinished()).for_each(drop);
    }
}

/// Runs `work` on every job, and gives the results to `sink` in order. Returns what `sink` broke
/// with.
pub(crate) fn map_in_order<J: Send + 'static, R: Send + 'static, B>(
    pool: &Arc<Pool>,
    jobs_per_thread: usize,
    mut jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> Weighed<R> + Send + Sync + 'static,
    mut sink: impl FnMut(R) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    let work = Arc::new(work);
    let mut queue = OrderedQueue::new(pool, jobs_per_thread);
    let mut has_more_jobs = true;
    while has_more_jobs || !queue.is_empty() {
        let ready = if has_more_jobs { queue.pop_until_room()? } else { queue.pop()? };
        if let Some(result) = ready {
            if let ControlFlow::Break(reason) = sink(result) {
                return Ok(Some(reason));
            }
        } else if let Some(job) = jobs.next() {
            let work = Arc::clone(&work);
            queue.push(move || work(job));
        } else {
            has_more_jobs = false;
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::parallel::load::BYTES_PER_THREAD;

    fn pool_of(threads: usize) -> Arc<Pool> {
        Arc::new(Pool::new(NonZeroUsize::new(threads)))
    }

    #[test]
    fn results_keep_their_order_and_a_panic_ends_the_run_after_them() {
        for threads in [1, 2, 7] {
            let mut seen = Vec::new();
            let square = |job: u32| {
                assert_ne!(job, 300, "on purpose");
                Weighed { result: job * job, bytes: 0 }
            };
            let end = map_in_order(&pool_of(threads), 2, 0..500, square, |done| {
                seen.push(done);
                ControlFlow::<()>::Continue(())
            });
            assert_eq!(seen, (0..300).map(|job| job * job).collect::<Vec<_>>());
            assert!(matches!(end, Err(Error::Worker(_))));
        }
    }

    #[test]
    fn a_job_that_waits_for_a_far_later_one_holds_up_no_other() {
        const LAST: u32 = 10_000;
        let (announce, last_is_done) = unbounded();
        let work = move |job: u32| {
            match job {
                0 => last_is_done.recv().unwrap(),
                LAST => announce.send(()).unwrap(),
                _ => {}
            }
            Weighed { result: job, bytes: 100 }
        };
        let mut seen = Vec::new();
        let keep = |job| {
            seen.push(job);
            ControlFlow::<()>::Continue(())
        };
        map_in_order(&pool_of(2), 2, 0..=LAST, work, keep).unwrap();
        assert!(seen.into_iter().eq(0..=LAST));
    }

    #[test]
    fn results_behind_an_unfinished_job_stop_at_the_cap() {
        let mut queue = OrderedQueue::new(&pool_of(2), 2);
        let (release, released) = unbounded::<()>();
        queue.push(move || Weighed { result: released.recv().is_err(), bytes: 0 });
        let mut behind = 0;
        while queue.has_room() {
            queue.push(|| Weighed { result: false, bytes: BYTES_PER_THREAD / 4 });
            queue.wait(None);
            behind += 1;
        }
        drop(release);
        assert_eq!(behind, 8);
        assert!(queue.pop().unwrap().unwrap());
    }
}

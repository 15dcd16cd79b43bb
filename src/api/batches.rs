//! Work on lists of items for a caller that must stay responsive, as Python's iterators must.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::parallel::{Cancel, Limits, OrderedQueue, Pool, Weighed};

/// Lists that may be unfinished, for each thread. Idle threads share the items of a slow list.
const LISTS_PER_THREAD: usize = 2;

/// Results in the order of their lists. No work runs on the calling thread, and dropping it
/// cancels the work that is left.
pub struct Batches<R> {
    limits: Limits,
    cancel: Cancel,
    pool: Arc<Pool>,
    queue: OrderedQueue<Vec<R>>,
}

impl<R: Send + 'static> Batches<R> {
    /// 0 threads means one for each core. The time limit is for each item.
    pub fn new(threads: usize, time_limit: Option<Duration>) -> Self {
        let pool = Arc::new(Pool::in_background(NonZeroUsize::new(threads)));
        let cancel = Cancel::new();
        Self {
            limits: Limits { time: time_limit, cancel: Some(cancel.clone()) },
            cancel,
            queue: OrderedQueue::new(&pool, LISTS_PER_THREAD),
            pool,
        }
    }

    /// Starts `work` on each item. A result holds about `result_bytes` apart from itself.
    pub fn push<T: Send + Sync + 'static>(
        &mut self,
        items: Vec<T>,
        result_bytes: usize,
        work: impl Fn(&T, &Limits) -> R + Send + Sync + 'static,
    ) {
        let pool = Arc::clone(&self.pool);
        let limits = self.limits.clone();
        let cancel = self.cancel.clone();
        self.queue.push(move || {
            let unless_cancelled = |item: &T| (!cancel.is_cancelled()).then(|| work(item, &limits));
            let result = pool.map(&items, unless_cancelled).into_iter().flatten().collect();
            Weighed { result, bytes: items.len() * (size_of::<R>() + result_bytes) }
        });
    }

    /// Whether another list may be pushed without passing the cap on memory.
    pub fn has_room(&self) -> bool {
        self.queue.has_room()
    }

    /// Whether every result has been taken.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The results of the next list, if they are ready.
    pub fn try_pop(&mut self) -> Result<Option<Vec<R>>, Error> {
        self.queue.try_pop()
    }

    /// Waits until some list is finished, for at most this long.
    pub fn wait(&mut self, patience: Duration) {
        self.queue.wait(Some(Instant::now() + patience));
    }
}

impl<R> Drop for Batches<R> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

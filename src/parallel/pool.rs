//! The rayon pool. It starts when it first has work, so a tiny input starts no thread.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::input::Workers;
use crate::sys::locked;

/// The most solving threads that are started.
pub(crate) const MAX_THREADS: usize = 1024;

/// Work that has lasted this long is worth starting threads for.
const WORTH_SHARING: Duration = Duration::from_micros(100);

#[derive(Default)]
pub(crate) struct Pool {
    threads: OnceLock<usize>,
    rayon: OnceLock<Option<Arc<ThreadPool>>>,
    /// Whether a lone thread is started too, so that the caller does none of the work.
    is_in_background: bool,
    /// The spawned jobs, and the calls of [`Pool::for_each`] with items, that no thread has taken.
    backlog: AtomicUsize,
    /// The spawned jobs, the oldest first.
    jobs: Mutex<VecDeque<Box<dyn FnOnce() + Send>>>,
}

impl std::fmt::Debug for Pool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads.get()).finish_non_exhaustive()
    }
}

impl Pool {
    /// `None` means one thread a core.
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        let threads =
            threads.map_or_else(OnceLock::new, |count| count.get().min(MAX_THREADS).into());
        Self { threads, ..Self::default() }
    }

    /// Like [`Pool::new`], for a caller that must stay free to watch for signals.
    pub fn in_background(threads: Option<NonZeroUsize>) -> Self {
        Self { is_in_background: true, ..Self::new(threads) }
    }

    /// Uses a pool that the caller has started.
    pub fn from_rayon(pool: Arc<ThreadPool>) -> Self {
        Self {
            threads: pool.current_num_threads().into(),
            rayon: Some(pool).into(),
            ..Self::default()
        }
    }

    /// A pool whose work all runs on the calling thread.
    pub fn serial() -> &'static Arc<Self> {
        static SERIAL: LazyLock<Arc<Pool>> =
            LazyLock::new(|| Arc::new(Pool::new(Some(NonZeroUsize::MIN))));
        &SERIAL
    }

    pub fn threads(&self) -> usize {
        *self
            .threads
            .get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// Starts the threads if need be. Returns `None` if there is to be only one, or if the system
    /// allows no more; the caller then does the work itself.
    pub fn start(&self) -> Option<&ThreadPool> {
        let build = || {
            // A thread that waits for helpers runs other jobs meanwhile, so its frames stack up.
            let builder = ThreadPoolBuilder::new().num_threads(self.threads()).stack_size(8 << 20);
            builder.thread_name(|index| format!("solver-{index}")).build().ok().map(Arc::new)
        };
        let is_wanted = || self.is_in_background || self.threads() > 1;
        self.rayon.get_or_init(|| if is_wanted() { build() } else { None }).as_deref()
    }

    /// The threads, for a caller that will wait for its jobs. There are none if it is one of them,
    /// or if there is only one.
    pub fn workers(self: &Arc<Self>) -> Option<Workers> {
        let pool = Arc::clone(self);
        let spawn = move |job: Box<dyn FnOnce() + Send>| pool.spawn(job);
        (!self.is_current() && self.start().is_some())
            .then(|| Workers { count: self.threads(), spawn: Arc::new(spawn) })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.rayon.get(), Some(Some(_)))
    }

    /// Whether the calling thread belongs to the pool, and so must not block on the pool's work.
    pub fn is_current(&self) -> bool {
        matches!(self.rayon.get(), Some(Some(pool)) if pool.current_thread_index().is_some())
    }

    /// Whether an idle thread would find whole items to work on.
    pub fn has_backlog(&self) -> bool {
        self.backlog.load(Relaxed) > 0
    }

    /// Queues a job behind all others. The pool must be running.
    ///
    /// rayon would put a job that a worker spawns before those of other threads. An offer to help
    /// with work in progress must come after the work that nobody has started.
    pub fn spawn(self: &Arc<Self>, job: impl FnOnce() + Send + 'static) {
        self.backlog.fetch_add(1, Relaxed);
        locked(&self.jobs).push_back(Box::new(job));
        let pool = Arc::clone(self);
        self.start().expect("a running pool").spawn(move || {
            let oldest = locked(&pool.jobs).pop_front().expect("one job for each task");
            pool.backlog.fetch_sub(1, Relaxed);
            // The panic hook prints the message, and whoever waits for the job finds its channel
            // closed.
            let _ = catch_unwind(AssertUnwindSafe(oldest));
        });
    }

    /// Runs `work` on this thread, and on up to `helpers` others that become idle before it returns
    /// here.
    ///
    /// While this thread waits for its helpers, rayon gives it unrelated jobs. The result is the
    /// time by which those delayed the return, so that the caller can keep it out of a scenario's
    /// time limit.
    pub fn share(&self, helpers: usize, work: &(dyn Fn() + Sync)) -> Duration {
        let Some(pool) = self.start() else {
            work();
            return Duration::ZERO;
        };
        let is_open = AtomicBool::new(true);
        let last_end = Mutex::new(Instant::now());
        let record_end = || *locked(&last_end) = Instant::now();
        pool.in_place_scope(|scope| {
            for _ in 0..helpers.min(self.threads() - 1) {
                scope.spawn(|_| {
                    if is_open.load(Relaxed) {
                        work();
                        record_end();
                    }
                });
            }
            work();
            is_open.store(false, Relaxed);
            record_end();
        });
        last_end.into_inner().unwrap_or_else(PoisonError::into_inner).elapsed()
    }

    /// Calls `work` on each item, and returns the results in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        // The first item may take any time, so the threads must not wait to be started until it is
        // done.
        if items.len() > 1 {
            self.start();
        }
        let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
        self.for_each(items.len(), &|index| {
            let result = work(&items[index]);
            *locked(&results[index]) = Some(result);
        });
        results.iter().filter_map(|result| locked(result).take()).collect()
    }

    /// Calls `work` once for each index below `count`. Returns the delay, as [`Pool::share`] does.
    pub fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) -> Duration {
        let started = Instant::now();
        let mut done = 0;
        while done < count && !self.is_running() {
            if self.threads.get() == Some(&1)
                || started.elapsed() > WORTH_SHARING && self.start().is_none()
            {
                (done..count).for_each(work);
                return Duration::ZERO;
            }
            work(done);
            done += 1;
        }
        if done == count {
            return Duration::ZERO;
        }
        let next = AtomicUsize::new(done);
        // Small groups let threads share the items by cost.
        let group = (count / 64).max(1);
        self.backlog.fetch_add(1, Relaxed);
        self.share(count - done - 1, &|| {
            while let first = next.fetch_add(group, Relaxed)
                && first < count
            {
                if first + group >= count {
                    self.backlog.fetch_sub(1, Relaxed);
                }
                (first..count.min(first + group)).for_each(work);
            }
        })
    }
}

//! The rayon pool. It starts when there is first work for it, so a tiny input never pays for threads.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sys::{allowed_cores, bind_to_core};

/// The most solving threads that are started.
pub(crate) const MAX_THREADS: usize = 1024;

/// Work that has lasted this long is worth starting threads for.
const WORTH_SHARING: Duration = Duration::from_micros(100);

#[derive(Debug)]
pub(crate) struct Workers {
    threads: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// `None` means one thread a core.
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.map_or_else(OnceLock::new, |count| count.get().min(MAX_THREADS).into());
        Self { threads, pool: OnceLock::new() }
    }

    pub fn serial() -> &'static Self {
        static SERIAL: OnceLock<Workers> = OnceLock::new();
        SERIAL.get_or_init(|| Self::new(Some(NonZeroUsize::MIN)))
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// The pool, started if need be. With one thread, or if the system allows no more, there is none
    /// and the caller does the work itself.
    pub fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| if self.threads() > 1 { start_pool(self.threads()) } else { None }).as_ref()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.pool.get(), Some(Some(_)))
    }

    /// Whether the calling thread belongs to the pool, and so must not block on the pool's work.
    pub fn is_current(&self) -> bool {
        matches!(self.pool.get(), Some(Some(pool)) if pool.current_thread_index().is_some())
    }

    /// Maps items in order. Idle threads steal them in small groups, so work is shared by cost.
    pub fn map<T: Send, U: Send>(&self, items: &mut [T], work: impl Fn(&mut T) -> U + Sync) -> Vec<U> {
        let mut results = Vec::with_capacity(items.len());
        let started = Instant::now();
        while results.len() < items.len() && !self.is_running() {
            if self.threads.get() == Some(&1) || started.elapsed() > WORTH_SHARING && self.pool().is_none() {
                results.extend(items[results.len()..].iter_mut().map(&work));
            } else {
                results.push(work(&mut items[results.len()]));
            }
        }
        let rest = &mut items[results.len()..];
        if !rest.is_empty()
            && let Some(pool) = self.pool()
        {
            let group = (rest.len() / 32).max(1);
            pool.install(|| results.par_extend(rest.par_iter_mut().with_max_len(group).map(&work)));
        }
        results
    }
}

fn start_pool(threads: usize) -> Option<ThreadPool> {
    // A smaller pool is not bound, or several of them would crowd the same few cores.
    let cores = Some(allowed_cores()).filter(|cores| cores.len() == threads);
    let spawn = |worker: rayon::ThreadBuilder| {
        let index = worker.index();
        // A thread that waits for a join takes on other jobs, so its frames stack up.
        let builder = std::thread::Builder::new().name(format!("solver-{index}")).stack_size(16 << 20);
        let thread = builder.spawn(|| worker.run())?;
        cores.iter().for_each(|cores| bind_to_core(&thread, cores[index]));
        Ok(())
    };
    // The panic hook has printed the message, and the pipeline notices the missing result.
    ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).spawn_handler(spawn).build().ok()
}

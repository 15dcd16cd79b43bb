//! Runs a task on every scenario of an input, in parallel, with the results in input order.
//!
//! Data moves one way, through one file a stage: `detect`, `cutter`, `chunk`, `ledger`, `delivery`.
//! `pipeline` has the threads. The engine names no puzzle.

mod chunk;
mod cutter;
mod delivery;
mod detect;
mod effort;
mod ledger;
mod pipeline;
mod summary;
mod workers;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub(crate) use effort::{Effort, Halt};
pub(crate) use pipeline::{JOBS_PER_THREAD, map_in_order};
use summary::Costs;
pub use summary::Summary;
pub(crate) use workers::{MAX_THREADS, Workers};

use crate::input::Source;
use crate::puzzle::{Puzzle, PuzzleKind};
use crate::{Diagnostic, Error, Input};

/// What to do with each scenario. Both methods run on the pool.
pub(crate) trait Task<P: Puzzle>: Send + Sync + 'static {
    /// Whether the task needs more of a scenario than its answer does.
    const NEEDS_DETAIL: bool = false;

    type Output: Send;
    /// The outputs of one chunk, as the caller receives them.
    type Batch: Default + Send;

    /// Runs before the scenario's number is known.
    fn run(&self, scenario: &mut P::Scenario, effort: &mut Effort) -> Result<Self::Output, Halt>;

    fn emit(&self, output: Self::Output, number: u64, follows_an_answer: bool, batch: &mut Self::Batch);
}

/// Hears about a run while it goes on.
pub(crate) trait Observer {
    fn report(&mut self, diagnostic: Diagnostic);

    fn advance(&mut self, _stored_bytes: u64, _scenarios: u64) {}
}

impl<F: FnMut(Diagnostic)> Observer for F {
    fn report(&mut self, diagnostic: Diagnostic) {
        self(diagnostic);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub keep_going: bool,
    pub strict: bool,
    pub time_limit: Option<Duration>,
    /// Overrides the puzzle's own choice.
    pub chunk_bytes: Option<usize>,
    /// Only scenarios that start within these bytes of the text are run. Earlier ones are just read.
    pub shard: Range<u64>,
    /// The run may end once the scenario with this number has been delivered.
    pub last_wanted: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            keep_going: false,
            strict: false,
            time_limit: None,
            chunk_bytes: None,
            shard: 0..u64::MAX,
            last_wanted: u64::MAX,
        }
    }
}

/// An input whose puzzle is known.
pub(crate) struct Recognised {
    pub kind: PuzzleKind,
    name: String,
    source: Source,
}

impl Recognised {
    pub fn new(input: Input, given: Option<PuzzleKind>) -> Result<Self, Error> {
        let (name, mut source) = input.start()?;
        detect::fill_head(&mut source);
        if detect::head_is_cut_off(&source)
            && let Some(source) = source.take_failure()
        {
            return Err(Error::Read { name, source });
        }
        match detect::recognise(&source, given) {
            Ok(kind) => Ok(Self { kind, name, source }),
            Err(mut fault) => {
                fault.source = name;
                Err(Error::Input(fault))
            }
        }
    }

    /// Runs `task`, and gives its batches to `consume` in order, until that breaks or the input ends.
    pub fn run<P: Puzzle, T: Task<P>>(
        self,
        task: T,
        workers: &Arc<Workers>,
        settings: &Settings,
        observer: &mut dyn Observer,
        mut consume: impl FnMut(T::Batch) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let Self { name, mut source, .. } = self;
        let opening = detect::opening::<P>(&source);
        source.take(opening.heading_bytes);
        let mut courier = delivery::Courier {
            name,
            mapping: source.mapping(),
            keep_going: settings.keep_going,
            observer,
            notes: if settings.shard.start == 0 { opening.notes } else { Default::default() },
            summary: Summary::default(),
        };
        let run = Arc::new(Run::<P, T> {
            task,
            layout: opening.layout,
            settings: settings.clone(),
            workers: Arc::clone(workers),
            has_checksum: source.has_checksum,
            is_mapped: courier.mapping.is_some(),
            cancelled: AtomicBool::new(false),
            is_draining: AtomicBool::new(false),
        });
        let chunks = cutter::Cutter::<P> {
            source,
            layout: opening.layout,
            chunk_bytes: settings.chunk_bytes.unwrap_or(P::CHUNK_BYTES).clamp(1, cutter::MAX_SPAN / 2),
            strict: settings.strict,
            inside: false,
            finished: false,
        };
        let ledger = ledger::Ledger::after_heading(opening.heading_lines);
        let ending =
            pipeline::run(workers, JOBS_PER_THREAD, Arc::clone(&run), ledger, chunks, |parcel| match courier
                .deliver(parcel, &mut consume)
            {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => ControlFlow::Break(Err(error)),
            });
        // Text that changes under a parser can trip it; then the truncation is the cause to name.
        let ending = ending.or_else(|panic| courier.check_whole().and(Err(panic)));
        let summary = courier.close();
        ending?.transpose().map(|_| summary)
    }
}

/// What the threads of one run share.
struct Run<P: Puzzle, T> {
    task: T,
    layout: P::Layout,
    settings: Settings,
    workers: Arc<Workers>,
    has_checksum: bool,
    is_mapped: bool,
    cancelled: AtomicBool,
    /// Set once text follows the final 0: later chunks are only read through.
    is_draining: AtomicBool,
}

impl<P: Puzzle, T: Task<P>> pipeline::Stages for Run<P, T> {
    type Job = cutter::Chunk;
    type Worked = chunk::Worked<P, T::Output>;
    type Carry = ledger::Ledger<P>;
    type Sequenced = ledger::Placed<P, T::Output>;
    type Done = delivery::Parcel<T::Batch>;

    fn is_light(&self, chunk: &Self::Job) -> bool {
        // If such a chunk proves costly after all, it starts the pool itself.
        chunk.offset + chunk.text.len() as u64
            <= self.settings.chunk_bytes.map_or(P::CHUNK_BYTES as u64 / 4, |_| 0)
    }

    fn work(&self, chunk: Self::Job) -> Self::Worked {
        self.read_and_solve(chunk)
    }

    fn sequence(&self, ledger: &mut Self::Carry, worked: Self::Worked) -> Self::Sequenced {
        self.place(ledger, worked)
    }

    fn finish(&self, placed: Self::Sequenced) -> Self::Done {
        self.format(placed)
    }

    fn abandon(&self) -> bool {
        self.cancelled.store(true, Ordering::Relaxed);
        // Once the run has returned, its caller is free to truncate the file.
        self.is_mapped
    }
}

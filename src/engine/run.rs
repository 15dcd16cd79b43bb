//! Connects the stages into one run over an input.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::sync::WaitGroup;

use super::batch::Typed;
use super::chunk::SolvedChunk;
use super::cutter::{Chunk, Cutter};
use super::formatter::Formatter;
use super::sequencer::{NumberedChunk, Sequencer};
use super::settings::{Context, Settings};
use super::summary::Summary;
use super::task::Task;
use super::writer::{Consumer, Observer, Writer};
use crate::error::Error;
use crate::input::Source;
use crate::parallel::{JOBS_PER_THREAD, Pool, Stages, run_stages};
use crate::puzzle::Puzzle;
use crate::text::{Line, Warnings};

/// An input that has been read up to its first scenario.
pub(crate) struct Started {
    pub name: String,
    pub source: Source,
    /// The lines above the first scenario, and the warnings about them.
    pub lines: u64,
    pub warnings: Warnings,
    /// The format in words, if it was guessed from the content.
    pub guess: Option<&'static str>,
    /// Whether a line looks like part of a scenario of any puzzle.
    pub is_scenario_line: fn(&Line) -> bool,
}

impl Started {
    /// Runs `task`, and gives its batches to `consume` in order, until that breaks or the input ends.
    pub fn run<P: Puzzle, T: Task<P>>(
        self,
        layout: P::Layout,
        task: T,
        pool: &Arc<Pool>,
        settings: &Settings,
        observer: &mut dyn Observer,
        consume: &mut dyn FnMut(T::Batch) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let context = Context {
            runner: Arc::new(Typed::<P, T> { layout, task }),
            settings: settings.clone(),
            pool: Arc::clone(pool),
            usual_chunk_bytes: P::CHUNK_BYTES,
            cost: P::COST,
            allows_blank_lines: P::BLANK_LINE_BETWEEN,
            is_terminated: P::is_terminated(layout),
            can_lose_step: P::can_lose_step(layout),
            is_scenario_line: self.is_scenario_line,
            has_checksum: self.source.has_checksum,
            reads_ahead: self.source.reads_ahead(),
            may_wait: !pool.is_current(),
            cancelled: AtomicBool::new(false),
            is_draining: AtomicBool::new(false),
        };
        self.run_in(context, observer, &mut |batch| {
            consume(*batch.downcast().expect("this task's batch"))
        })
    }

    fn run_in(
        mut self,
        context: Context,
        observer: &mut dyn Observer,
        consume: &mut Consumer,
    ) -> Result<Summary, Error> {
        let context = Arc::new(context);
        let settings = &context.settings;
        let mut writer = Writer {
            name: self.name,
            guess: self.guess,
            mapping: self.source.mapping(),
            context: &context,
            has_answers: false,
            observer,
            warnings: if settings.shard.start == 0 { self.warnings } else { Warnings::default() },
            summary: Summary::default(),
        };
        while let left @ 1.. = settings.start.bytes.saturating_sub(self.source.offset()) {
            match self.source.window().len() {
                0 if self.source.is_exhausted() => break,
                0 => self.source.grow(1 << 20, false),
                length => _ = self.source.take(left.min(length as u64) as usize),
            }
        }
        let chunk_bytes = settings.chunk_bytes.unwrap_or(context.usual_chunk_bytes);
        let chunks =
            Cutter::new(self.source, Arc::clone(&context.runner), chunk_bytes, settings.strict);
        let (jobs, mut result) = (WaitGroup::new(), Ok(()));
        let sequencer = Sequencer::after(
            self.lines.max(settings.start.lines),
            settings.start.scenarios,
            jobs.clone(),
        );
        let mut write = |chunk| {
            writer.write(chunk, consume).unwrap_or_else(|error| {
                result = Err(error);
                ControlFlow::Break(())
            })
        };
        let ran = run_stages(
            &context.pool,
            JOBS_PER_THREAD,
            Arc::new(Arc::clone(&context)),
            sequencer,
            Box::new(chunks),
            &mut write,
        );
        if context.cancel() {
            jobs.wait();
        }
        // Text that changes under a parser can make it panic. Then the truncation is the cause to report.
        let ran = ran.or_else(|panic| writer.check_not_truncated().and(Err(panic)));
        let summary = writer.close();
        ran.and(result).map(|()| summary)
    }
}

impl Stages for Arc<Context> {
    type Job = Chunk;
    type Worked = SolvedChunk;
    type Carry = Sequencer;
    type Sequenced = NumberedChunk;
    type Done = Formatter;

    fn is_light(&self, chunk: &Chunk) -> bool {
        // If such a chunk proves costly after all, it starts the pool itself.
        self.settings.chunk_bytes.is_none()
            && chunk.offset + chunk.text.len() as u64 <= self.usual_chunk_bytes as u64 / 4
    }

    fn work(&self, chunk: Chunk) -> SolvedChunk {
        self.solve_chunk(chunk)
    }

    fn sequence(&self, sequencer: &mut Sequencer, chunk: SolvedChunk) -> NumberedChunk {
        sequencer.number(self, chunk)
    }

    fn finish(&self, chunk: NumberedChunk) -> Formatter {
        Formatter::new(self, chunk)
    }

    fn cancel(&self) -> bool {
        self.cancelled.store(true, Relaxed);
        !self.reads_ahead
    }
}

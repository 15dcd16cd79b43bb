//! Connects the stages into one run over an input.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cutter::Cutter;
use super::pipeline::run_pipeline;
use super::sequencer::Sequencer;
use super::settings::{Context, Settings};
use super::slots::TypedTask;
use super::summary::Summary;
use super::task::Task;
use super::writer::{Consumer, Observer, Writer};
use crate::error::Error;
use crate::input::Source;
use crate::parallel::Pool;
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
    /// Runs `task`, and gives its batches to `consume` in order, until that breaks or the input
    /// ends.
    pub fn run<P: Puzzle, T: Task<P>>(
        self,
        dialect: P::Dialect,
        task: T,
        pool: &Arc<Pool>,
        settings: &Settings,
        observer: &mut dyn Observer,
        consume: &mut dyn FnMut(T::Batch) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let context = Context {
            task: Arc::new(TypedTask::<P, T> { format: dialect, task }),
            settings: settings.clone(),
            pool: Arc::clone(pool),
            usual_chunk_bytes: P::CHUNK_BYTES,
            cost: P::COST,
            allows_blank_lines: P::BLANK_LINE_BETWEEN,
            is_terminated: P::is_terminated(dialect),
            can_lose_rows: P::can_lose_rows(dialect),
            is_scenario_line: self.is_scenario_line,
            has_checksum: self.source.has_checksum,
            reads_ahead: self.source.reads_ahead(),

            cancelled: AtomicBool::new(false),
            is_draining: AtomicBool::new(false),
        };
        self.run_in(context, observer, &mut |batch| {
            consume(*batch.downcast().expect("this task's batch"))
        })
    }

    /// Passes over the text before this offset.
    fn skip_to(&mut self, offset: u64) {
        while let left @ 1.. = offset.saturating_sub(self.source.offset()) {
            match self.source.window().len() {
                0 if self.source.is_exhausted() => break,
                0 => self.source.grow(1 << 20, false),
                length => _ = self.source.take(left.min(length as u64) as usize),
            }
        }
    }

    fn run_in(
        mut self,
        context: Context,
        observer: &mut dyn Observer,
        consume: &mut Consumer,
    ) -> Result<Summary, Error> {
        let context = Arc::new(context);
        let settings = &context.settings;
        self.skip_to(settings.start.bytes);
        let mut writer = Writer {
            name: self.name,
            guess: self.guess,
            mapping: self.source.mapping(),
            context: &context,
            consume: &mut |batch| consume(batch),
            observer,
            has_answers: settings.start.scenarios > 0,
            warnings: if settings.shard.start == 0 { self.warnings } else { Warnings::default() },
            faults: Vec::new(),
            summary: Summary::default(),
        };
        let chunk_bytes = settings.chunk_bytes.unwrap_or(context.usual_chunk_bytes);
        let chunks =
            Cutter::new(self.source, Arc::clone(&context.task), chunk_bytes, settings.strict);
        let sequencer =
            Sequencer::after(self.lines.max(settings.start.lines), settings.start.scenarios);
        let ending = match run_pipeline(&context, chunks, sequencer, &mut writer) {
            // Text that changes under a parser can make it panic. Then the truncation is the cause
            // to report.
            Err(panic @ Error::Worker(_)) => writer.check_not_truncated().and(Err(panic)),
            ending => ending,
        };
        let summary = writer.close();
        ending.map(|()| summary)
    }
}

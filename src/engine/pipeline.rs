//! Puts the stages on their threads.
//!
//! ```text
//! feeder thread     pool      pool, in order            pool
//!      cut    --->  read --->    number      --+--->  solve and format
//!       ^                                      |            |
//!       |                                      '--->      write     calling thread
//!       '------------------- window ------------------------'
//! ```
//!
//! The writer gets each chunk as soon as it is numbered, which gives the order. The window holds
//! the feeder back: it counts the unsolved chunks, and weighs the solved ones that wait to be
//! written.
//!
//! With one thread, and for an input too small to start threads for, the calling thread does it
//! all.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_channel::{Sender, unbounded};

use super::cutter::{Chunk, Cutter, Feed};
use super::reader::{ParsedChunk, read_chunk};
use super::sequencer::Sequencer;
use super::settings::Context;
use super::solving::SharedChunk;
use super::writer::{Flow, Writer};
use crate::error::Error;
use crate::parallel::{Permit, ReorderBuffer, Window, panicked, unless_panicked};

/// Writes every chunk, until the writer breaks.
pub(super) fn run_pipeline(
    context: &Arc<Context>,
    mut chunks: Cutter,
    mut sequencer: Sequencer,
    writer: &mut Writer,
) -> Result<(), Error> {
    let pool = &context.pool;
    while let Some(feed) = chunks.next() {
        let Feed::Chunk(chunk) = feed else { continue };
        // A thread of the pool must not wait for the pool's jobs.
        if !pool.is_current()
            && (pool.is_running() || !is_small(context, &chunk))
            && pool.start().is_some()
        {
            return run_on_pool(context, chunk, chunks, sequencer, writer);
        }
        let numbered = unless_panicked(|| sequencer.number(context, read_chunk(context, chunk)));
        let chunk = SharedChunk::new(context, numbered.ok_or_else(panicked)?, None);
        let flow = solve_and_write(context, &chunk, writer);
        if !matches!(flow, Ok(ControlFlow::Continue(()))) {
            context.cancelled.store(true, Relaxed);
            chunk.release();
            return flow.map(drop);
        }
    }
    Ok(())
}

/// Whether the input up to the end of this chunk is too small to start threads for. If its
/// scenarios prove costly after all, they start the pool themselves.
fn is_small(context: &Context, chunk: &Chunk) -> bool {
    let end = chunk.offset + chunk.text.len() as u64;
    context.settings.chunk_bytes.is_none() && end <= context.usual_chunk_bytes as u64 / 4
}

/// Takes a chunk that the calling thread has read through the remaining stages.
fn solve_and_write(context: &Context, chunk: &Arc<SharedChunk>, writer: &mut Writer) -> Flow {
    let pool = &context.pool;
    if chunk.can_be_shared() && !pool.is_current() && pool.start().is_some() {
        let shared = Arc::clone(chunk);
        pool.spawn(move || shared.work(None));
        return writer.write_chunk(chunk);
    }
    // This thread solves, so it can write only when a solver lets it. The consumer's own panic is
    // kept apart, since the solving would take it for one of ours.
    let writer = RefCell::new(writer);
    let early_end = RefCell::new(None);
    chunk.work(Some(&|| {
        let flushed = catch_unwind(AssertUnwindSafe(|| writer.borrow_mut().flush(chunk)));
        if !matches!(flushed, Ok(Ok(ControlFlow::Continue(())))) {
            context.cancelled.store(true, Relaxed);
            early_end.replace(Some(flushed));
        }
    }));
    match early_end.into_inner() {
        Some(flushed) => flushed.unwrap_or_else(|panic| resume_unwind(panic)),
        None => writer.into_inner().write_chunk(chunk),
    }
}

/// What the serial stage carries from chunk to chunk. It is `None` after a panic.
type Numbering = Option<(Sequencer, Sender<Result<Arc<SharedChunk>, Error>>)>;

/// A chunk that has been read, or `None` if that panicked.
type Read = (Option<ParsedChunk>, Permit);

/// Numbers a chunk, and hands it to the writer and to the pool.
fn number(context: &Arc<Context>, numbering: &mut Numbering, (parsed, permit): Read) {
    let Some((sequencer, to_writer)) = numbering else { return };
    let shared = parsed.and_then(|parsed| {
        unless_panicked(|| {
            SharedChunk::new(context, sequencer.number(context, parsed), Some(permit))
        })
    });
    let Some(chunk) = shared else {
        let _ = to_writer.send(Err(panicked()));
        *numbering = None;
        return;
    };
    let _ = to_writer.send(Ok(Arc::clone(&chunk)));
    // This thread takes it next, while the chunk is in its cache, unless an idle one is quicker.
    rayon::spawn_fifo(move || chunk.work(None));
}

/// Gives the pool each chunk that the window has room for.
fn feed(
    context: &Arc<Context>,
    feeds: impl Iterator<Item = Feed>,
    window: &Arc<Window>,
    numbering: Numbering,
) {
    let buffer = Arc::new(ReorderBuffer::<Read, _>::new(numbering));
    let mut index = 0;
    for feed in feeds {
        let chunk = match feed {
            Feed::Chunk(chunk) => chunk,
            Feed::Barrier if window.wait_until_empty() => continue,
            Feed::Barrier => return,
        };
        let Some(permit) = window.admit() else { return };
        let job_context = Arc::clone(context);
        let buffer = Arc::clone(&buffer);
        context.pool.spawn(move || {
            let parsed = unless_panicked(|| read_chunk(&job_context, chunk));
            buffer.insert(index, (parsed, permit), |numbering, read| {
                number(&job_context, numbering, read);
            });
        });
        index += 1;
    }
}

/// Stops the feeder and the solvers when the writer is done, also if its consumer panics.
struct StopOnDrop<'a>(&'a Context, &'a Window);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Relaxed);
        self.1.close();
    }
}

fn run_on_pool(
    context: &Arc<Context>,
    first: Chunk,
    rest: Cutter,
    sequencer: Sequencer,
    writer: &mut Writer,
) -> Result<(), Error> {
    let window = Window::new(context.pool.threads());
    let (to_writer, numbered) = unbounded();
    let feeder = {
        let context = Arc::clone(context);
        let window = Arc::clone(&window);
        let feeds = std::iter::once(Feed::Chunk(first)).chain(rest);
        std::thread::Builder::new()
            .name("feeder".into())
            .spawn(move || feed(&context, feeds, &window, Some((sequencer, to_writer))))
    };
    let feeder =
        feeder.map_err(|error| Error::Worker(format!("cannot start a thread: {error}")))?;

    // The chunk that ends the run must keep its place until the window is closed. Otherwise the
    // feeder would find the window empty, and start a read that may never return.
    let mut current = None;
    let stop = StopOnDrop(context, &window);
    // The last chunk always breaks, so the channel ends first only if the feeder has panicked.
    let ending = loop {
        let chunk = match numbered.recv() {
            Ok(Ok(chunk)) => &*current.insert(chunk),
            Ok(Err(error)) => break Err(error),
            Err(_) => break Err(panicked()),
        };
        match writer.write_chunk(chunk) {
            Ok(ControlFlow::Continue(())) => chunk.release(),
            over => break over.map(drop),
        }
    };
    drop(stop);
    drop(current);
    // A feeder that reads ahead may be blocked on a silent pipe, so nobody waits for it.
    if !context.reads_ahead {
        window.wait_for_unfinished_jobs();
        feeder.join().map_err(|_| panicked())?;
    }
    ending
}

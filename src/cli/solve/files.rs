//! Several inputs. A large one gets all threads to itself; small ones are solved side by side.

use std::fs::Metadata;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::request::SolveRequest;
use crate::api::{Observer, Summary};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::options::is_stdin;
use crate::cli::output::{Output, Outputs, Target};
use crate::error::Error;
use crate::input::{is_plain_file, without_archive_ending};
use crate::parallel::{JOBS_PER_THREAD, Weighed, map_in_order};
use crate::sys::{regular_file_length, stdin_file};
use crate::text::Diagnostic;

/// Up to this size, a file's answers and messages are held in memory until its turn.
const SMALL_FILE: u64 = 256 << 10;
const FILES_PER_JOB: usize = 8;

#[derive(Clone)]
pub(super) struct Entry {
    path: PathBuf,
    /// Its own output, under `--out-dir`.
    output: Option<Target>,
    /// Known for regular files.
    pub size: Option<u64>,
}

impl Entry {
    pub fn list(
        paths: &[PathBuf],
        out_dir: Option<&Path>,
        outputs: &mut Outputs,
    ) -> Result<Vec<Self>, Failure> {
        let entry = |path: &Path| {
            let output = out_dir.map(|folder| folder.join(output_name(path)));
            let size = if is_stdin(path) {
                stdin_file().ok().as_ref().and_then(regular_file_length)
            } else {
                path.metadata().ok().filter(Metadata::is_file).map(|metadata| metadata.len())
            };
            let output = output.map(|path| outputs.claim(Some(&path))).transpose()?;
            Ok(Self { path: path.into(), output, size })
        };
        paths.iter().map(PathBuf::as_path).map(entry).collect()
    }

    fn is_small(&self) -> bool {
        !is_stdin(&self.path) && self.size.is_some_and(|size| size <= SMALL_FILE)
    }
}

/// `NAME.out` for `NAME`, `NAME.in` and `NAME.in.gz`.
fn output_name(input: &Path) -> PathBuf {
    without_archive_ending(Path::new(input.file_name().unwrap_or(input.as_os_str())))
        .with_extension("out")
}

/// The results of a small file, kept until its turn to be written.
struct Buffered {
    answers: Vec<u8>,
    messages: Vec<Diagnostic>,
    result: Result<Summary, Error>,
}

impl Buffered {
    /// About how much memory it holds.
    fn bytes(&self) -> usize {
        const MESSAGE_BYTES: usize = 256;
        size_of::<Self>() + self.answers.capacity() + self.messages.len() * MESSAGE_BYTES
    }
}

/// Solves the inputs of one command, and writes their answers in order.
pub(super) struct FileSolver {
    request: Arc<SolveRequest>,
    pub output: Output,
    console: Console,
    pub summary: Summary,
    /// Whether an input ended in an error, so that the shared output is not complete.
    pub has_failed_input: bool,
}

impl FileSolver {
    pub fn new(request: Arc<SolveRequest>, output: Output, console: Console) -> Self {
        Self { request, output, console, summary: Summary::default(), has_failed_input: false }
    }

    pub fn solve_all(&mut self, entries: Vec<Entry>) -> Result<(), Error> {
        for group in entries.chunk_by(|a, b| a.is_small() && b.is_small()) {
            match group {
                [entry] => self.solve_streaming(entry)?,
                _ => self.solve_side_by_side(group)?,
            }
        }
        Ok(())
    }

    fn solve_streaming(&mut self, entry: &Entry) -> Result<(), Error> {
        let result = solve_into(&self.request, entry, self.console.clone(), &mut |text| {
            write(&mut self.output, &self.console, text)
        });
        self.record_result(entry, result)
    }

    fn solve_side_by_side(&mut self, group: &[Entry]) -> Result<(), Error> {
        let request = Arc::clone(&self.request);
        let pool = Arc::clone(request.solver.shared_pool());
        let hold = move |entry: Entry| {
            // A small archive can hold any amount of text, so its answers are not kept waiting in
            // memory.
            let held = (entry.output.is_some() || is_plain_file(&entry.path)).then(|| {
                let mut answers = Vec::new();
                let mut messages = Vec::new();
                let mut keep = |text: &[u8]| {
                    answers.extend_from_slice(text);
                    Ok(())
                };
                let result =
                    solve_into(&request, &entry, |message| messages.push(message), &mut keep);
                Buffered { answers, messages, result }
            });
            (entry, held)
        };
        let size = (group.len() / (4 * pool.threads())).clamp(1, FILES_PER_JOB);
        let jobs: Vec<Vec<Entry>> = group.chunks(size).map(<[Entry]>::to_vec).collect();
        let work = move |entries: Vec<Entry>| {
            let result: Vec<_> = entries.into_iter().map(&hold).collect();
            let bytes =
                result.iter().filter_map(|(_, held)| held.as_ref()).map(Buffered::bytes).sum();
            Weighed { result, bytes }
        };
        let failure = map_in_order(&pool, JOBS_PER_THREAD, jobs.into_iter(), work, |done| {
            let delivered = done.into_iter().try_for_each(|(entry, held)| {
                let Some(held) = held else { return self.solve_streaming(&entry) };
                write(&mut self.output, &self.console, &held.answers)?;
                held.messages.into_iter().for_each(|message| self.console.report(message));
                self.record_result(&entry, held.result)
            });
            delivered.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })?;
        failure.map_or(Ok(()), Err)
    }

    /// A bad input ends the run, unless the others can be answered without it.
    fn record_result(
        &mut self,
        entry: &Entry,
        result: Result<Summary, Error>,
    ) -> Result<(), Error> {
        self.console
            .finish_input(entry.size.unwrap_or(0), result.as_ref().map_or(0, Summary::scenarios));
        match result {
            Ok(summary) => self.summary.absorb(summary),
            Err(error @ (Error::Input(_) | Error::Read { .. }))
                if self.request.keep_going || entry.output.is_some() =>
            {
                self.console.clear_for(|| Failure::from(error).report());
                self.has_failed_input = true;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Solves into the entry's own output if it has one, and else into `shared`.
fn solve_into(
    request: &SolveRequest,
    entry: &Entry,
    observer: impl Observer,
    shared: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let Some(target) = &entry.output else { return request.solve(&entry.path, observer, shared) };
    let mut output = target.open()?;
    let summary = request.solve(&entry.path, observer, &mut |text| output.write(text))?;
    // Thousands of small files would spend all their time waiting for the disk.
    output.commit(!entry.is_small()).map(|()| summary)
}

fn write(output: &mut Output, console: &Console, text: &[u8]) -> Result<(), Error> {
    static IS_TERMINAL: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| io::stdout().is_terminal());
    if *IS_TERMINAL { console.clear_for(|| output.write(text)) } else { output.write(text) }
}

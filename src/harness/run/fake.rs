//! A stand-in for a program, whose times and output a test dictates.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::execution::{Execution, RunRequest, Runner};
use super::handover::Text;
use super::verdict::Verdict;
use crate::api::Solver;
use crate::input::Input;
use crate::sys::Usage;

/// What a fake program does in one run.
#[derive(Default)]
pub(crate) struct Behaviour {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub errors: String,
    pub is_wrong: bool,
}

impl Behaviour {
    pub fn taking(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }

    pub fn reporting(errors: impl Into<String>) -> Self {
        Self { seconds: 0.1, errors: errors.into(), ..Self::default() }
    }
}

struct Fake<F> {
    behave: F,
    runs: AtomicUsize,
}

/// `behave` gets the number of the run, from 0, and its input.
pub(crate) fn fake(
    behave: impl Fn(usize, &str) -> Behaviour + Send + Sync + 'static,
) -> Arc<dyn Runner> {
    Arc::new(Fake { behave, runs: AtomicUsize::new(0) })
}

impl<F: Fn(usize, &str) -> Behaviour + Send + Sync> Runner for Fake<F> {
    fn run(&self, request: &RunRequest) -> io::Result<Execution> {
        let input = match request.given.stdin {
            Text::File(path) => std::fs::read(path)?,
            Text::Bytes(bytes) => bytes.into(),
        };
        let behaviour =
            (self.behave)(self.runs.fetch_add(1, Relaxed), &String::from_utf8_lossy(&input));
        let time = Duration::from_secs_f64(behaviour.seconds);
        let usage =
            Usage { wall: time, cpu: time, peak_bytes: behaviour.peak_bytes, ..Usage::default() };
        let mut run = Execution { usage, errors: behaviour.errors.into(), ..Execution::default() };
        if time > request.limits.cpu {
            run.verdict = Verdict::TimeLimit;
            run.detail = "went over the limit".into();
        } else if !behaviour.is_wrong {
            let input = Input::from_bytes("input", input);
            Solver::new().threads(1).solve(input, &mut run.output).map_err(io::Error::other)?;
        }
        (request.check_output)(&mut run);
        Ok(run)
    }
}

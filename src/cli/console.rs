//! Standard error: messages, and the progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::api::Observer;
use crate::parallel::StatusLine;
use crate::text::{Diagnostic, respell_options};

/// A run that ends sooner never shows a bar.
const BAR_DELAY: Duration = Duration::from_millis(500);

/// Writes a line in one piece. A closed standard error is no reason to fail.
pub(super) fn say<M: Display>(message: M) {
    let _ = io::stderr().write_all(format!("{}\n", with_flags(message)).as_bytes());
}

/// A message of the library, with its options spelled as flags.
pub(super) fn with_flags(message: impl Display) -> String {
    respell_options(&message.to_string(), |name, value| match value {
        Some(value) => format!("--{name} {value}"),
        None => format!("--{name}"),
    })
}

/// A progress bar, if there is a terminal to show it on, over one or more inputs.
#[derive(Clone, Default)]
pub(super) struct Console {
    bar: Option<ProgressBar>,
    /// The stored bytes and the scenarios of the inputs that are finished.
    finished: (u64, u64),
}

impl Console {
    /// `total` is the stored size of all inputs, if it is known.
    pub fn with_progress(total: Option<u64>) -> Self {
        Self::with_template(
            total,
            match total {
                Some(_) => "{wide_bar} {percent:>3}%  {msg}  {decimal_bytes_per_sec}  {eta} left",
                None => "{spinner} {decimal_bytes}  {msg}  {decimal_bytes_per_sec}  {elapsed}",
            },
        )
    }

    /// A bar over `total` steps; see [`Console::step`].
    pub fn with_steps(total: u64) -> Self {
        Self::with_template(Some(total), "{wide_bar} {pos}/{len}  {msg}  {eta} left")
    }

    /// A line that says what is going on; see [`Console::set_status`].
    pub fn with_status() -> Self {
        Self::with_template(None, "{spinner} {elapsed}  {msg}")
    }

    pub fn step(&self) {
        if let Some(bar) = &self.bar {
            bar.inc(1);
        }
    }

    /// A step toward a total that may have grown.
    pub fn step_of(&self, total: u64) {
        if let Some(bar) = &self.bar {
            bar.set_length(total);
        }
        self.step();
    }

    pub fn set_steps(&self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        }
    }

    pub fn set_status(&self, status: impl Display) {
        if let Some(bar) = &self.bar {
            bar.set_message(status.to_string());
        }
    }

    /// Lets a long solve show its bounds.
    pub fn status(&self) -> StatusLine {
        let console = self.clone();
        StatusLine(Arc::new(move |bounds| console.set_status(bounds)))
    }

    fn with_template(total: Option<u64>, template: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self::default();
        }
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("a tested template"));
        let shown = bar.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(BAR_DELAY);
            if !shown.is_finished() {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.enable_steady_tick(Duration::from_millis(100));
            }
        });
        Self { bar: Some(bar), finished: (0, 0) }
    }

    /// Runs `write` with the bar out of its way.
    pub fn clear_for<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn finish_input(&mut self, stored_bytes: u64, scenarios: u64) {
        self.finished = (self.finished.0 + stored_bytes, self.finished.1 + scenarios);
        self.advance(0, 0);
    }

    pub fn close(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

impl Observer for Console {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.clear_for(|| say(diagnostic));
    }

    fn advance(&mut self, stored_bytes: u64, scenarios: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(self.finished.0 + stored_bytes);
            bar.set_message(format!("{} scenarios", self.finished.1 + scenarios));
        }
    }
}

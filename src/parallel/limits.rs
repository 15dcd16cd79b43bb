//! What a caller of the library can limit a solve by.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// A switch that stops solves from any thread. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every solve that was given this switch, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether it has been triggered.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// When to give up on one scenario.
///
/// ```
/// use std::time::Duration;
/// use throughway::{Cancel, Limits};
///
/// let cancel = Cancel::new();
/// let limits = Limits::NONE.time(Duration::from_secs(5)).cancelled_by(&cancel);
/// std::thread::spawn(move || cancel.cancel());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) cancel: Option<Cancel>,
}

impl Limits {
    /// No limit on time, and no way to cancel.
    pub const NONE: Self = Self { time: None, cancel: None };

    /// Gives up after this long.
    #[must_use]
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Gives up once `cancel` is triggered.
    #[must_use]
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }
}

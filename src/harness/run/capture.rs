//! Collects what a program writes to a pipe.

use std::io::{self, PipeWriter, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};

use crate::sys::enlarge_pipe;
use crate::sys::locked;

/// How long to wait for the pipe to close. Only a process that has escaped being killed keeps it
/// open.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(crate) enum Keep {
    Start,
    /// The first half of the limit, and the last.
    BothEnds,
}

/// A thread that drains a pipe, so that the program never blocks on it.
pub(crate) struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when the thread has closed the pipe. It is waited for only once.
    closed: Option<Receiver<()>>,
}

impl Capture {
    /// Keeps `limit` bytes, and discards the rest.
    pub fn start(limit: usize, keep: Keep) -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let (close, closed) = bounded(0);
        enlarge_pipe(&reader);
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&bytes);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while Arc::strong_count(&kept) > 1 {
                let count = match reader.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                    Ok(count) => count,
                };
                let mut kept = locked(&kept);
                kept.extend_from_slice(&buffer[..count]);
                let surplus = kept.len().saturating_sub(limit);
                match keep {
                    Keep::BothEnds if surplus > 0 => {
                        drop(kept.drain(limit / 2..limit / 2 + surplus));
                    }
                    _ => kept.truncate(limit),
                }
            }
            // The pipe goes first, so that whoever waits finds its descriptor free.
            drop(reader);
            drop(close);
        })?;
        Ok((Self { bytes, closed: Some(closed) }, writer))
    }

    pub fn length(&self) -> usize {
        locked(&self.bytes).len()
    }

    /// Call this once the program has ended.
    pub fn finish(mut self) -> Vec<u8> {
        self.wait_until_closed();
        std::mem::take(&mut locked(&self.bytes))
    }

    fn wait_until_closed(&mut self) {
        if let Some(closed) = self.closed.take() {
            let _ = closed.recv_timeout(CLOSE_TIMEOUT);
        }
    }
}

/// A run that failed for lack of file descriptors is tried again, so it must have given its own
/// back.
impl Drop for Capture {
    fn drop(&mut self) {
        self.wait_until_closed();
    }
}

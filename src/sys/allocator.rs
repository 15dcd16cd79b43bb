//! Turns a failed allocation into a message and exit code 2, in place of an abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::cleanup::Cleanup;

/// The system's allocator, for the command line. Answers already written stay, and no output file
/// is replaced.
pub struct ExitOnFailure;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit() } else { block }
}

#[cold]
fn exit() -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    if IS_EXITING.swap(true, Relaxed) {
        // Another thread is writing the message, or cleaning up has run out of memory too.
        std::thread::sleep(Duration::from_secs(1));
    } else {
        let _ = io::stderr().write_all(b"throughway: error: out of memory\n");
        Cleanup::run_if_unlocked();
    }
    std::process::exit(2)
}

// SAFETY: every call goes to `System` with the same arguments, and its result is returned unless it
// is null.
unsafe impl GlobalAlloc for ExitOnFailure {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(block, layout) }
    }
}

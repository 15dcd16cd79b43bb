//! The one place that maps files.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::{Mmap, UncheckedAdvice};

/// Counts mapped pages that turned out to have no file behind them.
static PAGES_LOST: AtomicUsize = AtomicUsize::new(0);
static PAGE_SIZE: AtomicUsize = AtomicUsize::new(0);

/// A read-only map of a whole file.
#[derive(Debug)]
pub(crate) struct Mapping {
    map: Mmap,
    file: File,
    pages_lost_before: usize,
}

impl Mapping {
    pub(super) fn new(file: &File) -> io::Result<Self> {
        // SAFETY: another process can change the file under the map, which no program can rule out. The
        // bytes are only ever read by bounds-checked parsers, so a change gives a fault or the answer to
        // the changed text. Truncation is caught by `survive_truncation` and `check_whole`.
        let map = unsafe { Mmap::map(file) }?;
        Ok(Self { map, file: file.try_clone()?, pages_lost_before: PAGES_LOST.load(Ordering::Relaxed) })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Gives finished pages back, so that resident memory does not grow with the file.
    pub(super) fn release(&self, range: Range<usize>) {
        // SAFETY: the map is shared and read-only, so this discards no data: a page that is touched
        // again comes back from the file with the same bytes.
        let _ =
            unsafe { self.map.unchecked_advise_range(UncheckedAdvice::DontNeed, range.start, range.len()) };
    }

    /// Fails if the file has lost bytes since it was mapped. Those read as zeros.
    pub fn check_whole(&self) -> io::Result<()> {
        // A file that is being rewritten may be back at its full length already.
        let has_lost_pages = PAGES_LOST.load(Ordering::Relaxed) != self.pages_lost_before;
        if has_lost_pages || self.file.metadata()?.len() < self.map.len() as u64 {
            return Err(io::Error::other("the file was truncated while it was being read"));
        }
        Ok(())
    }
}

/// Makes pages beyond the end of a truncated file read as zeros instead of killing the process, so
/// that the run ends in order, with a message. It takes over `SIGBUS`, so only the command line calls it.
pub(crate) fn survive_truncation() {
    extern "C" fn replace_page(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        let page_size = PAGE_SIZE.load(Ordering::Relaxed);
        PAGES_LOST.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the kernel passes a valid `info`. The page that is replaced has no contents left, and
        // the new one is unmapped along with the rest. `mmap`, `signal` and `raise` are bare system calls.
        unsafe {
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let page = (*info).si_addr().map_addr(|address| address & !(page_size - 1));
            if (*info).si_code != libc::BUS_ADRERR
                || libc::mmap(page, page_size, libc::PROT_READ, flags, -1, 0) == libc::MAP_FAILED
            {
                libc::signal(libc::SIGBUS, libc::SIG_DFL);
                libc::raise(libc::SIGBUS);
            }
        }
    }

    PAGE_SIZE.store(rustix::param::page_size(), Ordering::Relaxed);
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = replace_page as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
    }
}

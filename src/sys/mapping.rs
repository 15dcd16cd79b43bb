//! The one place that maps files.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use memmap2::Mmap;

/// The addresses of a live map, where a signal handler can read them.
#[derive(Debug)]
struct Registration {
    /// 0 while the entry is free.
    start: AtomicUsize,
    end: AtomicUsize,
    has_lost_pages: AtomicBool,
}

static MAPS: [Registration; 64] = [const {
    Registration {
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        has_lost_pages: AtomicBool::new(false),
    }
}; _];

/// A read-only map of a whole file.
#[derive(Debug)]
pub(crate) struct Mapping {
    map: Mmap,
    file: File,
    registration: &'static Registration,
}

impl Mapping {
    /// After an error, the caller can still read the file as a stream.
    pub fn new(file: &File) -> io::Result<Self> {
        let file = file.try_clone()?;
        // SAFETY: another process can change the file under the map, which no program can rule out.
        // The bytes are only ever read by bounds-checked parsers, so a change gives a fault or the
        // answer to the changed text. Truncation is caught by `survive_truncation` and
        // `check_not_truncated`.
        let map = unsafe { Mmap::map(&file) }?;
        let claim = |entry: &&Registration| {
            entry.start.compare_exchange(0, map.as_ptr().addr(), SeqCst, SeqCst).is_ok()
        };
        let registration =
            MAPS.iter().find(claim).ok_or_else(|| io::Error::other("too many maps"))?;
        registration.has_lost_pages.store(false, SeqCst);
        registration.end.store(map.as_ptr_range().end.addr(), SeqCst);
        Ok(Self { map, file, registration })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Gives finished pages back, so that resident memory does not grow with the file.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        // SAFETY: the map is shared and read-only, so this discards no data: a page that is touched
        // again comes back from the file with the same bytes.
        let _ = unsafe {
            self.map.unchecked_advise_range(
                memmap2::UncheckedAdvice::DontNeed,
                range.start,
                range.len(),
            )
        };
        let _ = range;
    }

    /// Fails if the file has lost bytes since it was mapped. Those read as zeros.
    pub fn check_not_truncated(&self) -> io::Result<()> {
        // A file that is being rewritten may be back at its full length already.
        if self.registration.has_lost_pages.load(SeqCst)
            || self.file.metadata()?.len() < self.map.len() as u64
        {
            return Err(truncated());
        }
        Ok(())
    }
}

pub(crate) fn truncated() -> io::Error {
    io::Error::other("the file was truncated while it was being read")
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.registration.end.store(0, SeqCst);
        self.registration.start.store(0, SeqCst);
    }
}

/// The live map that holds this address.
#[cfg(unix)]
fn map_at(address: usize) -> Option<&'static Registration> {
    MAPS.iter()
        .find(|entry| (entry.start.load(SeqCst).max(1)..entry.end.load(SeqCst)).contains(&address))
}

/// Makes pages beyond the end of a truncated file read as zeros, so that the run ends with a
/// message. A `SIGBUS` outside our maps still kills the process. Only the command line calls this.
#[cfg(unix)]
pub(crate) fn survive_truncation() {
    static PAGE_SIZE: AtomicUsize = AtomicUsize::new(0);

    extern "C" fn replace_page(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        let page_size = PAGE_SIZE.load(SeqCst);
        // SAFETY: the kernel passes a valid `info`. The page that is replaced is in one of our maps
        // and has no contents left, and the new one is unmapped along with the rest. `mmap`,
        // `signal` and `raise` are bare system calls.
        unsafe {
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let page = (*info).si_addr().map_addr(|address| address & !(page_size - 1));
            // macOS gives other codes for a truncated file, so there the address alone decides.
            if (cfg!(not(target_os = "linux")) || (*info).si_code == libc::BUS_ADRERR)
                && let Some(map) = map_at(page.addr())
            {
                map.has_lost_pages.store(true, SeqCst);
                if libc::mmap(page, page_size, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED {
                    return;
                }
            }
            libc::signal(libc::SIGBUS, libc::SIG_DFL);
            libc::raise(libc::SIGBUS);
        }
    }

    PAGE_SIZE.store(rustix::param::page_size(), SeqCst);
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that `SA_SIGINFO`
    // asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = replace_page as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
    }
}

/// Windows does not let a mapped file be truncated.
#[cfg(windows)]
pub(crate) fn survive_truncation() {}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_handler_knows_only_the_addresses_of_our_own_maps() {
        let file = tempfile::tempfile().unwrap();
        file.set_len(10_000).unwrap();
        let ours = Mapping::new(&file).unwrap();
        // SAFETY: nothing else has the file.
        let foreign = unsafe { Mmap::map(&file) }.unwrap();
        assert!(map_at(ours.bytes().as_ptr().addr() + 9_999).is_some());
        assert!(map_at(foreign.as_ptr().addr()).is_none() && map_at(0).is_none());
    }
}

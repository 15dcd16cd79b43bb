//! Memory: large tables that are read at random, and the allocator's settings.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::{MmapMut, MmapRaw};

/// An integer that threads can share. All zeros is a valid one.
pub(crate) trait Atomic: Sync + bytemuck::Zeroable {}
impl Atomic for AtomicU32 {}
impl Atomic for AtomicU64 {}

/// A zeroed array on huge pages, where the system has them. That spares most page faults and TLB
/// misses.
#[derive(Debug)]
pub(crate) struct Pages<T> {
    map: MmapRaw,
    element: PhantomData<T>,
}

impl<T: Atomic> Pages<T> {
    /// `None` if the system has no memory for it.
    pub fn zeroed(length: usize) -> Option<Self> {
        let map = MmapMut::map_anon(length.checked_mul(size_of::<T>())?).ok()?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Self { map: map.into(), element: PhantomData })
    }
}

impl<T: Atomic> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is page-aligned, writable, zeroed at first and owned by `self`. Its bytes
        // are only ever reached as these atomics, for which every bit pattern is valid.
        unsafe {
            std::slice::from_raw_parts(
                self.map.as_mut_ptr().cast(),
                self.map.len() / size_of::<T>(),
            )
        }
    }
}

/// Asks for huge pages under a large table that has not been touched yet.
pub(crate) fn prefer_huge_pages<T>(table: &mut [T]) {
    #[cfg(target_os = "linux")]
    if let Some(pages @ [_, ..]) = table.get_mut(table.as_ptr().align_offset(2 << 20)..) {
        // SAFETY: the range lies within the table, and this advice changes no contents.
        unsafe {
            libc::madvise(pages.as_mut_ptr().cast(), size_of_val(pages), libc::MADV_HUGEPAGE)
        };
    }
    let _ = table;
}

/// Whether an optional table of this size would still leave memory for everything else.
pub(crate) fn has_memory_for(bytes: usize) -> bool {
    const SMALL: usize = 1 << 20;
    const HEADROOM: usize = 32 << 20;
    bytes < SMALL || MmapMut::map_anon(bytes + HEADROOM).is_ok()
}

/// The bytes of `ulimit -v`, if it is in force.
pub(in crate::sys) fn address_space_limit() -> Option<usize> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current?.try_into().ok();
    #[cfg(not(unix))]
    None
}

/// Whether `ulimit -v` is in force. Mapped files and reserved heaps count against it, though they
/// cost nothing.
pub(crate) fn is_address_space_limited() -> bool {
    address_space_limit().is_some()
}

/// Asks for an address to be brought into the cache. Any address will do.
#[inline]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of every x86-64 processor, and a prefetch neither faults nor reads a
    // value.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = address;
}

/// Gives freed memory back to the system. A child's peak memory starts at our size, so that should
/// be small.
pub(crate) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` only returns pages that hold no allocation.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Makes glibc keep a chunk's buffers for the next chunk. Left alone, it returns them to the system
/// and faults them in again, which took a tenth of the time on easy boards. Heaps also grow in
/// large steps.
pub(crate) fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes any integers, and only tunes the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        if is_address_space_limited() {
            // Each further heap reserves 64 MiB.
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

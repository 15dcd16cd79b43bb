//! What the program needs from the operating system.
//!
//! The modules behind `cli` need that feature's dependencies.

#[cfg(feature = "cli")]
mod allocator;
#[cfg(feature = "cli")]
mod atomic_file;
mod bits;
mod capacity;
#[cfg(feature = "cli")]
mod cleanup;
mod cpu;
mod files;
#[cfg(feature = "cli")]
mod folders;
mod lock;
#[cfg(feature = "cli")]
mod machine;
mod mapping;
mod memory;
#[cfg(all(feature = "cli", not(target_os = "linux")))]
mod monitor;
mod streams;
#[cfg(all(feature = "cli", unix))]
mod unix;
mod usage;
#[cfg(all(feature = "cli", any(windows, test)))]
mod windows;

#[cfg(all(feature = "cli", unix))]
use unix as system;
#[cfg(all(feature = "cli", windows))]
use windows as system;

#[cfg(feature = "cli")]
pub use allocator::ExitOnFailure;
pub(crate) use bits::bits;
pub(crate) use capacity::usable_memory;
#[cfg(test)]
pub(crate) use cpu::with_each_instruction_set;
pub(crate) use cpu::{Cpu, with_best_instructions, with_widest_vectors};
pub(crate) use files::{enlarge_pipe, regular_file_length};
pub(crate) use lock::locked;
pub(crate) use mapping::{Mapping, survive_truncation, truncated};
pub(crate) use memory::{
    Pages, has_memory_for, is_address_space_limited, keep_freed_memory, prefer_huge_pages,
    prefetch, release_freed_memory,
};
pub(crate) use streams::{stdin_file, stdin_has_text, stdout_file};
pub(crate) use usage::{Snapshot, Stack, Usage};

#[cfg(feature = "cli")]
pub(crate) use self::{
    atomic_file::{AtomicFile, FileIdentity, final_target},
    cleanup::{OnInterrupt, TempFolder, TempName, is_temporary, without_interrupt},
    folders::{contents, forbids_programs, is_hidden, last_change},
    machine::Machine,
    system::files::copy_access,
    system::{
        Child, arguments, inherited_cause, is_unrunnable, join_command, link_to, may_be_overflow,
        quote_word, report_oversized_files, shell_syntax_in, split_command, stack_bytes,
    },
};

//! The one place that chooses instructions at run time.
#![allow(unsafe_code)]

use wide::u8x16;

/// The instructions that were chosen, for the few operations that the compiler does not find by
/// itself.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Cpu {
    const PORTABLE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        has_avx2: false,
    };

    /// Sixteen look-ups in a table. An index from 128 on gives 0, and one from 16 to 127 gives any
    /// value.
    #[inline(always)]
    pub fn look_up(self, table: impl Into<u8x16>, indices: u8x16) -> u8x16 {
        let table = table.into();
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            use bytemuck::cast;
            // SAFETY: the flag is set only on a processor with AVX2, which includes SSSE3.
            return cast(unsafe {
                std::arch::x86_64::_mm_shuffle_epi8(cast(table), cast(indices))
            });
        }
        table.shuffle(indices)
    }
}

/// Runs `work` with AVX2 and the bit instructions of its generation, if the processor has them.
/// Only code that is inlined into `work` gains, so mark it `#[inline(always)]`. ARM always has
/// NEON, and needs no choice.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce(Cpu) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce(Cpu) -> T) -> T {
            work(Cpu { has_avx2: true })
        }

        // Out of line, so that callers do not pay for its stack frame.
        #[inline(never)]
        fn without_avx2<T>(work: impl FnOnce(Cpu) -> T) -> T {
            work(Cpu::PORTABLE)
        }

        // SAFETY: the processor has every feature that the function enables.
        if best_level() >= Level::Avx2 { unsafe { with_avx2(work) } } else { without_avx2(work) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    work(Cpu::PORTABLE)
}

/// The same with AVX-512 first, for plain arithmetic on sixteen lanes. The searches gain nothing
/// from it.
#[inline(always)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if best_level() == Level::Avx512 {
        #[target_feature(enable = "avx512f")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        // SAFETY: the processor has the feature that the function enables.
        return unsafe { with_avx512(work) };
    }
    with_best_instructions(
        #[inline(always)]
        |_| work(),
    )
}

#[cfg(any(test, target_arch = "x86_64"))]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Avx512,
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn best_level() -> Level {
    use std::arch::is_x86_feature_detected as has;
    static BEST: std::sync::LazyLock<Level> = std::sync::LazyLock::new(|| {
        if !(has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")) {
            Level::Portable
        } else if has!("avx512f") && has!("avx512vbmi2") {
            // Processors from before VBMI2 lower their clock for AVX-512.
            Level::Avx512
        } else {
            Level::Avx2
        }
    });
    #[cfg(test)]
    return ALLOWED.get().min(*BEST);
    #[cfg(not(test))]
    *BEST
}

#[cfg(test)]
thread_local! {
    static ALLOWED: std::cell::Cell<Level> = const { std::cell::Cell::new(Level::Avx512) };
}

/// Runs a test on this thread with each choice of instructions that the processor has.
#[cfg(test)]
pub(crate) fn with_each_instruction_set(mut test: impl FnMut()) {
    for level in [Level::Portable, Level::Avx2, Level::Avx512] {
        ALLOWED.set(level);
        test();
    }
}

//! The one place that chooses instructions at run time.
#![allow(unsafe_code)]

use wide::u8x16;

/// The instructions that were chosen, for the few operations that the compiler does not find by itself.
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

    /// Sixteen look-ups in a table. An index from 128 on gives 0, and one from 16 to 127 gives any value.
    #[inline(always)]
    pub fn look_up(self, table: impl Into<u8x16>, indices: u8x16) -> u8x16 {
        let table = table.into();
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            use bytemuck::cast;
            // SAFETY: the flag is set only on a processor with AVX2, which includes SSSE3.
            return cast(unsafe { std::arch::x86_64::_mm_shuffle_epi8(cast(table), cast(indices)) });
        }
        table.shuffle(indices)
    }
}

/// Runs `work` with AVX2 and the bit instructions of its generation, if the processor has them. Only code that is
/// inlined into `work` gains, so mark it `#[inline(always)]`. ARM always has NEON, and needs no choice.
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
        if has_avx2() { unsafe { with_avx2(work) } } else { without_avx2(work) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    work(Cpu::PORTABLE)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    static HAS_ALL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    });
    #[cfg(test)]
    if IS_PORTABLE.get() {
        return false;
    }
    *HAS_ALL
}

#[cfg(test)]
thread_local! {
    static IS_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Makes this thread take the fallback during `work`.
#[cfg(test)]
pub(crate) fn with_portable_instructions<T>(work: impl FnOnce() -> T) -> T {
    IS_PORTABLE.set(true);
    let result = work();
    IS_PORTABLE.set(false);
    result
}

//! The one place that chooses instructions at run time.
#![allow(unsafe_code)]

/// Runs `work` with AVX2 and the bit instructions of its generation, if the processor has them. Only code that is
/// inlined into `work` gains, so mark it `#[inline(always)]`. ARM always has NEON, and needs no choice.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        use std::arch::is_x86_feature_detected as has;
        static HAS_ALL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
        });
        if *HAS_ALL {
            // SAFETY: the processor has every feature that the function enables.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

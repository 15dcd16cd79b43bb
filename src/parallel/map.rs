//! The pipeline for independent jobs: one parallel stage, with the results in order.

use std::any::Any;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::pipeline::{Feed, Stages, run_stages};
use super::pool::Pool;
use crate::error::Error;

/// Jobs and results are boxed, so that the pipeline is compiled once for all of them.
type Boxed = Box<dyn Any + Send>;

struct Map;

impl Stages for Map {
    type Job = Box<dyn FnOnce() -> Boxed + Send>;
    type Worked = Boxed;
    type Carry = ();
    type Sequenced = Boxed;
    type Done = Boxed;

    fn is_light(&self, _: &Self::Job) -> bool {
        false
    }

    fn work(&self, job: Self::Job) -> Boxed {
        job()
    }

    fn sequence(&self, (): &mut (), worked: Boxed) -> Boxed {
        worked
    }

    fn finish(&self, sequenced: Boxed) -> Boxed {
        sequenced
    }
}

/// Runs `work` on every job, and gives the results to `sink` in order. Returns what `sink` broke with.
pub(crate) fn map_in_order<J: Send + 'static, D: Send + 'static, B>(
    pool: &Arc<Pool>,
    jobs_per_thread: usize,
    jobs: impl Iterator<Item = J> + Send + 'static,
    work: impl Fn(J) -> D + Send + Sync + 'static,
    mut sink: impl FnMut(D) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    let (work, mut reason) = (Arc::new(work), None);
    let jobs = jobs.map(move |job| -> Feed<<Map as Stages>::Job> {
        let work = Arc::clone(&work);
        Feed::Job(Box::new(move || Box::new(work(job))))
    });
    run_stages(pool, jobs_per_thread, Arc::new(Map), (), Box::new(jobs), &mut |done| {
        sink(*done.downcast().expect("the type that `work` returns"))
            .map_break(|it| reason = Some(it))
    })?;
    Ok(reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_a_panic_ends_the_run_after_them() {
        for threads in [1, 2, 7] {
            let (pool, mut seen) =
                (Arc::new(Pool::new(std::num::NonZeroUsize::new(threads))), Vec::new());
            let square = |job: u32| if job == 300 { panic!("on purpose") } else { job * job };
            let end = map_in_order(&pool, 2, 0..500, square, |done| {
                seen.push(done);
                ControlFlow::<()>::Continue(())
            });
            assert_eq!(seen, (0..300).map(|job| job * job).collect::<Vec<_>>());
            assert!(matches!(end, Err(Error::Worker(_))));
        }
    }
}

//! Runs the census on all threads, and delivers its findings in order.

use std::ops::{ControlFlow, Range};

use super::solver::Solver;
use crate::error::Error;
use crate::parallel::{JOBS_PER_THREAD, Weighed, map_in_order};
use crate::traffic::census::findings::{Cluster, Findings, Records};
use crate::traffic::census::survey::{Scope, survey};

impl Solver {
    /// Gives `visit` the findings of each part. Returns the records for each number of vehicles.
    pub(crate) fn census(
        &self,
        scope: Scope,
        parts: Range<u64>,
        visit: &mut dyn FnMut(&Findings) -> Result<(), Error>,
    ) -> Result<Vec<Records>, Error> {
        let thresholds = Default::default();
        let work = move |part| {
            let found = survey(&scope, part, &thresholds);
            let clusters = found.minimal.capacity() + found.other_deep.capacity();
            Weighed { bytes: size_of_val(&found) + clusters * size_of::<Cluster>(), result: found }
        };
        let mut records = Findings::default().records;
        let failure = map_in_order(self.shared_pool(), JOBS_PER_THREAD, parts, work, |found| {
            for (total, part) in records.iter_mut().zip(&found.records) {
                total.absorb(part);
            }
            visit(&found).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })?;
        match failure {
            Some(error) => Err(error),
            None => Ok(records.into()),
        }
    }
}

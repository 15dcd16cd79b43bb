//! The text of `--stats`.

use std::time::Duration;

use crate::api::Summary;

pub(super) fn describe(summary: &Summary, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64();
    let megabytes = summary.bytes() as f64 / 1e6;
    let [cutting, sequencing, writing] =
        [summary.costs.cutting, summary.costs.sequencing, summary.costs.writing]
            .map(|time| 100.0 * time.as_secs_f64() / seconds);
    let states = summary.states_expanded();
    format!(
        "scenarios: {} in {seconds:.3} s, {:.0} scenarios/s\ninput: {megabytes:.1} MB, {:.1} \
         MB/s\nstates expanded: {states}\nserial share of the time: cutter {cutting:.2}%, \
         sequencer {sequencing:.2}%, writer {writing:.2}%\ncounters: states={states}",
        summary.scenarios(),
        summary.scenarios() as f64 / seconds,
        megabytes / seconds,
    )
}

//! The text that `stress` prints.

use std::path::Path;

use crate::harness::{
    Coverage, Find, Program, Replays, RoundResult, Rounds, RunLimits, Verdict, quote_command,
};
use crate::parallel::Budget;
use crate::puzzle::{Explain, StressTest, Trap};
use crate::sys::join_command;
use crate::text::{Lines, counted, push_escaped};

const SHOWN_LINES: usize = 40;
const SHOWN_PICTURE_LINES: usize = 120;

pub(super) fn round_name<P: StressTest>(rounds: &Rounds<P>, round: usize) -> String {
    match rounds.trap(round) {
        Some(trap) => format!("run {} (trap {})", round + 1, trap.name),
        None => format!("run {} (profile {})", round + 1, rounds.profile(round).name()),
    }
}

/// Such as `3 scenarios of up to 70000 paths`.
fn size_of_batch<P: StressTest>(batch: &[P::Scenario]) -> String {
    let largest = batch.iter().filter_map(|scenario| P::measure(scenario, P::MAIN_SIZE)).max().unwrap_or(0);
    let bound = if batch.len() > 1 { "up to " } else { "" };
    format!("{} of {bound}{}", counted(batch.len(), "scenario"), counted(largest, P::MAIN_SIZE.unit()))
}

pub(super) fn trap_line<P: StressTest>(trap: &Trap<P::Scenario>, batch: &[P::Scenario]) -> String {
    format!("The trap {} ({}) catches {}.\n", trap.name, size_of_batch::<P>(batch), trap.catches)
}

/// The verdict AC, with what it covers and what it does not.
pub(super) fn accepted<P: StressTest>(rounds: &Rounds<P>, coverage: &Coverage, seed: u64) -> String {
    let passed = || {
        coverage.results.iter().filter_map(|(&round, result)| match result {
            RoundResult::Passed(scenarios @ 1..) => Some((round, *scenarios)),
            _ => None,
        })
    };
    let [scenarios, runs] = [(passed().map(|(_, count)| count).sum(), "scenario"), (passed().count(), "run")]
        .map(|(count, noun)| counted(count, noun));
    let traps = |fits: &dyn Fn(Option<&RoundResult>) -> bool| {
        let inputs = rounds.traps.iter().enumerate().filter(|(round, _)| fits(coverage.results.get(round)));
        let mut names: Vec<_> = inputs.map(|(_, input)| input.trap.name.as_str()).collect();
        names.dedup();
        names
    };
    let (all, open) =
        (traps(&|_| true).len(), traps(&|result| !matches!(result, Some(RoundResult::Passed(_)))).len());
    let random = passed().filter(|&(round, _)| rounds.trap(round).is_none()).count();
    let mut text = format!("AC: {scenarios} in {runs}, seed {seed}\n");
    text += &format!(
        "covered: {} of {} traps, and {}\n",
        all - open,
        all + rounds.traps_left_out,
        counted(random, "random run")
    );
    if rounds.traps_left_out > 0 {
        text +=
            &format!("not covered: {}, left out by the options\n", counted(rounds.traps_left_out, "trap"));
    }
    let unplayed = traps(&|result| matches!(result, None | Some(RoundResult::TooLong(_))));
    if !unplayed.is_empty() {
        text += &format!(
            "not covered: time ran out before these traps, so give a longer --duration: {}\n",
            unplayed.join(", ")
        );
    }
    for verdict in Verdict::FAILURES {
        let count = coverage
            .results
            .values()
            .filter(|&&result| result == RoundResult::SkippedVerdict(verdict))
            .count();
        if count > 0 {
            text += &format!(
                "not covered: {} that ended in {}, which was skipped\n",
                counted(count, "run"),
                verdict.code()
            );
        }
    }
    text
}

pub(super) fn describe<P: StressTest + Explain>(
    find: &Find<P::Scenario>,
    Replays { runs, failed }: Replays,
) -> String {
    let mut text = format!("{}, shrunk to {}", find.run.verdict.code(), size_of_batch::<P>(&find.batch));
    if !find.run.detail.is_empty() {
        text += &format!(": the program {}", find.run.detail);
    }
    if failed < runs {
        text += &format!(
            "\nThis failure is unsteady: the input failed in {failed} of {runs} further runs, so a replay may pass."
        );
    }
    if find.run.may_write_elsewhere && find.run.verdict == Verdict::WrongAnswer {
        text += "\nIt printed nothing; if it writes a file, put {output} in its command.";
    }
    text += &format!("\n\ninput:\n{}\n", excerpt(&find.text.input));
    let shown = find.mismatch.as_ref().map_or(find.batch.len() - 1, |(index, _)| *index);
    let picture = Budget::unlimited(|budget| P::draw(&find.batch[shown], budget))
        .to_text(&format!("Scenario {}", shown + 1));
    text.extend(picture.split_inclusive('\n').take(SHOWN_PICTURE_LINES));
    text += &match &find.mismatch {
        Some((_, mismatch)) => format!("\n{mismatch}\n"),
        None => format!("\nexpected:\n{}found:\n{}", excerpt(&find.text.answers), excerpt(&find.run.output)),
    };
    if !find.run.errors.is_empty() {
        let surplus = Lines::new(&find.run.errors).count().saturating_sub(SHOWN_LINES);
        let start = Lines::new(&find.run.errors).nth(surplus).map_or(0, |line| line.start);
        text += &format!("\nthe end of its standard error:\n{}", excerpt(&find.run.errors[start..]));
    }
    text
}

/// The saved files, and a command that gives the same verdict until the bug is mended.
pub(super) fn saved(input: &Path, program: &Program, limits: RunLimits) -> String {
    // A name that starts with a dash would be taken for an option.
    let input =
        if input.to_string_lossy().starts_with('-') { Path::new(".").join(input) } else { input.into() };
    let files = ["in", "ans", "out"].map(|extension| input.with_extension(extension).into());
    let own = std::env::args_os().next().unwrap_or("throughway".into());
    let time_limit = humantime::format_duration(limits.cpu).to_string().replace(' ', "");
    let mut replay = vec![own, "grade".into(), input.into(), "--time-limit".into(), time_limit.into()];
    for (flag, limit) in [("--memory-limit", limits.memory_bytes), ("--stack-limit", limits.stack_bytes)] {
        replay.extend(limit.into_iter().flat_map(|bytes| [flag.into(), bytes.to_string().into()]));
    }
    replay.extend(["--cmd".into(), join_command(&program.words).into()]);
    format!("\nsaved:  {}\nreplay: {}\n", quote_command(&files), quote_command(&replay))
}

/// The first lines of a text, safe for a terminal.
fn excerpt(bytes: &[u8]) -> String {
    let mut text = String::new();
    let mut lines = Lines::new(bytes);
    for line in lines.by_ref().take(SHOWN_LINES) {
        let is_cut = push_escaped(&mut text, line.text, 160);
        text += if is_cut { "...\n" } else { "\n" };
    }
    match lines.count() {
        0 if text.is_empty() => "(nothing)\n".into(),
        0 => text,
        more => text + &format!("({} more)\n", counted(more, "line")),
    }
}

//! The text that `stress` prints.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::api::Flaw;
use crate::cli::options::as_argument;
use crate::harness::{
    Coverage, Examined, Execution, Find, Origin, Program, RoundResult, Rounds, RunLimits, Slowest,
    SlowestRequest, Stop, Verdict, error_excerpt, excerpt, quote_command,
};
use crate::puzzle::{Mismatch, OutOfScope, Request, StressTest, Trap};
use crate::sys::join_command;
use crate::text::{Lines, counted, quoted, spell_number};

const SHOWN_LINES: usize = 18;
const LARGE_INPUT_LINES: usize = 40;

/// A trap is named only with `names_trap`, since its name suggests a cause.
pub(super) fn round_name<P: StressTest>(
    rounds: &Rounds<P>,
    round: usize,
    names_trap: bool,
) -> String {
    let origin = match rounds.origin(round) {
        Origin::Saved(path) => format!("saved find {path}"),
        Origin::Trap(trap) if names_trap => format!("trap {}", trap.name),
        Origin::Trap(_) => "a trap".into(),
        Origin::Profile(profile) => format!("profile {}", profile.name()),
        Origin::Generator(seed) => format!("the generator's seed {seed}"),
    };
    format!("run {} ({origin})", round + 1)
}

/// Such as `3 scenarios of up to 70000 paths`.
fn size_of_batch<P: StressTest>(batch: &[P::Scenario]) -> String {
    let largest =
        batch.iter().filter_map(|scenario| P::measure(scenario, P::MAIN_SIZE)).max().unwrap_or(0);
    let bound = if batch.len() > 1 { "up to " } else { "" };
    format!(
        "{} of {bound}{}",
        counted(batch.len(), "scenario"),
        counted(largest, P::MAIN_SIZE.unit())
    )
}

/// Names the trap of a find if its `cause` is shown, or if the find is one of size, which a user
/// may want to skip.
pub(super) fn trap_line<S>(trap: &Trap<S>, find: &Find<S>, cause: Option<&str>) -> String {
    let is_large = find.run.verdict.is_over_limit()
        || Lines::new(&find.batch.input).count() > LARGE_INPUT_LINES;
    match cause {
        Some(cause) => format!(
            "\nLikely cause: how it handles {cause}, as it is right on other scenarios.\nTo test \
             without such scenarios, give --skip {}.\n",
            trap.name
        ),
        None if is_large => format!("\nTo test without this input, give --skip {}.\n", trap.name),
        None => String::new(),
    }
}

/// Says so if a find from the user's own input is one that `stress` would not have made.
pub(super) fn scope_line<P: StressTest>(
    find: &Find<P::Scenario>,
    request: &Request<P::Options>,
) -> String {
    match find.scenarios().iter().find_map(|scenario| P::out_of_scope(scenario, request)) {
        Some(OutOfScope::Excess(excess)) => {
            format!("\nThis input is beyond the statement, since it has {excess}.\n")
        }
        Some(OutOfScope::HouseRule(feature)) => {
            format!(
                "\nThe expected answer may rest on a house rule, since the input has {feature}. \
                 The statement does not settle that.\n"
            )
        }
        None => String::new(),
    }
}

/// The verdict AC, with what it covers and what it does not.
pub(super) fn accepted<P: StressTest>(rounds: &Rounds<P>, covered: &Coverage) -> String {
    let scenarios = counted(passed(covered).map(|(_, count)| count).sum(), "scenario");
    let runs = counted(passed(covered).count(), "run");
    format!(
        "AC: {scenarios} in {runs}, seed {}\n{}",
        rounds.request.seed,
        coverage(rounds, covered)
    )
}

/// Each round that has passed, and its number of scenarios.
fn passed(coverage: &Coverage) -> impl Iterator<Item = (usize, usize)> {
    coverage.results.iter().filter_map(|(&round, result)| match result {
        RoundResult::Passed(scenarios @ 1..) => Some((round, *scenarios)),
        _ => None,
    })
}

pub(super) fn coverage<P: StressTest>(rounds: &Rounds<P>, coverage: &Coverage) -> String {
    let traps = |fits: &dyn Fn(Option<&RoundResult>) -> bool| {
        let inputs = rounds
            .traps
            .iter()
            .enumerate()
            .skip(rounds.saved)
            .filter(|(round, _)| fits(coverage.results.get(round)));
        let mut names: Vec<_> = inputs.map(|(_, input)| input.trap.name.as_str()).collect();
        names.dedup();
        names
    };
    let all = traps(&|_| true).len();
    let open = traps(&|result| !matches!(result, Some(RoundResult::Passed(_)))).len();
    let replayed = passed(coverage).filter(|&(round, _)| round < rounds.saved).count();
    let random = passed(coverage).filter(|&(round, _)| rounds.trap(round).is_none()).count();
    let mut text = format!(
        "covered: {}{} of {} traps, and {}\n",
        if replayed > 0 { counted(replayed, "saved find") + ", " } else { String::new() },
        all - open,
        all + rounds.traps_left_out,
        counted(random, if rounds.generator.is_some() { "generated input" } else { "random run" })
    );
    if rounds.traps_left_out > 0 {
        text += &format!(
            "not covered: {}, left out by the options\n",
            counted(rounds.traps_left_out, "trap")
        );
    }
    let unplayed = traps(&|result| matches!(result, None | Some(RoundResult::TooLong)));
    if !unplayed.is_empty() {
        let reason = if coverage.has_left_long_traps {
            "these traps follow a long one that timed out, so give --skip TLE"
        } else {
            "time ran out before these traps, so give a longer --duration"
        };
        text += &format!("not covered: {reason}: {}\n", unplayed.join(", "));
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

/// The verdict, the input, and what was expected and found.
pub(super) fn describe<P: StressTest>(examined: &Examined<P::Scenario>) -> String {
    let Examined { find, has_shrunk, stop, replays } = examined;
    let link = if *has_shrunk { ", shrunk to" } else { " on" };
    let mut text =
        format!("{}{link} {}", find.run.verdict.code(), size_of_batch::<P>(find.scenarios()));
    if !find.run.detail.is_empty() {
        text += &format!(": the program {}", find.run.detail);
    }
    text += match stop {
        Stop::Smallest if *has_shrunk => "",
        Stop::Smallest => "\nNo smaller input that was tried fails in the same way.",
        Stop::TimeIsUp => "\nShrinking stopped at --shrink-time, so a smaller input may fail too.",
        Stop::TooManyTimeOuts => {
            "\nShrinking stopped, because each run that times out takes so long."
        }
        Stop::ProgramOnlyWaits => "\nIt was not shrunk, because the program only waits.",
        Stop::Unsteady => "\nThe whole input is kept, because a smaller one failed less often.",
    };
    if replays.is_unsteady() {
        text += &format!(
            "\nThis failure is unsteady: the input failed in {} of {} further runs, so a replay \
             may pass.",
            replays.failed, replays.runs
        );
    }
    if find.run.is_unsteady {
        text += &format!("\n{}.", Execution::UNSTEADY);
    }
    if find.run.verdict == Verdict::WrongAnswer
        && let Some(silence) = &find.run.silence
    {
        text += &format!("\n{silence}.");
    }
    text += &format!(
        "\n\ninput:\n{}\n{}",
        excerpt(&find.batch.input, SHOWN_LINES),
        expected_and_found(find)
    );
    if !find.run.errors.trim_ascii().is_empty() {
        text += &format!("\nits standard error:\n{}", error_excerpt(&find.run.errors));
    }
    text
}

fn expected_and_found<S>(find: &Find<S>) -> String {
    let output = &find.run.output;
    let answers = find.batch.judge.model_output();
    let on_one_line = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        quoted(text.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes())
    };
    let flaw = find.run.judgement.as_ref().and_then(|judgement| judgement.flaw.as_ref());
    match (find.run.verdict, flaw) {
        (Verdict::WrongAnswer, Some(Flaw::Answer(_, mismatch) | Flaw::Surplus(mismatch))) => {
            format!("{mismatch}\n")
        }
        (Verdict::WrongAnswer, Some(Flaw::List(_, reason) | Flaw::Lists(reason))) => {
            let expected = format!("for example {}", on_one_line(&answers));
            format!(
                "{}\n",
                Mismatch { line: 1, expected, found: on_one_line(output), reason: reason.clone() }
            )
        }
        _ => format!(
            "expected:\n{}found:\n{}",
            excerpt(&answers, SHOWN_LINES / 3),
            excerpt(output, SHOWN_LINES / 3)
        ),
    }
}

/// The costs of the costliest scenarios, which have been saved at these paths.
pub(super) fn slowest<S>(
    slowest: &Slowest<S>,
    paths: &[PathBuf],
    request: &SlowestRequest,
) -> String {
    let milliseconds = |seconds: f64| format!("{:.3} ms", 1e3 * seconds);
    let spell = |cost: f64| match &request.counter {
        _ if cost == f64::INFINITY => "over --time-limit".into(),
        Some(name) => format!("{} {name}", spell_number(cost)),
        None => milliseconds(cost),
    };
    let scenarios = counted(slowest.measured, "scenario");
    let mut text = match &request.counter {
        Some(name) => format!("counted {name} on {scenarios}\n"),
        None => format!(
            "timed {scenarios}, in CPU time without a start-up of {}\n",
            milliseconds(slowest.start_up)
        ),
    };
    if let Some([median, worst]) = slowest.random_costs {
        let count = slowest.random_count;
        text += &format!(
            "{count} random ones: the median takes {}, and the worst {}\n",
            spell(median),
            spell(worst)
        );
    }
    for (found, path) in slowest.found.iter().zip(paths) {
        text += &format!("{}: {}", quote_command(&[path.into()]), spell(found.cost));
        if let Some([median, _]) = slowest.random_costs
            && median > 0.0
            && found.cost.is_finite()
        {
            let ratio = found.cost / median;
            text += &format!(
                ", {ratio:.decimals$} times the median",
                decimals = usize::from(ratio < 10.0)
            );
        }
        text.push('\n');
    }
    if paths.len() < request.keep {
        text += &format!(
            "{} cost more than the median\n",
            match paths.len() {
                0 => "nothing is saved, as no scenario".into(),
                count => format!("only {}", counted(count, "group")),
            }
        );
    }
    text
}

/// The saved files, the input first, and a command that gives the same verdict until the bug is
/// mended.
pub(super) fn saved(
    paths: &[PathBuf],
    program: &Program,
    limits: RunLimits,
    options: Vec<OsString>,
) -> String {
    let files: Vec<_> = paths.iter().map(|path| as_argument(path)).collect();
    let own = std::env::args_os().next().unwrap_or("throughway".into());
    let time_limit = humantime::format_duration(limits.cpu).to_string().replace(' ', "");
    let mut replay =
        vec![own, "grade".into(), files[0].clone(), "--time-limit".into(), time_limit.into()];
    replay.extend(options);
    for (flag, limit) in
        [("--memory-limit", limits.memory_bytes), ("--stack-limit", limits.stack_bytes)]
    {
        if let Some(bytes) = limit {
            replay.extend([flag.into(), bytes.to_string().into()]);
        }
    }
    if let Some(name) = &program.output_file {
        replay.extend(["--output-file".into(), as_argument(name)]);
    }
    replay.extend(["--cmd".into(), join_command(&program.words).into()]);
    format!("\nsaved:  {}\nreplay: {}\n", quote_command(&files), quote_command(&replay))
}

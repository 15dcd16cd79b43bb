//! `throughway compare`

use std::ffi::OsString;
use std::io;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::commands::entrant;
use super::console::{Console, say};
use super::exit::{ERROR, Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Threads, duration, is_stdin, one_of, reading_arguments};
use super::output::{Outputs, print_verdict, refuse_other_image};
use super::programs::{Exports, MemoryLimits, Programs, program_files, verdict_code};
use crate::api::{Describe, Registered, with_puzzle};
use crate::error::Error;
use crate::harness::{
    Abscissa, Case, Clock, Entrant, Hardness, MIN_ROUNDS, Program, Race, Ranking, Workspace, quote_command,
};
use crate::input::Input;
use crate::puzzle::Measure;
use crate::text::counted;

const USUAL_RUNS: u32 = 5;
/// On a noisy machine, an interval needs about this many rounds to show a difference of a fifth.
const RUNS_WITH_REFERENCE: u32 = 30;

/// The words that start throughway, where it is not the program of this process. That program times itself.
pub(super) static LAUNCHER: std::sync::OnceLock<Vec<OsString>> = std::sync::OnceLock::new();

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  throughway compare boards.in --cmd ./bfs --cmd 'python3 astar.py'
  throughway compare mazes.in --cmd ./mine -j 1 --runs 10 --export-markdown race.md
  throughway compare boards.in --reference ./old --cmd ./new --fail-slower 10%
  throughway compare small.in medium.in large.in --cmd ./mine --export-svg scaling.svg
  throughway compare boards.in --cmd ./mine --per-scenario --slowest 5")]
pub(super) struct Arguments {
    /// Inputs; each program gets each on its standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Give every ratio against this program, with a 95% interval; throughway is then not timed
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, requires = "commands")]
    reference: Option<String>,
    /// Exit with 1 if a program is slower than the reference by more than this, such as 10%, and with 2 if that stays open
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "reference", allow_hyphen_values = true)]
    fail_slower: Option<f64>,
    /// The time that ranks the programs, and that --fail-slower holds to its limit
    #[arg(long, default_value = "wall", value_parser = one_of(Clock::ALL, Clock::name))]
    measure: Clock,
    /// List each program's N slowest scenarios
    #[arg(long, value_name = "N", requires = "per_scenario", value_parser = clap::value_parser!(u32).range(1..))]
    slowest: Option<u32>,
    /// Timed runs of each program [default: 5, or 30 with --reference; --fail-slower adds more while it cannot tell, up to 480]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Untimed runs after the one that checks the answers
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u32,
    /// The CPU time that one run may take
    #[arg(long, value_name = "DURATION", value_parser = duration, default_value = "60s")]
    time_limit: Duration,
    #[command(flatten)]
    memory: MemoryLimits,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    exports: Exports,
    /// Give the exports a row for each scenario
    #[arg(long, requires = "per_scenario")]
    export_scenarios: bool,
    /// Plot time and memory against the size of the inputs, or as bars for one input
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
    /// What the plot's horizontal axis shows; depth and size are the means of what `stats` counts [default: bytes]
    #[arg(long, requires = "export_svg", value_parser = one_of(Abscissa::ALL, Abscissa::name))]
    axis: Option<Abscissa>,
}

/// `10%` as the share 0.1. Without the sign, `0.1` could mean either.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    number
        .filter(|it| it.is_finite() && *it >= 0.0)
        .map(|it| it / 100.0)
        .ok_or("expected a percentage from 0% up, with its sign, such as 10%")
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let has_reference = self.reference.is_some();
        let runs = self.runs.unwrap_or(if has_reference { RUNS_WITH_REFERENCE } else { USUAL_RUNS });
        if has_reference && (runs as usize) < MIN_ROUNDS {
            return Err(Failure::Message(format!(
                "an interval against --reference needs --runs {MIN_ROUNDS} or more"
            )));
        }
        let svg = self.export_svg.as_deref();
        refuse_other_image(svg)?;
        let workspace = Workspace::current()?;
        let reference =
            self.reference.as_deref().map(|command| entrant(command, None, &workspace)).transpose()?;
        let entrants: Vec<_> =
            reference.into_iter().chain(self.programs.commands.entrants(&workspace)?).collect();
        let mut outputs = Outputs::beside(
            self.files.iter().cloned().chain(entrants.iter().flat_map(|it| program_files(&it.program))),
        );
        let exports = self.exports.open(&mut outputs)?;
        let chart = outputs.open_optional(svg)?;
        let is_quiet = self.exports.take_stdout() || svg.is_some_and(is_stdin);
        if !is_quiet {
            outputs.claim(None)?;
        }
        let race = Race {
            clock: self.measure,
            gate: self.fail_slower.filter(|_| self.runs.is_none()),
            warmups: self.warmup,
            runs,
            limits: self.memory.with_time(self.time_limit),
            has_reference,
        };
        let mut ranking = Ranking::new(has_reference, self.measure, self.export_scenarios);
        for (index, file) in self.files.iter().enumerate() {
            let text = self.race(&race, file, entrants.clone(), &workspace, &mut ranking)?;
            if !is_quiet {
                print_verdict(&format!("{}{text}", if index > 0 { "\n" } else { "" }), SUCCESS)?;
            }
        }
        exports.write(&ranking)?;
        if let Some(chart) = chart {
            chart.write_whole(ranking.to_svg(self.axis.unwrap_or(Abscissa::Bytes)).as_bytes())?;
        }
        let too_slow = self.fail_slower.map(|share| ranking.slower_by(share)).unwrap_or_default();
        let open = self.fail_slower.map(|share| ranking.open_at(share)).unwrap_or_default();
        let code = match verdict_code(ranking.verdict()) {
            _ if !too_slow.is_empty() => NEGATIVE_VERDICT,
            SUCCESS if !open.is_empty() => ERROR,
            code => code,
        };
        let findings = too_slow + &open;
        if is_quiet {
            findings.lines().for_each(say);
            return Ok(code);
        }
        print_verdict(&findings, code)
    }

    /// Races the programs on one input, and returns the results as text.
    fn race(
        &self,
        race: &Race,
        file: &Path,
        mut entrants: Vec<Entrant>,
        workspace: &Arc<Workspace>,
        ranking: &mut Ranking,
    ) -> Result<String, Failure> {
        // Each input gets a new pool, whose threads end and free their tables before the race.
        let case = self.programs.prepare(file, &entrants, &self.threads.solver())?;
        let hardness = if self.slowest.is_some()
            || self.export_scenarios
            || matches!(self.axis, Some(Abscissa::Depth | Abscissa::Size))
        {
            self.hardness(file, &case)?
        } else {
            Vec::new()
        };
        if !race.has_reference {
            entrants.insert(0, self.own_entrant(&case, workspace)?);
        }
        let console = Console::with_steps(u64::from(race.warmups) + u64::from(race.runs) + 1);
        let results = race.run(&entrants, &case, &|planned| console.step_of(planned));
        console.close();
        let table = ranking.add(&case, results?, hardness);
        Ok(table
            + &self
                .slowest
                .map(|count| ranking.slowest(count as usize, &|numbers| extraction(file, &case, numbers)))
                .unwrap_or_default())
    }

    fn own_entrant(&self, case: &Case, workspace: &Arc<Workspace>) -> io::Result<Entrant> {
        let mut arguments = self.threads.threads.map_or("solve".into(), |count| format!("solve -j {count}"));
        arguments += if self.programs.moves { " --format csv" } else { "" };
        let words = arguments.split(' ').map(String::from).chain(reading_arguments(&case.reading));
        let launcher = LAUNCHER
            .get()
            .cloned()
            .map_or_else(|| std::env::current_exe().map(|path| vec![path.into()]), Ok)?;
        let words = launcher.into_iter().chain(words.map(OsString::from)).collect();
        let program = Program { times_itself: LAUNCHER.get().is_some(), ..Program::new(words, workspace) };
        let command = format!("throughway {arguments}");
        Ok(Entrant { name: command.clone(), command, program })
    }

    fn hardness(&self, file: &Path, case: &Case) -> Result<Vec<Hardness>, Error> {
        let run = self
            .threads
            .solver()
            .on_warning(drop)
            .reading_as(case.own_reading.clone())
            .open(Input::open(file)?)?;
        let (depth_unit, size_unit) = with_puzzle!(run.puzzle(), P => (P::depth_unit(P::options(&case.own_reading.options)), P::MAIN_SIZE.unit()));
        let mut all = Vec::new();
        run.describe(&Describe { depth: true, ..Describe::default() }, &mut |_, facts| {
            let depth = facts.depth.map_or("no solution".into(), |depth| counted(depth, depth_unit));
            let words = format!("{depth}, {}", counted(facts.size, size_unit));
            all.push(Hardness { size: facts.size, depth: facts.depth, words });
            Ok(())
        })?;
        Ok(all)
    }
}

/// The `filter` command that writes these scenarios of a file.
fn extraction(file: &Path, case: &Case, numbers: &[usize]) -> String {
    // A name that starts with a dash would be taken for an option.
    let file = if file.to_string_lossy().starts_with('-') { Path::new(".").join(file) } else { file.into() };
    let numbers = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut words =
        vec!["throughway".into(), "filter".into(), file.into(), "--scenario".into(), OsString::from(numbers)];
    words.extend(
        reading_arguments(&case.own_reading)
            .into_iter()
            .skip(1)
            .flat_map(|it| it.split('=').map(OsString::from).collect::<Vec<_>>()),
    );
    words.extend(["--to", "exit-grid"].map(OsString::from).into_iter().filter(|_| !case.has_judge_text));
    quote_command(&words)
}

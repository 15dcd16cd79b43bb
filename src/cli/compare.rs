//! `throughway compare`

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::commands::entrant;
use super::console::{Console, say};
use super::exit::{ERROR, Failure, NEGATIVE_VERDICT, Outcome, SUCCESS};
use super::options::{Threads, duration, is_stdin, one_of, reading_arguments};
use super::output::{Outputs, print_unless_closed, print_verdict, refuse_other_image};
use super::partial::PartialResults;
use super::programs::{Exports, MemoryLimits, Programs, program_files, verdict_code};
use crate::api::{Describe, Registered, with_puzzle};
use crate::error::Error;
use crate::harness::{
    Abscissa, Baseline, Case, Entrant, Hardness, MIN_ROUNDS, Measures, Program, Race, Ranking,
    quote_command,
};
use crate::input::Input;
use crate::puzzle::{Measure, Select};
use crate::sys::OnInterrupt;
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
  throughway compare boards.in --cmd ./mine --per-scenario --slowest 5
  throughway compare boards.in --cmd ./astar --cmd ./ida --per-scenario --counter nodes --export-svg study.svg
  throughway compare boards.in --cmd ./mine --baseline main.json --measure nodes --fail-slower 0%")]
#[command(group = clap::ArgGroup::new("any_reference").args(["reference", "baseline"]))]
pub(super) struct Arguments {
    /// Inputs; each program gets each on its standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    programs: Programs,
    /// Give every ratio against this program, with a 95% interval; throughway is then not timed
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, requires = "commands")]
    reference: Option<String>,
    /// Hold each program against the one of its name in an earlier --export-json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit with 1 if a program is slower than the reference by more than this, such as 10%, and with 2 if that stays open
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "any_reference", allow_hyphen_values = true)]
    fail_slower: Option<f64>,
    /// Report the last NAME=NUMBER or NAME: NUMBER that each run writes to standard error; throughway's own is states
    #[arg(long = "counter", value_name = "NAME", value_parser = counter_name)]
    counters: Vec<String>,
    /// What ranks the programs, and what --fail-slower holds to its limit: wall, cpu, or a counter's name
    #[arg(long, value_name = "NAME", default_value = "wall", value_parser = counter_name)]
    measure: String,
    /// List each program's N slowest scenarios
    #[arg(long, value_name = "N", requires = "per_scenario", value_parser = clap::value_parser!(u32).range(1..))]
    slowest: Option<u32>,
    /// Timed runs of each program [default: 5, or 30 with a reference; up to 480 while --fail-slower cannot tell, and 2 for a steady counter]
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
    /// Plot time and memory against the size of the inputs, or as bars for one input; with --per-scenario, a cactus plot and the medians by depth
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

fn counter_name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|it| it.is_alphanumeric() || "_-. ".contains(it));
    is_plain.then(|| text.into()).ok_or("expected a name that starts with a letter, such as nodes")
}

fn locked(ranking: &Mutex<Ranking>) -> MutexGuard<'_, Ranking> {
    ranking.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What stays the same from one input to the next.
struct Field {
    race: Race,
    entrants: Vec<Entrant>,
    baseline: Option<Baseline>,
    /// An interrupt reads it from another thread.
    ranking: Arc<Mutex<Ranking>>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let race = self.race()?;
        let svg = self.export_svg.as_deref();
        refuse_other_image(svg)?;
        let baseline = self
            .baseline
            .as_deref()
            .map(|path| Baseline::read(path, &race.measures))
            .transpose()?;
        let reference =
            self.reference.as_deref().map(|command| entrant(command, None)).transpose()?;
        let entrants: Vec<_> = self.programs.with_output_file(
            reference.into_iter().chain(self.programs.commands.entrants()?).collect(),
        );
        let program_files = entrants.iter().flat_map(|it| program_files(&it.program));
        let mut outputs =
            Outputs::beside(self.files.iter().chain(&self.baseline).cloned().chain(program_files));
        let exports = self.exports.open(&mut outputs)?;
        let chart = outputs.open_optional(svg)?;
        let is_quiet = self.exports.take_stdout() || svg.is_some_and(is_stdin);
        if !is_quiet {
            outputs.claim(None)?;
        }

        let ranking = Ranking::new(
            race.clone(),
            self.programs.per_scenario,
            self.export_scenarios,
            self.files.len(),
        );
        let field = Field { race, entrants, baseline, ranking: Arc::new(Mutex::new(ranking)) };
        self.race_all(&field, is_quiet)?;
        let ranking = locked(&field.ranking);
        exports.write(&*ranking)?;
        if let Some(chart) = chart {
            chart.write_whole(ranking.to_svg(self.axis).as_bytes())?;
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

    fn race(&self) -> Result<Race, Failure> {
        let measures = Measures::new(&self.measure, &self.counters);
        let has_interval = self.reference.is_some() || self.baseline.is_some();
        let runs = self.runs.unwrap_or(if has_interval { RUNS_WITH_REFERENCE } else { USUAL_RUNS })
            as usize;
        if has_interval && runs < MIN_ROUNDS && measures.ranks_by_time() {
            return Err(Failure::Message(format!(
                "an interval against a reference needs --runs {MIN_ROUNDS} or more"
            )));
        }
        Ok(Race {
            // More rounds cannot narrow the baseline's share of an interval.
            gate: self.fail_slower.filter(|_| self.runs.is_none() && self.baseline.is_none()),
            // The first round only checks the answers. A counter needs no warming up.
            untimed: if measures.ranks_by_time() { 1 + self.warmup as usize } else { 0 },
            runs,
            stops_when_steady: !measures.ranks_by_time() && self.runs.is_none(),
            limits: self.memory.with_time(self.time_limit),
            has_reference: self.reference.is_some(),
            measures,
        })
    }

    /// Races on every input, and writes what has finished if that ends early.
    fn race_all(&self, field: &Field, is_quiet: bool) -> Result<(), Failure> {
        let partial = PartialResults {
            exports: self.exports.wanted().map(|(path, format)| (path.into(), format)).collect(),
            chart: self.export_svg.clone().map(|path| (path, self.axis)),
            is_quiet,
        };
        let ranking = Arc::clone(&field.ranking);
        let write_partial = Arc::new(move || partial.write(&mut locked(&ranking)));
        let on_interrupt = Arc::clone(&write_partial);
        let on_interrupt = OnInterrupt::new(move || on_interrupt());
        let ending = self.files.iter().try_for_each(|file| {
            let text = self.race_on(file, field)?;
            Ok(print_unless_closed(if is_quiet { "" } else { &text })?)
        });
        drop(on_interrupt);
        ending.inspect_err(|_| write_partial())
    }

    /// Races the programs on one input, and returns the results as text.
    fn race_on(&self, file: &Path, field: &Field) -> Result<String, Failure> {
        let Field { race, ranking, .. } = field;
        let mut entrants = field.entrants.clone();
        // Each input gets a new pool, whose threads end and free their tables before the race.
        let case = self.programs.prepare(file, &entrants, &self.threads.solver())?;
        if !race.has_reference && (field.baseline.is_none() || entrants.is_empty()) {
            entrants.insert(0, self.own_entrant(&case, &race.measures)?);
        }
        let mut baselines = Vec::new();
        for entrant in &mut entrants {
            entrant.program.counters.clone_from(&race.measures.counters);
            if let Some(baseline) = &field.baseline {
                baselines.push(baseline.samples(&case, &entrant.name, &race.measures)?);
            }
        }
        let needs_hardness = self.programs.per_scenario
            || matches!(self.axis, Some(Abscissa::Depth | Abscissa::Size));
        let hardness = if needs_hardness { self.hardness(file, &case)? } else { Vec::new() };
        locked(ranking).start_input(hardness, baselines);

        let console = Console::with_steps((race.untimed + race.runs) as u64);
        let ending = race.run(&entrants, &case, &mut |results, planned| {
            locked(ranking).update(&case, results);
            console.step_of(planned as u64);
        });
        console.close();
        ending?;
        let mut ranking = locked(ranking);
        let mut text = ranking.finish_input();
        if let Some(count) = self.slowest {
            text += &ranking.slowest(count as usize, &|numbers| extraction(file, &case, numbers));
        }
        Ok(text)
    }

    fn own_entrant(&self, case: &Case, measures: &Measures) -> io::Result<Entrant> {
        let mut arguments =
            self.threads.threads.map_or("solve".into(), |count| format!("solve -j {count}"));
        arguments += if self.programs.moves { " --format csv" } else { "" };
        let words = arguments.split(' ').map(String::from).chain(reading_arguments(&case.reading));
        let words = words.chain((!measures.counters.is_empty()).then(|| "--stats".into()));
        let launcher = LAUNCHER
            .get()
            .cloned()
            .map_or_else(|| std::env::current_exe().map(|path| vec![path.into()]), Ok)?;
        let words = launcher.into_iter().chain(words.map(OsString::from)).collect();
        let command = format!("throughway {arguments}");
        let program = Program {
            times_itself: LAUNCHER.get().is_some(),
            ..Program::new(words, &command, say)
        };
        Ok(Entrant { name: command.clone(), command, program, build: Vec::new(), failure: None })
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
            let depth =
                facts.depth.map_or("no solution".into(), |depth| counted(depth, depth_unit));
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
    let file = if file.to_string_lossy().starts_with('-') {
        Path::new(".").join(file)
    } else {
        file.into()
    };
    let numbers = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut words = vec![
        "throughway".into(),
        "filter".into(),
        file.into(),
        "--scenario".into(),
        OsString::from(numbers),
    ];
    words.extend(
        reading_arguments(&case.own_reading)
            .into_iter()
            .skip(1)
            .flat_map(|it| it.split('=').map(OsString::from).collect::<Vec<_>>()),
    );
    words.extend(
        ["--to", "exit-grid"].map(OsString::from).into_iter().filter(|_| !case.has_judge_text),
    );
    quote_command(&words)
}

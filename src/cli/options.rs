//! Options that several subcommands share, and the parsers of their values.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::Path;

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console::say;
use crate::api::{Options, PuzzleKind, Reading, Solver};
use crate::error::Error;
use crate::input::Input;
use crate::parallel::MAX_THREADS;
use crate::puzzle::{Profile, Request, Size};
use crate::sys::stdin_file;

use crate::traffic::options::{BoardOptions, Metric, parse_size};

/// The headings under which `--help` lists the options of one puzzle.
pub(super) const BOARDS: &str = "Traffic Jam";
pub(super) const ROOMS: &str = "M.A.R.I.";
const MAZES: &str = "Mazes";

/// A puzzle's name as an argument. It wraps the public type, to keep clap out of the library's
/// interface.
#[derive(Clone, Copy)]
pub(super) struct PuzzleName(pub PuzzleKind);

impl clap::ValueEnum for PuzzleName {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: std::sync::LazyLock<Vec<PuzzleName>> =
            std::sync::LazyLock::new(|| PuzzleKind::ALL.iter().copied().map(PuzzleName).collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.name()))
    }
}

/// Parses the name of a profile.
pub(super) fn profile_name() -> impl TypedValueParser<Value = Profile> {
    let help = [
        "Ordinary scenarios of all sizes",
        "Boards of 30 moves and more, long thin mazes, rooms that need every instruction",
        "The corners of the rules",
        "Colliding keys, very many paths, the largest state spaces, repeated scenarios",
    ];
    let values = Profile::ALL
        .iter()
        .zip(help)
        .map(|(profile, help)| PossibleValue::new(profile.name()).help(help));
    PossibleValuesParser::new(values).map(|name| named(Profile::ALL, Profile::name, &name))
}

#[derive(clap::Args)]
pub(super) struct Recognition {
    /// Read the input as this puzzle, whatever it looks like
    #[arg(long)]
    puzzle: Option<PuzzleName>,
    /// The letter of the own car, where it is not the format's usual one
    #[arg(long, value_name = "LETTER", value_parser = letter, help_heading = BOARDS)]
    own: Option<u8>,
    /// The size of every board, where the file leaves it open
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = parse_size, help_heading = BOARDS)]
    size: Option<(usize, usize)>,
    /// What a board's cost counts: slides of any length, or single squares
    #[arg(
        long,
        default_value = "moves",
        value_parser = one_of(Metric::ALL, Metric::name),
        help_heading = BOARDS
    )]
    metric: Metric,
}

/// Parses the name of one of these values.
pub(super) fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name_of: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = all.iter().map(|&value| name_of(value));
    PossibleValuesParser::new(names).map(move |name| named(all, name_of, &name))
}

fn named<T: Copy>(all: &[T], name_of: fn(T) -> &'static str, name: &str) -> T {
    *all.iter().find(|&&value| name_of(value) == name).expect("clap has checked the name")
}

pub(super) fn counter_name(text: &str) -> Result<String, &'static str> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-. ".contains(character);
    if text.starts_with(char::is_alphabetic) && text.chars().all(is_in_name) {
        Ok(text.into())
    } else {
        Err("expected a name that starts with a letter, such as nodes")
    }
}

pub(super) fn letter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        &[letter] if letter.is_ascii_alphabetic() => Ok(letter),
        _ => Err("expected one letter"),
    }
}

impl Recognition {
    pub fn reading(&self) -> Reading {
        let traffic = BoardOptions {
            own_car: self.own,
            size: self.size,
            metric: self.metric,
            ..BoardOptions::default()
        };
        Reading {
            puzzle: self.puzzle.map(|name| name.0),
            options: Options { traffic, ..Options::default() },
        }
    }
}

/// The arguments that make `solve` read its standard input in this way.
pub(super) fn reading_arguments(reading: &Reading) -> Vec<String> {
    let boards = &reading.options.traffic;
    let mut arguments = Vec::new();
    if let Some(puzzle) = reading.puzzle {
        arguments.extend(["--puzzle".into(), puzzle.name().into()]);
    }
    if let Some(letter) = boards.own_car {
        arguments.extend(["--own".into(), char::from(letter).into()]);
    }
    if let Some((rows, columns)) = boards.size {
        arguments.extend(["--size".into(), format!("{rows}x{columns}")]);
    }
    if boards.metric != Metric::Moves {
        arguments.extend(["--metric".into(), boards.metric.name().into()]);
    }
    arguments
}

/// A path as a word of a command. One that starts with a dash would be taken for an option.
pub(super) fn as_argument(path: &Path) -> OsString {
    if path.to_string_lossy().starts_with('-') {
        Path::new(".").join(path).into()
    } else {
        path.into()
    }
}

// The measures that choose scenarios.
#[derive(clap::Args)]
pub(super) struct Measures {
    /// Vehicles on a board: N or LOW..HIGH, 1 to 128; 6x6 holds 18, and the statement allows 10
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = BOARDS)]
    vehicles: Option<RangeInclusive<usize>>,
    /// Walls on a board, 0 to 254
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = BOARDS)]
    walls: Option<RangeInclusive<usize>>,
    /// Dimensions of a maze, 1 to 10
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = MAZES)]
    dimensions: Option<RangeInclusive<usize>>,
    /// Paths in a maze, from 0; a generated one has at most 50000000
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = MAZES)]
    paths: Option<RangeInclusive<usize>>,
    /// Instructions in a room, 1 to 10
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = ROOMS)]
    instructions: Option<RangeInclusive<usize>>,
    /// Only boards of this depth, the fewest moves that solve them: N or LOW..HIGH
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = BOARDS)]
    moves: Option<RangeInclusive<usize>>,
    /// The paths on a maze's shortest route
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = MAZES)]
    route: Option<RangeInclusive<usize>>,
    /// The sets in a room's answer
    #[arg(long, value_name = "RANGE", value_parser = size_range, help_heading = ROOMS)]
    sets: Option<RangeInclusive<usize>>,
    /// Only scenarios that can be solved
    #[arg(long)]
    solvable: bool,
    /// Only scenarios that cannot be solved
    #[arg(long, conflicts_with = "solvable")]
    unsolvable: bool,
}

impl Measures {
    pub fn request(&self) -> Request {
        let sizes = [
            (Size::Vehicles, &self.vehicles),
            (Size::Walls, &self.walls),
            (Size::Dimensions, &self.dimensions),
            (Size::Paths, &self.paths),
            (Size::Instructions, &self.instructions),
            (Size::Moves, &self.moves),
            (Size::Route, &self.route),
            (Size::Sets, &self.sets),
        ];
        Request {
            sizes: sizes
                .into_iter()
                .filter_map(|(size, range)| Some((size, range.clone()?)))
                .collect(),
            solvable: (self.solvable || self.unsolvable).then_some(self.solvable),
            ..Request::default()
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to work on [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    pub threads: Option<u16>,
}

impl Threads {
    /// A solver on these threads, whose warnings go to standard error.
    pub fn solver(&self) -> Solver {
        Solver::new().threads(self.threads.map_or(0, usize::from)).on_warning(say)
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses inputs that name standard input more than once.
pub(super) fn refuse_rereading(inputs: &[impl AsRef<Path>]) -> Result<(), Error> {
    if inputs.iter().filter(|path| is_stdin(path.as_ref())).count() > 1 {
        return Err(Error::Invalid("standard input can be read only once".into()));
    }
    Ok(())
}

pub(super) fn open(path: &Path) -> Result<Input, Error> {
    let input = if is_stdin(path) {
        Input::from_file("<stdin>".into(), stdin_file(), true)
    } else {
        Input::open_mapped(path)
    };
    input.map(Input::reading_ahead)
}

/// The seed given, or a fresh one, which is printed so that the run can be repeated.
pub(super) fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = ahash::RandomState::new().hash_one(std::time::SystemTime::now()) >> 32;
        say(format_args!("seed: {seed}"));
        seed
    })
}

/// `500ms`, `2s`, `1m30s`, or a bare number of seconds.
pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let parsed = seconds.or_else(|| humantime::parse_duration(text).ok());
    parsed
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a duration above zero, such as 500ms, 2s or 1m")
}

/// `64M`, `1.5GiB`, `512kB`: all in powers of 1024, as judges mean them.
pub(super) fn byte_size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|character: char| character.is_alphabetic()).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let names =
        |prefix: &str| ["", "b", "ib"].iter().any(|suffix| unit == format!("{prefix}{suffix}"));
    let power = ["", "k", "m", "g", "t"].into_iter().position(names);
    let bytes = power
        .zip(number.trim().parse::<f64>().ok())
        .map(|(power, number)| (number * 1024f64.powi(power as i32)) as u64);
    // Anything less is a forgotten unit.
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or("expected a size of at least 1M, such as 64M or 1.5G")
}

/// `7`, or `3..7` or `3-7` with both ends included.
pub(super) fn size_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (low, high) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let range = low.parse().ok().zip(high.parse().ok()).map(|(low, high)| low..=high);
    range.filter(|range| !range.is_empty()).ok_or("expected N or LOW..HIGH")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        assert_eq!(["1.5", "1500ms", "1.5s"].map(duration), [Ok(Duration::from_millis(1500)); 3]);
        assert_eq!(
            ["64M", "64MiB", "64mb", "65536K", "67108864"].map(byte_size),
            [Ok(64 << 20); 5]
        );
        assert_eq!(["3..7", "3-7"].map(size_range), [Ok(3..=7), Ok(3..=7)]);
        assert!(["0", "-1", "nan", "soon"].map(duration).iter().all(Result::is_err));
        assert!(["256", "1X", "M"].map(byte_size).iter().all(Result::is_err));
        assert!(
            ["0/2", "3/2", "1", "1/0"].map(crate::api::Shard::parse).iter().all(Result::is_err)
        );
    }
}

//! Parsing, solving and the whole pipeline for each puzzle, on generated corpora.

use std::sync::LazyLock;

use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use tempfile::NamedTempFile;
use throughway::internals::{Method, PackedBoard, boards, corpus, parse_only, search_board};
use throughway::mari::Room;
use throughway::maze::Maze;
use throughway::{Corpus, Input, Limits, Metric, Profile, PuzzleKind, Size, Solver};

fn main() {
    divan::main();
}

struct Workload {
    name: &'static str,
    kind: PuzzleKind,
    is_hard: bool,
    /// Vehicles, paths or instructions.
    size: Option<usize>,
    count: u64,
}

const fn workload(
    name: &'static str,
    kind: PuzzleKind,
    is_hard: bool,
    size: Option<usize>,
    count: u64,
) -> Workload {
    Workload { name, kind, is_hard, size, count }
}

static WORKLOADS: [Workload; 8] = [
    workload("traffic-random", PuzzleKind::Traffic, false, None, 100_000),
    workload("traffic-10-vehicles", PuzzleKind::Traffic, false, Some(10), 20_000),
    workload("traffic-14-vehicles", PuzzleKind::Traffic, false, Some(14), 20_000),
    workload("traffic-deep", PuzzleKind::Traffic, true, None, 2_000),
    workload("maze-random", PuzzleKind::Maze, false, None, 20_000),
    workload("maze-long", PuzzleKind::Maze, true, Some(1_000_000), 2),
    workload("mari-5-instructions", PuzzleKind::Mari, false, Some(5), 5_000),
    workload("mari-8-instructions", PuzzleKind::Mari, false, Some(8), 300),
];

impl std::fmt::Display for Workload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Workload {
    fn text(&self) -> Vec<u8> {
        corpus(self.kind, self.is_hard, self.size, self.count)
    }

    /// Times `run` on the corpus as a file.
    fn bench_file<T>(&self, bencher: Bencher, run: impl Fn(Input) -> T) {
        let text = self.text();
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let bencher =
            bencher.counter(BytesCount::of_slice(&text)).counter(ItemsCount::new(self.count));
        bencher.bench_local(|| run(Input::open_mapped(&file).unwrap()));
    }
}

fn rooms(text: &[u8]) -> Vec<Room> {
    let lines: Vec<_> = str::from_utf8(text).unwrap().lines().collect();
    lines.chunks(8).map(|room| room.join("\n").parse().unwrap()).collect()
}

fn mazes(text: &[u8]) -> Vec<Maze> {
    str::from_utf8(text)
        .unwrap()
        .split_inclusive("-1\n")
        .filter_map(|maze| maze.parse().ok())
        .collect()
}

#[divan::bench(args = &WORKLOADS, sample_count = 10)]
fn parsing(bencher: Bencher, workload: &Workload) {
    workload.bench_file(bencher, |input| assert_eq!(parse_only(input), workload.count));
}

#[divan::bench(args = &WORKLOADS, sample_count = 10)]
fn solving(bencher: Bencher, workload: &Workload) {
    fn count_solvable<S>(bencher: Bencher, scenarios: &[S], is_solvable: impl Fn(&S) -> bool) {
        bencher
            .counter(ItemsCount::new(scenarios.len()))
            .bench_local(|| scenarios.iter().filter(|scenario| is_solvable(scenario)).count());
    }
    match workload.kind {
        PuzzleKind::Traffic => {
            count_solvable(bencher, &boards(&workload.text()), |board| {
                search_board(board, Metric::Moves, Method::Usual).0.is_some()
            });
        }
        PuzzleKind::Mari => {
            count_solvable(bencher, &rooms(&workload.text()), |room| {
                room.solution(&Limits::NONE).unwrap().is_some()
            });
        }
        _ => count_solvable(bencher, &mazes(&workload.text()), |maze| {
            maze.solution(&Limits::NONE).unwrap().is_some()
        }),
    }
}

#[divan::bench(args = &WORKLOADS, consts = [1, 2], sample_count = 10)]
fn pipeline<const THREADS: usize>(bencher: Bencher, workload: &Workload) {
    let solver = Solver::new().threads(THREADS);
    workload.bench_file(bencher, |input| solver.solve(input, std::io::sink()).unwrap());
}

/// The boards of `gen --size 16x16`, nearly all of which the plan search settles in its first turn.
#[divan::bench(consts = [false, true], sample_count = 10)]
fn wide_boards<const IN_STEPS: bool>(bencher: Bencher) {
    const COUNT: u64 = 10_000;
    let solver = Solver::new().threads(1).metric(Metric::ALL[usize::from(IN_STEPS)]);
    let mut text = Vec::new();
    Solver::new()
        .generate(&Corpus::new(PuzzleKind::Traffic, 1, COUNT).board_size(16, 16), &mut text)
        .unwrap();
    bencher
        .counter(ItemsCount::new(COUNT))
        .bench_local(|| solver.solve(Input::from_bytes("16x16", &*text), std::io::sink()).unwrap());
}

/// Boards past 6×6: crowded random ones, whose few hard ones are most of the cost, and annealed
/// deep ones.
#[divan::bench(
    args = ["8x8", "9x9", "12x12", "16x16", "deep-9x9"],
    consts = [false, true],
    sample_count = 3
)]
fn large_boards<const IN_STEPS: bool>(bencher: Bencher, name: &str) {
    let side: usize = name.rsplit('x').next().unwrap().parse().unwrap();
    let (corpus, count) = match name.starts_with("deep") {
        true => (Corpus::new(PuzzleKind::Traffic, 1, 12).profile(Profile::Hard), 12u64),
        false => (
            Corpus::new(PuzzleKind::Traffic, 1, 100)
                .size(Size::Vehicles, side * side / 5..=(2 * side * side / 7).min(60)),
            100,
        ),
    };
    let solver = Solver::new().threads(1).metric(Metric::ALL[usize::from(IN_STEPS)]);
    let mut text = Vec::new();
    Solver::new().generate(&corpus.board_size(side, side), &mut text).unwrap();
    bencher
        .counter(ItemsCount::new(count))
        .bench_local(|| solver.solve(Input::from_bytes(name, &*text), std::io::sink()).unwrap());
}

/// What the backward side of the Traffic Jam search gains, on dense trapped boards or on the file
/// `$BOARDS`.
#[divan::bench(args = [false, true], sample_count = 15)]
fn backward_side(bencher: Bencher, is_used: bool) {
    static BOARDS: LazyLock<Vec<PackedBoard>> =
        LazyLock::new(|| match std::env::var_os("BOARDS") {
            Some(path) => boards(&std::fs::read(path).unwrap()),
            None => {
                let dense = boards(&corpus(PuzzleKind::Traffic, false, Some(14), 60_000));
                dense
                    .into_iter()
                    .filter(|board| search_board(board, Metric::Moves, Method::Usual).0.is_none())
                    .collect()
            }
        });
    let method = if is_used { Method::Bidirectional } else { Method::ForwardOnly };
    let states =
        || BOARDS.iter().map(|board| search_board(board, Metric::Moves, method).1).sum::<u64>();
    eprintln!("{} states for {} boards", states(), BOARDS.len());
    bencher.bench_local(states);
}

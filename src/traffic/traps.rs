//! The boards that `stress` starts with and `suite` writes.

use super::board::Position;
use super::formats::one_line::known_board;
use super::generate::profiles::DEEP_BOARDS;
use super::puzzle::Traffic;
use super::scenario::Scenario;
use super::solve::packed::board::{Packed, SIDE};
use super::vehicle::{Move, Vehicle};
use crate::puzzle::{Profile, Size, Trap, samples, wrapping_input};

/// A board in the one-line format, where spaces may part the rows.
fn board(squares: &str) -> Packed {
    known_board(squares.replace(' ', "").as_bytes()).with_judge_letters()
}

fn boards(
    profile: Profile,
    sizes: &[(Size, std::ops::RangeInclusive<usize>)],
) -> impl Iterator<Item = Packed> + use<> {
    samples::<Traffic>(profile, sizes).filter_map(|scenario| scenario.packed())
}

fn trap(name: &str, catches: &str, boards: impl IntoIterator<Item = Packed>) -> Trap<Scenario> {
    Trap::new(name, catches, boards.into_iter().map(Scenario::from))
}

/// The board before each move of a shortest solution.
fn along_solution(start: Packed) -> Vec<Packed> {
    let mut board = Position::from(&start);
    let mut advance = |step| {
        let after = board.play(step).expect("a legal solution");
        std::mem::replace(&mut board, after).packed()
    };
    start.solution().expect("a solvable board").into_iter().filter_map(&mut advance).collect()
}

fn own_car(board: &Packed) -> Vehicle {
    board.vehicles()[0]
}

fn shares_own_row(board: &Packed) -> bool {
    board.vehicles()[1..].iter().any(|other| other.is_horizontal && other.row == own_car(board).row)
}

fn has_move(board: &Packed, fits: fn(Move) -> bool) -> bool {
    board.solution().is_some_and(|moves| moves[..moves.len() - 1].iter().any(|&step| fits(step)))
}

/// The first boards of the edge profile that fit.
fn chosen(count: usize, fits: impl Fn(&Packed) -> bool) -> impl Iterator<Item = Packed> {
    boards(Profile::Edge, &[(Size::Vehicles, 1..=8)]).filter(move |board| fits(board)).take(count)
}

fn feature_trap(name: &str, catches: &str, feature: fn(&Packed) -> bool) -> Trap<Scenario> {
    trap(name, catches, chosen(24, feature))
        .with_feature(move |it| it.packed().is_some_and(|board| feature(&board)))
}

pub(super) fn all() -> Vec<Trap<Scenario>> {
    let mut traps = rule_traps();
    traps.extend(state_traps());
    traps.extend(capacity_traps());
    traps
}

fn rule_traps() -> Vec<Trap<Scenario>> {
    let lone_cars = [2, 3].into_iter().flat_map(|length| {
        (0..SIDE * SIDE)
            .filter_map(move |at| Packed::in_sequence(&[Vehicle::horizontal(at / SIDE, at % SIDE, length)]))
    });
    vec![
        trap(
            "one-board",
            "a wrong sentence, or a last move that is not counted",
            [board("...... ....B. AA..B. ...... ...... ......")],
        ),
        feature_trap("at-the-edge", "an answer of 0 for an own car at the east edge", |it| {
            own_car(it).column + own_car(it).length == SIDE
        }),
        feature_trap("other-rows", "an own car taken to be in the third row", |it| own_car(it).row != 2),
        feature_trap("own-truck", "an own car taken to be 2 long", |it| own_car(it).length == 3),
        feature_trap(
            "shared-row",
            "another vehicle that leaves the board or is passed through",
            shares_own_row,
        ),
        trap("lone-car", "an error for some place of the own car on an empty board", lone_cars),
        trap(
            "trapped",
            "a wrong answer when there is no way out",
            chosen(24, |it| it.fewest_moves().is_none() && !shares_own_row(it)),
        ),
        trap(
            "long-slides",
            "slides that are cut short or counted by the square",
            chosen(24, |it| has_move(it, |step| step.distance.abs() == 4)),
        ),
        trap(
            "backing-up",
            "an own car that never moves west",
            chosen(24, |it| has_move(it, |step| step.name() == "x" && step.distance < 0)),
        ),
    ]
}

/// Bugs that carry something from one scenario into a later one.
fn state_traps() -> Vec<Trap<Scenario>> {
    let small = board("...... ....B. AA..B. ...... ...... ......");
    let solvable: Vec<_> = chosen(6, |it| it.fewest_moves() >= Some(4)).collect();
    let trapped: Vec<_> = chosen(6, |it| it.fewest_moves().is_none()).collect();
    let repeated =
        [small].iter().chain(&solvable[..3]).chain(&trapped[..2]).flat_map(|&it| [it; 2]).collect::<Vec<_>>();
    let nearby = solvable[..2]
        .iter()
        .map(|&it| along_solution(it))
        .flat_map(|path| [path.clone(), path.into_iter().rev().collect()].concat());
    let alternating = solvable.iter().zip(&trapped).flat_map(|(&good, &bad)| [good, bad, small]);
    vec![
        trap("repeated-board", "visited states that are not cleared between scenarios", repeated.repeat(2)),
        trap(
            "nearby-boards",
            "state from an earlier scenario that a position a few moves away runs into",
            nearby,
        ),
        trap(
            "mixed-answers",
            "a queue, a vehicle list or an answer that is left over from the scenario before",
            alternating,
        ),
    ]
}

/// For 7 to 10 vehicles, what the census finds: the deepest board, and a board of the largest solvable and of
/// the largest trapped cluster. The last has the own car in the second row, where that cluster is larger still.
const CENSUS_RECORDS: [[&str; 3]; 4] = [
    [
        "BBFGooEoFGooEAAGooECCCooDDDooooooooo",
        "GBBoooGCCoooAAooooDDooooEEooooFFoooo",
        "BBoooFCCoooFAAoooFDDoooGoooooGEEoooo",
    ],
    [
        "BBFooHooFooHooFAAHEooGCCEDDGoooooGoo",
        "GoooBBGCCooHAAoooHooooDDEEooooFFoooo",
        "BBoooGCCoooGAAoooGDDoooHEEoooHFFoooo",
    ],
    [
        "ooFBBIooFGoIAAFGoIECCCooEDDHoooooHoo",
        "GooBBoGCCoHIAAooHIoooDDoEEooooFFoooo",
        "GBBooHGCCooHAAoooHDDoooIEEoooIFFoooo",
    ],
    [
        "ooGBBBooGIooAAHIoJCCHDDJoFEEoJoFoooo",
        "BBooooCCGHIJAAGHIJEFooooEFooooDDoooo",
        "BBFGHIAAFGHIDEoooIDEoooJoooooJCCoooo",
    ],
];

fn census_trap(name: &str, catches: &str, column: usize, time_factor: u32) -> Trap<Scenario> {
    Trap { time_factor, ..trap(name, catches, CENSUS_RECORDS.map(|records| board(records[column]))) }
}

fn capacity_traps() -> Vec<Trap<Scenario>> {
    let deepest =
        DEEP_BOARDS.iter().max_by_key(|it| it.fewest_moves()).expect("a tested list").with_judge_letters();
    let depths = along_solution(deepest);
    let filler = board("...... ..B... AAB... ...... ...... ......");
    // Each has its own fleet, so that no probe overwrites the marks of another.
    let probes =
        chosen(12, |it| it.vehicle_count() >= 5 && own_car(it).length == 2 && it.fewest_moves() >= Some(4));
    let pairs: Vec<_> = probes.map(|it| [it; 2]).collect();
    let ten = boards(Profile::Random, &[(Size::Vehicles, 10..=10)]).filter(|it| it.fewest_moves() >= Some(5));
    let varied = chosen(1100, |it| it.vehicle_count() <= 6 || it.fewest_moves() >= Some(6));
    vec![
        trap("ten-vehicles", "arrays or state keys that are too small for 10 vehicles", ten.take(24)),
        trap("deepest-board", &format!("a depth limit below {} moves", depths.len()), [deepest]),
        Trap { time_factor: 4, ..trap("every-depth", "a wrong count at some depth", depths) },
        trap("deep-boards", "searches that lose states or stop early", boards(Profile::Hard, &[]).take(12)),
        census_trap("deepest-by-vehicles", "a depth limit that grows too slowly with the vehicles", 0, 1),
        census_trap("largest-solvable", "a search that is slow or too small where moves abound", 1, 4),
        census_trap(
            "largest-trapped",
            "a queue or a table too small for the 110,513 states of a trapped board",
            2,
            4,
        ),
        Trap {
            time_factor: 4,
            ..trap(
                "longest-search",
                "a 16-bit queue index: a plain search meets over 80,000 states before it solves these boards",
                ["oBBHIJAAoHIJooGCCoooGDDooEEooooFFooo", "ooBBoJooCCIJooAAIJoooHDDoooHEEooFFGG"].map(board),
            )
        },
        trap(
            "8-bit-counter",
            "a counter or a stamp of 8 bits, or room for 100 scenarios",
            wrapping_input(256, &pairs, &filler),
        ),
        trap("1100-boards", "room for 1,000 scenarios, tables that fill up, and rare wrong moves", varied),
        trap("16-bit-counter", "a counter or a stamp of 16 bits", wrapping_input(1 << 16, &pairs, &filler)),
    ]
}

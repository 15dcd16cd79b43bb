//! The boards that `stress` starts with and `suite` writes.

use std::cmp::Ordering;

use ahash::AHashMap;

use crate::puzzle::{Profile, Size, Trap, across_buffer_ends, samples, wrapping_input};
use crate::traffic::board::Position;
use crate::traffic::formats::one_line::known_board;
use crate::traffic::generate::profiles::DEEP_BOARDS;
use crate::traffic::puzzle::Traffic;
use crate::traffic::scenario::Scenario;
use crate::traffic::solve::packed::board::{Packed, SIDE};
use crate::traffic::vehicle::{Move, Vehicle};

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

fn feature_trap(
    name: &str,
    catches: &str,
    feature: &'static str,
    is_in: fn(&Packed) -> bool,
) -> Trap<Scenario> {
    trap(name, catches, chosen(24, is_in))
        .with_feature(feature, move |scenario| scenario.packed().is_some_and(|board| is_in(&board)))
}

pub(crate) fn all() -> Vec<Trap<Scenario>> {
    let mut traps = rule_traps();
    traps.extend(state_traps());
    traps.extend(capacity_traps());
    traps.extend(stream_traps());
    traps
}

fn rule_traps() -> Vec<Trap<Scenario>> {
    let lone_cars = [2, 3].into_iter().flat_map(|length| {
        (0..SIDE * SIDE).filter_map(move |at| {
            Packed::in_sequence(&[Vehicle::horizontal(at / SIDE, at % SIDE, length)])
        })
    });
    vec![
        trap(
            "one-board",
            "a wrong sentence, or a last move that is not counted",
            [board("...... ....B. AA..B. ...... ...... ......")],
        ),
        feature_trap(
            "at-the-edge",
            "an answer of 0 for an own car at the east edge",
            "an own car at the east edge",
            |board| own_car(board).column + own_car(board).length == SIDE,
        ),
        feature_trap(
            "other-rows",
            "an own car taken to be in the third row",
            "an own car outside the third row",
            |board| own_car(board).row != 2,
        ),
        feature_trap(
            "own-truck",
            "an own car taken to be 2 long",
            "an own car that is a truck",
            |board| own_car(board).length == 3,
        ),
        feature_trap(
            "shared-row",
            "another vehicle that leaves the board or is passed through",
            "another horizontal vehicle in the own car's row",
            shares_own_row,
        ),
        trap("lone-car", "an error for some place of the own car on an empty board", lone_cars),
        trap(
            "trapped",
            "a wrong answer when there is no way out",
            chosen(24, |board| board.fewest_moves().is_none() && !shares_own_row(board)),
        ),
        trap(
            "long-slides",
            "slides that are cut short or counted by the square",
            chosen(24, |board| has_move(board, |step| step.distance.abs() == 4)),
        ),
        trap(
            "backing-up",
            "an own car that never moves west",
            chosen(24, |board| has_move(board, |step| step.name() == "x" && step.distance < 0)),
        ),
        trap(
            "every-vehicle-moves",
            "a kind of vehicle that is never moved, such as one behind the own car",
            every_vehicle_moves(),
        ),
        trap(
            "same-squares",
            "a key that holds the covered squares, but not which vehicle covers them",
            SAME_SQUARES.map(board),
        ),
    ]
}

/// Boards whose answer changes if one vehicle stands still, three times over for each kind of
/// vehicle.
fn every_vehicle_moves() -> Vec<Packed> {
    let mut counts = AHashMap::new();
    let mut chosen = Vec::from(BEHIND_THE_OWN_CAR.map(board));
    for board in boards(Profile::Random, &[(Size::Vehicles, 7..=10)]).take(5_000) {
        let Some(plan) = board.solution() else { continue };
        let vehicles = board.vehicles();
        let mut is_new = false;
        for (index, vehicle) in vehicles.iter().enumerate().skip(1) {
            let kinds = Kind::all_of(vehicle, &vehicles[0]);
            let moves = plan.iter().any(|step| step.name == vehicle.name);
            let is_wanted = kinds.iter().any(|kind| counts.get(kind) < Some(&3));
            if moves && is_wanted && moves_if_fixed(&vehicles, index) != Some(plan.len() as u32) {
                for kind in kinds {
                    *counts.entry(kind).or_insert(0) += 1;
                }
                is_new = true;
            }
        }
        if is_new {
            chosen.push(board);
        }
    }
    chosen
}

/// The fewest moves if one vehicle is turned into walls.
fn moves_if_fixed(vehicles: &[Vehicle], fixed: usize) -> Option<u32> {
    let walls = vehicles[fixed].squares().map(|(row, column)| 1 << (8 * row + column)).sum();
    let others = Packed::in_sequence(&[&vehicles[..fixed], &vehicles[fixed + 1..]].concat())?;
    Packed { walls, ..others }.fewest_moves()
}

/// A way to group vehicles. A shape is whether a vehicle is horizontal, and its length.
#[derive(PartialEq, Eq, Hash)]
enum Kind {
    Letter(u8),
    Lane((bool, usize), usize),
    /// How its row and its column compare with the own car's.
    Beside((bool, usize), (Ordering, Ordering)),
}

impl Kind {
    fn all_of(vehicle: &Vehicle, own: &Vehicle) -> [Self; 3] {
        let shape = (vehicle.is_horizontal, vehicle.length);
        let beside = (vehicle.row.cmp(&own.row), vehicle.column.cmp(&own.column));
        [
            Self::Letter(vehicle.letter()),
            Self::Lane(shape, vehicle.lane()),
            Self::Beside(shape, beside),
        ]
    }
}

/// Boards on which the car behind the own car must move.
const BEHIND_THE_OWN_CAR: [&str; 4] = [
    "FFFCCoooBHHHooBGEEooBGoDoIIAADoooooo",
    "oooHooGGoHoFoEEAAFCCCooFooDBBBooDooo",
    "oooooooIIAADooBGoDooBGEEooBHHHFFFCCo",
    "ooDoooooDBBBCCCooFoEEAAFGGoHoFoooHoo",
];

/// Boards on which a search goes wrong if its key is the set of covered squares, in any of eight
/// orders of moves.
const SAME_SQUARES: [&str; 12] = [
    "oJJoIIooGCCoooGoHDoBEEHDoBAAFooBooFo",
    "ooGooJooGAAJCoGFFoCooBIICooBoEHHHDDE",
    "oooEooAAJEoCDoJFFCDoJoIIDooooHBBBGGH",
    "oooooHBooAAHBoIGJJBoIGFFooIooEDDDCCE",
    "oooooGoAAHoGEoBHCCEoBoFFEoBooIDDDJJI",
    "ooooHooAAoHDoJCCBDoJEoBDoJEoGGoFFoII",
    "ooooFJooAAFJIIooHJoGBoHooGBoDDoGCCEE",
    "ooooFIAAooFIoJCCEIoJBoEooJBHHoooGGDD",
    "oHooCFoHAACFoHEEIFooJoIoooJGGoooDDBB",
    "IIIJJBCoDHoBCoDHGGCFFoooooAAoEoooooE",
    "HHHIIFCooJoFCooJEECoDGGBAADooBoooooo",
    "HHHEEDJoGBoDJoGBIIJoooCCAAoooFoooooF",
];

/// Boards whose shortest solutions all pass through the same few states, late in the search. Losing
/// one of those changes the answer. A 6×6 search is too small to make that likely under a hash of
/// 32 bits.
const NARROW_SOLUTIONS: [&str; 16] = [
    "oooFEEDBBFooDCCCooAAJGoHooJGoHooJIIH",
    "oooIDDCEEIooCoBBBoAAFJoHooFJoHooFGGH",
    "oooFDDGEEFoJGoBBBJAAIHoJooIHooooICCo",
    "oooGIIHJJGoBHCCCoBAAEDoBooEDooooEFFo",
    "FooEEBFHHGoBCCCGoBAAJDooooJDooooJIIo",
    "ooDJJoooDIooAADIooFFFGoHCEEGoHCooBBH",
    "ooIFFoooIEooAAIEoCBBBHoCDJJHoCDooGGo",
    "ooGCCDooGIoDAAGIoDFFFHooEBBHooEooJJo",
    "JooooFJoBBBFAAGHoFCCGHoooooDIIoEEDoo",
    "DooooBDCCCoBAAJEoBIIJEoooooGHHFFoGoo",
    "JooooFJHHHoFoAAGoFIICGooooCBEEoDDBoo",
    "GooooBGoIIIBoAAFoBJJDFooooDHEECCoHoo",
    "oooooIJCCCoIJAABoIDDGBooooGFHHEEoFoo",
    "GGEDooooEDIIoHHFoBAAoFoBJCCCoBJooooo",
    "ooooooIFFFoCIAAJoCGGDJoCooDBHHEEoBoo",
    "IoooooIoGGGCoAAEoCHHBEoCooBFJJDDoFoo",
];

/// For each row and each column, two boards with different answers. They differ only in the order
/// of a car and a truck that touch in that lane.
const TRUCK_AND_CAR: [[&str; 2]; 12] = [
    ["oBBCCCGGGFoIAAoFoIooEooIHoEoDDHoEooo", "oCCCBBGGGFoIAAoFoIooEooIHoEoDDHoEooo"],
    ["oGGoooBBCCCooooEooAAoEooooHHoFoDDDoF", "oGGoooCCCBBooooEooAAoEooooHHoFoDDDoF"],
    ["ooGGoooFFFoooBBCCCAAHEooooHEoooooDDD", "ooGGoooFFFoooCCCBBAAHEooooHEoooooDDD"],
    ["HoDDoFHoEoGFAAEoGooBBCCCoooooooooooo", "HoDDoFHoEoGFAAEoGooCCCBBoooooooooooo"],
    ["oooooooooHHHAAGDooooGDooBBCCCoFFFEEo", "oooooooooHHHAAGDooooGDooCCCBBoFFFEEo"],
    ["oHHoooGGGoooDooFFFDAAEooDooEoooBBCCC", "oHHoooGGGoooDooFFFDAAEooDooEoooCCCBB"],
    ["oooJJJBoGGDoBoAADHCEEoDHCoFooHCoFoII", "oooJJJCoGGDoCoAADHCEEoDHBoFooHBoFoII"],
    ["oBoGHHoBoGoEoCFFoEoCAAoEoCooooooDDoo", "oCoGHHoCoGoEoCFFoEoBAAoEoBooooooDDoo"],
    ["ooBoooooBoooAACoooooCoooooCooooooooo", "ooCoooooCoooAACoooooBoooooBooooooooo"],
    ["oooBoooooBooAAoCoooooCoooooCoooooooo", "oooCoooooCooAAoCoooooBoooooBoooooooo"],
    ["ooooBoooooBoAAooCoooooCoooooCooooooo", "ooooCoooooCoAAooCoooooBoooooBooooooo"],
    ["oooooBoooooBAAoooCoooooCoooooCoooooo", "oooooCoooooCAAoooCoooooBoooooBoooooo"],
];

/// Bugs that carry something from one scenario into a later one.
fn state_traps() -> Vec<Trap<Scenario>> {
    let small = board("...... ....B. AA..B. ...... ...... ......");
    let solvable: Vec<_> = chosen(6, |board| board.fewest_moves() >= Some(4)).collect();
    let trapped: Vec<_> = chosen(6, |board| board.fewest_moves().is_none()).collect();
    let repeated = [small]
        .iter()
        .chain(&solvable[..3])
        .chain(&trapped[..2])
        .flat_map(|&board| [board; 2])
        .collect::<Vec<_>>();
    let nearby = solvable[..2]
        .iter()
        .map(|&board| along_solution(board))
        .flat_map(|path| [path.clone(), path.into_iter().rev().collect()].concat());
    let alternating = solvable.iter().zip(&trapped).flat_map(|(&good, &bad)| [good, bad, small]);
    vec![
        trap(
            "one-part-apart",
            "a cache across scenarios whose key lacks a part of the board",
            super::trap_search::one_part_apart(),
        ),
        trap(
            "reordered",
            "a cache across scenarios whose key forgets the order of the rows or the columns",
            super::trap_search::reordered(),
        ),
        trap(
            "truck-and-car",
            "a cache across scenarios whose key forgets which vehicle of a lane is the truck",
            TRUCK_AND_CAR.into_iter().flatten().map(board),
        ),
        trap(
            "repeated-board",
            "visited states that are not cleared between scenarios",
            repeated.repeat(2),
        ),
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

/// For 7 to 10 vehicles, what the census finds: the deepest board, and a board of the largest
/// solvable and of the largest trapped cluster. The last has the own car in the second row, where
/// that cluster is larger still.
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

/// The largest trapped clusters that hill-climbing has found among the boards that the census
/// leaves out. They have 259,431, 72,230 and 27,751 states.
const LARGEST_UNUSUAL: [&str; 3] = [
    "oAAoGGoBBooIooDDEIoCCoEoJooHHoJoooFF",
    "oHHooBFFoooBDIIooBDJJooEAAAoCEoGGoCo",
    "AAHBDooFHBDGoFoBDGCFIIooCoJJoooooEEo",
];

/// Boards on which a plain search meets a few states less than a usual size of table: a power of
/// two from 2,048 to 65,536, or one of the primes 1,009, 10,007, 20,011, 50,021 and 100,003.
const NEARLY_FULL: [&str; 20] = [
    "oooooooIICCoBEFooHBEFoDHooooDGooAADG",
    "oooBBoFFooHoooooHooDDDEEGAAICoGooICo",
    "oBooooIBEoooIBEoCCooEDDGooHHFGooAAFG",
    "JooooFJoDAAFoBDooFHBDooIHooCCIEEoGGo",
    "oooGGGBBEEoooFoIICDFoJoCDAAJoooHHooo",
    "ooooEEoooBBHoJoGGHoJFFDDAAACCCoIIooo",
    "oGGooFAAoCBFoooCBoIIJEBHooJEoHoDDooo",
    "oHHIoooooIoooAAIoFBoooEFBoDDEFGGCCCo",
    "ooDJHHooDJGooAAoGooooCCBEEEIIBooFFoo",
    "oGoooJoGFFoJHHooooooAAoIBoCCCIBEEDDI",
    "FFFooooBBBoHoJoGGHoJoEEoIAACDoIooCDo",
    "HoFFooHBBGGooAAoDDooCCoooEoIIooEoooo",
    "FFEooIAAEooIoBoHooCBoHDDCooooooooGGo",
    "oooHHooEEoCoIFFFCoIBBoGJooAAGJDDooGJ",
    "DHHoooDooJJooGoEEooGBCooAABCFoooIIFo",
    "oEoFGGoEoFBoJJIoBoAAIoHHoooooCDDoooC",
    "oGGoIooBAAIooBoooHFoCDDHFoCEEoJJCooo",
    "ooCCoEBDDDoEBIIIJooHHoJGoooAAGoooFFG",
    "oCoDBFJCoDBFJEEooooAAoHHIIoooooGGooo",
    "oDDoCoFEooCoFEoIIJoooooJBBHoooAAHoGG",
];

fn census_trap(name: &str, catches: &str, column: usize, time_factor: u32) -> Trap<Scenario> {
    Trap {
        time_factor,
        ..trap(name, catches, CENSUS_RECORDS.map(|records| board(records[column])))
    }
}

/// A trapped board, and the deepest solvable one that lacks one of its vehicles. That vehicle gets
/// the last letter and stands at position 0, so a key made of the positions is the same in both
/// searches.
fn with_follower(trapped: &Packed) -> [Packed; 2] {
    let vehicles = trapped.vehicles();
    let pairs =
        (1..vehicles.len()).filter(|&index| vehicles[index].position() == 0).filter_map(|index| {
            let mut order = vehicles.to_vec();
            order[index..].rotate_left(1);
            Some([Packed::in_sequence(&order)?, Packed::in_sequence(&order[..order.len() - 1])?])
        });
    pairs.max_by_key(|[_, follower]| follower.fewest_moves()).expect("a tested board")
}

fn capacity_traps() -> Vec<Trap<Scenario>> {
    let deepest = DEEP_BOARDS
        .iter()
        .max_by_key(|board| board.fewest_moves())
        .expect("a tested list")
        .with_judge_letters();
    let depths = along_solution(deepest);
    let filler = board("...... ..B... AAB... ...... ...... ......");
    // Each has its own fleet, so that no probe overwrites the marks of another.
    let probes = chosen(12, |board| {
        board.vehicle_count() >= 5 && own_car(board).length == 2 && board.fewest_moves() >= Some(4)
    });
    let pairs: Vec<_> = probes.map(|board| [board; 2]).collect();
    let ten = boards(Profile::Random, &[(Size::Vehicles, 10..=10)])
        .filter(|board| board.fewest_moves() >= Some(5));
    let after_trapped = [1, 3].into_iter().flat_map(|record| {
        let pair = with_follower(&board(CENSUS_RECORDS[record][2]));
        pair.into_iter().chain(depths.iter().copied().step_by(16))
    });
    let after_trapped: Vec<_> = after_trapped.collect();
    let varied =
        chosen(1100, |board| board.vehicle_count() <= 6 || board.fewest_moves() >= Some(6));
    vec![
        trap(
            "ten-vehicles",
            "arrays or state keys that are too small for 10 vehicles",
            ten.take(48),
        ),
        trap(
            "most-of-a-kind",
            "too little room for trucks, for the vehicles of one axis, or for those of one lane",
            super::trap_search::most_of_a_kind(),
        ),
        trap("deepest-board", &format!("a depth limit below {} moves", depths.len()), [deepest]),
        Trap { time_factor: 4, ..trap("every-depth", "a wrong count at some depth", depths) },
        trap(
            "deep-boards",
            "searches that lose states or stop early",
            boards(Profile::Hard, &[]).take(12),
        ),
        census_trap(
            "deepest-by-vehicles",
            "a depth limit that grows too slowly with the vehicles",
            0,
            1,
        ),
        census_trap(
            "largest-solvable",
            "a search that is slow or too small where moves abound",
            1,
            4,
        ),
        census_trap(
            "largest-trapped",
            "a queue or a table too small for the 110,513 states of a trapped board",
            2,
            4,
        ),
        Trap {
            time_factor: 10,
            ..trap(
                "largest-unusual",
                "a queue or a table too small where the own car is a truck, at the top, or not \
                 alone in its row",
                LARGEST_UNUSUAL.map(board),
            )
        },
        Trap {
            time_factor: 10,
            ..trap(
                "full-tables",
                "a hash table that goes wrong when it is nearly full",
                NEARLY_FULL.map(board),
            )
        },
        Trap {
            time_factor: 4,
            ..trap(
                "after-trapped",
                "state that survives the search of a large trapped board",
                after_trapped,
            )
        },
        Trap {
            time_factor: 4,
            ..trap(
                "hashed-states",
                "a short hash that is used as a state's key",
                NARROW_SOLUTIONS.map(board),
            )
        },
        Trap {
            time_factor: 4,
            ..trap(
                "longest-search",
                "a 16-bit queue index: a plain search meets over 80,000 states before it solves \
                 these boards",
                ["oBBHIJAAoHIJooGCCoooGDDooEEooooFFooo", "ooBBoJooCCIJooAAIJoooHDDoooHEEooFFGG"]
                    .map(board),
            )
        },
        trap(
            "8-bit-counter",
            "a counter or a stamp of 8 bits, or room for 100 scenarios",
            wrapping_input(256, &pairs, &filler),
        ),
        trap(
            "1100-boards",
            "room for 1,000 scenarios, tables that fill up, and rare wrong moves",
            varied,
        ),
        trap(
            "16-bit-counter",
            "a counter or a stamp of 16 bits",
            wrapping_input(1 << 16, &pairs, &filler),
        ),
    ]
}

/// Bugs of programs that do their own buffering, or that use threads.
fn stream_traps() -> Vec<Trap<Scenario>> {
    let free = board("...... ...... AA.... ...... ...... ......");
    let blocked = board("...... ..B... AAB... ...... ...... ......");
    let trapped = board("...... ...... AABBB. ...... ...... ......");
    let walled_in = board("..B... ..B... AAB... ..C... ..C... ..C...");
    let ten_free = board("BBCCDD EEFFGG AA.... HHIIJJ ...... ......");
    let ten_blocked = board("BBCCDD EEFFGG AA...J HHII.J ...... ......");

    let fillers = [free, ten_free].map(Scenario::from);
    let split = across_buffer_ends::<Traffic>(&ten_blocked.into(), "10", fillers);
    let slow = [CENSUS_RECORDS[1][2], NARROW_SOLUTIONS[0], CENSUS_RECORDS[2][2]].map(board);
    let quick = [free, blocked, trapped].into_iter().cycle().take(4_000);
    vec![
        Trap {
            time_factor: 4,
            ..trap(
                "slow-ones-first",
                "threads that deliver their answers out of order",
                slow.into_iter().chain(quick),
            )
        },
        Trap::new("split-count", "a reader that splits `10` at the end of its buffer", split),
        trap(
            "long-output",
            "an output buffer of 4 MiB",
            std::iter::repeat_n(walled_in, 120_000).chain([free]),
        ),
    ]
}

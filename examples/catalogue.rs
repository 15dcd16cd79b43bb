//! Chooses clusters for `data/catalogue.bin`. `scripts/make-catalogue.sh` runs it.
//!
//! It reads one-line boards on standard input, and writes the catalogue to standard output.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::Write;

use throughway::internals::catalogue_entry;

const MAX_BYTES: usize = 1_950_000;
/// The statement allows 10 vehicles, so those boards are asked for the most.
const CONTEST_SHARE: usize = 8;
/// Exploring a larger cluster is too slow, unless it is one of the rare deep ones.
const MAX_POSITIONS: u64 = 20_000;
const RARE_DEPTH: u64 = 30;

/// Each vehicle's lane and length, sorted.
fn fleet(board: &str) -> Vec<(usize, usize)> {
    let letters: BTreeSet<_> = board.chars().filter(char::is_ascii_uppercase).collect();
    let ends = letters.into_iter().filter_map(|letter| board.find(letter).zip(board.rfind(letter)));
    let mut lanes: Vec<_> = ends
        .map(|(first, last)| {
            (if last - first < 6 { first / 6 } else { 6 + first % 6 }, last - first)
        })
        .collect();
    lanes.sort_unstable();
    lanes
}

/// Keeps one own car for each fleet and its mirror image. Otherwise two boards could differ in
/// their letters alone.
#[derive(Default)]
struct OwnRows(HashMap<Vec<(usize, usize)>, usize>);

impl OwnRows {
    fn admits(&mut self, board: &str) -> bool {
        let mirrored: String = (0..6).rev().map(|row| &board[6 * row..][..6]).collect();
        let [first, second] =
            [board, &mirrored].map(|board| (fleet(board), board.find('A').unwrap_or(0) / 6));
        let is_symmetric = first.0 == second.0;
        let (fleet, row) = first.min(second);
        !is_symmetric && *self.0.entry(fleet).or_insert(row) == row
    }
}

/// Orders boards as if at random, and the same on every machine.
fn scrambled(board: &str) -> u64 {
    board.bytes().fold(0, |hash: u64, byte| {
        (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    let (mut lines, mut own_rows): (Vec<_>, _) = (text.lines().collect(), OwnRows::default());
    // The deepest come first, as their moves have two digits.
    lines.sort_unstable_by_key(|&line| Reverse(line));
    for words in lines.into_iter().map(|line| line.split(' ').collect::<Vec<_>>()) {
        let (moves, size): (u64, u64) = (words[0].parse()?, words.get(2).unwrap_or(&"0").parse()?);
        if (size <= MAX_POSITIONS || moves >= RARE_DEPTH) && own_rows.admits(words[1]) {
            groups.entry((fleet(words[1]).len(), Reverse(moves))).or_default().push(words[1]);
        }
    }
    // Every group of one depth and vehicle count gives its next board in turn, and new fleets come
    // first.
    let mut ranked = Vec::new();
    let mut fleets = HashSet::new();
    for ((vehicles, _), mut boards) in groups {
        boards.sort_by_key(|board| scrambled(board));
        let (mut fresh, repeats): (Vec<_>, Vec<_>) =
            boards.into_iter().partition(|board| fleets.insert(fleet(board)));
        fresh.extend(repeats);
        let step = if vehicles <= 10 { 1 } else { CONTEST_SHARE };
        ranked.extend((0..).step_by(step).zip(fresh));
    }
    ranked.sort_unstable();
    let mut entries = BTreeSet::new();
    let mut bytes = 0;
    for entry in ranked.into_iter().filter_map(|(_, board)| catalogue_entry(&board.parse().ok()?)) {
        let length = entry.len();
        if bytes + length > MAX_BYTES {
            break;
        }
        bytes += length * usize::from(entries.insert((Reverse(length), entry)));
    }
    eprintln!("{} clusters in {bytes} bytes", entries.len());
    Ok(std::io::stdout()
        .write_all(&entries.into_iter().flat_map(|(_, entry)| entry).collect::<Vec<_>>())?)
}

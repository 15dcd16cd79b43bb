//! Bugs: `keys-32-bit`, `base-nine`, `one-way`, `start-is-end`, `hundred-points`, `10000-points`,
//! `recursion`, `paths-stay`, `8-bit-number`, `16-bit-number`, `1000-mazes`.

use std::collections::{HashMap, HashSet};

pub fn answer(input: &str, bug: &str) {
    let base = if bug == "base-nine" { 9 } else { 10 };
    let mask = if bug == "keys-32-bit" { 0xFFFF_FFFF } else { u64::MAX };
    let key = |digits: &[&str]| {
        digits.iter().fold(0, |key, digit| key * base + digit.parse::<u64>().expect("a digit"))
            & mask
    };
    let pair = |line: &str| {
        let digits: Vec<&str> = line.split(' ').collect();
        (key(&digits[..digits.len() / 2]), key(&digits[digits.len() / 2..]))
    };
    let mut lines = input.lines();
    let mut number = 0;
    let mut neighbours: HashMap<u64, Vec<u64>> = HashMap::new();
    while lines.next().is_some_and(|dimensions| dimensions != "0") {
        let (start, end) = pair(lines.next().expect("the two ends"));
        if bug != "paths-stay" {
            neighbours = HashMap::new();
        }
        for (from, to) in lines.by_ref().take_while(|&line| line != "-1").map(pair) {
            neighbours.entry(from).or_default().push(to);
            neighbours.entry(to).or_default().extend((bug != "one-way").then_some(from));
            assert!(bug != "hundred-points" || neighbours.len() <= 100, "index out of bounds");
            assert!(bug != "10000-points" || neighbours.len() <= 10_000, "index out of bounds");
        }
        let mut reached = HashSet::new();
        let mut pending = vec![(start, 0)];
        if bug != "start-is-end" {
            reached.insert(start);
        }
        while let Some((point, depth)) = pending.pop() {
            assert!(bug != "recursion" || depth < 2500, "stack overflow");
            let fresh =
                neighbours.get(&point).into_iter().flatten().filter(|&&next| reached.insert(next));
            pending.extend(fresh.map(|&next| (next, depth + 1)));
        }
        number = match bug {
            "8-bit-number" => (number + 1) % 256,
            "16-bit-number" => (number + 1) % 65_536,
            _ => number + 1,
        };
        assert!(bug != "1000-mazes" || number <= 1000, "index out of bounds");
        println!(
            "Maze #{number} {} be travelled",
            if reached.contains(&end) { "can" } else { "cannot" }
        );
    }
}

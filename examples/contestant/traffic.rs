//! Bugs: `stale-visited`, `zero-at-edge`, `short-own-car`, `third-row`, `counts-squares`,
//! `depth-cap`, `8-bit-stamp`, `16-bit-stamp`.

use std::collections::{HashMap, VecDeque};

type Grid = [u8; 36];

pub fn answer(input: &str, bug: &str) {
    let words: Vec<&str> = input.split_whitespace().collect();
    // A grid counts as visited if it carries the current scenario's stamp.
    let mut stamps = HashMap::new();
    for (number, scenario) in (1u32..).zip(words.chunks_exact(7)) {
        let stamp = match bug {
            "stale-visited" => 1,
            "8-bit-stamp" => number % 255,
            "16-bit-stamp" => number % 65_535,
            _ => number,
        };
        let grid = scenario[1..].concat().into_bytes().try_into().expect("36 squares");
        match search(grid, &mut |grid| stamps.insert(grid, stamp) != Some(stamp), bug) {
            Some(moves) => println!("Scenario #{number} requires {moves} moves."),
            None => println!("You are trapped in scenario #{number}."),
        }
    }
}

fn search(start: Grid, is_new: &mut dyn FnMut(Grid) -> bool, bug: &str) -> Option<u32> {
    let mut queue = VecDeque::from_iter(is_new(start).then_some((start, 1)));
    while let Some((grid, moves)) = queue.pop_front() {
        let tail = grid.iter().position(|&square| square == b'x')?;
        let length = if bug == "short-own-car" {
            2
        } else {
            grid.iter().filter(|&&square| square == b'x').count()
        };
        let row = if bug == "third-row" { 2 } else { tail / 6 };
        if (tail % 6 + length..6).all(|column| grid[6 * row + column] == b'.') {
            return Some(if bug == "zero-at-edge" && moves == 1 && tail % 6 + length == 6 {
                0
            } else {
                moves
            });
        }
        if bug == "depth-cap" && moves == 46 {
            continue;
        }
        for first in (0..36).filter(|&at| grid[at] != b'.' && !grid[..at].contains(&grid[at])) {
            let last = grid.iter().rposition(|&square| square == grid[first])?;
            let step = if last - first < 6 { 1 } else { 6 };
            for (mut back, mut front, step) in [(first, last, step), (last, first, -step)] {
                let mut next = grid;
                while let Some(ahead) = front.checked_add_signed(step)
                    && next.get(ahead) == Some(&b'.')
                    && (step.abs() == 6 || ahead / 6 == front / 6)
                {
                    next.swap(back, ahead);
                    back = back.wrapping_add_signed(step);
                    front = ahead;
                    if is_new(next) {
                        queue.push_back((next, moves + 1));
                    }
                    if bug == "counts-squares" {
                        break;
                    }
                }
            }
        }
    }
    None
}

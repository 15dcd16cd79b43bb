//! Tells the author of a wrong output when its answers are right and only its form is not.

use crate::api::PuzzleKind;

pub(super) const STRAY_LINES: &str = "Every answer is there and right, and only stray lines spoil the output. Print those to standard error.";

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// What a line answers, whatever its words. A line that answers nothing has no gist.
fn gist(puzzle: PuzzleKind, line: &str) -> Option<String> {
    let line = line.to_lowercase();
    let words: Vec<_> =
        line.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
    let denies = has(&["trapped", "impossible", "unsolvable", "cannot", "not", "no", "t", "false"]);
    match puzzle {
        PuzzleKind::Mari => Some(words.join(" ")),
        _ if denies => Some("no".into()),
        PuzzleKind::Maze => has(&["can", "possible", "yes", "true"]).then(|| "yes".into()),
        PuzzleKind::Traffic => {
            let is_count = |&index: &usize| {
                let numbers_scenario =
                    index > 0 && ["scenario", "case"].contains(&words[index - 1]);
                words[index].parse::<u32>().is_ok() && !numbers_scenario
            };
            (0..words.len()).rfind(is_count).map(|index| words[index].into())
        }
    }
}

/// A sentence on what alone spoils `output`, if it is one of the two usual slips.
pub(super) fn near_miss(puzzle: PuzzleKind, answers: &str, output: &str) -> Option<&'static str> {
    let mut rest = lines(output);
    if lines(answers).all(|answer| rest.any(|line| line == answer)) {
        return (lines(output).count() > lines(answers).count()).then_some(STRAY_LINES);
    }
    let (answer, line) = lines(answers).zip(lines(output)).find(|(answer, line)| answer != line)?;
    (gist(puzzle, line)? == gist(puzzle, answer)?).then_some(
        "That line has the right answer in the wrong words. Print it exactly as the statement does.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_right_answer_is_called_right() {
        let traffic = "Scenario #1 requires 8 moves.\nYou are trapped in scenario #2.\n";
        let maze = "Maze #1 cannot be travelled\n";
        let cases = [
            (PuzzleKind::Traffic, traffic, "Scenario 1 requires 8 moves\n", Some("wrong words")),
            (PuzzleKind::Traffic, traffic, "8\n-1\n", Some("wrong words")),
            (
                PuzzleKind::Traffic,
                traffic,
                "Scenario #1 requires 8 moves.\nTrapped!\n",
                Some("wrong words"),
            ),
            (PuzzleKind::Traffic, traffic, &format!("8\n{traffic}done\n"), Some("stray lines")),
            (PuzzleKind::Traffic, traffic, "Scenario #1 requires 9 moves.\n", None),
            (PuzzleKind::Traffic, traffic, "Scenario #8\n", None),
            (PuzzleKind::Traffic, traffic, "start\nScenario #1 requires 8 moves.\n", None),
            (PuzzleKind::Maze, maze, "Maze #1 can't be traveled\n", Some("wrong words")),
            (PuzzleKind::Maze, maze, "Maze #1 can be traveled\n", None),
            (PuzzleKind::Mari, "p1 tl\n", "P1, TL\n", Some("wrong words")),
            (PuzzleKind::Mari, "p1 tl\n", "tl p1\n", None),
        ];
        for (puzzle, answers, output, expected) in cases {
            let found = near_miss(puzzle, answers, output);
            assert_eq!(found.is_some(), expected.is_some(), "{output}");
            assert!(
                found.zip(expected).is_none_or(|(found, expected)| found.contains(expected)),
                "{output}"
            );
        }
    }
}

//! `show`, and the witnesses of `solve --format jsonl`, which are replayed here by the rules.

use serde_json::{Value, from_value};

use crate::support::Scratch;

fn witnesses(scratch: &Scratch, arguments: &str) -> (String, Vec<Value>) {
    let input = scratch.ok(&format!("throughway gen {arguments} --seed 6 | tee in"));
    let lines = scratch.ok("throughway solve in --format jsonl --witness --chunk-bytes 700");
    let objects: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let plain = scratch.ok("throughway solve in --format jsonl");
    assert!(objects.len() >= 100 && objects.len() == plain.lines().count());
    for ((number, object), plain) in (1..).zip(&objects).zip(plain.lines()) {
        let mut bare = object.clone();
        assert_eq!(
            bare.as_object_mut().unwrap().remove("witness").unwrap().is_null(),
            object["solvable"] == false
        );
        assert_eq!(bare, serde_json::from_str::<Value>(plain).unwrap());
        assert!(
            object["scenario"] == number
                && arguments.starts_with(object["puzzle"].as_str().unwrap())
        );
    }
    assert!(objects.iter().any(|object| object["solvable"] == true));
    (input, objects)
}

#[test]
fn a_boards_moves_are_legal_and_take_the_own_car_off() {
    let (input, objects) = witnesses(&Scratch::new(), "traffic --count 300 --vehicles 6..14");
    for (lines, object) in input.lines().collect::<Vec<_>>().chunks(7).zip(objects) {
        let Some(moves) = from_value::<Option<Vec<String>>>(object["witness"].clone()).unwrap()
        else {
            continue;
        };
        assert_eq!(object["moves"], moves.len());
        // Rows of 12: the own car drives into the second half, which no other vehicle may enter.
        let mut grid = lines[1..]
            .iter()
            .flat_map(|row| format!("{row}......").into_bytes())
            .collect::<Vec<_>>();
        for step in moves {
            let letter = step.as_bytes()[0];
            let distance = step[1..].parse::<isize>().unwrap();
            for _ in 0..distance.abs() {
                let squares: Vec<_> = (0..grid.len()).filter(|&at| grid[at] == letter).collect();
                let stride = (squares[1] - squares[0]) as isize * distance.signum();
                squares.iter().for_each(|&at| grid[at] = b'.');
                for at in squares.into_iter().map(|at| at.checked_add_signed(stride).unwrap()) {
                    assert!(
                        std::mem::replace(&mut grid[at], letter) == b'.'
                            && (at % 12 < 6 || letter == b'x' && at % 12 < 9)
                    );
                }
            }
        }
        assert_eq!(grid.iter().position(|&square| square == b'x').unwrap() % 12, 6);
    }
}

#[test]
fn a_mazes_route_follows_its_paths() {
    let (input, objects) = witnesses(&Scratch::new(), "maze --count 200");
    for (maze, object) in input.split("-1\n").zip(objects) {
        let Some(route) = from_value::<Option<Vec<Vec<u8>>>>(object["witness"].clone()).unwrap()
        else {
            continue;
        };
        let lines: Vec<_> = maze.lines().collect();
        let line =
            |a: &[u8], b: &[u8]| a.iter().chain(b).map(u8::to_string).collect::<Vec<_>>().join(" ");
        assert_eq!(lines[1], line(&route[0], route.last().unwrap()));
        assert!(route.windows(2).all(|step| {
            lines[2..]
                .iter()
                .any(|&path| path == line(&step[0], &step[1]) || path == line(&step[1], &step[0]))
        }));
    }
}

#[test]
fn a_rooms_sets_win_and_its_route_leads_step_by_step_to_an_exit() {
    let scratch = Scratch::new();
    let (input, objects) = witnesses(&scratch, "mari --count 100 --unrestricted");
    let sets = |object: &Value| {
        from_value::<Vec<String>>(object["sets"].clone()).unwrap().join("\n") + "\n\n"
    };
    scratch.write("out", objects.iter().map(sets).collect::<String>());
    scratch.ok("throughway check in out");
    for (lines, object) in input.lines().collect::<Vec<_>>().chunks(8).zip(objects) {
        let tiles = lines[1..].concat().into_bytes();
        let mut at = tiles.iter().position(u8::is_ascii_digit).map(|at| [at / 5, at % 5]).unwrap();
        for next in from_value::<Vec<Vec<[usize; 2]>>>(object["witness"].clone()).unwrap().concat()
        {
            assert!(
                at[0].abs_diff(next[0]) + at[1].abs_diff(next[1]) == 1
                    && tiles[5 * next[0] + next[1]] != b'#'
            );
            at = next;
        }
        assert_eq!(tiles[5 * at[0] + at[1]], b'E');
    }
}

#[test]
fn each_puzzle_is_drawn_in_its_own_terms() {
    let scratch = Scratch::new();
    scratch
        .run("tr a-z A-Z < data/traffic.in | throughway show --scenario 2")
        .exits(0)
        .shows("1. A-1")
        .shows("X X . . A . >");
    scratch
        .run("throughway show data/traffic.in --scenario 3")
        .exits(0)
        .shows("Scenario 3: trapped");
    scratch
        .run("throughway show data/mari.in")
        .exits(0)
        .shows("set 4: p1 zr p1 uk")
        .shows("# d d r E");
    scratch.run("throughway show data/maze.in").exits(0).shows("S = *").shows("8  (4, 2)");
    scratch.run("throughway show data/maze.in --scenario 2").exits(0).shows("a part of 3 points");
    scratch
        .run("throughway show data/maze.in --scenario 4")
        .exits(2)
        .says("the input has 3 scenarios");
    scratch.run("throughway solve data/maze.in --witness").exits(2).says("--format jsonl");
}

#[test]
fn only_the_scenario_asked_for_is_solved_or_has_to_be_sound() {
    let scratch = Scratch::new();
    // Solving these would take days.
    scratch.write(
        "in",
        scratch.read("data/mari-slow.in").repeat(20_000)
            + " p1\njunk\n"
            + &scratch.read("data/mari.in"),
    );
    let before = scratch.read("data/mari-slow.in").lines().count() / 8 * 20_000;
    scratch.run(&format!("throughway show in --scenario {}", before + 2)).exits(0).shows("4 sets");
    scratch.run(&format!("throughway show in --scenario {}", before + 1)).exits(2).says("1 row");
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let scratch = Scratch::new();
    let is_coloured = |script: &str| scratch.ok(script).contains('\x1b');
    assert!(!is_coloured("throughway show data/traffic.in"));
    assert!(is_coloured("script -qc 'throughway show data/traffic.in' /dev/null"));
    assert!(!is_coloured("NO_COLOR=1 script -qc 'throughway show data/traffic.in' /dev/null"));
}

#[test]
fn pictures_are_svg_and_the_readmes_is_current() {
    let scratch = Scratch::new();
    for (arguments, part) in
        [("mari.in", "<polygon"), ("maze.in", "<line"), ("maze.in --scenario 3", "9,\u{a0}8)")]
    {
        let picture =
            scratch.ok(&format!("throughway show data/{arguments} --svg out.svg; cat out.svg"));
        assert!(
            picture.starts_with("<svg") && picture.ends_with("</svg>\n") && picture.contains(part),
            "{arguments}"
        );
    }
    scratch.ok("throughway show data/traffic.in --svg - | cmp - data/../docs/traffic.svg");
}

#[test]
fn the_start_alone_gives_no_answer_away() {
    let scratch = Scratch::new();
    for (puzzle, answer) in [("traffic", "move"), ("mari", "set 1"), ("maze", "travelled")] {
        let show = |options| scratch.ok(&format!("throughway show data/{puzzle}.in {options}"));
        assert!(show("").contains(answer) && !show("--start").contains("Scenario"));
        assert!(
            !show("--start").contains(answer)
                && !show("--start --svg -").contains(&format!("{answer}<"))
        );
    }
    scratch.run("throughway show data/traffic.in --svg board.png").exits(2).says(".svg");
    assert!(scratch.listing().is_empty());
}

#[test]
fn a_users_moves_are_drawn_up_to_the_illegal_one() {
    let scratch = Scratch::new();
    scratch.write("board", "...a...\nxx.a...\n.......\n.......\n");
    let text = scratch.ok("echo x+1 a+1 x+1 a+1 | throughway show board --moves -");
    assert!(
        text.contains("2. a+1")
            && !text.contains("3. x+1")
            && text.contains("move 3, `x+1` on line 1, is illegal"),
        "{text}"
    );
    scratch.run("echo what | throughway show board --moves -").exits(2).says("<stdin>:1:1");
    scratch
        .run("throughway show data/maze.in --moves board")
        .exits(2)
        .says("does not apply to maze");
}

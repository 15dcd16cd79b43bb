//! Files that could be misread in silence.

use crate::support::Scratch;

fn rows(squares: &str) -> String {
    squares.split(' ').map(|row| format!("{row}\n")).collect()
}

fn answers(moves: &[(usize, usize)]) -> String {
    moves
        .iter()
        .map(|(number, moves)| format!("Scenario #{number} requires {moves} moves.\n"))
        .collect()
}

#[test]
fn six_rows_with_walls_are_read_for_the_car_in_the_middle_row() {
    let scratch = Scratch::new();
    for (grid, moves) in [
        ("...x.. ...B.. AA.B.. ...... ...... x.....", 2),
        ("...... ...... .AA... ...... ...... ......", 1),
    ] {
        let ran = scratch.solve(rows(grid), "").exits(0);
        assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, moves)]), String::new()));
    }
    let both = rows("xx.... ...B.. AA.B.. ...... ...... ......");
    for (option, moves) in [("", 2), ("--own x", 1), ("--own A", 2)] {
        let ran = scratch.solve(&both, option).exits(0);
        assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, moves)]), String::new()));
    }
    let red = format!("2\n{}0\n", rows("...... ...x.. rr.x.. ...... ...... ......"));
    assert_eq!(scratch.solve(red, "--own r").exits(0).stdout, answers(&[(1, 2)]));
}

#[test]
fn after_a_lost_row_no_answer_is_printed_until_a_blank_line() {
    let scratch = Scratch::new();
    let grid = rows("...... ...a.. xx.a.. ...... .....b .....b");
    let text = format!("{grid}{}{}\n{grid}{grid}", &grid[..35], grid.repeat(12));
    let ran = scratch
        .solve(&text, "")
        .exits(2)
        .says("A row may be missing")
        .says("earlier answers may be off");
    assert_eq!(ran.stdout, answers(&[(1, 2)]));
    let ran = scratch
        .solve(text, "--keep-going")
        .exits(2)
        .says("no answers from here to the next blank line");
    assert_eq!(ran.stdout, answers(&[(1, 2), (15, 2), (16, 2)]));
    let harmless = rows("...... ...... xx.... ...... ...... ......");
    scratch
        .solve(format!("{}{}", &harmless[7..], harmless.repeat(3)), "")
        .exits(2)
        .says("earlier answers may be off");
}

#[test]
fn blank_lines_inside_grids_are_read() {
    let scratch = Scratch::new();
    let grid = rows("...... ...a.. xx.a.. ...b.. ...b.. ......");
    for (split, count) in [(7, 2), (21, 2), (21, 3), (35, 20)] {
        let text = format!("{}\n{}", &grid[..split], &grid[split..]).repeat(count);
        let expected: Vec<_> = (1..=count).map(|number| (number, 2)).collect();
        let ran = scratch.solve(text, "");
        assert!(
            ran.stdout == answers(&expected) || count == 20 && ran.code == 2,
            "{split}: {ran:?}"
        );
    }
}

#[test]
fn comments_and_further_columns_may_stand_among_one_line_boards() {
    let board = "...B..AA.B..........................";
    let text = format!(
        "{}# easy\n{board}\n#\n#{board}\n02 {board} 14 5,5,4\n# end\n",
        "# a comment\n".repeat(20)
    );
    let ran = Scratch::new().solve(text, "").exits(0);
    assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, 2), (2, 2)]), String::new()));
}

#[test]
fn an_unknown_format_is_named_as_such() {
    let scratch = Scratch::new();
    assert!(
        !scratch
            .solve("6\n2\n1 h 2 1 3\n", "")
            .exits(2)
            .says("format is not recognised")
            .stderr
            .contains("Mazes")
    );
    scratch.solve("2\n......\n..?...\n", "").exits(2).says("nearest guess was Traffic Jam");
    assert!(
        !scratch.solve("6\n2\n1 h 2 1 3\n", "--puzzle maze").exits(2).stderr.contains("recognised")
    );
}

#[test]
fn a_zstd_archive_with_the_longest_window_is_read() {
    let scratch = Scratch::new();
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(31).unwrap();
    std::io::Write::write_all(&mut encoder, scratch.read("data/maze.in").as_bytes()).unwrap();
    assert_eq!(
        scratch.solve(encoder.finish().unwrap(), "").exits(0).stdout,
        scratch.read("data/maze.out")
    );
}

#[test]
fn the_own_car_is_told_by_its_row_its_letters_and_its_file() {
    let scratch = Scratch::new();
    for grid in [
        "AA.... ....C. RR..C. ...... XX.... ......",
        "XX.... ....C. AA..C. ...... ...... ......",
        "AA.... ....c. rr..c. ...... ...... ......",
        "AA.... ....C. XX..C. ...... ...... ......",
        "xx.... ....C. AA..C. ...... ...... .....x",
    ] {
        for text in [rows(grid), grid.replace(' ', "")] {
            let ran = scratch.solve(text, "").exits(0);
            assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, 2)]), String::new()), "{grid}");
        }
    }
    for grid in
        ["...... ...C.. AA.CRR ...... ...... ......", "AA.... .....C .....C XX.... ...... ......"]
    {
        for text in [rows(grid), grid.replace(' ', "")] {
            assert_eq!(scratch.solve(text, "").exits(2).says("`A`").says("--own").stdout, "");
        }
    }
    // The second board alone could be read in two ways, and the third has another own letter.
    let [plain, doubtful, other] =
        ["..........C.AA..C.", "..C.....C...XX.AA.", "............XX...."]
            .map(|start| format!("{start:.<36}\n"));
    assert_eq!(
        scratch.solve(format!("{plain}{doubtful}"), "").exits(0).stdout,
        answers(&[(1, 2), (2, 1)])
    );
    assert_eq!(
        scratch.solve(format!("{plain}{other}"), "").exits(2).says("--own").stdout,
        answers(&[(1, 2)])
    );
}

#[test]
fn grids_may_have_other_marks_for_space_and_an_arrow_at_the_exit() {
    let scratch = Scratch::new();
    for grid in [
        "...... ....B. XX..B. ...... ...... ......",
        "....... ....B.. XX..B.. ....... .......",
        ".... XXB. ..B. ....",
    ] {
        for space in [".", "-", "_", "o", "0"] {
            let text = rows(grid).replace('.', space);
            let with_arrow: String = text
                .lines()
                .map(|row| format!("{row}{}\n", if row.contains('X') { " >" } else { "" }))
                .collect();
            for text in [format!("{text}\n{text}"), format!("{with_arrow}\n{with_arrow}")] {
                let ran = scratch.solve(&text, "");
                assert_eq!(
                    (ran.stdout, ran.stderr),
                    (answers(&[(1, 2), (2, 2)]), String::new()),
                    "{text}"
                );
            }
        }
    }
    let underlined = rows("Collection ------- ....B.. XX..B.. ....B..");
    assert_eq!(scratch.solve(underlined, "").exits(0).stdout, "You are trapped in scenario #1.\n");
    scratch.solve(rows("......> ....B. XX..B. ...... ...... ......"), "").exits(2).says("`>`");
}

#[test]
fn shapes_that_pass_for_others_get_their_own_answer_or_none() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.solve(rows("#xx...b.. aa....b.."), "").stdout,
        "You are trapped in scenario #1.\n"
    );
    assert_eq!(scratch.solve("2 3\n0\n###\nPP.K\n", "").exits(0).stdout, answers(&[(1, 1)]));
    let tall =
        rows("...... ..a... xxa... ...... ...... ...... ...... bb.... ...... ...... ...... ......");
    assert_eq!(scratch.solve(tall, "").exits(2).says("--size").stdout, "");
    scratch.solve("3 3\n0\n.P.\n.P.\n...\nK\n", "").exits(2).says("indent");
    scratch.solve(" 3 3\n 0\n .P.\n .P.\n ...\n K\n", "").exits(0).shows("trapped");

    let room = scratch.ok("head -n 8 data/mari.in");
    for room in [&room[..], &room[1..]] {
        let indented: String = room.lines().map(|line| format!("\t  {line}\n")).collect();
        assert_eq!(scratch.solve(indented, "").exits(0).stdout, scratch.solve(room, "").stdout);
    }
}

#[test]
fn a_csv_with_no_size_is_refused() {
    let scratch = Scratch::new();
    for (name, code) in [("board.csv", 2), ("5x5-of-6x6.csv", 2), ("board6×6.csv", 0)] {
        scratch.write(name, "car,orientation,col,row,length\nX,H,1,3,2\nB,V,4,1,3\n");
        let ran = scratch.run(&format!("throughway solve {name}")).exits(code);
        assert!(ran.stdout == answers(&[(1, 2)]) || ran.stderr.contains("--size"));
    }
}

#[test]
fn a_scenario_after_the_final_0_is_an_error_after_the_answers() {
    let scratch = Scratch::new();
    for puzzle in ["traffic", "maze"] {
        let (text, answers) = crate::support::sample(puzzle);
        for heading in ["", "\n\nSecond corpus\n"] {
            let ran = scratch
                .solve(format!("{text}{heading}{text}"), "")
                .exits(2)
                .says("to join corpora");
            assert_eq!(ran.stdout, answers);
        }
        scratch.solve(format!("{text}The end\n7\n0\n"), "").exits(0).says("warning");
    }
}

#[test]
#[ignore = "it takes long"]
fn what_gen_and_filter_write_reads_back_with_no_option() {
    let scratch = Scratch::new();
    let mut compared = 0;
    for (seed, (rows, columns, vehicles)) in
        [(6, 6, "1..16"), (4, 9, "2..14"), (9, 9, "15..30"), (12, 12, "17..49"), (16, 16, "50..61")]
            .into_iter()
            .enumerate()
    {
        for (row, walls) in [(1, 0), (1, 6), ((rows + 1) / 2, 3), (rows, 0)] {
            let make = format!(
                "throughway gen traffic --seed {seed} --count 60 --size {rows}x{columns} --row \
                 {row} --vehicles {vehicles} --walls {walls}"
            );
            // An exit grid marks its own car and its exit, so nothing in it is inferred.
            let canonical = "throughway filter --to exit-grid | tr 'A-JL-OQ-Za-z' '*' | sed \
                '/[*.]/y/0123456789/**********/'";
            let expected = scratch.ok(&format!("{make} --to exit-grid | tee source | {canonical}"));
            for format in ["grid", "line", "jams", "judge"] {
                for write in [
                    format!("{make} --to {format}"),
                    format!("throughway filter source --to {format}"),
                ] {
                    if scratch.run(&format!("{write} > written")).code == 0 {
                        assert_eq!(
                            scratch.ok(&format!("cat written | {canonical}")),
                            expected,
                            "{write}"
                        );
                        compared += 1;
                    }
                }
            }
        }
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn a_tables_size_and_exit_are_read_or_refused() {
    let scratch = Scratch::new();
    let solve = |first: &str, second: &str, options: &str| {
        scratch.write(
            "t",
            format!(
                "car,orientation,col,row,length,size,exit\nB,V,1,1,2,{first}\nX,H,3,2,2,{second}\n"
            ),
        );
        scratch.run(&format!("throughway solve t {options}"))
    };
    for (first, second) in [("4x4,West 2", "4X4,west 2"), (",", "4x4,west  2")] {
        solve(first, second, "--own X").exits(0).shows("requires 2 moves");
        solve(first, second, "").exits(2).says("--own");
    }
    for cells in ["4x4,west", "4x4,west 9", "4x4,left 2"] {
        solve(cells, cells, "--own X").exits(2).says("an exit such as `west 2`");
    }
    solve("4x4,west 2", "4x4,east 2", "--own X").exits(2).says("rows above");
    solve("4,west 2", "4,west 2", "--own X --size 6x6").exits(2).says("ROWSxCOLUMNS");
    solve("4x4,west 1", "4x4,west 1", "--own X")
        .exits(0)
        .shows("trapped")
        .says("not in the own car's line");
}

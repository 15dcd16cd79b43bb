//! Boards past 6×6: their formats, the steps metric, and `check --moves`.

use crate::support::Scratch;

const TWO_MOVES: &str = "Scenario #1 requires 2 moves.\n";
const GRID: &str = "....a..\nxx..a..\n.......\n.....#.\n";
const TABLE: &str = "car,orientation,col,row,length\nX,H,1,2,2\nAB,V,4,1,2\n";

#[test]
fn each_format_is_recognised_however_it_was_saved() {
    let scratch = Scratch::new();
    let boards = [
        GRID,
        "4 4\n1\n...A\nPP.AK\n....\n....\n",
        "4 4\n1\n A...\nKA.PP\n ....\n ....\n",
        "4 4\n1\nA...\nKA.PP\n....\n....\n",
        "4 4\n1\n K\nAA..\n....\n.P..\n.P..\n",
        "4 4\n1\n.P..\n.P..\n....\nAA..\n K\n",
        "3 oooBAAoBoooooooo 0\n",
        "oooBAAoBoooooooo\n",
        "First jam\n4\n1 0 v 2\n0 3 h 2\n.\n",
        TABLE,
        "car,orientation,col,row,length,Remarks\nX,H,1,2,2,the red one\nB,V,4,1,2,\n",
        "\"row\";\"col\";\"car\";\"length\";\"orientation\"\n2;1;\"X\";2;\"H\"\n\
         1;4;\"B\";2;\"V\"\n",
    ];
    for board in boards {
        for text in [
            board.into(),
            board.replace('\n', " \r\n"),
            format!("\u{feff}{}", board.trim_end()),
            format!("My board\n\n{board}"),
        ] {
            scratch
                .solve(&text, if board.contains("orientation") { "--size 4x4" } else { "" })
                .exits(0)
                .shows(TWO_MOVES);
        }
    }
}

#[test]
fn a_room_whose_first_line_is_as_wide_as_its_rows_is_no_board() {
    Scratch::new().solve(crate::support::room(" p1 nop", "1E..."), "").exits(0).shows("p1\n");
}

#[test]
fn sizes_may_change_within_a_file() {
    let scratch = Scratch::new();
    let six = "....a.\nxx..a.\n......\n......\n......\n......\n";
    let three = "Scenario #1 requires 2 moves.\nScenario #2 requires 2 moves.\nScenario #3 \
        requires 2 moves.\n";
    let lines = "ooooBoAAooBooooooooooooooooooooooooo\noooBAAoBoooooooo\n\
        ooooBoAAooBooooooooooooooooooooooooo\n";
    for text in [[six, GRID, six].join("\n"), [GRID, six, GRID].join("\n"), lines.into()] {
        scratch.solve(&text, "").exits(0).shows(three);
    }
    scratch.solve(GRID.repeat(3), "--size 4x7").exits(0).shows(three);
}

#[test]
fn faults_are_located_and_named() {
    let scratch = Scratch::new();
    let wide = format!("xx{0}\n..{0}\n", ".".repeat(15));
    for (text, message) in [
        ("....a..\nxx..a.\n.......\n.......\n", ":2:7: "),
        ("........\n.......\nxx..b..\n....b..\n", ":1:8: "),
        (wide.as_str(), "at most 16x16"),
        ("99 99\n0\nPP.K\n", "at most 16x16"),
        ("2 3\n0\nPP.\n...\n", "no exit"),
        ("2 3\n0\nPP.K\n...K\n", "a second exit"),
        ("2 4\n0\nPP.K\n....\n", "not just outside"),
        ("3 3\n0\nPP.K\n...\n", "a grid of 2 rows"),
        ("Cut\n4\n0 0 h 2\n", "the end of the input"),
        ("car,orientation,col,row,length\nX,H,1,1,2\nB,V,2,1,2\n", "overlaps"),
        ("car,orientation,col,row,length,colour\nX,H,,1,2,3\n", "expected the fields"),
        ("car,orientation,col,row,length\nX,H,0,1,2\n", "a column from 1"),
        ("car,orientation,col,row,length\nX,H,1,1,2\n=B,V,4,1,2\n", "a name of"),
    ] {
        scratch
            .solve(text, if text.starts_with("car") { "--size 6x6" } else { "" })
            .exits(2)
            .says(message);
    }
    scratch.solve(GRID, "--size 5x7").exits(2).says("as --size says");
    scratch
        .solve("2 3\n0\nPP.\n...K\n", "")
        .exits(0)
        .shows("trapped")
        .says("exit is not in the own car's line");
}

#[test]
fn a_table_takes_its_size_from_the_option_or_its_name() {
    let scratch = Scratch::new();
    scratch.write("board5x5_1.csv", TABLE);
    assert_eq!(
        scratch.ok("throughway solve --metric steps board5x5_1.csv"),
        "Scenario #1 requires 5 steps.\n"
    );
    assert_eq!(
        scratch.ok("throughway solve --metric steps --size 9x9 board5x5_1.csv"),
        "Scenario #1 requires 9 steps.\n"
    );

    // The contestants get the text alone, so throughway must pass the size on to itself.
    scratch.run("throughway compare --metric steps --runs 1 board5x5_1.csv --cmd 'echo Scenario \\#1 requires 5 steps.'").exits(0);
}

#[test]
fn moves_and_pictures_keep_the_users_names_and_orientation() {
    let scratch = Scratch::new();
    scratch.write("4x4.csv", TABLE);
    scratch.write("north.txt", "4 4\n1\n K\nAA..\n....\n.P..\n.P..\n");
    assert_eq!(scratch.ok("throughway solve --format csv 4x4.csv"), "car,move\nAB,2\nX,2\n");
    assert!(
        scratch
            .ok("throughway solve --format jsonl --witness north.txt")
            .contains(r#"["A+2","P-4"]"#)
    );
    assert!(scratch.ok("throughway show 4x4.csv").contains("X  X  .  AB >"));
    assert!(scratch.ok("throughway show north.txt").contains("\n  ^ "));
    assert!(scratch.ok("throughway show 4x4.csv --svg -").contains("AB"));
}

#[test]
fn a_move_list_is_replayed_and_compared_with_the_optimum() {
    let scratch = Scratch::new();
    scratch.write("board", GRID);
    for (moves, options, code, verdict) in [
        ("a+2 x+7", "--optimal", 0, "2 moves, which is optimal"),
        ("[\"a+2\",\"x+5\"]", "--optimal --metric steps", 0, "7 steps, which is optimal"),
        ("car,move\na,1\na,1\nx,5\n", "", 0, "3 moves; the optimum is 2"),
        ("a+1\na+1\nx+5\n", "--optimal", 1, "too long"),
        ("a+2 x+4", "", 1, "does not get out"),
        ("x+3", "", 1, "move 1, `x+3` on line 1, is illegal: `x` would hit `a` in row 2, column 5"),
        ("a+2 a+1", "", 1, "move 2, `a+1` on line 1, is illegal: `a` would cross the edge"),
        ("q+1", "", 1, "no vehicle `q`"),
        ("a+2 x+7 a-1", "", 1, "has left already"),
        ("trapped", "", 1, "it can in 2 moves"),
    ] {
        scratch.write("moves", moves);
        scratch
            .run(&format!("throughway check --moves {options} board moves"))
            .exits(code)
            .shows(verdict);
    }
    scratch.write("moves", "a2");
    scratch.run("throughway check --moves board moves").exits(2).says("moves:1:1");
}

#[test]
fn generated_boards_are_solved_with_moves_that_pass_the_check() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --size 7x8 --walls 0..2 --count 40 --seed 1 -o boards \
            --answers answers");
    scratch.ok("throughway check boards answers && throughway solve --format csv boards > moves");
    assert_eq!(
        scratch.ok("throughway check --moves --optimal boards moves").matches("ok: ").count(),
        40
    );
}

#[test]
fn an_undecided_board_is_an_error_with_its_bounds() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen traffic --size 16x16 --vehicles 60 --count 300 --seed 1 -o boards");
    let ran = scratch
        .run("throughway solve --metric steps --format jsonl --time-limit 1ns --keep-going boards");
    ran.exits(2)
        .says("no answer within the time limit of 1ns; it takes at least")
        .shows(r#""undecided":true,"at_least":"#);
}

#[test]
fn one_grammar_holds_at_every_width() {
    let scratch = Scratch::new();
    for width in [5, 6, 7, 9] {
        for top in [["...a", "xx.a", "#..."], ["...1", "xx.1", "222."], ["...B", "AA.B", "x..."]] {
            let rows: String =
                top.iter().chain(&[""; 3]).map(|row| format!("{row:.<width$}\n")).collect();
            let ran = scratch.solve(&rows, "").exits(0);
            assert_eq!((&*ran.stdout, &*ran.stderr), (TWO_MOVES, ""), "{rows}");
        }
    }
}

#[test]
fn a_line_may_have_x_as_its_own_car() {
    let scratch = Scratch::new();
    for options in ["", "--size 6x6"] {
        assert_eq!(
            scratch.solve(format!("{:.<36}", "AA.......B..XX.B"), options).exits(0).stdout,
            TWO_MOVES
        );
    }
    scratch.solve(format!("{:.<36}", "AA....XX.W.....W"), "").exits(2).says("--own");
}

#[test]
fn a_grid_that_is_six_wide_and_not_six_tall_needs_its_size() {
    let scratch = Scratch::new();
    for height in (4..=16).filter(|height| height % 6 != 0) {
        let grid = "xx.a..\n...a..\n".to_owned() + &"......\n".repeat(height - 2);
        let text = [&*grid; 3].join("\n");
        assert_eq!(scratch.solve(&text, "").exits(2).says("--size").stdout, "", "{text}");
        scratch
            .solve(&text, &format!("--size {height}x6"))
            .exits(0)
            .shows("Scenario #3 requires 2 moves.");
    }
}

#[test]
fn tables_are_read_as_courses_and_data_frames_write_them() {
    let scratch = Scratch::new();
    let solve = |name: &str, text: &str| {
        scratch.write(name, text);
        scratch.run(&format!("throughway solve --format csv {name}"))
    };
    for text in [
        ",car,orientation,col,row,length\n0,X,H,1.0,2.0,2\n1,B,V,3,1,2\n",
        "car, orientation, \"x,y\", length\nX, H, \"1,3\", 2\nB, V, \"3,3\", 2\n",
        "car\torientation\tcol\trow\tlength\nX\tH\t1\t2\t2\nB\tV\t3\t1\t2\n",
    ] {
        assert_eq!(solve("4x4.csv", text).exits(0).stdout, "car,move\nB,2\nX,2\n");
    }
    let twice = "car,orientation,col,row,length\nX,H,1,2,2\nB,H,1,4,2\nB,V,3,1,2\n";
    solve("4x4.csv", twice).exits(0).shows("B2,2").says("warning");

    solve("4x4.csv", "car,col,row,length\nX,1,1,2\n").exits(2).says("no column `orientation`");
    solve("4x4.csv", &TABLE.replace("X,H,1", "X,H,0")).exits(2).says("count from 1");
    scratch.run("throughway filter data/traffic.in --vehicles 900").exits(2).says("from 1 to 128");
}

#[test]
fn moves_are_read_as_courses_write_them() {
    let scratch = Scratch::new();
    scratch.write("board", GRID);
    let check = |moves: &str| {
        scratch.write("moves", moves);
        scratch.run("throughway check --moves board moves")
    };
    for moves in [
        "aD2 xR5",
        "a Down 2;\nx Right 5;\n",
        "move,car,why\n2,a,\"first, down\"\n5.0,x,\n",
        "sep=;\n;car;distance\n0;a;2\n1;x;5\n",
        "car,direction,distance\na,down,2\nx,right,5\n",
    ] {
        let ran = check(moves).exits(0);
        assert_eq!(ran.stdout, "Scenario #1: ok: 2 moves, which is optimal\n");
        assert_eq!(ran.stderr.contains("Amsterdam"), moves.contains("car"));
    }
    check("aR2 xR5").exits(1).shows("only up and down");
    check("a-bawah x-kanan").exits(2).says("no distance");
    check("car,direction\na,down\n").exits(2).says("no distances");
    check("a-2 x+5").exits(1).says("north");
    check("car,move\na,2\nx,7\n").exits(0).says("warning");
    check("car,move\na,2\nx,5\nx,-1\n").exits(0).says("warning");
}

#[test]
fn many_answers_are_scored_in_one_run() {
    let scratch = Scratch::new();
    scratch.write("boards", [GRID; 5].join("\n"));
    scratch.write("moves", "a+2 x+7\n\nno idea\na+2 a+1\na+1 a+1 x+5\n");
    let ran =
        scratch.run("throughway check --moves --keep-going --format jsonl boards moves").exits(1);
    let facts = |line| {
        let it: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", it["status"].as_str().unwrap(), it["legal_moves"], it["distance_left"])
    };
    let expected = ["optimal 2 0", "unfinished 0 2", "unreadable 0 2", "illegal 1 1", "longer 3 0"];
    assert_eq!(ran.stdout.lines().map(facts).collect::<Vec<_>>(), expected);
}

//! Files that could be misread in silence.

use crate::support::Scratch;

fn rows(squares: &str) -> String {
    squares.split(' ').map(|row| format!("{row}\n")).collect()
}

fn answers(moves: &[(usize, usize)]) -> String {
    moves.iter().map(|(number, moves)| format!("Scenario #{number} requires {moves} moves.\n")).collect()
}

#[test]
fn six_rows_with_walls_get_their_one_legal_reading_or_a_warning() {
    let scratch = Scratch::new();
    for (grid, moves) in
        [("...x.. ...B.. AA.B.. ...... ...... x.....", 2), ("...... ...... .AA... ...... ...... ......", 1)]
    {
        let ran = scratch.solve(rows(grid), "").exits(0);
        assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, moves)]), String::new()));
    }
    let both = rows("xx.... ...B.. AA.B.. ...... ...... ......");
    assert_eq!(
        scratch.solve(&both, "").exits(0).says("in:1:1: warning").says("--own A").stdout,
        answers(&[(1, 1)])
    );
    for (option, moves) in [("--own x", 1), ("--own A", 2)] {
        let ran = scratch.solve(&both, option).exits(0);
        assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, moves)]), String::new()));
    }
    let red = format!("2\n{}0\n", rows("...... ...x.. rr.x.. ...... ...... ......"));
    assert_eq!(scratch.solve(red, "--own r").exits(0).stdout, answers(&[(1, 2)]));
}

#[test]
fn after_a_lost_row_no_answer_is_printed_until_a_blank_line() {
    let (scratch, grid) = (Scratch::new(), rows("...... ...a.. xx.a.. ...... .....b .....b"));
    let text = format!("{grid}{}{}\n{grid}{grid}", &grid[..35], grid.repeat(12));
    let ran =
        scratch.solve(&text, "").exits(2).says("A row may be missing").says("earlier answers may be off");
    assert_eq!(ran.stdout, answers(&[(1, 2)]));
    let ran =
        scratch.solve(text, "--keep-going").exits(2).says("no answers from here to the next blank line");
    assert_eq!(ran.stdout, answers(&[(1, 2), (15, 2), (16, 2)]));
    let harmless = rows("...... ...... xx.... ...... ...... ......");
    scratch
        .solve(format!("{}{}", &harmless[7..], harmless.repeat(3)), "")
        .exits(2)
        .says("earlier answers may be off");
}

#[test]
fn blank_lines_inside_grids_are_read() {
    let (scratch, grid) = (Scratch::new(), rows("...... ...a.. xx.a.. ...b.. ...b.. ......"));
    for (split, count) in [(7, 2), (21, 2), (21, 3), (35, 20)] {
        let text = format!("{}\n{}", &grid[..split], &grid[split..]).repeat(count);
        let expected: Vec<_> = (1..=count).map(|number| (number, 2)).collect();
        let ran = scratch.solve(text, "");
        assert!(ran.stdout == answers(&expected) || count == 20 && ran.code == 2, "{split}: {ran:?}");
    }
}

#[test]
fn comments_and_further_columns_may_stand_among_one_line_boards() {
    let board = "...B..AA.B..........................";
    let text =
        format!("{}# easy\n{board}\n#\n#{board}\n02 {board} 14 5,5,4\n# end\n", "# a comment\n".repeat(20));
    let ran = Scratch::new().solve(text, "").exits(0);
    assert_eq!((ran.stdout, ran.stderr), (answers(&[(1, 2), (2, 2)]), String::new()));
}

#[test]
fn an_unknown_format_is_named_as_such_with_the_nearest_guess() {
    let scratch = Scratch::new();
    scratch.solve("6\n2\n1 h 2 1 3\n", "").exits(2).says("format is not recognised").says("nearest guess");
    assert!(!scratch.solve("6\n2\n1 h 2 1 3\n", "--puzzle maze").exits(2).stderr.contains("recognised"));
}

#[test]
fn a_zstd_archive_with_the_longest_window_is_read() {
    let (scratch, mut encoder) = (Scratch::new(), zstd::Encoder::new(Vec::new(), 1).unwrap());
    encoder.window_log(31).unwrap();
    std::io::Write::write_all(&mut encoder, scratch.read("data/maze.in").as_bytes()).unwrap();
    assert_eq!(scratch.solve(encoder.finish().unwrap(), "").exits(0).stdout, scratch.read("data/maze.out"));
}

//! `check --moves` and `grade --moves` give one verdict on a list.

use crate::support::Scratch;

const BOARD: &str = "......\n....B.\nAA..B.\n......\n......\n......\n";
const AT_EDGE: &str = "......\n......\n....AA\n......\n......\n......\n";
const TRAPPED: &str = "......\n......\nAA...#\n......\n......\n......\n";

#[test]
fn both_give_each_list_the_same_status() {
    let scratch = Scratch::new();
    for (board, metric, list, status) in [
        (BOARD, "moves", "BB-1 AA+4", "optimal"),
        (BOARD, "moves", "B+0 B-1 A+4", "longer"),
        (BOARD, "steps", "B-1 A+4 A+1 A+1", "optimal"),
        (BOARD, "steps", "B-1 A+6 A+1", "illegal"),
        (BOARD, "moves", "B Up 1; A Down 4", "illegal"),
        (BOARD, "moves", "move,car,distance\n1,B,-1\n2,A,4", "optimal"),
        (BOARD, "moves", "step,car,move\n1,B,-1\n2,A,4", "optimal"),
        (BOARD, "moves", "car,move,distance\nB,up,1\nA,left,4", "illegal"),
        (BOARD, "moves", "car,direction,distance\nB,N,1\nA,W,4", "illegal"),
        (BOARD, "moves", "car,direction,distance\nB,atas,1\nA,E,4", "unreadable"),
        (AT_EDGE, "moves", "[]", "unfinished"),
        (AT_EDGE, "moves", "A-1", "unfinished"),
        (AT_EDGE, "moves", "A+2", "optimal"),
        (AT_EDGE, "steps", "[]", "optimal"),
        (TRAPPED, "moves", "[ ]", "optimal"),
        (TRAPPED, "moves", "[", "unreadable"),
        (TRAPPED, "moves", "", "unfinished"),
    ] {
        scratch.write("board", board);
        scratch.write("list", list);
        let code = i32::from(status != "optimal");
        let check = format!(
            "throughway check --moves --optimal --keep-going --format jsonl --metric {metric} \
             board list"
        );
        scratch.run(&check).exits(code).shows(&format!("\"status\":\"{status}\""));
        scratch
            .run(&format!(
                "throughway grade --moves --optimal --metric {metric} board --cmd 'cat list'"
            ))
            .exits(code);
    }
}

#[test]
fn a_table_that_only_we_forgive_draws_a_warning() {
    let scratch = Scratch::new();
    scratch.write("board", BOARD);
    scratch.ok("printf 'car,move\\r\\nB,-1\\r\\nA,4\\r\\n' | throughway check --moves board -");
    for table in [
        "Car,Move\nB,-1\nA,4",
        "car;move\nB;-1\nA;4",
        "car,move\nb,-1\nA,4",
        "car,move\nB,-1.0\nA,4",
    ] {
        scratch.write("list", table);
        scratch.run("throughway check --moves board list").exits(0).says("Amsterdam");
        scratch.run("throughway grade --moves board --cmd 'cat list'").exits(0).says("Amsterdam");
    }
}

#[test]
fn an_open_question_is_nobodys_verdict() {
    let scratch = Scratch::new();
    scratch.ok("head -n 1 data/hard-boards.txt | cut -d' ' -f3 > board");
    let check = "throughway check --moves --time-limit 1ns board -";
    scratch.run(&format!("echo trapped | {check}")).exits(2).shows("undecided");
    scratch.run(&format!("echo A-99 | {check}")).exits(1).shows("illegal");
}

#[test]
fn endless_output_fails_at_a_stated_limit() {
    let scratch = Scratch::new();
    scratch.write("board", BOARD);
    scratch
        .run("throughway grade --moves board --cmd yes --cmd 'echo B-1 A+4'")
        .exits(1)
        .shows("wrote more than")
        .shows("AC 2/2");
    scratch.run("yes $(seq 9999) | throughway check --moves board -").exits(2).says("64 MiB");
}

#[test]
fn each_board_of_a_csv_reaches_its_process_as_a_csv() {
    let scratch = Scratch::new();
    scratch.write("two7x7.csv", "car,orientation,col,row,length\nX,H,1,3,2\nB,V,4,3,2\n".repeat(2));
    scratch.write(
        "program",
        "grep -c ^car,orientation $1 | grep -qx 1 && throughway solve --format csv $1",
    );
    scratch.ok("throughway grade --moves --per-scenario two7x7.csv --cmd 'sh program {input}'");
}

#[test]
fn threads_get_a_stack_that_fits() {
    let scratch = Scratch::new();
    let source = "#include <pthread.h>\n#include <stdlib.h>\nvoid *work(void *it) { volatile char pad[5 << 20]; for (int i = sizeof pad; i--;) pad[i] = 1; return it; }
        int main() { pthread_t all[4]; for (int i = 0; i < 4; i++) if (pthread_create(all + i, 0, work, 0)) return 9;
        for (int i = 0; i < 4; i++) pthread_join(all[i], 0); return system(\"throughway solve\"); }";
    scratch.write("threads.c", source);
    scratch.ok(
        "cc -pthread -o threads threads.c; throughway grade data/maze.in --memory-limit 9T --cmd \
         ./threads",
    );
    scratch.ok("ulimit -v 2000000; throughway grade data/maze.in --cmd ./threads");
}

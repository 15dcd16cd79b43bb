//! What happens when a run is long, has many files, or goes wrong from outside.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{Scratch, eventually, finish, in_some_attempt, sample};

#[test]
fn running_out_of_time_is_an_error_and_not_an_answer() {
    let scratch = Scratch::new();
    let slow = scratch.ok("head -n 8 data/mari-slow.in");
    scratch.write("in", format!("{}{slow}{}", sample("mari").0, sample("mari").0));
    in_some_attempt(|| {
        let ran = scratch.run("throughway solve --time-limit 200ms --keep-going -j 1 in").exits(2);
        let ran = ran.says("in:25:1: error: scenario 4").says("time limit");
        ran.stdout == format!("{0}\n{0}", sample("mari").1)
    });
    for puzzle in ["traffic", "maze"] {
        assert_eq!(
            scratch
                .run(&format!("throughway solve --time-limit 1ns data/{puzzle}.in"))
                .exits(2)
                .says("time limit")
                .stdout,
            ""
        );
    }
}

#[test]
fn an_output_file_is_replaced_only_by_a_complete_run() {
    let scratch = Scratch::new();
    scratch.write("bad", sample("maze").0.replace("\n3\n", "\n33\n"));
    scratch.ok("echo old > out; chmod 640 out; ln -s out link");
    scratch.run("throughway solve bad -o out").exits(2);
    assert_eq!(scratch.read("out"), "old\n");
    scratch.run("throughway solve bad -o out --keep-going").exits(2);
    assert_eq!(scratch.read("out"), "Maze #1 can be travelled\nMaze #3 can be travelled\n");
    assert_eq!(
        scratch.ok("throughway solve data/maze.in -o link; stat -c %a out; readlink link"),
        "640\nout\n"
    );
    assert_eq!(scratch.read("out"), sample("maze").1);
    assert_eq!(scratch.listing(), ["bad", "link", "out"]);
    assert_eq!(
        scratch.ok("throughway solve data/maze.in -o /dev/null; throughway solve data/maze.in -o \
                /dev/stdout"),
        sample("maze").1
    );
}

#[test]
fn an_interrupted_run_leaves_the_old_file_and_no_litter() {
    let scratch = Scratch::new();
    let bulk = scratch.bulk("maze").0;
    for signal in ["INT", "TERM", "KILL"] {
        scratch.write("out", "old");
        let mut child =
            scratch.command("exec throughway solve -o out").stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the run is under way when this returns.
        child.stdin.as_mut().unwrap().write_all(bulk.as_bytes()).unwrap();
        let _still_open = child.stdin.take();
        scratch.ok(&format!("kill -{signal} {}", child.id()));
        assert!(!finish(child).status.success());
        assert_eq!((scratch.read("out"), scratch.listing()), ("old".into(), vec!["out".into()]));
    }
}

#[test]
fn an_output_that_is_the_input_is_refused() {
    let scratch = Scratch::new();
    scratch.ok("cp data/maze.in a.out; ln a.out alias");
    for arguments in [
        "a.out -o a.out",
        "a.out -o alias",
        "-o alias < a.out",
        "a.out >> a.out",
        "a.out --out-dir .",
    ] {
        scratch.run(&format!("throughway solve {arguments}")).exits(2).says("is an input");
    }
    assert_eq!(scratch.read("a.out"), sample("maze").0);
}

#[test]
fn several_files_are_each_numbered_from_one() {
    let scratch = Scratch::new();
    scratch.write("big.in", scratch.bulk("maze").0 + "0\n");
    scratch
        .ok("for n in $(seq 100 250); do cp data/traffic.in $n.in; done; gzip -c data/mari.in > \
            150a.in.gz");
    let one_by_one = scratch.ok("for file in *.in* data/maze.in; do throughway solve $file; done");
    assert!(scratch.ok("throughway solve -j 3 *.in* data/maze.in") == one_by_one);
    assert!(
        scratch.ok(
            "throughway solve -j 3 --out-dir new/answers *.in* data/maze.in; cat new/answers/*.out"
        ) == one_by_one
    );
    assert_eq!(scratch.read("new/answers/150a.out"), sample("mari").1);

    scratch
        .run("throughway solve --out-dir clash 100.in 100.txt")
        .exits(2)
        .says("clash/100.out would be written by two outputs");
    scratch.write("101.in", "junk");
    assert_eq!(
        scratch.run("throughway solve 10[0-2].in").exits(2).says("101.in:1").stdout,
        sample("traffic").1
    );
    assert_eq!(
        scratch.run("throughway solve --keep-going 10[0-2].in").exits(2).stdout,
        sample("traffic").1.repeat(2)
    );
    assert_eq!(
        scratch.run("throughway solve --out-dir some 10[0-2].in || ls some").stdout,
        "100.out\n102.out\n"
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let scratch = Scratch::new();
    let endless = "yes $'1\\n0 0\\n-1' 2>&- | throughway solve | head -n 1; echo ${PIPESTATUS[1]}";
    let ran = scratch.run(endless);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("Maze #1 can be travelled\n0\n", ""));
    scratch.run("throughway solve data/maze.in > /dev/full").exits(2).says("No space left");
    scratch.write("in", scratch.bulk("traffic").0);
    scratch
        .run("ulimit -f 8; throughway solve in -o out")
        .exits(2)
        .says("cannot write the output: out");
    assert_eq!(scratch.listing(), ["in"]);
}

#[test]
fn a_bus_error_that_is_not_from_our_map_still_ends_the_process() {
    let scratch = Scratch::new();
    let mut child =
        scratch.command("exec throughway solve -o out").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(scratch.bulk("maze").0.as_bytes()).unwrap();
    scratch.ok(&format!("kill -BUS {}", child.id()));
    assert_eq!(
        std::os::unix::process::ExitStatusExt::signal(&finish(child).status),
        Some(libc::SIGBUS)
    );
}

#[test]
fn truncating_a_mapped_input_is_named_as_the_cause() {
    let scratch = Scratch::new();
    for (threads, length) in [(1, 0), (2, 0), (2, 3_000_001)] {
        scratch.write(
            "in",
            sample("traffic")
                .0
                .strip_suffix("0\n")
                .unwrap()
                .lines()
                .take(7)
                .map(|line| format!("{line}\n"))
                .collect::<String>()
                .repeat(100_000),
        );
        let mut command = scratch.command(&format!("exec throughway solve -j {threads} in"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The run cannot get far while its output is not read.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::fs::File::options()
            .write(true)
            .open(scratch.path("in"))
            .unwrap()
            .set_len(length)
            .unwrap();
        let output = finish(child);
        assert_eq!(
            String::from_utf8_lossy(&output.stderr),
            "throughway: error: cannot read in: the file was truncated while it was being read\n"
        );
        assert_eq!(output.status.code(), Some(2));
    }
}

/// The peak resident memory of a process, in MiB.
fn peak_memory(pid: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status
        .lines()
        .find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
        })
        .unwrap()
        / 1024
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes long"]
fn memory_does_not_follow_the_size_of_the_input() {
    let scratch = Scratch::new();
    let (bulk, count) = scratch.bulk("maze");
    let mut file = std::fs::File::create(scratch.path("in")).unwrap();
    (0..100).for_each(|_| file.write_all(bulk.as_bytes()).unwrap());
    // A maze with very many paths among few points, and enough answers after it to fill the pipe.
    write!(
        file,
        "2\n0 0 0 1\n{}-1\n{}0\n",
        "0 0 0 1\n".repeat(12_000_000),
        "1\n0 0\n-1\n".repeat(20_000)
    )
    .unwrap();
    for source in ["in", "<(cat in)"] {
        let mut child = scratch
            .command(&format!("exec throughway solve -j 2 {source}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines =
            std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
        lines.nth(100 * count);
        let peak = peak_memory(child.id());
        assert!(peak < 128, "{peak} MiB from {source}");
        assert_eq!(lines.count(), 20_000);
        assert!(finish(child).status.success());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_progress_bar_shows_only_on_a_terminal_and_not_when_quiet() {
    let scratch = Scratch::new();
    scratch.write("in", scratch.bulk("traffic").0 + "0\n");
    // The reader holds the run up until the file `go` exists.
    let held = "| (until [ -e go ]; do sleep 0.05; done; cat > /dev/null)";
    let start = |script: String| {
        scratch.command(&script).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
    };
    let children = [
        start(format!("script -qfc 'stty cols 100; throughway solve --quiet in {held}' quiet")),
        start(format!("throughway solve in 2> piped {held}")),
        start(format!("sleep 0.5; script -qfc 'stty cols 100; throughway solve in {held}' shown")),
    ];
    eventually(|| {
        std::fs::read(scratch.path("shown"))
            .is_ok_and(|shown| String::from_utf8_lossy(&shown).contains(" left"))
    });
    scratch.write("go", "");
    children.into_iter().for_each(|mut child| {
        let _still_open = child.stdin.take();
        assert!(finish(child).status.success());
    });
    assert!(scratch.read("shown").contains("B/s"));
    assert!(!scratch.read("quiet").contains("B/s") && scratch.read("piped").is_empty());
}

/// The scenarios after the first take far longer than the test waits, and share a chunk with it.
#[test]
fn an_answer_is_written_while_later_scenarios_are_still_being_solved() {
    let scratch = Scratch::new();
    let hard = scratch.ok("cut -d ' ' -f 3 data/hard-boards.txt | head -n 1").repeat(3000);
    scratch.write("boards", format!("AA{}\n{hard}", "o".repeat(62)));
    scratch.write("rooms", sample("mari").0 + &scratch.read("data/mari-slow.in").repeat(300));
    for (input, first) in
        [("boards", "Scenario #1 requires 1 moves.\n".into()), ("rooms", sample("mari").1)]
    {
        for threads in [1, 2] {
            scratch.write("out", "");
            let script =
                format!("exec throughway solve -j {threads} --chunk-bytes 1000000 {input} >> out");
            let mut child = scratch.command(&script).spawn().unwrap();
            eventually(|| scratch.read("out").starts_with(&first));
            assert!(child.try_wait().unwrap().is_none());
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

//! Outputs that are compressed, and archives of many frames.

use crate::support::Scratch;

const MAZES: &str = "throughway gen maze --seed 1 --count 2500";

#[test]
#[ignore = "it takes long"]
fn an_archive_holds_the_plain_bytes_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{MAZES} -o plain"));
    for ending in ["gz", "zst"] {
        scratch.ok(&format!(
            "{MAZES} -j 1 -o one.{ending}; {MAZES} -j 3 -o three.{ending}; cmp one.{ending} three.{ending}
             throughway filter -j 3 one.{ending} | cmp - plain
             [ $(wc -c < one.{ending}) -lt $(($(wc -c < plain) / 2)) ]"
        ));
    }
    scratch.ok("gzip -dc one.gz | cmp - plain");
    scratch.ok("throughway solve plain -o answers.gz; throughway solve plain | cmp - <(gzip -dc \
        answers.gz)");
    let empty = scratch
        .run("throughway filter data/mari.in --sets 10 -o none.gz && gzip -dc none.gz")
        .exits(0);
    assert_eq!(empty.stdout, "");
}

#[test]
fn a_gzip_file_has_one_member() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{MAZES} -o plain; {MAZES} -o mazes.gz"));
    let stored = std::fs::read(scratch.path("mazes.gz")).unwrap();
    let first_member = std::io::read_to_string(flate2::read::GzDecoder::new(&stored[..])).unwrap();
    assert!(first_member.len() > 2 << 20 && first_member == scratch.read("plain"));
}

#[test]
fn a_name_that_promises_an_archive_never_gets_plain_text() {
    let scratch = Scratch::new();
    for name in ["a.xz", "a.BZ2", "a.zip", "a.tar.gz"] {
        scratch
            .run(&format!("throughway gen maze --seed 1 -o {name}"))
            .exits(2)
            .says(".gz or .zst");
    }
    assert!(scratch.listing().is_empty());
    scratch.ok("throughway filter data/maze.in -o a.zstd; throughway filter data/maze.in -o a.GZ");
    assert!(zstd::decode_all(std::fs::File::open(scratch.path("a.zstd")).unwrap()).is_ok());
    scratch.ok("gzip -t < a.GZ");
}

#[test]
fn what_surrounds_an_archive_is_called_by_its_name() {
    let scratch = Scratch::new();
    for name in ["a.gz", "a.zst"] {
        scratch.ok(&format!(
            "throughway filter data/maze.in -o {name}; printf '\\r\\n' >> {name}
             throughway solve {name} | cmp - data/maze.out"
        ));
    }
    scratch.run("echo more >> a.gz; throughway solve a.gz").exits(2).says("other data follows");
    for options in ["c", "cz"] {
        scratch
            .run(&format!("tar {options} data/maze.in | throughway solve"))
            .exits(2)
            .says("a tar archive");
    }
}

#[test]
fn frames_of_any_size_give_the_whole_text() {
    let scratch = Scratch::new();
    let text = scratch.ok(MAZES);
    let answers = scratch.ok(&format!("{MAZES} | throughway solve"));
    // These frames state no size, and the blank lines shrink far more than a corpus does.
    let padded = text.replacen("-1\n", &format!("-1\n{}", "\n".repeat(1 << 20)), 1);
    for length in [500, 300_000] {
        let frames =
            padded.as_bytes().chunks(length).flat_map(|piece| zstd::encode_all(piece, 1).unwrap());
        scratch.write("frames.zst", frames.collect::<Vec<_>>());
        for threads in [1, 3] {
            assert!(scratch.ok(&format!("throughway solve -j {threads} frames.zst")) == answers);
        }
    }
}

#[test]
fn a_damaged_frame_ends_a_run_as_it_does_on_one_thread() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{MAZES} -o whole.zst"));
    let whole = std::fs::read(scratch.path("whole.zst")).unwrap();
    let answers = scratch.ok("throughway solve whole.zst");
    let mut starts = (0..whole.len()).filter(|&at| whole[at..].starts_with(&whole[..4]));
    let third_frame = starts.nth(2).unwrap();
    let cut = whole[..whole.len() * 2 / 3].to_vec();
    let mut renamed = whole.clone();
    renamed[third_frame] ^= 1;
    let mut zeroed = whole.clone();
    zeroed[third_frame + 90_000..][..4096].fill(0);
    for damaged in [cut, renamed, zeroed] {
        scratch.write("damaged.zst", damaged);
        let [one, three] = ["-j 1", "-j 3 --chunk-bytes 5000"].map(|options| {
            scratch
                .run(&format!("throughway solve {options} damaged.zst"))
                .exits(2)
                .says("cut off or damaged")
        });
        assert!(one.stdout == three.stdout);
        assert!(answers.starts_with(&one.stdout) && one.stdout.len() > answers.len() / 4);
    }
}

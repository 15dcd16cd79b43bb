//! Outputs that are compressed, and archives of many frames.

use crate::support::Scratch;

const MAZES: &str = "throughway gen maze --seed 1 --count 2500";

#[test]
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
    scratch.ok("throughway solve plain -o answers.gz; throughway solve plain | cmp - <(gzip -dc answers.gz)");
    let empty = scratch
        .run("throughway filter data/mari.in --sets 10 -o none.gz && gzip -dc none.gz")
        .exits(0);
    assert_eq!(empty.stdout, "");
}

#[test]
fn a_damaged_frame_ends_a_run_as_it_does_on_one_thread() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{MAZES} -o whole.zst"));
    let whole = std::fs::read(scratch.path("whole.zst")).unwrap();
    let answers = scratch.ok("throughway solve whole.zst");
    let cut = whole[..whole.len() * 2 / 3].to_vec();
    let mut renamed = whole.clone();
    let third_frame =
        whole.windows(4).enumerate().filter(|(_, it)| *it == &whole[..4]).nth(2).unwrap().0;
    renamed[third_frame] ^= 1;
    for damaged in [cut, renamed] {
        scratch.write("damaged.zst", damaged);
        let [one, three] = [1, 3].map(|threads| {
            scratch
                .run(&format!("throughway solve -j {threads} damaged.zst"))
                .exits(2)
                .says("cut off or damaged")
        });
        assert!(
            one.stdout == three.stdout
                && answers.starts_with(&one.stdout)
                && one.stdout.len() > answers.len() / 4
        );
    }
}

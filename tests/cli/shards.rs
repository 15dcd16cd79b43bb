//! `--shard`: the parts, concatenated, are the whole.

use crate::support::{PUZZLES, Scratch, sample};

fn assert_parts_make_the_whole(scratch: &Scratch, command: &str, counts: &[usize]) {
    let whole = scratch.run(command).stdout;
    for count in counts {
        let parts: Vec<_> = (1..=*count)
            .map(|index| scratch.run(&format!("{command} --shard {index}/{count}")).stdout)
            .collect();
        assert!(parts.concat() == whole && !whole.is_empty(), "{command} in {count}");
        assert!(
            *count == 1 || parts.iter().all(|part| *part != whole),
            "{command} is not spread over {count}"
        );
    }
}

#[test]
#[ignore = "it takes long"]
fn solve_is_sharded_byte_for_byte() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let bulk = scratch.bulk(puzzle).0;
        let text = sample(puzzle).0;
        assert_parts_make_the_whole(
            &scratch,
            &format!("throughway solve data/{puzzle}.in"),
            &[1, 11],
        );
        // For boards and mazes, the second half is text after the final 0.
        scratch.write("in", format!("Sample Input\n{bulk}{text}{bulk}"));
        scratch.ok("gzip -1c in > in.gz");
        for arguments in ["in", "in --chunk-bytes 999 --format jsonl", "in.gz"] {
            assert_parts_make_the_whole(&scratch, &format!("throughway solve {arguments}"), &[5]);
        }
        scratch.write("in", format!("{bulk}{}{text}", bulk.replacen('\n', "!\n", 2)));
        assert_parts_make_the_whole(&scratch, "throughway solve in", &[5]);
        assert_parts_make_the_whole(&scratch, "throughway solve in --keep-going", &[3]);
        scratch.run("throughway solve in --shard 5/5").exits(2);
        scratch.run("throughway solve in --shard 5/5 --keep-going").exits(0);
    }
    scratch.run("throughway solve --shard 1/2 <(cat in)").exits(2).says("regular file");
    scratch.run("throughway solve in --shard 0/2").exits(2);
}

#[test]
fn gen_is_sharded_byte_for_byte() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        assert_parts_make_the_whole(
            &scratch,
            &format!("throughway gen {puzzle} --seed 1 --count 5"),
            &[2, 8],
        );
        assert_parts_make_the_whole(
            &scratch,
            &format!("throughway gen {puzzle} --seed 1 --count 5 -o /dev/null --answers -"),
            &[8],
        );
    }
    scratch.run("throughway gen maze --shard 1/2").exits(2).says("--seed");
}

#[test]
fn shards_that_start_from_an_index_give_what_plain_shards_do() {
    let scratch = Scratch::new();
    scratch.ok("throughway gen maze --count 300 --seed 1 > maze; throughway gen mari --count 500 \
        --instructions 3 --seed 1 > mari");
    scratch.ok("(echo Some boards; throughway gen traffic --count 3000 --seed 1) > traffic; gzip \
        -k traffic; sed '9000s/./?/' traffic > bad");
    for file in ["maze", "mari", "traffic", "traffic.gz", "bad"] {
        let index = scratch.ok(&format!("throughway solve --index 5 {file}"));
        assert!(
            index.lines().count() == 5 && !index.lines().last().unwrap().starts_with("0:"),
            "{index}"
        );
        for (shard, start) in (1..).zip(index.lines()) {
            let [plain, indexed] = ["", &format!("--start {start}")].map(|start| {
                scratch.run(&format!("throughway solve --shard {shard}/5 {start} {file}"))
            });
            assert_eq!((plain.stdout, plain.stderr), (indexed.stdout, indexed.stderr), "{file}");
        }
    }
    scratch
        .run("throughway solve --shard 1/1 --start $(throughway solve --index 1 maze) traffic")
        .exits(2)
        .says("another file");
}

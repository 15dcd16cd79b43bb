# Shared by spread.sh and slurm-array.sh: the folder of parts, and the merge.
# It expects $corpus, $output and $shards, and sets $parts.
# shellcheck shell=bash disable=SC2154

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Makes the paths absolute and opens the folder of parts. Parts of another job are never mixed in.
open_parts() {
    [[ $shards =~ ^[1-9][0-9]*$ ]] || fail "--shards needs a number from 1"
    [[ -f $corpus ]] || fail "$corpus is not a regular file"
    [[ ! $corpus -ef $output ]] || fail "the output is the corpus"
    corpus=$(realpath -- "$corpus")
    output=$(realpath -- "$output")
    parts=$output.parts
    mkdir -p -- "$parts"
    local job
    job="$shards $(stat --format '%s %y' -- "$corpus") $corpus"
    [[ -e $parts/job ]] || printf '%s\n' "$job" > "$parts/job"
    [[ $(< "$parts/job") == "$job" ]] || fail "$parts belongs to another corpus or shard count; remove it to start afresh"
}

# `solve -o` names a file only once it is complete, so a part that exists is whole.
missing_shards() {
    local shard
    for ((shard = 1; shard <= shards; shard++)); do
        [[ -f $parts/$shard.out ]] || echo "$shard"
    done
}

merge_parts() {
    local missing shard
    missing=$(missing_shards | paste -sd ' ')
    [[ -z $missing ]] || fail "nothing was merged, as these shards are not whole: $missing. Run the same command to resume."
    for ((shard = 1; shard <= shards; shard++)); do
        cat -- "$parts/$shard.out"
    done > "$parts/merged"
    mv -- "$parts/merged" "$output"
    rm -r -- "$parts"
}

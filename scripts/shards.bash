# Shared by spread.sh and slurm-array.sh: options, the folder of parts, and the merge.
# shellcheck shell=bash disable=SC2154

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# read_options 'a|b' ARGUMENT...: sets $a and $b from `--a VALUE` and `--b VALUE`, and $operands to the
# arguments after the options. The script supplies `usage`.
read_options() {
    local names=$1
    shift
    while [[ ${1-} == -* ]]; do
        [[ $1 != -h && $1 != --help ]] || { usage && exit; }
        [[ $1 =~ ^--($names)$ ]] || fail "unknown option $1"
        (($# > 1)) || fail "$1 needs a value"
        declare -g "${1#--}=$2"
        shift 2
    done
    operands=("$@")
}

# Sets $corpus and $output from the first two operands, as absolute paths, and opens the folder $parts for
# $shards shards. Parts of another job are never mixed in.
open_parts() {
    corpus=${operands[0]} output=${operands[1]}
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

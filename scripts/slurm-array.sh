#!/usr/bin/env bash
# Solves one corpus as a Slurm job array, waits for it, and merges the answers.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "${BASH_SOURCE[0]}")/shards.bash"

usage() {
    cat <<'END'
Usage: slurm-array.sh --shards N [--program PATH] CORPUS OUTPUT [SBATCH OPTION...]

CORPUS and OUTPUT must have the same paths on every node. After a failure, run it again: only the
missing shards are submitted. Each task uses the cores that it is given, as by --cpus-per-task=16.
END
}

# NFS may remember for up to a minute that a file was missing. Writing in the folder makes it look again.
await_parts() {
    local second
    for ((second = 0; second < 90; second++)); do
        : > "$parts/refresh" && rm -- "$parts/refresh"
        [[ -n $(missing_shards) ]] || return 0
        sleep 1
    done
}

shards='' program=throughway
read_options 'shards|program' "$@"
((${#operands[@]} >= 2)) || { usage >&2 && exit 2; }
open_parts

missing=$(missing_shards | paste -sd ,)
if [[ -n $missing ]]; then
    # A relative program must be found from the folder of parts too.
    [[ $program != */* ]] || program=$(realpath -- "$program")
    # Each line of the index tells a shard where to start reading.
    [[ -f $parts/index ]] || "$program" solve --index "$shards" -o "$parts/index" "$corpus" || fail "cannot index $corpus"
    sbatch --wait --job-name=throughway --array="$missing" --chdir="$parts" --output=%a.log "${operands[@]:2}" \
        /dev/stdin "$program" "$shards" "$corpus" >&2 <<'END' && await_parts
#!/bin/sh
exec "$1" solve --shard "$SLURM_ARRAY_TASK_ID/$2" --start "$(sed -n "${SLURM_ARRAY_TASK_ID}p" index)" \
    -j "${SLURM_CPUS_ON_NODE:-1}" -o "$SLURM_ARRAY_TASK_ID.out" "$3"
END
    # Warnings and errors are in the logs, which go with the folder.
    for shard in ${missing//,/ }; do
        [[ ! -f $parts/$shard.log ]] || cat -- "$parts/$shard.log" >&2
    done
fi
merge_parts

#!/usr/bin/env bash
# problemtools must accept the legacy package of each puzzle, and BAPCtools the current one.
set -euo pipefail
binary=$(realpath -- "${1:?usage: $0 THROUGHWAY TOOLS}")
tools=$(realpath -- "${2:?usage: $0 THROUGHWAY TOOLS}")
data=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../../data")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

# BAPCtools remembers the packages that it has seen, and warns of a second one with the same UUID.
export XDG_CONFIG_HOME=$scratch/config

for puzzle in traffic mari maze; do
    "$binary" suite "$puzzle" --kattis --seed 1 --out-dir "$scratch/legacy/$puzzle"
    "$tools/verifyproblem" "$scratch/legacy/$puzzle"

    "$binary" filter "$data/$puzzle.in" --scenario 2 -o "$scratch/$puzzle.in"
    "$binary" suite "$puzzle" --kattis=2025-09 --seed 1 --add "$scratch/$puzzle.in" --time-limit 3s --out-dir "$scratch/current/$puzzle"
    # BAPCtools fails on a warning, and warns of the leading space that M.A.R.I.'s statement asks for.
    flags=(--no-bar)
    if [[ $puzzle == mari ]]; then flags+=(--no-test-case-sanity-checks); fi
    for job in validate run; do
        (cd "$scratch/current/$puzzle" && "$tools/bt" "$job" "${flags[@]}")
    done
done

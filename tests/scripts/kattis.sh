#!/usr/bin/env bash
# Kattis's own verifier must accept the package of each puzzle.
set -euo pipefail
binary=$(realpath -- "${1:?usage: $0 THROUGHWAY VERIFYPROBLEM}")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
PATH=$(dirname -- "$binary"):$PATH
for puzzle in traffic mari maze; do
    "$binary" suite "$puzzle" --kattis --out-dir "$scratch/$puzzle"
    "${2:-verifyproblem}" "$scratch/$puzzle"
done

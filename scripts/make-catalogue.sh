#!/usr/bin/env bash
# Remakes data/catalogue.bin from the census. Stored seeds depend on that file, so the result must not change.
set -euo pipefail
cd "$(dirname -- "${BASH_SOURCE[0]}")/.."
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

cargo build --release --bins --example catalogue
census() {
    target/release/throughway census --quiet --row "$1" --vehicles "$2" -o "$scratch/minimal-$1" --other-deep "$scratch/deep-$1"
}
# The lower three rows are mirror images of these.
census 3 1..18
census 2 1..10
census 1 1..9
cat "$scratch"/* data/deep-boards.txt | target/release/examples/catalogue > data/catalogue.bin

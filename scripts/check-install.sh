#!/usr/bin/env bash
# Installs the committed HEAD with cargo and pip from a git URL, and from the `cargo package` archive. Runs each
# installed program outside the checkout.
set -euo pipefail
root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
# The installs share their compiled dependencies with the checkout's release build.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

check() {
    local program=$scratch/$1/bin/throughway puzzle
    for puzzle in traffic maze mari; do
        "$program" solve < "$root/data/$puzzle.in" | cmp - "$root/data/$puzzle.out"
    done
    "$program" gen traffic --seed 1 --count 5 --profile hard | "$program" validate
    echo "installed from $1: ok"
}

cd "$scratch"
git clone --quiet -- "$root" clone
cargo install --quiet --locked --root git --git "file://$scratch/clone" throughway
check git

python3 -m venv pip
pip/bin/pip install --quiet "git+file://$scratch/clone"
pip/bin/python -c 'import throughway; assert throughway.Board.parse("xx.\n...").distance() == 1'
check pip

cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml --target-dir packaged
tar -xzf packaged/package/throughway-*.crate
cargo install --quiet --locked --root archive --path throughway-*/
check archive

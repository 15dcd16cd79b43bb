#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh environment outside the checkout, and tests it there.
set -euo pipefail
maturin=$(realpath -- "${1:?usage: $0 MATURIN}")
root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

(cd "$root" && "$maturin" build --quiet --release --out "$scratch")
cd "$scratch"
python3 -m venv environment
environment/bin/pip install --quiet throughway-*-abi3-*.whl 'pytest==9.*' 'mypy==1.*' 'dask[dataframe,distributed]' datasets
environment/bin/python -B -m pytest --quiet -p no:cacheprovider "$root/tests/python"
if [[ -f $root/../shared/accept.py ]]; then
    for group in replies replies-strict replies-marks; do
        python3 -B "$root/../shared/accept.py" environment/bin/python replies "$group"
    done
fi
# The stubs must describe the module that was built.
environment/bin/python -m mypy.stubtest throughway._native

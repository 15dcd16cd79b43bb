# Shared by the tests of the cluster scripts: a scratch folder with a corpus, and a program that can fail.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
scripts=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../../scripts")
binary=$(realpath -- "${1:?usage: $0 THROUGHWAY}")
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2> /dev/null; wait; rm -rf -- "$scratch"' EXIT
cd "$scratch"

corpus="my corpus {} it's \$big.in"
output="my answers {.}.out"
"$binary" gen traffic --seed 1 --count 20000 -o "$corpus" --answers expected

# Shard 2 is killed once, midway: it has written answers, and waits for more input. Shard 4 fails for
# as long as the file `broken` exists.
cat > flaky <<END
#!/usr/bin/env bash
[[ \$2 == --index ]] || echo "\$3" >> '$scratch/calls'
if [[ \$3 == 2/* ]] && mkdir '$scratch/killed' 2> /dev/null; then
    { head -c 400000 "\${@: -1}"; sleep 2; } | timeout --signal=KILL 1 '$binary' solve -o "\${@: -2:1}"
    exit
fi
[[ \$3 != 4/* || ! -e '$scratch/broken' ]] && exec '$binary' "\$@"
END
chmod +x flaky

expect() {
    [[ $2 == "$3" ]] || { echo "FAILED: $1: found '$2', expected '$3'" >&2 && exit 1; }
}

calls() {
    sort calls | cut -d/ -f1 | paste -sd ' '
    rm calls
}

await() {
    for _ in $(seq 300); do
        "$@" &> /dev/null && return
        sleep 0.1
    done
    "$@"
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

#!/usr/bin/env bash
# Solves one corpus on many hosts, with GNU parallel over SSH.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "${BASH_SOURCE[0]}")/shards.bash"

usage() {
    cat <<'END'
Usage: spread.sh --hosts FILE [--shards N] [--tries N] [--program PATH] [--ssh COMMAND] CORPUS OUTPUT

  --hosts FILE    one [user@]host a line; `:` is this machine
  --shards N      parts to cut the corpus into (default: four for each host)
  --tries N       tries for each shard in one run (default: 3)
  --program PATH  throughway on the hosts (default: throughway)
  --ssh COMMAND   how to reach a host (default: ssh)

CORPUS and OUTPUT must have the same paths on every host. After a failure, run it again to resume.
END
}

hosts='' shards='' tries=3 program=throughway ssh=ssh
read_options 'hosts|shards|tries|program|ssh' "$@"
[[ ${#operands[@]} == 2 && -n $hosts ]] || { usage >&2 && exit 2; }
[[ $tries =~ ^[1-9][0-9]*$ ]] || fail "--tries needs a number from 1"
command -v parallel > /dev/null || fail "GNU parallel is not installed"
host_count=$(grep -cvE '^\s*(#|$)' -- "$hosts") || fail "$hosts lists no host"
shards=${shards:-$((4 * host_count))}
open_parts

# The log may call a shard done whose part has since been lost.
log=$parts/joblog
if [[ -f $log ]]; then
    awk -v missing=" $(missing_shards | paste -sd ' ') " '!index(missing, " " $1 " ")' "$log" > "$log.new"
    mv -- "$log.new" "$log"
fi

# Paths travel in the environment, where neither a shell nor parallel can read anything into them.
export SPREAD_PROGRAM=$program SPREAD_CORPUS=$corpus SPREAD_PARTS=$parts
on_hosts() {
    parallel --plain --jobs 1 --sshloginfile "$(realpath -- "$hosts")" --ssh "$ssh" --retries "$tries" \
        --env SPREAD_PROGRAM --env SPREAD_CORPUS --env SPREAD_PARTS "$@"
}

# Each line of the index tells a shard where to start reading.
if [[ ! -f $parts/index ]]; then
    # shellcheck disable=SC2016
    on_hosts '"$SPREAD_PROGRAM" solve --index {} "$SPREAD_CORPUS"' ::: "$shards" > "$parts/index.new" || fail "cannot index $corpus"
    mv -- "$parts/index.new" "$parts/index"
fi
# shellcheck disable=SC2016
on_hosts --joblog "$log" --resume-failed \
    '"$SPREAD_PROGRAM" solve --shard {#}/'"$shards"' --start {} -o "$SPREAD_PARTS"/{#}.out "$SPREAD_CORPUS"' < "$parts/index" || true
merge_parts

#!/usr/bin/env bash
# Runs scripts/spread.sh against an sshd of its own on loopback. Usage: spread.sh THROUGHWAY
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "${BASH_SOURCE[0]}")/common.bash"

port=$(free_port)
ssh-keygen -q -t ed25519 -N '' -f host-key
ssh-keygen -q -t ed25519 -N '' -f user-key
((EUID != 0)) || mkdir -p /run/sshd
/usr/sbin/sshd -D -f /dev/null -E sshd.log -h "$scratch/host-key" -o "ListenAddress=127.0.0.1:$port" -o PidFile=none \
    -o "AuthorizedKeysFile=$scratch/user-key.pub" -o StrictModes=no -o PasswordAuthentication=no -o UsePAM=yes &
cat > ssh-config <<END
Host first second
    HostName 127.0.0.1
    Port $port
    IdentityFile $scratch/user-key
    UserKnownHostsFile /dev/null
    StrictHostKeyChecking no
    BatchMode yes
    LogLevel ERROR
END
printf '%s\n' first second > hosts
await ssh -F ssh-config first true

spread() {
    "$scripts/spread.sh" --hosts hosts --ssh "ssh -F $scratch/ssh-config" --program "$scratch/flaky" "$@" "$corpus" "$output" 2>> said
}

spread --tries 0 && expect 'no tries' success failure
grep -q -- '--tries needs' said

touch broken
echo old > "$output"
spread --shards 5 && expect 'a run with a failing shard' success failure
expect 'retries' "$(calls)" '1 2 2 3 4 4 4 5'
expect 'the output before a merge' "$(cat "$output")" old
spread --shards 6 && expect 'resuming with another shard count' success failure

rm broken "$output.parts/1.out"
spread --shards 5 || { cat said && exit 1; }
expect 'resuming' "$(calls)" '1 4'
cmp expected "$output"
expect 'leftovers' "$(find . -name '*.parts')" ''
echo 'spread.sh: ok'

#!/usr/bin/env bash
# Runs scripts/slurm-array.sh on a one-node Slurm of its own. Usage, as root: slurm-array.sh THROUGHWAY
# shellcheck source-path=SCRIPTDIR
source "$(dirname -- "${BASH_SOURCE[0]}")/common.bash"

mkdir state spool
mungekey --create --keyfile "$scratch/munge.key"
munged --foreground --force --key-file munge.key --socket "$scratch/munge" --pid-file munge.pid --seed-file munge.seed &> munge.log &
export SLURM_CONF=$scratch/slurm.conf
cat > slurm.conf <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
await test -S munge
slurmctld -D &> slurmctld.log &
slurmd -D -N node &> slurmd.log &
await sh -c 'sinfo --noheader --format %t | grep -qx idle' || { tail ./*.log && exit 1; }

submit() {
    timeout 300 "$scripts/slurm-array.sh" --shards 5 --program ./flaky "$corpus" "$output" --cpus-per-task=1 2>> said
}

touch broken
submit && expect 'a run with failing shards' success failure
expect 'the first run' "$(calls)" '1 2 3 4 5'
[[ ! -e $output ]]
rm broken
submit || { cat said && exit 1; }
expect 'resuming' "$(calls)" '2 4'
cmp expected "$output"
echo 'slurm-array.sh: ok'

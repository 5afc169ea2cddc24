#!/usr/bin/env bash
# slurm_test.sh CALLSIM: runs a study and a regression under a single-node Slurm of its own, and
# compares them with local runs. It needs root.
set -euo pipefail
callsim=$1
firmware=$(realpath "$(dirname "$0")/../../../firmware")

# Slurm listens on whatever the host's name resolves to. In namespaces of its own that is loopback,
# and there is no other interface.
if [[ ${2:-} != inside ]]; then
    exec unshare --net --uts "$0" "$callsim" inside
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, getaddrinfo finds no IPv4 address at all
hostname localhost

work=$(mktemp -d)
daemons=()
stop() {
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap stop EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool

mungekey --create --keyfile "$work/key"
munged --foreground --force --key-file "$work/key" --socket "$work/munge" \
    --pid-file "$work/munged.pid" --seed-file "$work/seed" 2>munged.log &
daemons+=($!)

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=callsim
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$work/munge
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
END
until [[ -S munge ]]; do sleep 0.1; done
for daemon in slurmctld slurmd; do
    "$daemon" -D >"$daemon.log" 2>&1 &
    daemons+=($!)
done
timeout 60 bash -c 'until sinfo --noheader 2>/dev/null | grep -q idle; do sleep 0.2; done' || {
    tail ./*.log >&2
    exit 1
}

# The names would run a command, were they not kept as text in the job script.
# shellcheck disable=SC2016
study='a; touch ran $(touch ran)'\''.toml'
cat >"$study" <<END
programs = ['$firmware/programs/pdp11/recursion.mac']
settings.memory.wait_states = '0..9'
settings.dma.period = '100..199'
END
"$callsim" sweep "$study" -o local
timeout 300 "$callsim" sweep "$study" -o '=1+1; b' --slurm
cmp local/results.csv '=1+1; b/results.csv'
[[ $(find '=1+1; b/slurm' -name 'task-*.log' | wc -l) == 10 ]]
[[ -z $(find . -name ran) ]]

# A test that fails must do so under Slurm too, and alone.
cp -r "$firmware"/{programs,runtime,regress.toml} .
cat >>regress.toml <<'END'
[[test]]
name = "wrong"
program = "programs/pdp11/jsr.mac"
cycles = { max = 1 }
END
for way in --jobs=2 --slurm; do
    status=0
    timeout 300 "$callsim" regress regress.toml --junit junit.xml --per-task 30 "$way" >log 2>&1 || status=$?
    [[ $status == 1 && $(grep -c '<failure' junit.xml) == 1 ]] || {
        cat log >&2
        exit 1
    }
    sed 's/ time="[^"]*"//' junit.xml >"junit$way"
done
cmp junit--jobs=2 junit--slurm
echo 'slurm: the same results as local runs'

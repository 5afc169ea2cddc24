#!/usr/bin/env bash
# Runs a command on the checkout's HEAD in a Debian root that starts with only git. Needs root.
# usage: root.sh [--reuse] [--ccache FOLDER] [--mirror URL] SUITE COMMAND...
set -euo pipefail
cd "$(dirname "$0")/.."

# Whatever is mounted or started here ends with these namespaces.
if (($$ != 1)); then
    exec unshare --mount --pid --fork --kill-child --mount-proc .ci/root.sh "$@"
fi

reuse=false
cache=
mirror=()
while [[ $1 == --* ]]; do
    case $1 in
    --reuse) reuse=true ;;
    --ccache) cache=$2 && shift ;;
    --mirror) mirror=("$2") && shift ;;
    esac
    shift
done
suite=$1
root=$PWD/build/roots/$suite
environment=(HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8)
for name in CI JOBS TERM CCACHE_MAXSIZE http_proxy https_proxy no_proxy; do
    [[ -z ${!name:-} ]] || environment+=("$name=${!name}")
done

inside() {
    chroot "$root" env -i -C /callsim "${environment[@]}" "$@"
}

# share FOLDER PLACE [OPTION]...
share() {
    mkdir -p "$root$2"
    mount --bind "${@:3}" "$1" "$root$2"
}

bootstrap() {
    local http='' https=''
    eval "$(apt-config shell http Acquire::http::Proxy https Acquire::https::Proxy)"
    echo "dev: making $root" >&2
    rm -rf --one-file-system "$root"
    http_proxy=${http:-${http_proxy:-}} https_proxy=${https:-${http:-${https_proxy:-}}} \
        debootstrap --variant=minbase --include=git "$suite" "$root" "${mirror[@]}" \
        >"$root.log" 2>&1 || {
        tail "$root.log" >&2
        exit 1
    }
    git init -q "$root/callsim"
}

mkdir -p build/roots
exec {lock}>"$root.lock"
flock --nonblock "$lock" || {
    echo "dev: $root is in use" >&2
    exit 1
}
if ! $reuse || [[ ! -d $root/callsim/.git ]]; then
    bootstrap
fi
apt-config dump Acquire::http Acquire::https Acquire::Check-Valid-Until Acquire::Check-Date \
    >"$root/etc/apt/apt.conf.d/50host"
cp -L /etc/hosts /etc/resolv.conf "$root/etc"
git -C "$root/callsim" fetch -q --update-shallow "$PWD" HEAD
git -C "$root/callsim" checkout -q --force --detach FETCH_HEAD

# A command can make mounts of its own private only if its root is a mount point.
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
for name in CALLSIM_REFERENCE CALLSIM_RELEASED; do
    if [[ -d ${!name:-} ]]; then
        share "${!name}" "/data/$name" -o ro
        environment+=("$name=/data/$name")
    fi
done
if [[ $cache ]]; then
    share "$cache" /ccache
    environment+=(CCACHE_DIR=/ccache CCACHE_BASEDIR=/callsim CCACHE_NOHASHDIR=1)
    inside sh -c 'command -v ccache || apt-get install -y -qq --no-install-recommends ccache' >/dev/null
fi
inside "${@:2}"

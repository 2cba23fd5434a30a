#!/usr/bin/env bash
# Put the programs that the tests need, and that this machine lacks, in .venv/tools/bin. It needs no root.
# Debian's packages are only unpacked there, because installing nginx would also set it up as a system service.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$PWD/.venv/tools
PATH=$tools/bin:$PATH:/usr/sbin
mkdir -p "$tools/bin"

has() { command -v "$1" >/dev/null; }

# apt-get with package lists and downloads of its own, which any user may write.
own_apt() {
    apt-get -qq -o Dir::State::Lists="$tools/apt/lists" -o Dir::Cache="$tools/apt" -o Dir::State::status=/dev/null \
        -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" "$@"
}

# Unpack the packages that the given apt-get command downloads.
unpack() (
    mkdir -p "$tools"/apt/{lists,archives}/partial
    cd "$tools/apt/archives"
    own_apt update
    own_apt "$@"
    for package in *.deb; do
        dpkg-deb --extract "$package" "$tools/debian"
    done
    rm -r "$tools/apt"
)

get_node() {
    if ! has npm || ! node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' 2>/dev/null; then
        .venv/bin/pip install -q nodeenv  # which downloads the Node project's own build
        .venv/bin/nodeenv --node=latest --force "$tools/node"
        ln -sf "$tools"/node/bin/{node,npm} "$tools/bin"
    fi
}

get_nginx() {
    if ! has nginx && has apt-get; then
        unpack download '^nginx(-light)?$'  # older releases keep the program in nginx-light
        ln -sf "$tools/debian/usr/sbin/nginx" "$tools/bin/nginx"
        nginx -v
    fi
}

"get_$1"

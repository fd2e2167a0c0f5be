# What the scripts share. A script sources this, and then runs in the project's top folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cores=$(getconf _NPROCESSORS_ONLN)

heading() {
    printf '\n== %s\n' "$*"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_packages CONCERN...: installs what is missing of scripts/packages/CONCERN*.txt.
install_packages() {
    local concern package wanted=() missing=()
    for concern; do
        mapfile -t -O "${#wanted[@]}" wanted < <(grep -hvE '^(#|$)' "scripts/packages/$concern"*.txt)
    done
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed \
            >/dev/null || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; then
        echo "Run this as root first: apt-get install ${missing[*]}" >&2
        return 1
    fi
    heading "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# configure FOLDER [CMAKE_OPTION...]: a new folder gets Ninja, and an old one keeps what it has.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S . -B "$@" --log-level=WARNING >/dev/null
}

# build FOLDER [TARGET...]
build() {
    cmake --build "$1" --parallel "$cores" ${2:+--target "${@:2}"}
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$@" --parallel "$cores" --output-on-failure --no-tests=error
}

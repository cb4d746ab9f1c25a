# Sourced by the scripts that make packages, whose arguments are BUILD_FOLDER and OUTPUT_FOLDER.
# shellcheck shell=bash disable=SC2034
umask 022
build=$1 out=$2
mkdir -p "$out"
stage=$(realpath "$(mktemp -d "$out/.staging-XXXXXX")")
trap 'rm -rf "$stage"' EXIT

# cached NAME: a variable of CMake's.
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}
version=$(cached CMAKE_PROJECT_VERSION)

# install_into PREFIX
install_into() {
    cmake --install "$build" --prefix "$1" --strip >/dev/null
    [[ -d ${DESTDIR:-}$1/lib/butai/runtime/licences/wgpu-native ]] ||
        echo "warning: this wgpu-native came without the notices of what is compiled into it;" \
            "see docs/installing.md" >&2
}

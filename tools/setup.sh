# Sourced by ./dev: installs what Butai needs on Debian 12.
# shellcheck shell=bash disable=SC2034

BUILD_PACKAGES=(
    build-essential cmake ninja-build pkg-config
    libicu-dev libxxhash-dev libtomlplusplus-dev libjansson-dev
    libharfbuzz-dev libfreetype-dev fonts-morisawa-bizud-gothic
    libspng-dev zlib1g-dev libjpeg62-turbo-dev libwebp-dev
    libsndfile1-dev libsamplerate0-dev libvorbis-dev libopusfile-dev libmpg123-dev
    patchelf binutils libzip-dev libsodium-dev libcsv-dev libexpat1-dev
    libsdl2-dev libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
)
TEST_PACKAGES=(
    fonts-noto-core fonts-ipaexfont-mincho fonts-ebgaramond
    clang-format clang-tidy shellcheck libcmocka-dev xvfb xauth xdotool libspeechd2 neovim chromium
    zsh fish mandoc
    python3-pytest python3-pytest-xdist python3-pil python3-numpy python3-openpyxl
    python3-flake8 python3-mypy
)
PACKAGING_PACKAGES=(dpkg-dev xz-utils)
FUZZ_PACKAGES=(clang libclang-rt-14-dev llvm)
BENCH_PACKAGES=(python3 python3-pil time lua5.4 renpy renpy-thequestion xvfb xdotool fonts-dejavu-core)
# Other builds of Node.js bring their own npm, and conflict with Debian's.
command -v npm >/dev/null || BENCH_PACKAGES+=(nodejs npm)
# Debian's own, which sees the packages above whatever else is on the PATH.
PYTHON=/usr/bin/python3

WGPU_VERSION=27.0.4.0
WEBGPU_HEADERS_VERSION=0.0.0.2024.11.12.bac5208
WGPU_PREFIX=${WGPU_PREFIX:-build/deps}

install_packages() {
    local package missing=() installed as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "dev: this is not Debian, so install the equivalents of: $*" >&2
        return
    fi
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "dev: installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -q >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
}

# Unpacks the makers' release archive. WGPU_URL can name a copy of it, such as file:///path.
download_wgpu() {
    local release=https://github.com/gfx-rs/wgpu-native/releases/download/v$WGPU_VERSION
    local archive=$WGPU_PREFIX/wgpu.zip
    install_packages curl ca-certificates unzip
    mkdir -p "$WGPU_PREFIX/include" "$WGPU_PREFIX/lib"
    curl --fail --silent --show-error --location --output "$archive" \
        "${WGPU_URL:-$release/wgpu-linux-$(uname -m)-release.zip}"
    unzip -q -o -j "$archive" 'include/webgpu/*.h' -d "$WGPU_PREFIX/include"
    unzip -q -o -j "$archive" lib/libwgpu_native.so -d "$WGPU_PREFIX/lib"
    rm "$archive"
}

# Debian has no wgpu-native. Takes one that is installed, or else conda-forge's, or else the makers'.
install_wgpu() {
    local prefix client
    for prefix in "$WGPU_PREFIX" /usr/local /usr; do
        [[ ! -f $prefix/lib/libwgpu_native.so ]] || return 0
    done
    echo "dev: installing wgpu-native $WGPU_VERSION into $WGPU_PREFIX" >&2
    for client in micromamba mamba conda; do
        command -v "$client" >/dev/null || continue
        "$client" create -q -y -p "$(realpath -m "$WGPU_PREFIX")" --no-deps -c conda-forge \
            "wgpu-native=$WGPU_VERSION" "webgpu-headers=$WEBGPU_HEADERS_VERSION" >&2 && return
    done
    download_wgpu
}

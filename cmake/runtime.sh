#!/bin/bash
# Usage: runtime.sh PLAYER WGPU_LIBRARY FONT_FOLDER BUTAI_LICENCE
#
# Surrounds the player with what a built game carries: its libraries, the font and their licences.
# Most are links to the installed files, which `butai build` copies. tools/tarball.sh does the same
# for `butai` itself.
set -euo pipefail
player=$1 wgpu=$2 fonts=$3 own_licence=$4
folder=$(dirname "$player")
licences=$folder/licences

# The C library belongs to the player's machine, whose loader it must match.
SYSTEM='^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|mvec)[.]so.*)$'
# These always come from the game's folder. The rest talk to the desktop or are shared with its
# graphics drivers, so the machine's own copies are preferred and ours wait in lib/fallback.
OWN='^lib(wgpu|SDL2|icu|harfbuzz|graphite|freetype|spng|jpeg|webp|sharpyuv|vorbisfile|opusfile|'
OWN+='mpg123|samplerate|sodium|xxhash|jansson|toml|zip|csv|[a-z]+san[.])'

rm -rf "${folder:?}/lib" "$folder/fonts"
mkdir -p "$folder/lib/fallback" "$folder/fonts"
mapfile -t libraries < <(LD_LIBRARY_PATH=$(dirname "$wgpu") ldd "$player" |
    sed -n 's/^\t.* => \(.*\) (0x.*/\1/p' | awk -F/ -v skip="$SYSTEM" '$NF !~ skip')
own=() fallback=()
for library in "${libraries[@]}"; do
    if [[ ${library##*/} =~ $OWN ]]; then own+=("$library"); else fallback+=("$library"); fi
done
ln -s -t "$folder/lib" "${own[@]}"
ln -s -t "$folder/lib/fallback" "${fallback[@]}"
ln -s -t "$folder/fonts" "$fonts"/BIZUDPGothic-{Regular,Bold}.ttf

# A library with a RUNPATH would look for its own needs there, and not where the player says.
while read -r library; do
    cp --remove-destination "$(realpath "$library")" "$library"
    patchelf --remove-rpath "$library"
done < <(readelf -d "$folder"/lib/*.so* "$folder"/lib/fallback/* |
    awk '/^File: / { file = substr($0, 7) } /\(RUNPATH\)/ { print file }')

# Asking the package database is slow, so licences are kept while the libraries stay the same.
stamp=$folder.libraries
[[ -d $licences && $stamp -nt $0 && $(<"$stamp") == "${libraries[*]}" ]] && exit
rm -rf "$licences"
mkdir "$licences"
ln -s "$own_licence" "$licences/butai.txt"
{
    echo "The program is Butai (butai.txt). It uses these libraries and this font, as separate"
    echo "files that can be replaced. Each has its licence here, under its package's name. The"
    echo "sources come from the distribution named below, with \`apt-get source NAME=VERSION\`."
    echo
    sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release
} >"$licences/README.txt"

# The database knows some of what is in /usr/lib as being in /lib.
mapfile -t paths < <(realpath "${libraries[@]}" "$fonts/BIZUDPGothic-Regular.ttf")
owners=$(dpkg-query --search "${paths[@]}" "${paths[@]#/usr}" 2>/dev/null || true)
cut -d: -f1 <<<"$owners" | sort -u | while read -r package; do
    [[ $package ]] || continue
    ln -s "/usr/share/doc/$package/copyright" "$licences/$package.txt"
    dpkg-query --show --showformat '${Package} ${Version}\n' "$package" >>"$licences/README.txt"
done
for path in "${paths[@]}"; do
    [[ $owners == *"${path#/usr}"* || $path == */libwgpu* ]] ||
        echo "runtime.sh: no licence was found for ${path##*/}; add it to $licences" >&2
done

# wgpu-native's package lists the licences of all that is compiled into it.
echo "wgpu-native, under the Apache License 2.0: https://github.com/gfx-rs/wgpu-native" \
    >>"$licences/README.txt"
package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
    "$(dirname "$wgpu")"/../conda-meta/wgpu-native-*.json 2>/dev/null || true)
if [[ -d $package/info/licenses ]]; then cp -r "$package/info/licenses" "$licences/wgpu-native"; fi

# Debian's files refer to the common licences without quoting them.
mkdir "$licences/common"
for name in Apache-2.0 $(grep -oh 'common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$licences"/*.txt); do
    text=/usr/share/common-licenses/${name##*/}
    if [[ -f $text ]]; then ln -sf -t "$licences/common" "$text"; fi
done
echo "${libraries[*]}" >"$stamp"

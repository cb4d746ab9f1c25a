#!/usr/bin/env bash
# Usage: deb.sh BUILD_FOLDER OUTPUT_FOLDER
#
# Makes a Debian package of what `cmake --install` lays out. DEBEMAIL and DEBFULLNAME name its
# maintainer.
set -euo pipefail
# shellcheck source=tools/staging.sh
source "$(dirname "$0")/staging.sh"
root=$stage/debian/butai
docs=$root/usr/share/doc/butai
runtime=$root/usr/lib/butai/runtime
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Butai authors} <${DEBEMAIL:-$(git config user.email ||
    echo nobody@butai.invalid)}>"

DESTDIR=$root install_into /usr
mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
cat >"$docs/changelog" <<TEXT
butai ($version) unstable; urgency=medium

  * See CHANGELOG.md.

 -- $maintainer  $(date -R -r "$docs/CHANGELOG.md")
TEXT
gzip -9n "$root/usr/share/man/man1/butai.1" "$docs/changelog"

{
    cat "$docs/LICENSE"
    cat <<'TEXT'

/usr/lib/butai/runtime is the folder that `butai build` copies into every game. It holds unchanged
builds of other people's libraries, and a font. Each one's copyright and licence are in
/usr/lib/butai/runtime/licences, whose README.txt gives their versions and the way to their sources.
Among them is wgpu-native, under the MIT licence or /usr/share/common-licenses/Apache-2.0.
TEXT
} >"$docs/copyright"
ln -sf copyright "$docs/LICENSE"

install -D -m 644 "$(dirname "$0")/lintian-overrides" "$root/usr/share/lintian/overrides/butai"

# Only `butai` needs the machine's libraries, since the player brings its own.
mkdir "$root/DEBIAN"
touch "$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps -O --warnings=0 --ignore-missing-info \
    "$root/usr/lib/butai/butai" "$runtime"/lib/libwgpu_native.so)
mapfile -t carried < <(awk 'NF == 2 && $2 ~ /^[0-9]/ { print $1 }' "$runtime/licences/README.txt")
sources=$(dpkg-query --show --showformat '${source:Package} (= ${source:Version})\n' "${carried[@]}" |
    sort -u | paste -sd, | sed 's/,/, /g')

cat >"$root/DEBIAN/control" <<TEXT
Package: butai
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}, libvulkan1
Recommends: mesa-vulkan-drivers | vulkan-icd
Suggests: libspeechd2, speech-dispatcher
Built-Using: $sources
Section: devel
Priority: optional
Description: engine for story games that proves their staging
 Butai plays visual novels and other story games, written as plain screenplays
 or in the Kagari language. Before anyone plays, its compiler proves that no
 route shows a leftover picture, strands the player or stops on an error.
 .
 This package has the compiler, the tools, the manual, and the player that
 games are shipped with.
TEXT
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=$out/butai_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$stage/package" >/dev/null
mv "$stage/package" "$package"
echo "made $package"

#!/usr/bin/env bash
# Usage: tarball.sh BUILD_FOLDER OUTPUT_FOLDER
#
# Makes an archive that runs from wherever it is unpacked: what `cmake --install` lays out, with
# `butai` carrying its libraries as a built game does.
set -euo pipefail
# shellcheck source=tools/staging.sh
source "$(dirname "$0")/staging.sh"
name=butai-$version-linux-$(uname -m)
home=$stage/$name/lib/butai

install_into "$stage/$name"
"$(dirname "$0")/../cmake/runtime.sh" "$home/butai" "$(cached WGPU_LIBRARY)" \
    "$(cached BUTAI_FONT_DIRECTORY)" "$stage/$name/share/doc/butai/LICENSE"
rm -r "$home/fonts" "$home.libraries"
patchelf --force-rpath --set-rpath "$(patchelf --print-rpath "$home/runtime/game")" "$home/butai"

# Most of those are in the runtime already.
while IFS= read -r -d '' file; do
    if cmp -s "$home/$file" "$home/runtime/$file"; then
        ln -sfr "$home/runtime/$file" "$home/$file.new"
    else
        install -m 644 "$home/$file" "$home/$file.new"
    fi
    mv "$home/$file.new" "$home/$file"
done < <(cd "$home" && find lib licences ! -type d ! -name '*.new' -print0)

XZ_OPT=${XZ_OPT:--T0} tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner \
    -cJf "$stage/package" "$name"
mv "$stage/package" "$out/$name.tar.xz"
echo "made $out/$name.tar.xz"

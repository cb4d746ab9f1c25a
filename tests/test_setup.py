"""The way to wgpu-native for those who have no conda client, tried on a local archive."""

import subprocess
import zipfile

from harness import ROOT


def test_the_release_archive_is_unpacked_where_cmake_looks(tmp_path):
    archive, prefix = tmp_path / "release.zip", tmp_path / "deps"
    with zipfile.ZipFile(archive, "w") as release:
        for name in ["include/webgpu/webgpu.h", "include/webgpu/wgpu.h", "lib/libwgpu_native.so",
                     "lib/libwgpu_native.a"]:
            release.writestr(name, name)
    subprocess.run(["bash", "-ec", "source tools/setup.sh; download_wgpu"], cwd=ROOT, check=True,
                   env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "WGPU_PREFIX": str(prefix),
                        "WGPU_URL": archive.as_uri()})
    assert sorted(str(path.relative_to(prefix)) for path in prefix.rglob("*.*")) == \
        ["include/webgpu.h", "include/wgpu.h", "lib/libwgpu_native.so"]

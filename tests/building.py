"""Built games, for tests."""

import ctypes
import shutil
import struct
import subprocess

import pytest

from harness import BUTAI, butai, write_files

HEADER = struct.Struct("<8s4Q")


@pytest.fixture(scope="session")
def light_butai(tmp_path_factory):
    """A copy of the binary beside a tiny stand-in for the player, so that a build is quick."""
    folder = write_files(tmp_path_factory.mktemp("engine"),
                         {"runtime/game": "player", "runtime/lib/libone.so": "one"})
    return shutil.copy(BUTAI, folder)


def build(engine, game, out, *options, status=0):
    done = subprocess.run([engine, "build", game, "-o", out, *options], capture_output=True,
                          text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def resealed(pack):
    """With its header mended to match, as whoever altered a pack on purpose would leave it."""
    magic, version, _, offset, _ = HEADER.unpack_from(pack)
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.restype, checksum.argtypes = ctypes.c_uint64, (ctypes.c_char_p, ctypes.c_size_t)
    index = bytes(pack[offset:])
    return HEADER.pack(magic, version, len(pack), offset, checksum(index, len(index))) + \
        bytes(pack[HEADER.size:])


def playthrough(game, *options):
    done = butai("play", game, "--json", "--choose", "random", "--steps", 300, *options)
    return done.returncode, done.stdout

"""Makes the image and sound files in this folder. They are committed, so that the tests need no
encoder. The tests compute the same picture and signal again, and compare.

Needs Pillow, numpy and Debian's flac, lame, opus-tools, sox, vorbis-tools and webp.
"""

import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
Y, X = np.mgrid[0:10, 0:21]
RGBA = np.dstack([X * 12, Y * 25, 200 - X * 4 - Y * 5, 255 - X * 10]).astype(np.uint8)
# For each pass of an interlaced PNG: first column, first row, and the steps between them.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]


def write_png(name, samples, colour_type, depth=8, interlaced=False, **chunks):
    """Pillow cannot write every kind of PNG. `samples` have 8 bits, whatever the depth."""
    def pack(row):
        bits = np.unpackbits(row.reshape(-1, 1), axis=1)
        return b"\0" + np.packbits(np.hstack([bits, bits])[:, :depth]).tobytes()

    passes = ADAM7 if interlaced else [(0, 0, 1, 1)]
    rows = b"".join(pack(row) for x, y, dx, dy in passes for row in samples[y::dy, x::dx])
    header = struct.pack(">IIBBBBB", 21, 10, depth, colour_type, 0, 0, interlaced)
    data = b"\x89PNG\r\n\x1a\n"
    for kind, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        named = kind.encode() + body
        data += struct.pack(">I", len(body)) + named + struct.pack(">I", zlib.crc32(named))
    (HERE / name).write_bytes(data)


def make_images():
    rgb, grey = RGBA[..., :3], RGBA[..., 0]
    write_png("rgba.png", RGBA, 6)
    write_png("rgba16-interlaced.png", RGBA, 6, 16, True)
    write_png("rgb.png", rgb, 2)
    write_png("rgb16-keyed.png", rgb, 2, 16, tRNS=bytes([0, 0, 0, 0, 200, 200]))
    write_png("grey1-interlaced.png", grey, 0, 1, True)
    write_png("grey4.png", grey, 0, 4)
    write_png("grey-alpha.png", RGBA[..., ::3], 4)
    write_png("palette.png", (Y * 21 + X).astype(np.uint8), 3, PLTE=rgb.tobytes(),
              tRNS=RGBA[..., 3].tobytes())

    picture = Image.fromarray(rgb)
    fine = {"quality": 95, "subsampling": 0, "optimize": True}
    picture.save(HERE / "baseline.jpg", **fine)
    picture.save(HERE / "progressive.jpg", quality=95, progressive=True)
    Image.fromarray(grey).save(HERE / "grey.jpg", **fine)
    picture.convert("CMYK").save(HERE / "cmyk.jpg", **fine)
    turns = ["FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90",
             "TRANSVERSE", "ROTATE_270"]
    for code, turn in enumerate(turns, 2):
        exif = Image.Exif()
        exif.endian = "<>"[code % 2]
        exif[0x112] = code
        picture.transpose(Image.Transpose[turn]).save(HERE / f"turned{code}.jpg", exif=exif, **fine)

    Image.fromarray(RGBA).save(HERE / "lossless.webp", lossless=True)
    Image.fromarray(RGBA).save(HERE / "lossy.webp", quality=95)
    picture.save(HERE / "animated.webp", save_all=True, append_images=[picture.rotate(180)])


def write_sound(name, rate, channels, length, command):
    """Each channel sweeps up from its own pitch, so no two moments or channels are alike."""
    time = np.arange(length).reshape(-1, 1) / rate
    signal = 0.2 * np.sin(2 * np.pi * (200 + 130 * np.arange(channels) + 100 * time) * time)
    with tempfile.TemporaryDirectory() as folder:
        source = f"{folder}/source.wav"
        subprocess.run(f"sox -D -t f64 -r {rate} -c {channels} - -b 16 {source}".split(),
                       input=signal.tobytes(), check=True)
        words = {"IN": source, "OUT": HERE / name}
        subprocess.run([words.get(word, word) for word in command.split()], check=True)


def make_sounds():
    vorbis = "oggenc -Q -s 1 -q 4 IN -o OUT"
    opus = "opusenc --quiet --serial 1 --padding 0 --max-delay 200 --bitrate {} IN OUT"
    flac = "flac -s -f -8 -b 1024 --no-padding IN -o OUT"
    write_sound("stereo.ogg", 44100, 2, 100003, vorbis)
    write_sound("surround.ogg", 22050, 6, 5003, vorbis)
    write_sound("looping.ogg", 48000, 1, 14400, vorbis + " -c LOOPSTART=4800 -c LOOPLENGTH=7200")
    write_sound("stereo.opus", 48000, 2, 100003, opus.format(64))
    write_sound("speech.opus", 16000, 1, 30003, opus.format(16))
    write_sound("surround.opus", 48000, 6, 9003, opus.format(256))
    write_sound("stereo.mp3", 44100, 2, 100003, "lame --quiet -V 5 --id3v2-only --tt Sweep IN OUT")
    write_sound("mono.mp3", 22050, 1, 30003, "lame --quiet -b 64 IN OUT")
    write_sound("stereo.flac", 22050, 2, 9003, flac)
    write_sound("surround.flac", 8000, 6, 1003, flac)
    write_sound("pcm8.wav", 8000, 1, 1003, "sox -D IN -b 8 OUT")
    write_sound("pcm24.wav", 96000, 2, 503, "sox IN -b 24 OUT")
    write_sound("float.wav", 48000, 2, 503, "sox IN -e float OUT")
    write_sound("surround.wav", 8000, 6, 203, "cp IN OUT")
    write_sound("adpcm.wav", 8000, 1, 503, "sox -D IN -e ms-adpcm OUT")


if __name__ == "__main__":
    make_images()
    make_sounds()

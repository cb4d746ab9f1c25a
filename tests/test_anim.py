"""`butai anim`: what .asd files mean, tag by tag."""

import random
import re

import numpy as np
import pytest
from PIL import Image, ImageSequence

from harness import butai, write_files
from sprites import (BASE, CELL_EXAMPLE, CELLS, CLIP_EXAMPLE, MACROS, OFF_THE_SHEET, TALK, encoded,
                     files, patched, sheet, window)


@pytest.fixture
def anim(tmp_path):
    def run(script, *options, until=1000, status=0, more=None, **images):
        write_files(tmp_path, {**files(script, **images), **(more or {})})
        done = butai("anim", "a.png", "--until", until, "--trace", *options, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        done.lines = done.stdout.splitlines()
        done.places = re.findall(r"^(\S+):(\d+):\d+: \w+\[(\w+)\]", done.stderr, re.M)
        return done
    return run


def frames_of(path):
    with Image.open(path) as film:
        return [(np.asarray(frame.convert("RGBA")), frame.info["duration"])
                for frame in ImageSequence.Iterator(film)]


def assert_film(path, expected):
    found = frames_of(path)
    assert [ms for _, ms in found] == [ms for _, ms in expected]
    assert all(np.array_equal(a, b) for (a, _), (b, _) in zip(found, expected))


def test_macro_defaults_and_zero_and_fractional_waits(anim, tmp_path):
    done = anim(MACROS, "-o", "out.webp", until=265)
    assert done.lines == [f"{ms} copy 8 4 {x} 0 10 10" for ms, x in [
        (0, 0), (100, 10), (140, 20), (140, 30), (165, 0), (265, 10)]]
    assert_film(tmp_path / "out.webp", [(patched(8, 4, x, 10, 10), ms) for x, ms in [
        (0, 100), (10, 40), (30, 25), (0, 100), (10, 1)]])


def test_timing_never_drifts(anim):
    assert anim(MACROS, until=165 * 20000).lines[-1] == f"{165 * 20000} copy 8 4 0 0 10 10"


def test_a_clip_off_the_sheet_wraps(anim, tmp_path):
    pixels = sheet(120, 30)
    done = anim(OFF_THE_SHEET, "--clip", "40x30", "-o", "out.png", base=pixels)
    assert done.lines == ["70 clip 40 0", "100 clip 80 0", "150 clip 81 0"]
    assert done.places == [("a.asd", "3", "W8101")]
    assert np.array_equal(np.asarray(Image.open(tmp_path / "out.png").convert("RGBA")),
                          np.hstack([window(pixels, left, 40) for left in (0, 40, 80, 81)]))


def test_a_segment_starts_and_stops_at_home(anim, tmp_path):
    done = anim(TALK, "--start", "1:*talk@1000", "--stop", "1@1170", "-o", "out.webp", until=2000)
    assert done.lines == [f"{ms} copy 0 0 {x} 0 10 10"
                          for ms, x in [(1000, 10), (1060, 0), (1150, 10), (1210, 0)]]
    assert_film(tmp_path / "out.webp", [(BASE, 1000)] + [
        (patched(0, 0, x, 10, 10), ms) for x, ms in [(10, 60), (0, 90), (10, 60), (0, 790)]])


def test_the_clip_method(anim, tmp_path):
    done = anim(CLIP_EXAMPLE, "--clip", "50x70", "-o", "out.webp", until=600, base=CELLS)
    assert done.lines == [f"{80 * n} clip {50 * n % 300} 0" for n in range(1, 8)]
    assert done.places == [("a.asd", "13", "W8101")]
    assert_film(tmp_path / "out.webp", [(window(CELLS, 50 * n, 50), 80 if n < 7 else 40)
                                        for n in range(8)])


def test_the_cell_method(anim, tmp_path):
    done = anim(CELL_EXAMPLE, "-o", "out.webp", until=559)
    assert done.lines == [f"{80 * n} copy 25 15 {50 * n % 300} 0 50 70" for n in range(7)]
    assert_film(tmp_path / "out.webp", [(patched(25, 15, 50 * n % 300, 50, 70), 80 - (n == 6))
                                        for n in range(7)])


def test_copies_replace_alpha_persist_and_are_trimmed(anim, tmp_path):
    seeded = random.Random(2)
    cells = np.random.default_rng(2).integers(1, 256, (70, 300, 4), dtype=np.uint8)
    expected, script = BASE.copy(), "@loadcell\n"
    for _ in range(60):
        dx, dy, sx, sy, w, h = (seeded.randrange(-20, most) for most in (110, 110, 310, 80, 60, 60))
        script += f"@copy dx={dx} dy={dy} sx={sx} sy={sy} sw={w} sh={h}\n"
        for y, x in np.ndindex(max(h, 0), max(w, 0)):
            if 0 <= dx + x < 100 and 0 <= dy + y < 100 and 0 <= sx + x < 300 and 0 <= sy + y < 70:
                expected[dy + y, dx + x] = cells[sy + y, sx + x]
    anim(script, "-o", "out.png", cells=cells)
    assert np.array_equal(np.asarray(Image.open(tmp_path / "out.png").convert("RGBA")), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_gives_the_same_trace(anim, encoding, line_end):
    script = '; 表示①\n@loadcell storage=目\n*まばたき|能\n\t@copy sx="&25\\2" sw=1 sh=1\n' \
        "\t@wait time=600\n@jump target=*まばたき"
    done = anim(script.replace("\n", line_end).encode(encoding), more={"目.PNG": encoded(CELLS)})
    assert done.lines == ["0 copy 0 0 12 0 1 1", "600 copy 0 0 12 0 1 1"] and not done.stderr


@pytest.mark.parametrize("script, expected", [
    ("[COPY SX = 1][Copy sx='2' ] [copy sx=`3]", [1, 2, 3]),
    ("  @copy sx=1 ; a remark\n　[copy sx=2] ; another\n\x1a", [1, 2]),
    ('\u200b@copy\xa0sx="&1\xa0+\xa01"\xa0\n@jump target=*a\u200b\n@s\n*a　\n@copy sx=3', [2, 3]),
    ("\n\n\n", []),
    ("@copy sx\n@copy sx=14.9\n@copy sx=0x10\n@copy sx=wide", [1, 14, 16, 0]),
    ("@copy sx=1 cond=0\n@copy cond=\"!sf.a.b\" sx=2\n@copy sx=&'1+2' cond='1==1'", [2, 3]),
    ("@macro name=M\n@copy sx=9 * sy=1\n@endmacro\n@m sx=4\n@m\n", [4, 0]),
    ("@macro name=in\n@copy sx=\"%x|7\"\n@copy sx=&mp.x*2\n@endmacro\n"
     "@macro name=out\n@in x=%y\n@in *\n@endmacro\n@out x=3", [7, 0, 3, 6]),
    ("@macro name=m\n@copy sx=1 cond=%c\n@eval exp=%e\n@endmacro\n@m c=2>3 e=f.x=5\n@copy sx=&f.x",
     [5]),
    ("@macro name=wait\n@copy sx=1\n@endmacro\n@wait\n@erasemacro name=wait\n@wait time=-1\n@copy",
     [1]),
    ("@if exp=0\n@if exp=1\n@copy sx=1\n@else\n@copy sx=2\n@endif\n@elsif exp=0\n@copy sx=3\n"
     "@elsif exp=1\n@copy sx=4\n@elsif exp=1\n@copy sx=5\n@else\n@copy sx=6\n@endif\n@copy sx=7",
     [4, 7]),
    ("@endif\n@else\n@ignore exp=1\n@copy sx=1\n@endif\n@ignore exp=0\n@copy sx=2\n@endignore",
     [2]),
    ("@if exp=1\n@call target=*sub\n@copy sx=2\n@else\n@copy sx=9\n@endif\n@s\n"
     "*sub\n@if exp=1\n@copy sx=1\n@return\n@endif", [1, 2]),
    ("@macro name=go\n@jump target=*a:2\n@copy sx=9\n@endmacro\n@go\n"
     "*a\n@copy sx=8\n*a\n@copy sx=1", [1]),
    ("*l\n@copy sx=&f.i\n@jump target=*l cond=\"++f.i<3\"", [0, 1, 2]),
    ("@call storage=Common.asd target=*two\n@copy sx=3\n@jump storage=common", [2, 3, 1]),
    ("[iscript]\nvar n = 0; // count\nfor (var i = 1; i <= 4; i++) {"
     " if (i % 2) n += i; else n--; }\n"
     "f.x = [5, 6, n];\n[endscript]\n@copy sx=&f.x[f.x.count-1]", [2]),
    ("[o2_iscript]\nf.a = 3\nif (f.a > 2) f.a *= 2\n[o2_endscript]\n[copy sx=&f.a]", [6]),
    ("@s\nwords that nothing reaches", []),
])
def test_tags(anim, script, expected):
    done = anim(script, more={"common.asd": "@copy sx=1\n@s\n*two\n@copy sx=2\n@return"})
    assert [int(line.split()[4]) for line in done.lines] == expected and not done.stderr


def test_expressions(anim):
    cases = {
        "1+2*3": 7, "7\\2": 3, "7/2*2": 7, "7%4": 3, "-(2-5)": 3, "1<<3|1": 9, "'1'+2": 12,
        "+'1'+2": 3, "f.a=4,f.a+=2,f.a++,f.a": 7, "f.b=9 if 0": 0, "(f.b=9 if f.a>6),f.b": 9,
        "f.a==7?5:6": 5, "kag.autoModePageWait+1": 1, "tf.unset==0": 1, "tf.unset===void": 1,
        "Math.max(1,8,3)": 8, "Math.floor(2.7)+int(1.9)": 3, "dm('x'+f.a),4": 4, "'a'<'b'": 1,
        "0&&(f.c=1),f.c": 0, "intrandom(6,6)": 6, "%['k'=>2].k": 2, "sf.fastBlink*sf.level": 5,
        "typeof tf.unset=='undefined'": 1}
    done = anim("".join(f'@copy sx="&{text}"\n' for text in cases),
                "--set", "FAST_BLINK=true", "--set", "level=5")
    assert dict(zip(cases, (int(line.split()[4]) for line in done.lines))) == cases


def test_randomness_is_seeded_and_includes_both_ends(anim):
    script = "*a\n@copy sx=&intrandom(1,3) sy=&Math.random()*2\n@wait time=10\n@jump target=*a"
    first, again, other = (anim(script, "--seed", seed).lines for seed in (5, 5, 6))
    assert first == again != other
    assert {tuple(line.split()[4:6]) for line in first} == {(x, y) for x in "123" for y in "01"}


@pytest.mark.parametrize("script, line, code", [
    ("@s\n@cpoy sx=1", 2, "E8102"),
    ("@noloop", 1, "E8102"),
    ("@macro name=m\n@endmacro\n@s\n*talk\n@m", 5, "E8102"),
    ("@s\n*a\n@jump target=*A", 3, "E8103"),
    ("@jump target=\"&'*'+f.x\"", 1, "E8103"),
    ("@call storage=../outside", 1, "E8103"),
    ("\n@loadcell storage=absent", 2, "E8104"),
    ("@wait time=5\n*a\n@wait time=0\n@jump target=*a", 4, "E8105"),
    ("@s\n*unused\n@jump target=*unused", 3, "E8105"),
    ("@macro name=m\n@m\n@endmacro\n@m", 2, "E8105"),
    ("*a\n@call target=*a", 2, "E8105"),
    ("[iscript]\nwhile (1) f.x++;\n[endscript]", 1, "E8105"),
    ("*a\n[wait time=&kag.speed][jump target=*a]", 2, "E8105"),
    ("", 1, "E8108"),
    ("[wait time=5]\\", 1, "E8108"),
    ("@wait", 1, "E8108"),
    ("[wait time=5", 1, "E8108"),
    ("@eval exp=\"1 +\"", 1, "E8108"),
    ("@eval exp=" + "(" * 5000, 1, "E8108"),
    ("@eval exp=1" + "+1" * 5000, 1, "E8108"),
    ("@macro name=m\n@copy", 1, "E8108"),
    (b"\xef\xbb\xbf@s\n; \x81\xff\n", 2, "E8108"),
    ("@s\n[iscript]\nf.a = 1;\nf.b = kag.blink(2);\n[endscript]", 4, "E8109"),
    ("@return", 1, "E8110"),
    ("@eval exp=1\\f.zero", 1, "E8110"),
], ids=lambda value: str(value)[:30])
def test_faults_are_located(anim, script, line, code):
    options = ["--start", "1:talk"] if isinstance(script, str) and "*talk" in script else []
    assert set(anim(script, *options, status=1).places) == {("a.asd", str(line), code)}


def test_no_file_hangs_or_crashes(tmp_path):
    """`butai` asserts that."""
    seeded = random.Random(7)
    pieces = (MACROS + TALK + OFF_THE_SHEET + "@call target=*top\n@return\n@if exp=f.a++%2\n@else\n"
              "@endif\n@cel *\n[iscript]\n[endscript]\n@wait time=&-f.a\n").splitlines()
    for _ in range(40):
        text = list("\n".join(seeded.choices(pieces, k=25)))
        for _ in range(seeded.randrange(4)):
            text[seeded.randrange(len(text))] = seeded.choice("[]@*&%|\"'`=(\\ \n-9表")
        write_files(tmp_path, files("".join(text)))
        done = butai("anim", tmp_path / "a.png", "--until", 3000, "--trace", timeout=30)
        assert done.returncode in (0, 1)


@pytest.mark.parametrize("options, words", [
    (["--clip", "50"], "50x70"), (["--start", "talk"], "SEGMENT:LABEL"),
    (["--start", "1:absent"], "no label"), (["-o", "out.gif"], ".webp"),
    (["-o", "a_a.png"], "own")])
def test_bad_usage(anim, options, words):
    assert words in anim(TALK, *options, status=2).stderr

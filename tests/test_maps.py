"""Map sheets and `butai map`."""

import csv
import io
import math

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, butai, diagnostics, write_files
from playing import png, write_game

SHAPES = "shape,texture,x,y,z,width,height,depth,rotation,name,walk\n"
TILES = "x1,y1,z1,x2,y2,z2,x3,y3,z3,x4,y4,z4,texture\n"


def tiles(folder, sheet, name="m.csv"):
    write_files(folder, {name: sheet, "a.png": png((9, 9, 9), (2, 2))})
    done = butai("map", folder / name, "--tiles")
    assert done.returncode == 0, done.stderr
    return list(csv.reader(io.StringIO(done.stdout)))[1:]


def corners(rows):
    return np.array([row[:12] for row in rows], float).reshape(-1, 4, 3)


@pytest.mark.parametrize("shape, count, volume", [
    ("box", 6, 24), ("slope", 5, 12), ("roof", 7, 12), ("stairs", 34, 13.5)])
def test_a_shape_is_closed_and_faces_outward(tmp_path, shape, count, volume):
    faces = corners(tiles(tmp_path, SHAPES + f"{shape},a,5,1,-7,3,2,4,30"))
    assert len(faces) == count
    normals = np.cross(faces[:, 3] - faces[:, 1], faces[:, 2] - faces[:, 0]) / 2
    assert normals.sum(0) == pytest.approx([0, 0, 0], abs=1e-4)
    assert (normals * faces[:, 0]).sum() / 3 == pytest.approx(volume, abs=1e-3)


def test_ground_is_a_grid_that_shares_its_vertices(tmp_path):
    faces = corners(tiles(tmp_path, SHAPES + "ground,a.png,10,1,0,4,,2.5,90"))
    assert len(faces) == 12
    assert faces.min((0, 1)).tolist() == [8.75, 1, -2]
    assert faces.max((0, 1)).tolist() == [11.25, 1, 2]
    assert butai("map", tmp_path / "m.csv").stdout == "12 tiles, 20 vertices, 1 textures\n"


def test_the_list_of_tiles_is_itself_a_map(tmp_path):
    rows = tiles(tmp_path, SHAPES + "stairs,a,0,1,0,2,2,2\nbox,#FF0000,3,0,0,1,1,1,,,through")
    again = butai("map", tmp_path / "m.csv", "--tiles").stdout
    assert [row[:13] for row in tiles(tmp_path, again)] == [row[:13] for row in rows]


@pytest.mark.parametrize("sheet", [
    "\ufeffMy town\r\n\r\n" + TILES.upper() + " 0 ,0,0,1.5,0,0,1.5,0,-1,0,0,-1,A.PNG\r\n,,,\r\n",
    TILES.replace(",", ";") + "0;0;0;1,5;0;0;1,5;0;-1;0;0;-1;a.png",
    TILES + "Roads\n０,0,0,１．５,0,0,15E-1,0,−1,+0,0,-1.0,a",
    (TILES + "0,0,0,1.5,0,0,1.5,0,-1,0,0,-1,a.png").replace(",", "\t").encode("utf-16"),
])
def test_sheets_as_people_save_them(tmp_path, sheet):
    assert tiles(tmp_path, sheet) == ["0 0 0 1.5 0 0 1.5 0 -1 0 0 -1 a.png yes".split()]


@pytest.mark.parametrize("sheet, code, row, column", [
    (SHAPES + "cube,a,0,0,0,1,1,1", "E8400", 2, 1),
    (SHAPES + "spot,,0,0,0,,,,,p\nspot,,1,0,0,,,,,p", "E8400", 3, 10),
    (SHAPES + "box,a,0,0,0,1,1,1,,,maybe", "E8400", 2, 11),
    (SHAPES + "\nbox,a,0,1O,0,1,1,1", "E8401", 3, 4),
    (SHAPES + "box,a,nan,0,0,1,1,1", "E8401", 2, 3),
    (SHAPES + "box,a,1e9,0,0,1,1,1", "E8401", 2, 3),
    (TILES + "0,0,0,1,0,0,1,,1,0,0,1,a", "E8401", 2, 8),
    (SHAPES + "box,b.png,0,0,0,1,1,1", "E8402", 2, 2),
    (SHAPES + "box,../outside.png,0,0,0,1,1,1", "E8402", 2, 2),
    (TILES + "0,0,0,1,0,0,2,0,0,3,0,0,a", "E8403", 2, 1),
    (SHAPES + "ground,a,0,0,0,4,,0", "E8403", 2, 8),
    (SHAPES + "ground,a,0,0,0,1001,,1000", "E8404", 2, 1),
])
def test_a_fault_names_its_cell(tmp_path, sheet, code, row, column):
    write_files(tmp_path, {"outside.png": png((9, 9, 9), (2, 2))})
    game = write_game(tmp_path, 's!(t!["a"]);', 'const M: MapAsset = asset("m.csv");',
                      {"m.csv": sheet, "a.png": png((9, 9, 9), (2, 2))})
    assert [(d["code"], d["file"], d["line"], d["column"]) for d in diagnostics(game)] == [
        (code, "assets/m.csv", row, column)]


def test_a_bad_map_is_not_drawn(tmp_path):
    write_files(tmp_path, {"m.csv": SHAPES + "box,#ffffff,x,0,0,1,1,1"})
    done = butai("map", tmp_path / "m.csv", "-o", tmp_path / "m.png")
    assert done.returncode == 1 and "row 2, column `x`" in done.stderr
    assert not (tmp_path / "m.png").exists()


def picture(folder, sheet, *options):
    write_files(folder, {"m.csv": sheet})
    assert butai("map", folder / "m.csv", "-o", folder / "m.png", *options).returncode == 0
    return np.asarray(Image.open(folder / "m.png").convert("RGB")).astype(int)


def test_a_shadow_falls_away_from_the_sun(tmp_path):
    image = picture(tmp_path, SHAPES + "ground,#c0c0c0,0,0,0,20,,20\nbox,#c0c0c0,0,3,0,1,0.1,1",
                    "--pitch", 90, "--orthographic", "--distance", 20)
    scale = 360 / (20 * math.tan(math.radians(15)))
    reach = 3 / math.tan(math.radians(50)) * scale
    dx, dy = round(reach * math.sin(math.radians(40))), round(reach * math.cos(math.radians(40)))
    assert image[360 - dy, 640 - dx] == pytest.approx(np.array([160, 168, 190]) * 192 / 255, abs=2)
    assert image[360 + dy, 640 + dx, 0] > 185


def test_a_distant_pattern_does_not_shimmer(tmp_path):
    checks = np.indices((64, 64)).sum(0) % 2 * 255
    Image.fromarray(checks.astype(np.uint8)).save(tmp_path / "c.png")
    image = picture(tmp_path, SHAPES + "ground,c.png,0,0,0,60,,60", "--distance", 40, "--pitch", 60)
    assert image[200:500, 300:900, 0].std() < 2


def test_the_town_passes_its_checks():
    assert diagnostics(ROOT / "examples/town") == []

"""A command that writes a picture or a save never replaces a file of another kind."""

import pytest

from harness import butai, write_files

FILES = {
    "main.kix": '#[entry] #[scene] pushdown fn Main() { s!(t!["Hello."]); }\n'
                "#[signal] fn same(x: f64) -> f64 { x }\n",
    "m.csv": "shape,x,y,z,width,depth\nground,0,0,0,4,4\n"}


@pytest.mark.parametrize("command", [
    "shot main.kix --at main.kix:1 -o main.kix",
    "play main.kix --save main.kix",
    "map m.csv -o m.csv",
    "signal main.kix same --dt 1 --input 1 --plot main.kix"])
def test_a_source_is_not_taken_for_the_output(tmp_path, command):
    done = butai(*command.split(), cwd=write_files(tmp_path, FILES))
    assert done.returncode == 2 and "is not replaced" in done.stderr
    assert {name: (tmp_path / name).read_text() for name in FILES} == FILES

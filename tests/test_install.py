"""`cmake --install`, the packages, and the man page and completions that they lay out."""

import filecmp
import os
import pty
import re
import subprocess

import pytest

from harness import BUTAI, ROOT, SANITIZERS, butai, write_files


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, over an earlier version, and then moved."""
    folder = write_files(tmp_path_factory.mktemp("install"),
                         {"first/lib/butai/runtime/lib/libearlier.so": ""})
    run("cmake", "--install", BUTAI.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_it_needs_nothing_from_the_checkout(prefix, tmp_path):
    env = {**SANITIZERS, "PATH": f"{prefix}/bin", "HOME": str(tmp_path)}
    write_files(tmp_path, {"script": "wait 900\ncapture first\n"})
    headless = ["--headless", "--story", "--script", "script", "--out"]
    for command in (["butai", "init", "harbour"], ["butai", "check", "harbour"],
                    ["butai", "run", "harbour", *headless, "source"],
                    ["butai", "build", "harbour", "-o", "dist"], ["dist/game", *headless, "built"]):
        run(*command, cwd=tmp_path, env=env)
    assert filecmp.cmp(tmp_path / "source/first.png", tmp_path / "built/first.png", shallow=False)
    assert not (tmp_path / "dist/lib/libearlier.so").exists()

    assert all(path.resolve(strict=True).is_relative_to(prefix) for path in prefix.rglob("*"))
    loaded = run("butai", env={**env, "LD_TRACE_LOADED_OBJECTS": "1"})
    assert f"libwgpu_native.so => {prefix}/" in loaded and f"{ROOT}/" not in loaded


def test_the_deb_names_what_it_needs(tmp_path):
    run(ROOT / "tools/deb.sh", BUTAI.parent, tmp_path,
        env={**os.environ, "DPKG_DEB_COMPRESSOR_TYPE": "none"})
    [package] = tmp_path.iterdir()
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libsdl2" in depends and "libvulkan1" in depends and "butai" not in depends
    contents = run("dpkg-deb", "--contents", package)
    assert "./usr/bin/butai -> " in contents and "./usr/share/man/man1/butai.1.gz" in contents


def test_the_tarball_carries_its_libraries(tmp_path):
    # Compressing would take a minute.
    (write_files(tmp_path, {"xz": "#!/bin/sh\nexec cat\n"}) / "xz").chmod(0o755)
    env = {**os.environ, **SANITIZERS, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run(ROOT / "tools/tarball.sh", BUTAI.parent, tmp_path / "out", env=env)
    run("tar", "-xf", *(tmp_path / "out").iterdir(), cwd=tmp_path, env=env)
    [command] = tmp_path.glob("butai-*/bin/butai")
    assert run(command, "check", ROOT / "templates/starter", env=env) == "no diagnostics\n"
    home = command.resolve().parent
    loaded = run(command, env={"LD_TRACE_LOADED_OBJECTS": "1"})
    assert f"libtomlplusplus.so.3 => {home}/" in loaded
    carried = {path.name for path in home.glob("lib/**/*.so*")
               if path.resolve().is_relative_to(home)}
    assert set(re.findall(r"(\S+) => ", loaded)) - carried <= \
        {"libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1", "libpthread.so.0"}


def test_the_man_page_is_sound_and_has_every_option(prefix):
    page = prefix / "share/man/man1/butai.1"
    assert re.fullmatch(r".*missing date.*\n", subprocess.run(
        ["mandoc", "-T", "lint", "-W", "warning", page], capture_output=True, text=True).stdout)
    text = re.sub(".\b", "", run("mandoc", "-T", "ascii", "-O", "width=500", page))
    sections = dict(re.findall(r"^   butai (\w+)(.*?)(?=^ {0,3}\S)", text, re.M | re.S))
    assert list(sections) == re.findall(r"^  (\w+) ", butai("--help").stdout, re.M)
    options = re.findall(r"^  (-.*)", butai("run", "--help").stdout, re.M)
    assert len(options) > 10
    for option in options:
        assert " ".join(option.split()) in " ".join(sections["run"].split())


COMPLETED = {
    "transl": "translate",
    "check --deny": "check --deny-warnings",
    "check --checker sy": "check --checker symbolic",
    "check --checker=sy": "check --checker=symbolic",
    "check har": "check harbour/",
    "check harbour/st": "check harbour/story.play",
    "build -o ha": "build -o harbour/",
    "play --load ha.": "play --load ha.save",
    "play --steps ha.": "play --steps ha.",
    "explain E00": "explain E0001",
    "completions z": "completions zsh",
}


def typed_into(shell, setup, folder):
    """What the shell makes of each line and a tab, on a terminal."""
    ours, theirs = pty.openpty()
    script = f'{setup}\nbutai() {{ echo "$*" >>.lines; }}\n' + \
        "".join(f"butai {line}\t\n" for line in COMPLETED) + "exit\n"
    os.write(ours, script.encode())
    subprocess.run(shell, stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder, timeout=60,
                   env={"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "dumb"},
                   start_new_session=True)
    os.close(ours)
    os.close(theirs)
    return (folder / ".lines").read_text().splitlines()


def bash(share, folder):
    return typed_into(["bash", "--norc", "-i"],
                      f"source '{share}/bash-completion/completions/butai'", folder)


def zsh(share, folder):
    return typed_into(["zsh", "-f", "-i"], f"fpath+=('{share}/zsh/site-functions'); "
                      "autoload compinit; compinit -u -D; setopt no_auto_remove_slash", folder)


def fish(share, folder):
    script = "source $argv[1]; for line in $argv[2..]; complete -C \"butai $line\"; echo .; end"
    answers = run("fish", "--no-config", "-c", script,
                  share / "fish/vendor_completions.d/butai.fish", *COMPLETED,
                  cwd=folder, env={"PATH": os.environ["PATH"], "HOME": str(folder)})
    offers = [re.findall(r"^[^\t\n]+", answer, re.M) for answer in re.split(r"(?m)^\.\n", answers)]
    return [" ".join(line.split()[:-1] + words) if len(words) == 1 else line
            for line, words in zip(COMPLETED, offers)]


@pytest.mark.parametrize("shell", [bash, zsh, fish])
def test_completions(prefix, shell, tmp_path):
    write_files(tmp_path, {"harbour/story.play": "", "ha.save": ""})
    assert shell(prefix / "share", tmp_path) == list(COMPLETED.values())

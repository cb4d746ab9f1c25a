"""The manual is true: its samples compile, its commands exist and its links lead somewhere."""

import functools
import re

import pytest

from harness import ROOT, butai
from manual import FENCE, follow, samples

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])


def name(page):
    return str(page.relative_to(ROOT))


def samples_to_follow(page):
    """test_diagnostics.py tries the Kagari under each code."""
    return [sample for sample in samples(page)
            if (page.parent.name, sample.language) != ("diagnostics", "kagari")]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


@pytest.mark.parametrize("page", filter(samples_to_follow, PAGES), ids=name)
def test_samples(page, tmp_path):
    follow(samples_to_follow(page), tmp_path)


def test_every_command_and_option_exists():
    manual = butai("man").stdout.replace("\\-", "-")
    options = {command: {"--help", *re.findall(r"^\\fB(-[-\w]+)", text, re.M)} for command, text in
               re.findall(r"^\.SS butai \\&(\w+)(.*?)(?=^\.S)", manual, re.M | re.S)}
    uses = [(name(page), *use) for page in PAGES for use in re.findall(
        r"(?:^ *|`|\$ |/)butai ([a-z]+)\b([^`\n#]*?)(?=[`\n#]| \| )",
        page.read_text("utf-8"), re.M)]
    assert len(uses) > 100
    assert [(page, command, rest) for page, command, rest in uses if command not in options
            or set(re.findall(r"[ \[](--?[a-z][-\w]*)", rest)) - options[command]] == []
    assert set(options) == {command for page, command, _ in uses if page == "docs/commands.md"}


@functools.cache
def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    """Pairs of a file and an anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    assert [(name(page), name(target), anchor) for page in PAGES for target, anchor in links(page)
            if not target.exists() or anchor and anchor not in anchors(target)] == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert [name(page) for page in ROOT.glob("docs/*.md") if page not in listed] == []

"""Runs the manual's commands. The tutorial's, with the annotator and live sources, are in tests/browser."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import BUILD, ROOT, run, snippets

HAARRIER = BUILD / "haarrier"
QUICKLY = ["--effort", "fast", "--stages", 2, "--refiner", "no", "--window", 12]
PAGES = [
    "../README.md",
    "accuracy.md",
    "annotating.md",
    "detecting.md",
    "formats.md",
    "reports.md",
    "training.md",
    "video.md",
]


@pytest.fixture
def folder(readers_folder):
    """With the further names that the commands use."""
    for name in "oxford-pets", "photos":
        shutil.copytree("dataset", name, dirs_exist_ok=True)
    shutil.copytree("backgrounds", "dogs")
    shutil.copy("dataset/00.png", "logo.png")
    Path("bg.txt").write_text("dogs/a.jpg\n")
    for name in "cats.txt", "train.txt", "test.txt":
        run(HAARRIER, "convert", "dataset", name)
    for name in "cat.xml", "older.xml":
        run(HAARRIER, "convert", "face", name)
    return readers_folder


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_commands_run(page, folder):
    lines = [line for block in snippets(page, "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:]
        for line in lines
        if re.match(r"(build/)?haarrier (?!annotate)", line) and not re.search("camera:|://", line)
    ]
    assert commands
    for words in commands:
        run(HAARRIER, *words, *(QUICKLY if words[0] == "train" else []))


def test_the_readmes_python_runs(readers_folder):
    names = {}
    exec(snippets("../README.md", "python")[0], names)
    assert len(names["found"].boxes) == len(names["boxes"]) == 1


def test_every_help_has_an_example():
    overview = run(HAARRIER, "--help")
    commands = re.findall(r"^  (\w+)  ", overview, re.M)
    tools = re.search(r"own flags:\n(.*)", overview)[1].replace(",", " ").split()
    assert len(commands) > 6 and len(tools) > 6
    for name in commands + tools:
        assert re.search(rf"Example:\n  .*{name} ", run(HAARRIER, name, "--help")), name


def test_links_lead_somewhere():
    for page in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        for link in re.findall(r"\]\(([^)]*)\)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S)):
            name, _, anchor = link.partition("#")
            if "://" in name:
                continue
            target = page.parent / name if name else page
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], (
                    page.name,
                    link,
                )

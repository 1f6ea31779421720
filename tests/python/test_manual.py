"""Runs the manual's snippets, and fails for any that no test would run."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import BUILD, ROOT, run, snippets

HAARRIER = BUILD / "haarrier"
PAGES = ["../README.md", *sorted(page.name for page in (ROOT / "docs").glob("*.md"))]

# Each of these runs every such snippet of its page.
RUN_ELSEWHERE = {
    ("tutorial.md", "sh"): "browser/test_tutorial.py",
    ("python.md", "python"): "python/test_training.py",
    ("scaling.md", "python"): "python/test_dask.py",
    ("cpp.md", "cmake"): "python/test_installed_library.py",
    ("cpp.md", "cpp"): "python/test_installed_library.py",
}
NOT_CODE = {"text", "json", "xml"}
BENCHMARKS = "performance.md"
# Building, installing, and setting up a cluster of other machines.
NOT_RUN = r"(make|cmake|pip|scripts/setup|dask|export DASK_\w+)\b"

# Under each program's name. It trains briefly, ends a server once it is up, and plays a file in place of a
# camera or a stream.
STAND_IN = r"""#!/bin/bash
set -eu
set -- "$REAL/${0##*/}" "${@/#best/fast}"
case "${0##*/} $2" in
  "haarrier train")
    [[ $* == *--effort* ]] || set -- "$@" --effort fast
    exec "$@" --stages 2 --refiner no --window 12 ;;
  "haarrier annotate" | opencv_annotation*)
    exec 3< <(exec "$@" --no-browser)
    read -u 3 address
    kill $! ;;
  opencv_traincascade*) exec "$@" -numStages 1 -numNeg 100 ;;
  opencv_haartraining*) exec "$@" -nstages 1 -npos 50 -nneg 100 ;;
  *)
    set -- "${@/#camera:*/clip.mp4}"
    exec "${@/*:\/\/*/clip.mp4}" ;;
esac
"""


def languages_in(page):
    """Of each block of code."""
    return re.findall(r"^ *```(.*)", (ROOT / "docs" / page).read_text(), re.M)[::2]


def commands_in(page):
    if "sh" not in languages_in(page) or page == BENCHMARKS or (page, "sh") in RUN_ELSEWHERE:
        return []
    return [line for line in "".join(snippets(page, "sh")).splitlines() if not re.match(NOT_RUN, line)]


@pytest.fixture
def folder(readers_folder):
    """With the further names that the commands use."""
    for name in "oxford-pets", "photos", "pos":
        shutil.copytree("dataset", name, dirs_exist_ok=True)
    shutil.copytree("backgrounds", "dogs")
    shutil.copy("dataset/00.png", "logo.png")
    for name in "bg.txt", "other_bg.txt":
        Path(name).write_text("dogs/a.jpg\n")
    for name in "cats.txt", "train.txt", "test.txt":
        run(HAARRIER, "convert", "dataset", name)
    for name in "cat.xml", "older.xml":
        run(HAARRIER, "convert", "face", name)
    for name in "cats", "faces":
        Path("DATA", name).mkdir(parents=True)
        run(HAARRIER, "convert", "dataset", f"DATA/{name}/train.txt")
        Path("DATA", name, "bg.txt").write_text("../../dogs/a.jpg\n")
    shutil.copytree(ROOT / "scripts", "scripts")
    for name in "build", "models":
        Path(name).mkdir()
    for program in HAARRIER, *BUILD.glob("opencv_*"):
        Path("build", program.name).write_text(STAND_IN)
        Path("build", program.name).chmod(0o755)
    return readers_folder


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)])
def test_a_pages_commands_run(page, folder):
    settings = {
        "PATH": f"{folder}/build:{os.environ['PATH']}",
        "REAL": str(BUILD),
        "SDL_VIDEODRIVER": "dummy",
    }
    run("bash", "-euo", "pipefail", "-c", "\n".join(commands_in(page)), env=os.environ | settings)


def test_the_readmes_python_runs(readers_folder):
    names = {}
    for snippet in snippets("../README.md", "python"):
        exec(snippet, names)
    assert len(names["found"].boxes) == len(names["boxes"]) == 1


@pytest.mark.parametrize("page", PAGES)
def test_no_snippet_is_left_out(page):
    assert not re.search(r"^( +```|~~~)", (ROOT / "docs" / page).read_text(), re.M)
    for language in set(languages_in(page)) - NOT_CODE:
        if test := RUN_ELSEWHERE.get((page, language)):
            assert page in (ROOT / "tests" / test).read_text()
        else:
            assert language == "sh" or (page, language) == ("../README.md", "python")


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

"""`cmake --install`, and other projects that are built against what it gives."""

import os
import re
import shutil
import subprocess
import sys

import haarrier
import pytest
from support import BUILD, ROOT, run, snippets

CMAKE = os.environ.get("CMAKE", "cmake")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It has been moved since it was installed, as a packager's tree is."""
    folder = tmp_path_factory.mktemp("install")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "prefix")


def build(source, folder, prefix):
    run(CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(CMAKE, "--build", folder, "--parallel", 2)
    return folder


def test_the_examples_build_and_print_what_their_python_twins_do(prefix, cat_photo, portrait, tmp_path):
    programs = build(ROOT / "examples", tmp_path, prefix)
    for name, arguments in (
        ("cats", ["frontalcatface", cat_photo]),
        ("faces_and_eyes", ["frontalface_default", "eye", portrait]),
    ):
        printed = run(programs / name, *arguments, tmp_path / "marked.png")
        assert printed
        assert printed == run(
            sys.executable, ROOT / "examples" / f"{name}.py", *arguments, tmp_path / "marked.png"
        )


def test_the_manuals_project_runs(prefix, readers_folder):
    for name, language in ("CMakeLists.txt", "cmake"), ("main.cpp", "cpp"):
        (readers_folder / name).write_text("".join(snippets("cpp.md", language)))
    printed = run(build(readers_folder, readers_folder / "build", prefix) / "app")
    assert re.match(r"AP [01].*\nface at", printed)
    for name in "eval.html", "marked.mp4":
        assert (readers_folder / name).stat().st_size > 1000


def test_the_headers_show_no_dependency(prefix):
    headers = {path.name for path in (prefix / "include" / "haarrier").iterdir()}
    included = {
        header: re.findall(r"#include [<\"](.*)[>\"]", (prefix / "include" / "haarrier" / header).read_text())
        for header in headers
    }
    ours = {f"haarrier/{header}" for header in headers}
    assert ours.difference(*included.values()) == {"haarrier/haarrier.h"}
    assert [
        name for names in included.values() for name in names if name not in ours and not name.isidentifier()
    ] == []


def test_the_commands_run(prefix):
    assert haarrier.__version__ in run(prefix / "bin" / "haarrier", "--version")
    assert (prefix / "bin" / "opencv_traincascade").resolve() == prefix / "bin" / "haarrier"


COMPLETIONS = [
    ("haarrier dete", ["detect"]),
    ("haarrier train --eff", ["--effort"]),
    ("haarrier train data --effort f", ["fast"]),
    ("haarrier detect face --format j", ["jsonl"]),
    ("haarrier completions z", ["zsh"]),
]


@pytest.mark.parametrize(("line", "expected"), COMPLETIONS)
def test_bash_completes(prefix, line, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _haarrier haarrier "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    assert (
        run(
            "bash", "-c", script, prefix / "share/bash-completion/completions/haarrier", *line.split()
        ).split()
        == expected
    )


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
@pytest.mark.parametrize(("line", "expected"), COMPLETIONS)
def test_fish_completes(prefix, line, expected):
    script = prefix / "share/fish/vendor_completions.d/haarrier.fish"
    offered = run("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, line)
    assert [offer.split("\t")[0] for offer in offered.splitlines()] == expected


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_zsh_reads_its_script(prefix):
    run("zsh", "-n", prefix / "share/zsh/site-functions/_haarrier")


def test_missing_libraries_are_named_all_at_once(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("JPEG", "pugixml", "CLI11")]
    result = subprocess.run([CMAKE, "-S", ROOT, "-B", tmp_path, *hidden], capture_output=True, text=True)
    assert result.stderr.count("CMake Error") == 1
    assert sorted(re.search("apt-get install (.*)", result.stderr)[1].split()) == [
        "libcli11-dev",
        "libjpeg-dev",
        "libpugixml-dev",
    ]

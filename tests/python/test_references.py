"""Holds the manual's reference pages to what the commands, the package and the headers declare."""

import inspect
import re

import haarrier
import pytest
from support import BUILD, ROOT, run

HAARRIER = BUILD / "haarrier"
OVERVIEW = run(HAARRIER, "--help")
COMMANDS = re.findall(r"^  (\w+)  ", OVERVIEW, re.M)
TOOLS = re.search(r"own flags:\n(.*)", OVERVIEW)[1].replace(",", " ").split()


def page(name):
    return (ROOT / "docs" / name).read_text()


def quoted_words(text):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))


def row_of(text, name):
    """The row of a table whose first cell names it."""
    (row,) = re.findall(rf"^\| (?:`\w+`, )?`{re.escape(name)}`(?:, `\w+`)? \|.*", text, re.M)
    return row


def test_every_help_has_an_example():
    assert len(COMMANDS) > 6 and len(TOOLS) > 6
    for name in COMMANDS + TOOLS:
        assert re.search(rf"Example:\s+.*{name} ", run(HAARRIER, name, "--help")), name


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_flags_are_listed_as_its_help_gives_them(command):
    sections = [text for text in page("commands.md").split("\n## ") if command in text.split("\n")[0].split()]
    assert sections
    rows = re.findall(r"^\| `(-[^`]*)` \| (?!Prints)(.*) \|$", "\n".join(sections).replace("\\|", "|"), re.M)
    help_text = run(HAARRIER, command, "--help")
    declared = re.findall(r"^ {2,10}(?:-\w, *)?(--[\w-]+)", help_text, re.M)
    assert sorted(declared) == sorted(["--help", *(re.search(r"--[\w-]+", flag)[0] for flag, _ in rows)])
    # CLI11's versions lay the text out differently.
    words = re.sub(r"\s|REQUIRED|\.\.\.|Excludes: [\w-]+", "", help_text)
    for flag, meaning in rows:
        assert re.search(re.escape(re.sub(r"\s", "", flag + meaning)) + "(-|Example)", words), flag


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_flags_are_listed(tool):
    declared = re.findall(r"^  (-[\w-]+)", run(HAARRIER, tool, "--help").split("\n\n")[1], re.M)
    assert re.findall(r"`(-[\w-]+)`", row_of(page("commands.md"), tool)) == declared


def test_pythons_names_are_listed():
    reference = page("python.md").split("## Reference")[1].split("\n## ")[0]
    assert set(haarrier.__all__) - quoted_words(reference) == set()
    for name in haarrier.__all__:
        kind = getattr(haarrier, name)
        if inspect.isclass(kind) and not issubclass(kind, dict):
            members = {member for member in [*vars(kind), *inspect.get_annotations(kind)] if member[0] != "_"}
            rows = [row for row in reference.splitlines() if f"`{name}`" in row]
            assert any(members <= quoted_words(row) for row in rows), name


def test_the_headers_names_are_listed():
    declaration = r"^(?:(?:struct|class|enum class|using) (\w+) [{:=]|\w[^(\n]* (\w+)\()"
    for header in (ROOT / "include" / "haarrier").iterdir():
        if names := {
            kind or function for kind, function in re.findall(declaration, header.read_text(), re.M)
        }:
            assert quoted_words(row_of(page("cpp.md"), header.name).split("|")[3]) == names

"""Fails if an #include points against the order of the folders in docs/design.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["haarrier", "base", "image", "model", "detect", "io", "samples", "eval", "train", "report", "cli"]
# Beyond the order: a model knows no pixels, and samples are made without a detector.
FORBIDDEN = {("model", "image"), ("samples", "detect")}


def faults_in(file: Path, layer: str) -> Iterator[str]:
    for number, line in enumerate(file.read_text().splitlines(), 1):
        include = re.match(r'#include (?:"([^"]*)"|<([^>]*)>)', line)
        if not include:
            continue
        own, outside = include.groups()
        if own:
            target = own.split("/")[0]
            wrong = target not in LAYERS[: LAYERS.index(layer) + 1] or (layer, target) in FORBIDDEN
        else:
            # The standard library's headers have neither a folder nor an ending.
            wrong = (layer == "haarrier" and not re.fullmatch(r"\w+", outside)) or "opencv" in outside
        if wrong:
            yield f"{file.relative_to(ROOT)}:{number}: {layer} may not include {own or outside}"


def main() -> int:
    folders = [ROOT / "include" / "haarrier", *(ROOT / "src").iterdir()]
    faults = [
        fault
        for folder in folders
        for file in sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")])
        for fault in faults_in(file, folder.name)
    ]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

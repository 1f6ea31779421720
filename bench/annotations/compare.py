"""Times the reading of large generated data sets beside Python's own parsers.

Usage: compare.py build/haarrier_annotations_bench SCRATCH_FOLDER [SET]...

haarrier parses, finds each image, reads its header and checks its boxes. Python is timed twice: only
parsing, and then also reading each image's size in the quickest way.
"""

import csv
import json
import os
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sets import make_sets


def labels_in(folder: Path) -> Iterator[str]:
    return (entry.path for entry in os.scandir(folder / "labels"))


def read_coco(path: Path) -> int:
    with path.open() as file:
        return len(json.load(file)["annotations"])


def read_csv(path: Path) -> int:
    with path.open() as file:
        return len(
            [[float(row[key]) for key in ("x", "y", "width", "height")] for row in csv.DictReader(file)]
        )


def read_info(path: Path) -> int:
    with path.open() as file:
        lines = (list(map(float, line.split()[2:])) for line in file)
        return len([numbers[i : i + 4] for numbers in lines for i in range(0, len(numbers), 4)])


def xml_reader(*keys: str) -> Callable[[Path], int]:
    return lambda path: len(
        [[float(box.attrib[key]) for key in keys] for box in ElementTree.parse(path).iter("box")]
    )


def read_voc(path: Path) -> int:
    trees = map(ElementTree.parse, labels_in(path))
    return len([[float(edge.text or "") for edge in box] for tree in trees for box in tree.iter("bndbox")])


def read_labelme(path: Path) -> int:
    boxes = []
    for name in labels_in(path):
        with open(name) as file:
            boxes += json.load(file)["shapes"]
    return len(boxes)


def read_yolo(path: Path) -> int:
    boxes = []
    for name in labels_in(path):
        with open(name) as file:
            boxes += [list(map(float, line.split())) for line in file]
    return len(boxes)


def read_vec(path: Path) -> int:
    data = path.read_bytes()
    size = 1 + 2 * struct.unpack_from("<i", data, 4)[0]
    return len([data[start + 1 : start + size : 2] for start in range(12, len(data), size)])


READERS: dict[str, Callable[[Path], int]] = {
    "info.txt": read_info,
    "table.csv": read_csv,
    "coco.json": read_coco,
    "coco-outlines.json": read_coco,
    "cvat.xml": xml_reader("xtl", "ytl", "xbr", "ybr"),
    "dlib.xml": xml_reader("left", "top", "width", "height"),
    "voc": read_voc,
    "yolo": read_yolo,
    "labelme": read_labelme,
    "samples.vec": read_vec,
}


def jpeg_size(name: str) -> tuple[int, int]:
    file = os.open(name, os.O_RDONLY)
    start = os.read(file, 4096)
    os.close(file)
    at = 2
    while start[at + 1] not in b"\xc0\xc1\xc2":
        at += 2 + 256 * start[at + 2] + start[at + 3]
    height, width = struct.unpack_from(">HH", start, at + 5)
    return width, height


def compare(program: str, path: Path, read: Callable[[Path], int]) -> None:
    folder = (path if path.is_dir() else path.parent) / "images"
    images = [] if path.suffix == ".vec" else sorted(entry.path for entry in os.scandir(folder))
    runs = []
    for _ in range(3):
        boxes, wall, cpu = subprocess.check_output([program, path], text=True).split()
        start = time.process_time()
        if read(path) != int(boxes):
            sys.exit(f"{path}: the numbers of boxes differ")
        parsed = time.process_time()
        for image in images:
            jpeg_size(image)
        runs.append((float(wall), float(cpu), parsed - start, time.process_time() - start))
    clock, ours, parsing, whole = map(min, zip(*runs, strict=True))
    print(
        f"{path.name:18} haarrier {ours:.3f} s of CPU ({clock:.3f} s by the clock); "
        f"Python parses in {parsing:.3f} s ({parsing / ours:.1f}x), "
        f"with the sizes {whole:.3f} s ({whole / ours:.1f}x)"
    )


def main() -> None:
    program, root = sys.argv[1], Path(sys.argv[2])
    if not root.exists():
        make_sets(root)
    for name in sys.argv[3:] or READERS:
        compare(program, root / name, READERS[name])


if __name__ == "__main__":
    main()

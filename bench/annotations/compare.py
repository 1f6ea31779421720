"""Times the reading of large generated data sets beside Python's own parsers.

Usage: compare.py build/haarrier_annotations_bench SCRATCH_FOLDER

Python only parses. haarrier also finds each image, reads its header and checks its boxes.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

IMAGES = 100_000
FILES = 17_000  # As in VOC 2012.
PHOTO = Path(__file__).parents[2] / "docs/demo.jpg"


def make_images(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for i in range(count):
        if i % 1000 == 0:
            shutil.copy(PHOTO, folder / f"{i:012}.jpg")
        else:
            os.link(folder / f"{i - 1:012}.jpg", folder / f"{i:012}.jpg")


def make_sets(root: Path) -> None:
    rng = random.Random(1)

    def numbers(count: int) -> list[float]:
        return [rng.randrange(1000, 9000) / 100 for _ in range(count)]

    make_images(root / "images", IMAGES)
    images = [{"license": 1, "file_name": f"{i:012}.jpg", "id": i} for i in range(IMAGES)]
    boxes = [(rng.randrange(IMAGES), numbers(4)) for _ in range(7 * IMAGES)]
    # COCO's own files have outlines of about this length; most tools' exports have none.
    for name, outline in (("outlines", [numbers(48)]), ("boxes", [])):
        annotations = [
            {
                "segmentation": outline,
                "area": 1.5,
                "iscrowd": 0,
                "image_id": image,
                "bbox": box,
                "category_id": i % 80,
                "id": i,
            }
            for i, (image, box) in enumerate(boxes)
        ]
        categories = [{"id": i, "name": f"kind {i}"} for i in range(80)]
        whole = {"images": images, "annotations": annotations, "categories": categories}
        (root / f"{name}.json").write_text(json.dumps(whole))
    rows = (f"{image:012}.jpg,cat,{x},{y},{w},{h}\n" for image, (x, y, w, h) in sorted(boxes))
    (root / "boxes.csv").write_text("image,label,x,y,width,height\n" + "".join(rows))

    make_images(root / "voc/JPEGImages", FILES)
    (root / "voc/Annotations").mkdir()
    for i in range(FILES):
        objects = "".join(
            "<object><name>cat</name><pose>Left</pose><truncated>0</truncated><difficult>0</difficult>"
            f"<bndbox><xmin>{x}</xmin><ymin>{y}</ymin><xmax>{x + 99:.2f}</xmax><ymax>{y + 99:.2f}</ymax>"
            "</bndbox></object>\n"
            for x, y in (numbers(2) for _ in range(3))
        )
        source = "<source><database>VOC</database><annotation>VOC</annotation><image>flickr</image></source>"
        text = f"<annotation><filename>{i:012}.jpg</filename>{source}{objects}</annotation>"
        (root / f"voc/Annotations/{i:012}.xml").write_text(text)


def read_coco(path: Path) -> int:
    with path.open() as file:
        return len(json.load(file)["annotations"])


def read_csv(path: Path) -> int:
    with path.open() as file:
        return len(
            [[float(row[key]) for key in ("x", "y", "width", "height")] for row in csv.DictReader(file)]
        )


def read_voc(path: Path) -> int:
    trees = (ElementTree.parse(file) for file in (path / "Annotations").iterdir())
    return len([[float(edge.text or "") for edge in box] for tree in trees for box in tree.iter("bndbox")])


def compare(program: str, path: Path, read: Callable[[Path], int]) -> None:
    ours, theirs = [], []
    for _ in range(3):
        boxes, wall, cpu = subprocess.check_output([program, path], text=True).split()
        ours.append((float(wall), float(cpu)))
        start, cpu_start = time.perf_counter(), time.process_time()
        if read(path) != int(boxes):
            sys.exit(f"{path}: the numbers of boxes differ")
        theirs.append((time.perf_counter() - start, time.process_time() - cpu_start))
    for column, clock in enumerate(("wall", "CPU")):
        mine, python = (min(run[column] for run in runs) for runs in (ours, theirs))
        print(f"{path.name:14} {clock:4}  haarrier {mine:.3f} s  Python {python:.3f} s  {python / mine:.1f}x")


def main() -> None:
    program, root = sys.argv[1], Path(sys.argv[2])
    if not root.exists():
        make_sets(root)
    for name, read in (
        ("outlines.json", read_coco),
        ("boxes.json", read_coco),
        ("boxes.csv", read_csv),
        ("voc", read_voc),
    ):
        compare(program, root / name, read)


if __name__ == "__main__":
    main()

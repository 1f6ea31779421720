"""Generates large data sets in each annotation format."""

import json
import os
import random
import shutil
import struct
from pathlib import Path

IMAGES = 100_000  # With seven boxes each, as in COCO.
FILES = 17_000  # With three each, as in VOC 2012.
SAMPLES = 50_000
PHOTO = Path(__file__).parents[2] / "docs/demo.jpg"

Box = list[float]


def make_images(folder: Path, count: int) -> list[str]:
    folder.mkdir(parents=True)
    names = [f"{i:012}.jpg" for i in range(count)]
    for i, name in enumerate(names):
        if i % 1000 == 0:
            shutil.copy(PHOTO, folder / name)
        else:
            os.link(folder / names[i - 1], folder / name)
    return names


def numbers(rng: random.Random, count: int) -> list[float]:
    return [rng.randrange(1000, 9000) / 100 for _ in range(count)]


def coco_text(names: list[str], boxes: list[tuple[int, Box]], outline: list[list[float]]) -> str:
    images = [{"license": 1, "file_name": name, "id": i} for i, name in enumerate(names)]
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
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


def make_single_files(root: Path, rng: random.Random) -> None:
    names = make_images(root / "images", IMAGES)
    boxes = [(rng.randrange(IMAGES), numbers(rng, 4)) for _ in range(7 * IMAGES)]
    # COCO's own files have outlines of about this length; most tools' exports have none.
    (root / "coco-outlines.json").write_text(coco_text(names, boxes, [numbers(rng, 48)]))
    (root / "coco.json").write_text(coco_text(names, boxes, []))

    by_image: dict[str, list[Box]] = {name: [] for name in names}
    for image, box in boxes:
        by_image[names[image]].append(box)
    rows, info, cvat, dlib = ["image,label,x,y,width,height"], [], ["<annotations>"], ["<dataset><images>"]
    for name, own in by_image.items():
        info.append(f"images/{name} {len(own)}" + "".join(f" {n:.0f}" for box in own for n in box))
        cvat.append(f'<image name="{name}">')
        dlib.append(f'<image file="images/{name}">')
        for x, y, w, h in own:
            rows.append(f"{name},cat,{x},{y},{w},{h}")
            cvat.append(
                f'<box label="cat" occluded="0" xtl="{x}" ytl="{y}" xbr="{x + w:.2f}" ybr="{y + h:.2f}"/>'
            )
            dlib.append(f'<box top="{y:.0f}" left="{x:.0f}" width="{w:.0f}" height="{h:.0f}"/>')
        cvat.append("</image>")
        dlib.append("</image>")
    cvat.append("</annotations>")
    dlib.append("</images></dataset>")
    for name, lines in (("table.csv", rows), ("info.txt", info), ("cvat.xml", cvat), ("dlib.xml", dlib)):
        (root / name).write_text("\n".join(lines) + "\n")


def voc_text(name: str, corners: list[Box]) -> str:
    objects = "".join(
        "<object><name>cat</name><pose>Left</pose><truncated>0</truncated><difficult>0</difficult>"
        f"<bndbox><xmin>{x}</xmin><ymin>{y}</ymin><xmax>{x + 99:.2f}</xmax><ymax>{y + 99:.2f}</ymax>"
        "</bndbox></object>\n"
        for x, y in corners
    )
    source = "<source><database>VOC</database><annotation>VOC</annotation><image>flickr</image></source>"
    return f"<annotation><filename>{name}</filename>{source}{objects}</annotation>"


def yolo_text(_name: str, corners: list[Box]) -> str:
    return "".join(f"0 {0.2 + x / 200:.6f} {0.2 + y / 200:.6f} 0.125000 0.250000\n" for x, y in corners)


def labelme_text(name: str, corners: list[Box]) -> str:
    shapes = [
        {"label": "cat", "points": [[x, y], [x + 99, y + 99]], "shape_type": "rectangle", "flags": {}}
        for x, y in corners
    ]
    whole: dict[str, object] = {
        "version": "5.4.1",
        "flags": {},
        "shapes": shapes,
        "imagePath": name,
        "imageData": None,
    }
    return json.dumps(whole, indent=2)


def make_sets(root: Path) -> None:
    rng = random.Random(1)
    make_single_files(root, rng)
    for kind, ending, text in (
        ("voc", ".xml", voc_text),
        ("yolo", ".txt", yolo_text),
        ("labelme", ".json", labelme_text),
    ):
        (root / kind / "labels").mkdir(parents=True)
        for name in make_images(root / kind / "images", FILES):
            corners = [numbers(rng, 2) for _ in range(3)]
            (root / kind / "labels" / name).with_suffix(ending).write_text(text(name, corners))
    sample = struct.pack("<x576h", *(rng.randrange(256) for _ in range(576)))
    (root / "samples.vec").write_bytes(struct.pack("<ii4x", SAMPLES, 576) + sample * SAMPLES)

"""Times `haarrier annotate` on a folder of 10,000 labelled photos. Usage: annotator.py HAARRIER"""

import io
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from PIL import Image

PHOTOS = 10_000
BOXES = 3
SAVES = 50


def make_album(folder: Path) -> None:
    photo = io.BytesIO()
    Image.new("RGB", (64, 48)).save(photo, "JPEG")
    for i in range(PHOTOS):
        (folder / f"{i:05}.jpg").write_bytes(photo.getvalue())
    images = [{"id": i, "file_name": f"{i:05}.jpg", "width": 64, "height": 48} for i in range(PHOTOS)]
    boxes = [
        {"id": i, "image_id": i // BOXES, "category_id": 1, "bbox": [i % BOXES, 5, 20, 20], "iscrowd": 0}
        for i in range(PHOTOS * BOXES)
    ]
    coco = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "cat"}]}
    (folder / "annotations.json").write_text(json.dumps(coco))


def ask(address: str, body: object = None) -> tuple[Any, float]:
    """The answer, and the milliseconds that it took."""
    data = None if body is None else json.dumps(body).encode()
    opener = build_opener(ProxyHandler({}))
    start = time.perf_counter()
    with opener.open(Request(address, data, {"Content-Type": "application/json"})) as response:
        answer = response.read()
    taken = 1000 * (time.perf_counter() - start)
    return json.loads(answer), taken


def measure(haarrier: str, folder: str) -> None:
    start = time.perf_counter()
    with subprocess.Popen([haarrier, "annotate", folder], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            print(f"start: {1000 * (time.perf_counter() - start):.0f} ms")
            news, taken = ask(f"{address}api/news")
            print(f"the list for a new page: {taken:.0f} ms")
            saves = [
                ask(f"{address}api/save?photo={one['key']}", one | {"objects": one["objects"][1:]})[1]
                for one in news["photos"][:: PHOTOS // SAVES]
            ]
            print(f"a save: median {statistics.median(saves):.1f} ms, longest {max(saves):.1f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        make_album(Path(scratch))
        measure(sys.argv[1], scratch)

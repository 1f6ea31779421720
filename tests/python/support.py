import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HAARRIER_BUILD", ROOT / "build"))

# The least training that still gives a working model of the drawn objects.
QUICK = {"effort": "fast", "stages": 4, "refiner": False, "window": 12}


def run(*words, **options):
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def command(*words, **options):
    return run(sys.executable, "-m", "haarrier", *words, **options)


def snippets(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)
    assert found
    return found


def draw_scenes(count, seed):
    """Noisy images with one face-like object each, and their boxes."""
    random = np.random.default_rng(seed)
    face = np.full((6, 6), 220, np.uint8)
    face[1:3, [1, 4]] = face[4, 1:5] = 20
    images, boxes = [], []
    for _ in range(count):
        image = random.integers(40, 160, (16, 20), np.uint8).repeat(4, 0).repeat(4, 1)
        zoom = int(random.integers(3, 6))
        x, y = (int(value) for value in random.integers(2, 30, 2))
        image[y : y + 6 * zoom, x : x + 6 * zoom] = face.repeat(zoom, 0).repeat(zoom, 1)
        images.append(image)
        boxes.append([(x, y, 6 * zoom, 6 * zoom)])
    return images, boxes

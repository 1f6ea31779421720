#!/usr/bin/python3
"""Derive the test sets of docs/accuracy.md. Drawn with OpenCV, so they owe nothing to the product."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]
Scene = tuple[NDArray[np.uint8], list[Box]]


def read_info(path: Path) -> Iterator[tuple[str, list[Box]]]:
    for line in path.read_text().splitlines():
        name, *numbers = line.split()
        boxes = np.array(numbers[1:], dtype=float).reshape(-1, 4)
        yield str(path.parent / name), [(x, y, w, h) for x, y, w, h in boxes]


def turn(name: str, boxes: list[Box]) -> Scene:
    """The image turned by a random angle, with upright boxes about the turned middles."""
    image = cv2.imread(name, cv2.IMREAD_GRAYSCALE)
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(-180, 180), 1)
    size = np.abs(matrix[:, :2]) @ (width, height)
    matrix[:, 2] += (size - (width, height)) / 2
    middles = [matrix @ (x + w / 2, y + h / 2, 1) for x, y, w, h in boxes]
    moved = [(x - w / 2, y - h / 2, w, h) for (x, y), (_, _, w, h) in zip(middles, boxes, strict=True)]
    return cv2.warpAffine(image, matrix, size.astype(int), borderValue=128), moved


def paste(logo: NDArray[np.uint8], name: str) -> Scene:
    """The photo, in three cases of four with the logo in it, then blurred and noisy."""
    photo = cv2.imread(name).astype(np.float32)
    height, width = photo.shape[:2]
    boxes: list[Box] = []
    if random.random() < 0.75 and min(width, height) > 200:
        side = random.uniform(36, 140)
        scale = side / max(logo.shape[:2])
        small = cv2.resize(logo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * small.shape[1::-1]
        lean = cv2.getRotationMatrix2D((0, 0), random.uniform(-12, 12), 1)[:, :2]
        quad = (corners + np.random.uniform(-0.06, 0.06, (4, 2)) * side) @ lean
        quad -= quad.min(axis=0)
        size = quad.max(axis=0)
        place = np.random.uniform(0, (width, height) - size)
        matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), (quad + place).astype(np.float32))
        layer = cv2.warpPerspective(small, matrix, (width, height)).astype(np.float32)
        ink = layer[..., :3] * random.uniform(0.6, 1.1) + random.uniform(-15, 30)
        photo += layer[..., 3:] / 255 * (ink - photo)
        boxes.append((place[0], place[1], size[0], size[1]))
    photo = cv2.GaussianBlur(photo, (0, 0), random.uniform(0.2, 1.1))
    photo += np.random.normal(0, random.uniform(0, 6), photo.shape)
    return np.clip(photo, 0, 255).astype(np.uint8), boxes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("info", type=Path, help="the photos: an info file or a list")
    parser.add_argument("output", type=Path, help="a folder for the new images and their test.txt")
    parser.add_argument("--logo", help="paste this RGBA picture into the photos, instead of turning them")
    arguments = parser.parse_args()
    random.seed(1)
    np.random.seed(1)
    logo = cv2.imread(arguments.logo, cv2.IMREAD_UNCHANGED) if arguments.logo else None
    arguments.output.mkdir(parents=True, exist_ok=True)
    with (arguments.output / "test.txt").open("w") as listing:
        for index, (name, known) in enumerate(read_info(arguments.info)):
            image, boxes = turn(name, known) if logo is None else paste(logo, name)
            quality = 95 if logo is None else random.randint(50, 95)
            cv2.imwrite(str(arguments.output / f"{index}.jpg"), image, [cv2.IMWRITE_JPEG_QUALITY, quality])
            print(f"{index}.jpg", len(boxes), *(round(n) for box in boxes for n in box), file=listing)


if __name__ == "__main__":
    main()

"""Annotated images, from files or from memory."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._arguments import StrPath, choice, file_path, is_path, size
from ._errors import bad_value, report, wrong_type
from ._images import Order, as_pixels, is_image

if TYPE_CHECKING:
    from ._images import Image
    from ._results import Floats

    Data = StrPath | Mapping[Any, Any] | Iterable["Annotated | tuple[Image, Any] | Image"]

Split = Literal["train", "test", "all"]


@dataclass(frozen=True, eq=False)
class Annotated:
    """An image and every object in it. Each later sequence has an item for each box, or none."""

    image: Image
    boxes: Any = ()
    """Rows of x, y, width and height, in pixels."""
    labels: Sequence[str] = ()
    ignored: Sequence[bool] = ()
    """Difficult objects and crowds, which neither train nor count."""
    scores: Sequence[float | None] = ()
    """Of boxes that a model proposed."""
    is_background: bool = False
    """Known to show no object. In any other image, training allows that one may have been missed."""

    def __repr__(self) -> str:
        image = os.fspath(self.image) if isinstance(self.image, str | os.PathLike) else "in memory"
        labels = f", labels={list(self.labels)}" if any(self.labels) else ""
        return f"Annotated({image!r}, boxes={np.round(self.boxes, 1).tolist()}{labels})"


class Annotations(list[Annotated]):
    """A list of annotated images, which `train` and `evaluate` take whole or in part."""

    @property
    def labels(self) -> Counter[str]:
        """The number of boxes of each label."""
        return Counter(label for image in self for label in image.labels)

    def __repr__(self) -> str:
        return f"Annotations({len(self)} images, boxes by label: {dict(self.labels.most_common())})"


def dataset_options(label: str | None, split: Split, window: Any) -> _native.DatasetOptions:
    if not isinstance(label, str | None):
        raise wrong_type(f"label is {label!r}", "give the label's name")
    sides = None if window is None else size("window", window)
    return _native.DatasetOptions(label or "", choice(_native.Split)("split", split), sides)


def report_notes(notes: Iterable[str]) -> None:
    for note in notes:
        report(f"note: {note}")


def read_annotations(
    path: StrPath, *, split: Split = "all", window: int | tuple[int, int] | None = None
) -> Annotations:
    """Reads a data set in any format that `train` takes, with every label.

    `split` chooses among a folder's parts. `window` is the size of a .vec file's samples, if not square.
    """
    native = _native.read_annotations(file_path("path", path), dataset_options(None, split, window))
    report_notes(native.notes)
    annotations = Annotations()
    for image, objects, is_background in native.to_list():
        boxes, labels, ignored, scores = zip(*objects, strict=True) if objects else [()] * 4
        annotations.append(
            Annotated(image, np.array(boxes).reshape(-1, 4), labels, ignored, scores, is_background)
        )
    return annotations


def write_annotations(
    path: StrPath, data: Data, format: Literal["info", "voc", "coco", "yolo", "csv"]
) -> None:
    """Writes annotations for image files. "voc" and "yolo" make a folder, and the others a file."""
    path = file_path("path", path)
    if is_path(data):
        native = _native.read_annotations(file_path("data", data), dataset_options(None, "all", None))
    else:
        images = list(annotated_images(data, None))
        if not all(is_path(annotated.image) for annotated in images):
            raise bad_value(
                "annotations name files, but an image is in memory", "save it with write_image first"
            )
        native = to_native(images, "bgr")
    native.check_output(path)
    report_notes(native.notes + native.write(path, choice(_native.AnnotationFormat)("format", format)))


def annotated_images(data: Any, boxes: Iterable[Any] | None) -> Iterator[Annotated]:
    if is_path(boxes):
        raise wrong_type(f"boxes is {boxes!r}", "give the arguments after the data by name, as in label=")
    if isinstance(data, Mapping) and boxes is None:
        data = data.items()
    elif is_image(data):
        data, boxes = [data], None if boxes is None else [boxes]
    if boxes is not None:
        missing = object()
        rest = iter(boxes)
        for image in data:
            own = next(rest, missing)
            if own is missing:
                raise bad_value(
                    "there are more images than lists of boxes", "give [] for an image without objects"
                )
            yield Annotated(image, own)
        if next(rest, missing) is not missing:
            raise bad_value("there are more lists of boxes than images", "give one list for each image")
        return
    crops = 0
    for item in data:
        if isinstance(item, Annotated):
            yield item
        elif isinstance(item, tuple | list) and len(item) == 2:
            yield Annotated(*item)
        else:
            width, height = _native.read_image_size(item) if is_path(item) else as_pixels(item).shape[1::-1]
            crops += 1
            yield Annotated(item, [(0, 0, width, height)])
    if crops:
        report_notes([f"an image without boxes is taken to be a crop of the object; there are {crops}"])


def _box_array(boxes: Any, where: str) -> Floats:
    fix = "give a row of x, y, width and height for each box"
    try:
        array = np.asarray(getattr(boxes, "boxes", boxes), np.float64)
    except (TypeError, ValueError):
        raise bad_value("its boxes are no table of numbers", fix, where) from None
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 4):
        raise bad_value(f"its boxes have the shape {array.shape}", fix, where)
    return array.reshape(-1, 4)


class _BoxCheck:
    """Refuses boxes that are not x, y, width and height in pixels."""

    def __init__(self) -> None:
        self._count = self._overhanging = self._fitting_as_corners = 0

    def add(self, boxes: Floats, image_size: tuple[int, int], where: str) -> None:
        start, sides = boxes[:, :2], boxes[:, 2:]
        is_good = (np.isfinite(boxes).all(1) & (sides.max(1, initial=0) > 1)) & (
            (sides > 0) & (start < image_size) & (start + sides > 0)
        ).all(1)
        if not is_good.all():
            raise bad_value(
                f"the box {boxes[~is_good][0].tolist()} frames nothing in an image of {image_size}",
                "a box is x, y, width and height, in pixels",
                where,
            )
        self._count += len(boxes)
        self._overhanging += int((start + sides > np.add(image_size, 1)).any(1).sum())
        self._fitting_as_corners += int(((start < sides) & (sides <= image_size)).all(1).sum())

    def finish(self) -> None:
        if self._fitting_as_corners == self._count and 2 * self._overhanging > self._count:
            raise bad_value(
                "most boxes leave their image, and all fit if they are read as x1, y1, x2, y2",
                "a box is x, y, width and height: boxes[:, 2:] -= boxes[:, :2]",
            )


def to_native(images: Iterable[Annotated], order: Order) -> _native.Annotations:
    native = _native.Annotations()
    check = _BoxCheck()
    for number, annotated in enumerate(images):
        is_file = is_path(annotated.image)
        name = file_path("an image", annotated.image) if is_file else f"image {number}"
        boxes = _box_array(annotated.boxes, name)
        columns = [
            list(given) or [default] * len(boxes)
            for given, default in (
                (annotated.labels, ""),
                (annotated.ignored, False),
                (annotated.scores, None),
            )
        ]
        if any(len(column) != len(boxes) for column in columns):
            raise bad_value(
                "its labels, ignored or scores differ in length from its boxes", "give one a box", name
            )
        rows: Any = boxes.tolist()
        objects = [
            (box, str(label), bool(ignored), score)
            for box, label, ignored, score in zip(rows, *columns, strict=True)
        ]
        pixels = None if is_file else as_pixels(annotated.image, order)
        image_size = native.add(name, pixels, objects, bool(annotated.is_background))
        if 0 in image_size:
            raise bad_value("it has no pixels", "leave it out", name)
        check.add(boxes, image_size, name)
    check.finish()
    return native


def to_dataset(
    data: Any, boxes: Any, label: str | None, split: Split, window: Any, order: Order
) -> _native.Dataset:
    options = dataset_options(label, split, window)
    if is_path(data) and boxes is None:
        return _native.read_dataset(file_path("data", data), options)
    images = to_native(annotated_images(data, boxes), order)
    return images.choose_label(label or "")

from __future__ import annotations

import os
import sys
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

import numpy as np

from . import _native
from ._arguments import StrPath, choice, file_path, is_path
from ._errors import Error, bad_value
from ._images import Order, Pixels, as_pixels, is_pil, read_image

if TYPE_CHECKING:
    from ._images import Image
    from ._native import Row

Boxes = np.ndarray[tuple[int, int], np.dtype[np.int32]]
Integers = np.ndarray[Any, np.dtype[np.int32]]
Floats = np.ndarray[Any, np.dtype[np.float64]]
Format = Literal["text", "jsonl", "csv", "info"]

_MOST_LINES_SHOWN = 20
_LONGEST_SIDE_SHOWN = 1200

# Results never keep an array alive, or a list of them would hold a whole film. But a notebook shows
# `model.detect(cv2.imread(...))` only after the array has lost its last owner.
_newest_in_notebook: deque[object] = deque(maxlen=1)


class Extras(NamedTuple):
    """What a search gives beyond boxes and scores."""

    angles: bool = False
    ids: bool = False
    parts: tuple[str, ...] = ()

    def style(self, format: Format) -> _native.Style:
        return _native.Style(choice(_native.DetectionFormat)("format", format), *self)


class Detection(SimpleNamespace):
    """One object. It unpacks as its box: `x, y, width, height = detection`."""

    x: int
    y: int
    width: int
    height: int
    score: float
    """From 0 to 1; higher is surer."""
    neighbors: int
    """The number of windows that were merged."""
    angle: float
    """Degrees clockwise, with `rotate`. The box is upright about the same middle."""
    id: int | None
    """Stays with the object while it is tracked."""
    children: tuple[Detection, ...]
    """What the models of `inside` found in it, in the image's coordinates."""
    model: str | None
    """For a child, the name of the model that found it."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.width, self.height

    def __iter__(self) -> Iterator[int]:
        return iter(self.box)

    def __getitem__(self, index: int) -> int:
        return self.box[index]

    def __len__(self) -> int:
        return len(self.box)

    def __repr__(self) -> str:
        values = {**vars(self), "score": round(self.score, 3)}
        shown = [f"{name}={value!r}" for i, (name, value) in enumerate(values.items()) if value or i < 6]
        return f"Detection({', '.join(shown)})"


def _detection(
    row: Row, identity: int | None, children: tuple[Detection, ...], model: str | None
) -> Detection:
    (x, y, width, height), score, neighbors, angle = row[:4]
    box = {"x": x, "y": y, "width": width, "height": height}
    return Detection(
        **box, score=score, neighbors=neighbors, angle=angle, id=identity, children=children, model=model
    )


class Detections(Sequence[Detection]):
    """What was found in one image or frame: a sequence of `Detection`, and the same as arrays.

    An index may also be a slice, an array of indices or a mask, as in `found[found.scores > 0.9]`.
    """

    source: str | None = None
    """The file or stream; None for an image in memory."""
    frame: int | None = None
    """A video's frame, from 0."""
    time: float | None = None
    """Seconds since the video's first frame."""
    image: Pixels | None = None
    """The frame in BGR, if `detect_video` was asked for images."""
    error: Error | None = None
    """In a batch, why this input could not be searched."""
    _seen: tuple[weakref.ref[Any], Order] | None = None

    def __init__(self, rows: list[Row], size: tuple[int, int], extras: Extras, **about: Any) -> None:
        self._rows = rows
        self._extras = extras
        self.size = size
        """The image's width and height."""
        vars(self).update(about)

    @cached_property
    def boxes(self) -> Boxes:
        """Shape (N, 4): x, y, width and height."""
        return np.array([row[0] for row in self._rows], np.int32).reshape(-1, 4)

    @cached_property
    def scores(self) -> Floats:
        """Shape (N,), from 0 to 1."""
        return np.array([row[1] for row in self._rows], np.float64)

    @cached_property
    def neighbors(self) -> Integers:
        """Shape (N,): the number of windows that were merged."""
        return np.array([row[2] for row in self._rows], np.int32)

    @cached_property
    def angles(self) -> Floats:
        """Shape (N,): degrees clockwise."""
        return np.array([row[3] for row in self._rows], np.float64)

    @cached_property
    def ids(self) -> Integers:
        """Shape (N,): tracked objects' identities, from 1; otherwise 0."""
        return np.array([row[4] for row in self._rows], np.int32)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Detection: ...
    @overload
    def __getitem__(self, index: slice | np.ndarray[Any, Any]) -> Detections: ...
    def __getitem__(self, index: Any) -> Detection | Detections:
        if isinstance(index, int | np.integer):
            row = self._rows[index]
            children = tuple(_detection(part, None, (), self._extras.parts[part[4]]) for part in row[5])
            return _detection(row, row[4] or None, children, None)
        rows = [self._rows[i] for i in np.arange(len(self))[index]]
        return Detections(rows, self.size, self._extras, _seen=self._seen, **self._about())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Detections) and self._key() == other._key()

    def __getstate__(self) -> dict[str, Any]:
        return {"_rows": self._rows, "_extras": self._extras, "size": self.size, **self._about()}

    def __repr__(self) -> str:
        if self.error:
            return f"Detections(error={str(self.error)!r})"
        lines = self.format("text").splitlines()
        hidden = len(lines) - _MOST_LINES_SHOWN
        return "\n".join(lines[:_MOST_LINES_SHOWN] + [f"  ... and {hidden} more"] * (hidden > 0))

    def format(self, format: Format = "jsonl") -> str:
        """The lines that `haarrier detect --format` prints."""
        return os.fsdecode(self._lines(self._extras.style(format)))

    def draw(self, image: Image | None = None, *, order: Order | None = None) -> Pixels:
        """A colour copy of the image with the boxes on it.

        `image` is needed if this came from an array that is gone, or from a video without `images`. The copy
        has the channel order of the image: BGR, unless it is a PIL image or `order` says "rgb".
        """
        image, order = self._image_and_order(image, order)
        marked = self._draw_bgr(image, order)
        return marked if order == "bgr" else np.ascontiguousarray(marked[..., ::-1])

    def show(self, image: Image | None = None, *, order: Order | None = None) -> None:
        """Displays what `draw` makes in a window, until that is closed. It needs ffplay."""
        _native.show(self._draw_bgr(*self._image_and_order(image, order)), self.source or "image")

    def _image_and_order(self, image: Image | None, order: Order | None) -> tuple[Image, Order]:
        if image is None:
            image, seen_order = self._original()
            order = order or seen_order
        if image is None:
            raise bad_value("these results do not hold their image", "pass it to draw() or show()")
        return image, order or ("rgb" if is_pil(image) else "bgr")

    def _repr_png_(self) -> bytes | None:
        image, order = self._original()
        if image is None or self.error or 0 in self.size:
            return None
        step = -(-max(self.size) // _LONGEST_SIDE_SHOWN)
        return _native.to_png(self._draw_bgr(image, order or "bgr")[::step, ::step])

    def _draw_bgr(self, image: Any, order: Order) -> Pixels:
        return _native.draw(read_image(image) if is_path(image) else as_pixels(image, order), self._rows)

    def _remember(self, image: object, order: Order) -> Detections:
        if isinstance(image, np.ndarray) or is_pil(image):
            self._seen = weakref.ref(image), order if isinstance(image, np.ndarray) else "rgb"
            if "IPython" in sys.modules:
                _newest_in_notebook.append(image)
        return self

    def _original(self) -> tuple[Any, Order | None]:
        if self._seen:
            return self._seen[0](), self._seen[1]
        return self.source if self.frame is None else self.image, None

    def _about(self) -> dict[str, Any]:
        return {
            name: vars(self)[name]
            for name in ("source", "frame", "time", "image", "error")
            if name in vars(self)
        }

    def _key(self) -> object:
        return self._rows, self.size, self.source, self.frame, self.time, self.error is None

    def _lines(self, style: _native.Style) -> bytes:
        return style.lines(self.source or "image", self.size, self.frame, self.time or 0.0, self._rows)


class Written(NamedTuple):
    """What `write_detections` counted."""

    images: int
    """Frames count too."""
    objects: int
    failures: int
    """Inputs that could not be searched."""


def write_detections(path: StrPath, results: Iterable[Detections], format: Format | None = None) -> Written:
    """Writes results as they come, as `haarrier detect` prints them. By default .jsonl or .csv says how."""
    path = file_path("path", path)
    extension = os.path.splitext(path)[1].lower()
    if format is None and extension not in (".jsonl", ".csv"):
        raise bad_value("its extension names no format", "end it with .jsonl or .csv, or give format=", path)
    if _native.has_image_extension(path) or (os.path.isfile(path) and _native.is_video_source(path)):
        raise bad_value(
            "this names an image or a video, which may be an input", "end it with .jsonl or .csv", path
        )
    results = iter([results] if isinstance(results, Detections) else results)
    # A search that fails at its start leaves an older file as it was.
    first = next(results, None)
    extras = Extras() if first is None else first._extras
    style = extras.style(format or ("csv" if extension == ".csv" else "jsonl"))
    images = objects = failures = 0
    with open(path, "wb") as file:
        file.write(style.header())
        for found in chain([] if first is None else [first], results):
            if found._extras != extras:
                raise bad_value(
                    "these results differ in rotate, track or inside", "write a file for each", path
                )
            if found.error:
                failures += 1
                continue
            file.write(found._lines(style))
            file.flush()
            images += 1
            objects += len(found)
    return Written(images, objects, failures)

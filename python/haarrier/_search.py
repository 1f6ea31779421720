"""A model with its options, at work on an image, a batch or a video."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._arguments import (
    Converter,
    check_names,
    choice,
    configure,
    file_path,
    is_path,
    real,
    size,
    switch,
    thread_limit,
    whole,
    wholes,
)
from ._errors import Error, bad_value, report
from ._images import Order, as_pixels, is_image, read_image
from ._results import Detections, Extras

if TYPE_CHECKING:
    from ._arguments import StrPath
    from ._images import Image
    from ._model import Model


class DetectOptions(TypedDict, total=False):
    """The keywords of every search. `Model.detect` explains them."""

    scale_factor: float
    min_size: int | tuple[int, int] | None
    max_size: int | tuple[int, int] | None
    group: Literal["score", "opencv"]
    min_neighbors: int | None
    min_score: float | None
    region: tuple[int, int, int, int] | None
    mask: Image | None
    rotate: float
    largest: bool
    inside: Model | StrPath | Iterable[Model | StrPath] | Mapping[str, Model | StrPath] | None
    order: Order
    threads: int


class TrackOptions(DetectOptions, total=False):
    """The keywords of `Model.tracker`."""

    scan_interval: int
    memory: int
    smooth: bool


class BatchOptions(TrackOptions, total=False):
    """The keywords of `Model.detect_all` and `Model.detect_video`."""

    track: bool
    frame_size: tuple[int, int]
    frame_rate: float
    live: bool
    timeout: float


def _region(name: str, value: Any) -> tuple[int, ...]:
    region = wholes(name, value, "x", "y", "width", "height")
    if min(region[2:]) <= 0:
        raise bad_value(f"the region {region} is empty", "give (x, y, width, height)")
    return region


_SEARCH: dict[str, Converter] = {
    "scale_factor": real,
    "min_size": size,
    "max_size": size,
    "group": choice(_native.Grouping),
    "min_neighbors": whole,
    "min_score": real,
    "region": _region,
    "rotate": real,
    "largest": switch,
    "threads": thread_limit,
}
_TRACKING: dict[str, Converter] = {"scan_interval": whole, "memory": whole, "smooth": switch}
_VIDEO: dict[str, Converter] = {"frame_size": size, "frame_rate": real, "live": switch, "timeout": real}


class Pace:
    """Sizes batches so that each takes about so many seconds."""

    def __init__(self, least: int, seconds: float) -> None:
        self.size = self._least = least
        self._seconds = seconds

    def note(self, count: int, seconds: float) -> None:
        # It grows slowly, and not far, as quick inputs such as missing files say little about the next ones.
        fitting = int(count * self._seconds / max(seconds, 1e-6))
        self.size = max(self._least, min(fitting, 2 * self.size, 128 * self._least))


def _name_or_image(item: Any) -> Iterator[tuple[str, Any]]:
    if not is_path(item):
        yield "pixels", item
        return
    path = file_path("the input", item)
    if _native.has_image_extension(path):
        yield "file", path
    elif not os.path.isdir(path):
        yield "video" if _native.is_video_source(path) else "file", path
    else:
        yield from _folder(path)


def _folder(path: str) -> Iterator[tuple[str, Any]]:
    try:
        images = _native.list_images(path)
        if not images:
            raise bad_value("this folder holds no images", "name its videos one by one", path)
    except Error as error:
        yield "failure", (path, error)
    else:
        yield from (("file", image) for image in images)


def runs_of_inputs(inputs: Any) -> Iterator[tuple[str, Iterator[Any]]]:
    """Opens folders, and groups neighbours of one kind: "file", "video", "pixels" or "failure"."""
    if is_path(inputs) and os.path.isdir(inputs):
        items = _folder(os.fsdecode(inputs))
    else:
        items = (each for item in ([inputs] if is_image(inputs) else inputs) for each in _name_or_image(item))
    for kind, run in groupby(items, key=lambda item: item[0]):
        yield kind, (item for _, item in run)


def _many_images(path: str) -> Error | None:
    if os.path.isdir(path):
        return bad_value("this is a folder", "use detect_all", path)
    if os.path.isfile(path) and _native.is_video_source(path):
        return bad_value("this is a video", "use detect_video", path)
    return None


def _check_inside(region: Sequence[int], width: int, height: int) -> None:
    x, y, across, down = region
    if x >= width or y >= height or x + across <= 0 or y + down <= 0:
        raise bad_value(
            f"the region lies outside this image, which is {width}x{height}", "give (x, y, width, height)"
        )


class Search:
    """Checks the options once. `allowed` names them, and so says whether those of videos are among them."""

    def __init__(self, model: Model, options: Mapping[str, Any], allowed: type = DetectOptions) -> None:
        self.native = _native.Search(model._detector)
        self.order: Order = "bgr"
        self.parts: dict[str, Model] = {}
        self.extras = Extras()
        self._options = options
        if options:
            self._configure(model, options, allowed)

    def _configure(self, model: Model, options: Mapping[str, Any], allowed: type) -> None:
        check_names(options, allowed)
        configure(self.native, options, _SEARCH)
        self.native.validate()
        least, most = self.native.min_size, self.native.max_size
        # The library would take the nearest size, as OpenCV does.
        if min(most) > 0 and (least[0] > most[0] or least[1] > most[1]):
            raise bad_value(f"min_size {least} is larger than max_size {most}", "swap them")
        self.order = options.get("order") or "bgr"
        mask = options.get("mask")
        if mask is not None:
            if getattr(mask, "dtype", None) == bool:  # noqa: E721
                mask = mask.view("uint8")
            self.native.set_mask(read_image(mask, gray=True) if is_path(mask) else as_pixels(mask))
        if options.get("inside") is not None:
            self.parts = model._named(options["inside"])
            for part in self.parts.values():
                self.native.add_part(part._detector)
        tracks = allowed is TrackOptions or switch("track", options.get("track") or False)
        self.extras = Extras(self.native.rotate > 0, tracks, tuple(self.parts))

    def image(self, image: Any) -> Detections:
        if is_path(image):
            (found,) = self.files([file_path("image", image)])
            if found.error:
                raise _many_images(os.fsdecode(image)) or found.error
            return found
        pixels = as_pixels(image, self.order)
        if self._options.get("region") is not None:
            _check_inside(self._options["region"], pixels.shape[1], pixels.shape[0])
        found = Detections(self.native.find(pixels), (pixels.shape[1], pixels.shape[0]), self.extras)
        return found._remember(image, self.order)

    def files(self, paths: list[str]) -> list[Detections]:
        return [
            Detections(rows, image_size, self.extras, source=path, error=error)
            for path, (image_size, rows, error) in zip(paths, self.native.find_in_files(paths), strict=True)
        ]

    def failure(self, source: str, error: Error | None) -> Detections:
        return Detections([], (0, 0), self.extras, source=source, error=error)

    def tracking(self) -> _native.TrackOptions:
        return configure(_native.TrackOptions(), self._options, _TRACKING)

    def video(
        self, source: str, images: bool = False, draw: str | None = None, show: bool = False
    ) -> Generator[Detections, None, None]:
        options = configure(_native.VideoOptions(), self._options, _VIDEO)
        options.images = images
        video = _native.Video(
            self.native, source, options, self.tracking() if self.extras.ids else None, draw, show
        )
        name, frame_size, is_live = video.info()
        keep_drawing = True
        try:
            while frame := video.next():
                number, seconds, rows, pixels = frame
                yield Detections(
                    rows, frame_size, self.extras, source=name, frame=number, time=seconds, image=pixels
                )
        except KeyboardInterrupt:
            keep_drawing = is_live
            raise
        finally:
            video.close(keep_drawing)

    def video_or_failure(self, source: str) -> Iterator[Detections]:
        try:
            yield from self.video(source)
        except Error as error:
            # The library's name for it has no password.
            yield self.failure(error.problems[0].where if "://" in source else source, error)

    def each(self, inputs: Any) -> Iterator[Detections]:
        # Short batches, so that Ctrl-C and the consumer are not kept waiting.
        pace = Pace(2 * _native.thread_count(self.native.threads), seconds=0.25)
        for kind, run in runs_of_inputs(inputs):
            while kind == "file" and (paths := list(islice(run, pace.size))):
                start = time.perf_counter()
                results = self.files(paths)
                pace.note(len(paths), time.perf_counter() - start)
                yield from results
            for item in run:
                if kind == "video":
                    yield from self.video_or_failure(item)
                else:
                    # An array is searched before the next is asked for, as that may overwrite it.
                    yield self.failure(*item) if kind == "failure" else self.image(item)


def reporting_failures(results: Iterable[Detections]) -> Generator[Detections, None, None]:
    for found in results:
        if found.error:
            report(found.error)
        yield found


class Tracker:
    """Follows objects through frames that you supply. `Model.tracker` makes one."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._native = _native.Tracker(search.native, search.tracking())
        self._lock = threading.Lock()

    def update(self, frame: Image, skipped: int = 0) -> Detections:
        """The objects in the next frame, each with its `id`. `skipped` counts frames left out before it."""
        pixels = as_pixels(frame, self._search.order)
        with self._lock:
            rows = self._native.update(pixels, whole("skipped", skipped, 0))
        found = Detections(rows, (pixels.shape[1], pixels.shape[0]), self._search.extras)
        return found._remember(frame, self._search.order)

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import StrPath, choice, file_path, is_path, size, switch
from ._errors import Error, bad_value, wrong_type
from ._search import BatchOptions, Search, Tracker, TrackOptions, reporting_failures

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._images import Image, Pixels
    from ._results import Detections
    from ._search import DetectOptions
    from ._training import Training

_FEATURES = ("haar", "lbp", "hog")


class Model:
    """A detector, from `load` or `train`. It never changes: threads may share it, and it pickles."""

    def __init__(self, detector: _native.Detector, name: str, training: Training | None = None) -> None:
        self._detector = detector
        self._content = b""
        self.name = name
        """The path or name that it was loaded by, or the label that it was trained on."""
        self.training = training
        """How training went. None for a model that was loaded."""

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "model") -> Model:
        """Reads the content of a cascade file."""
        return cls(_native.parse(bytes(memoryview(content))), name)

    def to_bytes(self) -> bytes:
        """The content of an .xml.gz file."""
        self._content = self._content or self._detector.to_bytes()
        return self._content

    def save(
        self,
        path: StrPath,
        format: Literal["automatic", "current", "old", "stages", "checkpoint"] = "automatic",
    ) -> None:
        """Writes a file that OpenCV loads too: .xml, .yml or .json, with or without .gz.

        "stages" and "checkpoint" are the folders of OpenCV's two trainers.
        """
        self._detector.save(file_path("path", path), choice(_native.CascadeFormat)("format", format))

    @property
    def window(self) -> tuple[int, int]:
        """The width and height at which it sees an object."""
        return self._detector.window

    @property
    def features(self) -> str:
        """Which kind it has: "haar", "lbp" or "hog"."""
        return _FEATURES[self._detector.kind]

    @property
    def stages(self) -> int:
        return self._detector.stages

    @property
    def min_score(self) -> float | None:
        """Its own threshold. A cascade from another trainer has none."""
        return self._detector.min_score

    def picture(self) -> Pixels:
        """A grey picture of what it looks for."""
        return self._detector.picture()

    def detect(self, image: Image, **options: Unpack[DetectOptions]) -> Detections:
        """Finds objects in a file, a uint8 array (grey, BGR or BGRA, of any strides) or a PIL image.

        Options, for this and every other search:
            scale_factor: The ratio between sizes searched (1.1). Larger is faster but skips sizes.
            min_size, max_size: Limit the objects, as N or (width, height). Raising min_size saves most time.
            group: "score" merges windows by score, best first. "opencv" gives detectMultiScale's boxes.
            min_score: Replaces the model's threshold. 0 keeps the doubtful boxes too.
            min_neighbors: Keeps boxes of more windows than this (3, for a model without a threshold).
            region: Searches only (x, y, width, height). Boxes keep the image's coordinates.
            mask: An image or boolean array of the same size. Objects centred on a 0 are left out.
            rotate: Also finds objects tilted by up to this many degrees; 180 is all round.
            largest: Finds only the largest object, which is quicker.
            inside: A model, or a list or dict of them, to run in each box. See `Detection.children`.
            order: "rgb" for colour arrays that are not in OpenCV's order, "bgr".
            threads: 0, the default, uses every core. The results do not depend on it.
        """
        return Search(self, options).image(image)

    def detect_all(
        self, inputs: Image | Iterable[Image], **options: Unpack[BatchOptions]
    ) -> Generator[Detections, None, None]:
        """Searches images, folders and videos on every core, and yields a result for each image or frame.

        Results keep the inputs' order. `inputs` may be an endless generator: paths are taken from it a few
        hundred ahead at most. A file that cannot be read is logged, and its result has an `error`.
        """
        return reporting_failures(Search(self, options, BatchOptions).each(inputs))

    def detect_video(
        self,
        source: StrPath,
        *,
        images: bool = False,
        draw: StrPath | None = None,
        show: bool = False,
        **options: Unpack[BatchOptions],
    ) -> Generator[Detections, None, None]:
        """Yields a result for each frame of a file, a stream's URL or "camera:0". It needs ffmpeg.

        Beyond the options of `detect`:
            images: Gives each result its frame, as `image`.
            draw: Writes a marked copy of the video to this file.
            show: Plays the marked video in a window. Closing that ends the search.
            track: Follows objects: faster, steadier, and with identities. `tracker` lists its options.
            live: Whether late frames are dropped. By default those of cameras and endless streams are.
            timeout: Seconds without a frame until a stream counts as dead; 0 is never.
            frame_size, frame_rate: What to ask of a camera.
        """
        drawing = None if draw is None else file_path("draw", draw)
        if drawing == "":
            raise bad_value("draw is empty", "name a file, such as marked.mp4")
        if isinstance(source, int):
            raise wrong_type(f"source is {source}", f"for a camera, give 'camera:{source}'")
        return Search(self, options, BatchOptions).video(
            file_path("source", source), switch("images", images), drawing, switch("show", show)
        )

    def tracker(self, **options: Unpack[TrackOptions]) -> Tracker:
        """Makes a tracker for frames that you read yourself.

        Beyond the options of `detect`:
            scan_interval: The search for new objects is spread over this many frames.
            memory: An object that is lost for more frames than this gets a new identity.
            smooth: False leaves the jitter in the boxes.
        """
        return Tracker(Search(self, options, TrackOptions))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._detector.equals(other._detector)

    def __hash__(self) -> int:
        return hash((self.window, self.stages))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_bytes(), self.name, self.training)

    def __repr__(self) -> str:
        threshold = "" if self.min_score is None else f", min_score={self.min_score:.3g}"
        shape = f"features={self.features!r}, window={self.window}, stages={self.stages}"
        return f"Model({self.name!r}, {shape}{threshold})"

    def _repr_png_(self) -> bytes:
        return _native.to_png(self.picture())

    @staticmethod
    def _named(models: Any) -> dict[str, Model]:
        """One model, a list or a dict of them, by names that differ."""
        if isinstance(models, Mapping):
            return {str(name): as_model(model) for name, model in models.items()}
        named: dict[str, Model] = {}
        for model in map(
            as_model, [models] if is_path(models) or not isinstance(models, Iterable) else models
        ):
            named[f"{model.name} ({len(named) + 1})" if model.name in named else model.name] = model
        return named


# A process pool sends the model again with every task.
_parse_once = lru_cache(maxsize=4)(_native.parse)


def _unpickle(content: bytes, name: str, training: Training | None) -> Model:
    return Model(_parse_once(content), name, training)


def load(model: StrPath, *, window: int | tuple[int, int] | None = None) -> Model:
    """Loads a cascade's file or folder, the built-in "face" or "cat", or a stock cascade such as "eye".

    `window` is for haartraining's folders, which do not record theirs.
    """
    name = file_path("the model", model)
    if not name:
        raise bad_value("the model's name is empty", "give a cascade file, or 'face' or 'cat'")
    sides = None if window is None else size("window", window)
    try:
        loaded = Model(_native.load(name, sides), name)
    except Error:
        if os.path.exists(name):
            raise
        from .data import _find_stock

        stock = _find_stock(name)
        if stock is None:
            raise
        loaded = Model(_native.load(stock, None), name)
    if sides not in (None, loaded.window):
        raise bad_value(
            f"its window is {loaded.window}, and that cannot change", "use min_size and max_size", name
        )
    return loaded


def as_model(model: Model | StrPath) -> Model:
    return model if isinstance(model, Model) else load(model)

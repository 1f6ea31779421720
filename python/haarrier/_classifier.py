"""What stands in for cv2's cascade functions, under cv2's names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arguments import StrPath, file_path, real, thread_limit, whole, wholes
from ._errors import bad_value, wrong_type
from ._images import Pixels, as_pixels, is_instance
from ._model import Model, load

if TYPE_CHECKING:
    from ._results import Boxes, Floats, Integers

    Nothing = tuple[()]
    SizeLike = Sequence[int] | None

# Accepted and ignored, as by OpenCV since 4.0.
CASCADE_DO_CANNY_PRUNING = 1
CASCADE_SCALE_IMAGE = 2
CASCADE_FIND_BIGGEST_OBJECT = 4
CASCADE_DO_ROUGH_SEARCH = 8

_NO_PIXELS = np.empty((0, 0), np.uint8)
_threads = 0


def setNumThreads(nthreads: int) -> None:
    """Limits the threads of each CascadeClassifier call. As in cv2, 0 is one, and below 0 is every core."""
    global _threads
    _threads = 0 if nthreads < 0 else max(thread_limit("nthreads", nthreads), 1)


def getNumThreads() -> int:
    """The threads that each CascadeClassifier call may use."""
    return _native.thread_count(_threads)


def _like_mat(image: Any) -> Pixels:
    if image is None:
        return _NO_PIXELS
    return as_pixels(image[:, None] if isinstance(image, np.ndarray) and image.ndim == 1 else image)


def _size(name: str, value: SizeLike, for_negative: int) -> tuple[int, int]:
    if value is None:
        return 0, 0
    width, height = wholes(name, value, "width", "height")
    return width if width >= 0 else for_negative, height if height >= 0 else for_negative


def _plain(node: Any) -> Any:
    """The content of a cv2.FileNode."""
    if node.isMap():
        return {key: _plain(node.getNode(key)) for key in node.keys()}  # noqa: SIM118
    if node.isSeq():
        return [_plain(node.at(i)) for i in range(node.size())]
    return int(node.real()) if node.isInt() else node.real() if node.isReal() else node.string()


class CascadeClassifier:
    """Stands in for `cv2.CascadeClassifier`: the same arguments, and the same results in the same order.

    `filename` may also be anything else that `haarrier.load` takes. A file that cannot be loaded raises
    `Error` at once. Threads may share one classifier, and it pickles.
    """

    model: Model | None = None
    """What is loaded, for the rest of haarrier's functions."""

    def __init__(self, filename: StrPath | Model | None = None) -> None:
        if isinstance(filename, Model):
            self.model = filename
        elif filename is not None:
            self.load(filename)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.model or ''})"

    def load(self, filename: StrPath) -> bool:
        """Returns True. Where cv2 returns False, this raises `Error` with the reason, and is then empty."""
        self.model = None
        self.model = load(filename)
        return True

    def read(self, node: Any) -> bool:
        """Loads a `cv2.FileNode`, and returns whether that holds a cascade of the current format."""
        import json

        self.model = None
        if node.isMap() and "features" in node.keys():  # noqa: SIM118
            self.model = Model.from_bytes(json.dumps({"cascade": _plain(node)}).encode())
        return not self.empty()

    @staticmethod
    def convert(oldcascade: StrPath, newcascade: StrPath) -> bool:
        """Rewrites a cascade of the old format in the current one. For any other, it returns False."""
        if not _native.is_old_format(file_path("oldcascade", oldcascade)):
            return False
        load(oldcascade).save(newcascade)
        return True

    def empty(self) -> bool:
        """Whether no cascade is loaded."""
        return self.model is None

    def getOriginalWindowSize(self) -> tuple[int, int]:
        """The width and height that it was trained at."""
        return self._detector().window

    def getFeatureType(self) -> int:
        """0 for Haar, 1 for LBP, 2 for HOG."""
        return self._detector().kind

    def isOldFormatCascade(self) -> bool:
        """False, as in OpenCV since 4.0: every format runs on one detector."""
        self._detector()
        return False

    def detectMultiScale(
        self,
        image: Any,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: SizeLike = None,
        maxSize: SizeLike = None,
    ) -> Boxes | Nothing:
        """Finds objects in a grey, BGR or BGRA image.

        Returns an int32 array with a row of x, y, width and height for each, or `()` if there are none.
        """
        found = self._detect(image, scaleFactor, minNeighbors, minSize, maxSize)
        return found[0] if found else ()

    def detectMultiScale2(
        self,
        image: Any,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: SizeLike = None,
        maxSize: SizeLike = None,
    ) -> tuple[Boxes, Integers] | tuple[Nothing, Nothing]:
        """Returns the boxes, and the number of windows that were merged into each."""
        return self._detect(image, scaleFactor, minNeighbors, minSize, maxSize)[:2] or ((), ())

    def detectMultiScale3(
        self,
        image: Any,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: SizeLike = None,
        maxSize: SizeLike = None,
        outputRejectLevels: bool | None = False,
    ) -> tuple[Boxes, Integers, Floats] | tuple[Nothing, Nothing, Nothing]:
        """Returns the boxes, the number of stages that each passed, and its highest sum in the last one.

        It does so whatever `outputRejectLevels` is. Without that, cv2 raises if it finds anything.
        """
        found = self._detect(image, scaleFactor, minNeighbors, minSize, maxSize)
        if not found:
            return (), (), ()
        boxes, counts, weights = found
        return boxes, np.full_like(counts, self._detector().stages), weights

    def _detector(self) -> _native.Detector:
        if self.model is None:
            raise bad_value("this CascadeClassifier is empty", "load a cascade first")
        return self.model._detector

    def _detect(
        self, image: Any, factor: float | None, neighbors: int | None, least: SizeLike, most: SizeLike
    ) -> tuple[Boxes, Integers, Floats] | Nothing:
        return _native.detect_like_opencv(
            self._detector(),
            _like_mat(image),
            1.1 if factor is None else real("scaleFactor", factor),
            3 if neighbors is None else whole("minNeighbors", neighbors),
            _size("minSize", least, for_negative=0),
            _size("maxSize", most, for_negative=1),
            _threads,
        )


CascadeClassifier_convert = CascadeClassifier.convert


def groupRectangles(
    rectList: Any, groupThreshold: int, eps: float | None = 0.2
) -> tuple[Boxes, Integers] | tuple[Nothing, Nothing]:
    """As in cv2: the mean and the size of each cluster of more than `groupThreshold` similar boxes."""
    if rectList is None or len(rectList) == 0:
        return (), ()
    settings = whole("groupThreshold", groupThreshold), 0.2 if eps is None else real("eps", eps)
    rows = rectList.tolist() if isinstance(rectList, np.ndarray) and rectList.dtype != np.int32 else rectList
    try:
        found = _native.group_rectangles(rows, *settings)
    except TypeError:
        # Slow, but it takes NumPy's integers too, and says what is wrong with anything else.
        boxes = [wholes("a box of rectList", box, "x", "y", "width", "height") for box in rows]
        found = _native.group_rectangles(boxes, *settings)
    return found[:2] or ((), ())


def equalizeHist(src: Any, dst: Any = None) -> Any:
    """As in cv2: spreads a grey image's levels evenly. The result goes into `dst` if that has its shape."""
    pixels = _like_mat(src)
    if pixels.shape[2:] not in ((), (1,)):
        raise wrong_type(
            f"equalizeHist takes a grey image, not one of shape {pixels.shape}", "convert it first"
        )
    result = _native.equalize_histogram(pixels) if pixels.size else None
    if is_instance(src, "cv2", "UMat"):
        return src if result is None else type(src)(result)
    if result is None or not isinstance(dst, np.ndarray):
        return result
    if dst.dtype != result.dtype or dst.shape not in (result.shape, (*result.shape, 1)):
        return result
    dst[...] = result.reshape(dst.shape)
    return dst

"""Trains and runs boosted cascade detectors.

    model = haarrier.train("dataset/", label="cat")
    model.save("cat.xml")                              # cv2.CascadeClassifier loads it
    found = haarrier.load("cat.xml").detect(image)     # found.boxes (N, 4), found.scores (N,)
    haarrier.evaluate(model, "test/").ap

    # In place of cv2.CascadeClassifier: the same arguments and results.
    faces = haarrier.CascadeClassifier(path).detectMultiScale(gray, 1.3, 5)

Colour arrays are taken to be BGR or BGRA, as OpenCV makes them, unless a call says `order="rgb"`.
`haarrier.dask` spreads the work over many machines.
"""

import importlib
from typing import TYPE_CHECKING

from ._classifier import (
    CASCADE_DO_CANNY_PRUNING,
    CASCADE_DO_ROUGH_SEARCH,
    CASCADE_FIND_BIGGEST_OBJECT,
    CASCADE_SCALE_IMAGE,
    CascadeClassifier,
    CascadeClassifier_convert,
    equalizeHist,
    getNumThreads,
    groupRectangles,
    setNumThreads,
)
from ._errors import Error, Problem
from ._images import read_image, write_image
from ._model import Model, load
from ._native import simd
from ._native import version as __version__
from ._results import Detection, Detections, Written, write_detections
from ._search import BatchOptions, DetectOptions, Tracker, TrackOptions

if TYPE_CHECKING:
    from . import data
    from ._annotations import Annotated, Annotations, read_annotations, write_annotations
    from ._progress import Progress
    from ._summaries import Evaluation, Inspection, Mistake, OperatingPoint, evaluate, inspect
    from ._training import Training, TrainOptions, train
else:
    # What detection does not need is imported at its first use.
    def __getattr__(name: str) -> object:
        if name == "data":
            return importlib.import_module(".data", __name__)
        for module in ("._annotations", "._progress", "._summaries", "._training") if name in __all__ else ():
            names = vars(importlib.import_module(module, __name__))
            if name in names:
                return globals().setdefault(name, names[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


error = Error
"""Its name in cv2."""

__all__ = [
    "Annotated",
    "Annotations",
    "BatchOptions",
    "CASCADE_DO_CANNY_PRUNING",
    "CASCADE_DO_ROUGH_SEARCH",
    "CASCADE_FIND_BIGGEST_OBJECT",
    "CASCADE_SCALE_IMAGE",
    "CascadeClassifier",
    "CascadeClassifier_convert",
    "DetectOptions",
    "Detection",
    "Detections",
    "Error",
    "Evaluation",
    "Inspection",
    "Mistake",
    "Model",
    "OperatingPoint",
    "Problem",
    "Progress",
    "TrackOptions",
    "Tracker",
    "TrainOptions",
    "Training",
    "Written",
    "__version__",
    "data",
    "equalizeHist",
    "error",
    "evaluate",
    "getNumThreads",
    "groupRectangles",
    "inspect",
    "load",
    "read_annotations",
    "read_image",
    "setNumThreads",
    "simd",
    "train",
    "write_annotations",
    "write_detections",
    "write_image",
]

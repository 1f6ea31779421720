"""Measuring models and looking into models and data."""

from __future__ import annotations

import html
import json
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _native
from ._annotations import annotated_images, dataset_options, report_notes, to_dataset, to_native
from ._arguments import StrPath, file_path, is_path, real, thread_limit
from ._errors import bad_value
from ._model import Model, as_model, load
from ._search import Search

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._annotations import Data
    from ._search import DetectOptions


class OperatingPoint(NamedTuple):
    """The outcome of keeping the detections that score at least `min_score`."""

    min_score: float
    precision: float
    recall: float
    f1: float
    found: int
    false_alarms: int


class Mistake(NamedTuple):
    image: str
    """Its path, or "image N" for the Nth in memory, from 0."""
    box: tuple[float, float, float, float]
    score: float | None = None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How well a model does on annotated images."""

    ap: float
    """Average precision, as Pascal VOC 2010 defines it."""
    images: int
    objects: int
    kept: OperatingPoint
    """What `detect` returns with the same options."""
    best: OperatingPoint
    """The threshold with the highest F1."""
    curve: np.recarray[Any, Any]
    """The fields of an OperatingPoint for each distinct score: `plot(curve.recall, curve.precision)`."""
    misses: list[Mistake]
    false_alarms: list[Mistake]
    """From the highest score, and no more than 1,000."""
    text: str

    @property
    def precision(self) -> float:
        return self.kept.precision

    @property
    def recall(self) -> float:
        return self.kept.recall

    @property
    def f1(self) -> float:
        return self.kept.f1

    def __repr__(self) -> str:
        return self.text.rstrip()


def to_evaluation(fields: dict[str, Any], name_of: Callable[[int], str]) -> Evaluation:
    columns = list(zip(OperatingPoint._fields, "ddddii", strict=True))
    converted = {
        "kept": OperatingPoint(*fields["kept"]),
        "best": OperatingPoint(*fields["best"]),
        "curve": np.array(fields["curve"], columns).view(np.recarray),
    }
    mistakes = {
        kind: [Mistake(name_of(image), *rest) for image, *rest in fields[kind]]
        for kind in ("misses", "false_alarms")
    }
    return Evaluation(**{**fields, **converted, **mistakes})


def report_path(report: StrPath | None) -> str | None:
    """Checks before the long work that the page can be written. Its ending keeps it off any input."""
    if report is None:
        return None
    path = file_path("report", report)
    if not path.lower().endswith((".html", ".htm")):
        raise bad_value("a report is a web page", "end its name with .html", path)
    _native.check_writable(path)
    return path


def evaluate(
    model: Model | StrPath,
    data: Data,
    boxes: Any = None,
    *,
    label: str | None = None,
    iou: float = 0.5,
    report: StrPath | None = None,
    **options: Unpack[DetectOptions],
) -> Evaluation:
    """Measures a model on images that it was not trained on. `data` and `boxes` are as for `train`.

    A detection finds an object that it overlaps by `iou` or more. `report` writes a page with the curves, the
    worst false alarms and the misses. The other options are those of `Model.detect`.
    """
    model = as_model(model)
    search = Search(model, options)
    page_path = report_path(report)
    overlap = real("iou", iou)
    dataset = to_dataset(data, boxes, label, "test", None, search.order)
    report_notes(dataset.notes)
    title = None if page_path is None else model.name
    fields, page = _native.evaluate(search.native, dataset, overlap, title)
    if page_path:
        _native.write_file(page_path, page)
    return to_evaluation(fields, dataset.name_of)


class Inspection(SimpleNamespace):
    """The facts of `haarrier inspect --format json`, as attributes. It prints as that command does."""

    __slots__ = ("_page", "_text")

    def __init__(self, text: str, facts: bytes, page: Callable[[], bytes] | None) -> None:
        super().__init__(**json.loads(facts))
        self._text = text
        self._page = page

    def __repr__(self) -> str:
        return self._text.rstrip()

    def __reduce__(self) -> tuple[Any, ...]:
        return Inspection, (self._text, json.dumps(vars(self)).encode(), None)

    def _repr_html_(self) -> str | None:
        if self._page is None:
            return None
        page = html.escape(self._page().decode(errors="replace"))
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 40em; border: 0"></iframe>'


def inspect(
    subject: Model | Data,
    *,
    window: int | tuple[int, int] | None = None,
    quick: bool = False,
    report: StrPath | None = None,
    threads: int = 0,
) -> Inspection:
    """Describes a model, or a data set with its problems. A notebook shows the page that `report` writes.

    `quick` reads only the images' headers, which misses damaged images and copies.
    """
    page_path = report_path(report)
    threads = thread_limit("threads", threads)
    path = file_path("subject", subject) if is_path(subject) else None
    if isinstance(subject, Model) or (path is not None and not _native.is_dataset(path)):
        model = subject if isinstance(subject, Model) else load(path or "", window=window)
        result = Inspection(
            *_native.inspect_model(model._detector), lambda: _native.model_report(model._detector, model.name)
        )
    else:
        if path is None:
            data = to_native(annotated_images(subject, None), "bgr")
        else:
            data = _native.examine_annotations(path, dataset_options(None, "all", window))
        summary = _native.inspect_data(data, not quick, threads)
        result = Inspection(
            *summary.text_and_json(), lambda: _native.data_report(data, summary, path or "data", threads)
        )
    if page_path and result._page:
        _native.write_file(page_path, result._page())
    return result

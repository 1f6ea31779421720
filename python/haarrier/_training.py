from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np

from . import _native
from ._annotations import Annotated, report_notes, to_dataset, to_native
from ._arguments import (
    Converter,
    StrPath,
    check_names,
    choice,
    configure,
    file_path,
    is_path,
    real,
    size,
    switch,
    thread_limit,
    unsigned,
    whole,
)
from ._images import Order, Pixels, as_pixels, is_image, is_pil
from ._model import Model
from ._progress import Progress, ProgressBar, is_watched
from ._summaries import Evaluation, report_path, to_evaluation

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._annotations import Data
    from ._images import Image


class TrainOptions(TypedDict, total=False):
    """The keywords of `train` that go to the trainer. It explains them."""

    window: int | tuple[int, int] | None
    features: Literal["haar", "tilted", "lbp"]
    effort: Literal["fast", "normal", "best"]
    mirror: bool | None
    depth: int | None
    augment: float
    stages: int
    refiner: bool
    min_score: float | None
    seed: int
    threads: int
    memory: int
    checkpoint: StrPath | None


_CONVERTERS: dict[str, Converter] = {
    "window": size,
    "features": choice(_native.FeatureSet),
    "effort": choice(_native.Effort),
    "mirror": switch,
    "depth": whole,
    "augment": real,
    "stages": whole,
    "refiner": switch,
    "min_score": real,
    "seed": unsigned,
    "threads": thread_limit,
    "memory": unsigned,
    "checkpoint": file_path,
}


@dataclass(frozen=True, eq=False)
class Training:
    """How training went. It prints as `haarrier train` does."""

    objects: int
    """Learnt from, so without those held out."""
    validation: Evaluation | None
    """On images held out from training, if there were enough."""
    opencv_arguments: dict[str, Any]
    """The keywords of detectMultiScale that suit the model."""
    stop_reason: str
    stopped_early: bool
    """By `should_stop`."""
    resumed_stages: int
    """Taken from a checkpoint."""
    advice: list[str]
    seconds: float
    text: str

    def __repr__(self) -> str:
        return self.text.rstrip()


class _Listener:
    """What the trainer calls. Each call also lets Python raise KeyboardInterrupt."""

    def __init__(
        self, progress: Callable[[Progress], object] | bool | None, should_stop: Callable[[], object] | None
    ) -> None:
        self.bar = ProgressBar()
        wants_bar = is_watched() if progress is None else bool(progress)
        self._progress = progress if callable(progress) else self.bar if wants_bar else None
        self._should_stop = should_stop

    def progress(self, *fields: Any) -> None:
        if self._progress is not None:
            self._progress(Progress(*fields))

    def should_stop(self) -> bool:
        return self._should_stop is not None and bool(self._should_stop())

    def note(self, text: str) -> None:
        self.bar.clear()
        report_notes([text])


def checked_options(options: Mapping[str, Any]) -> _native.TrainOptions:
    check_names(options, TrainOptions)
    native = configure(_native.TrainOptions(), options, _CONVERTERS)
    native.validate()
    return native


def _listed(images: Any) -> list[Any]:
    return [] if images is None else [images] if is_image(images) else list(images)


def _completed(
    dataset: _native.Dataset, backgrounds: list[Any], order: Order, outputs: list[str]
) -> _native.Dataset:
    """With the backgrounds, and checked not to hold any of `outputs`."""
    in_memory = (Annotated(image, is_background=True) for image in backgrounds if not is_path(image))
    parts = [_native.read_backgrounds(path) for path in backgrounds if is_path(path)]
    if len(parts) < len(backgrounds):
        parts.append(to_native(in_memory, order).choose_label(""))
    dataset.add_backgrounds(parts)
    report_notes(note for part in (dataset, *parts) for note in part.notes)
    for path in outputs:
        dataset.check_output(path)
    return dataset


def _is_picture(data: Any) -> bool:
    return is_image(data) and not (is_path(data) and _native.is_dataset(file_path("data", data)))


def _picture_and_alpha(image: Any, order: Order) -> tuple[Pixels, Pixels | None]:
    if is_path(image):
        return _native.read_gray_and_alpha(image)
    alpha: Pixels | None
    if is_pil(image):
        alpha = np.asarray(image.convert("RGBA"))[..., 3]
    else:
        stored = as_pixels(image)
        alpha = stored[..., 3] if stored.shape[2:] == (4,) else None
    return as_pixels(image, order), None if alpha is None or alpha.min(initial=255) == 255 else alpha


def train(
    data: Data | Image,
    boxes: Any = None,
    *,
    label: str | None = None,
    background: Image | Iterable[Image] | None = None,
    order: Order = "bgr",
    output: StrPath | None = None,
    report: StrPath | None = None,
    progress: Callable[[Progress], object] | bool | None = None,
    should_stop: Callable[[], object] | None = None,
    **options: Unpack[TrainOptions],
) -> Model:
    """Learns to find objects. Ctrl-C abandons it, and `model.training` says how it went.

    Args:
        data: A data set's path, in any format; images (paths, arrays, PIL images) with `boxes`; pairs of an
            image and its boxes, or a dict of those; `Annotated` images; crops of the object; or one picture
            of a flat object.
        boxes: For each image, rows of x, y, width and height in pixels.
        label: The kind of object, if the data has several.
        background: Images without the object: folders, lists, files or arrays.
        order: "rgb" for colour arrays that are not in OpenCV's order, "bgr".
        output: Saves the model to this file, which is checked before the long work.
        report: Writes a page about the training to this .html file.
        progress: Is called with a `Progress` several times a second. By default a terminal or a notebook
            shows a bar, and False hides it.
        should_stop: Once it returns True, the stages so far are made into a model.

    Options:
        effort: "fast", "normal" or "best": up to about 10 seconds, a minute or 10 minutes on two cores.
        features: "haar", "tilted" or "lbp".
        window: The detail in which it sees an object, as N or (width, height).
        mirror, depth: Whether a mirrored object is one too, and the trees' depth. Unset, the data decides.
        augment: Scales how far copies of an object are moved, turned and lit (1).
        stages: The most stages.
        refiner: False leaves out the second, closer look at each box.
        min_score: The model's threshold. By default it is the one with the best F1.
        seed, threads: The same seed gives the same model, on any number of threads.
        memory: The most bytes to use.
        checkpoint: A file from which the same call goes on after an interruption.
    """
    settings = checked_options(options)
    page_path = report_path(report)
    model_path = None if output is None else file_path("output", output)
    outputs = [os.fspath(path) for path in (model_path, page_path, options.get("checkpoint")) if path]
    backgrounds = _listed(background)
    listener = _Listener(progress, should_stop)
    job = settings, listener, model_path
    _native.check_outputs_differ(outputs)
    try:
        if boxes is None and all(map(is_path, [data, *backgrounds])):
            trained = _native.train_on_files(*job, file_path("data", data), label or "", backgrounds, outputs)
        elif boxes is None and _is_picture(data):
            dataset = _completed(_native.Dataset(), backgrounds, order, outputs)
            trained = _native.train_on_picture(*job, dataset, *_picture_and_alpha(data, order))
        else:
            dataset = to_dataset(data, boxes, label, "train", options.get("window"), order)
            trained = _native.train_on_dataset(*job, _completed(dataset, backgrounds, order, outputs))
    finally:
        listener.bar.clear()

    fields = trained.fields()
    if fields["validation"]:
        fields["validation"] = to_evaluation(fields["validation"], "held-out image {}".format)
    model = Model(trained.detector(), label or "model", Training(**fields))
    if page_path:
        _native.write_file(page_path, trained.report(model.name, settings.threads))
    return model

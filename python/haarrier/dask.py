"""Detection and training on a Dask cluster: `pip install "haarrier[dask]"`.

Every worker needs haarrier, and must see the files under the same paths as this process does.
"""

from __future__ import annotations

import asyncio
import itertools
import os
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ._annotations import Annotated
from ._arguments import StrPath, file_path, is_path
from ._errors import Error, bad_value, report, wrong_type
from ._images import Order, is_image, read_image
from ._model import Model, as_model
from ._results import Detections
from ._search import BatchOptions, Pace, Search, reporting_failures, runs_of_inputs
from ._summaries import Evaluation, evaluate
from ._training import TrainOptions, checked_options, train

try:
    from distributed import Client, Future, KilledWorker, WorkerPlugin, get_client, get_worker, wait
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'haarrier.dask needs Dask: pip install "haarrier[dask]"', name=error.name
    ) from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Trial", "detect_all", "search"]

# For each thread of the cluster: the tasks that keep it busy, and those that may wait behind a slow one.
_UNFINISHED_TASKS = 3
_UNDELIVERED_TASKS = 16
_TASK_SECONDS = 0.3


class _SearchPlugin(WorkerPlugin):
    """Brings the model to each worker once, also to one that joins or restarts later."""

    def __init__(self, model: Model, options: dict[str, Any]) -> None:
        self._model = model
        self._options = options

    def setup(self, worker: Any) -> None:
        self.search = Search(self._model, self._options, BatchOptions)


def _search_on_worker(plugin: str, is_video: bool, paths: list[str]) -> tuple[list[Detections], float]:
    search: Search = get_worker().plugins[plugin].search  # type: ignore[attr-defined]
    start = time.perf_counter()
    results = list(search.video_or_failure(paths[0])) if is_video else search.files(paths)
    return results, time.perf_counter() - start


def _portable(source: str) -> str:
    """A worker may have another working directory."""
    return source if "://" in source else os.path.join(os.getcwd(), source)


@dataclass
class _Task:
    is_video: bool
    names: list[str]
    future: Future[Any] | None = None
    failure: Error | None = None
    """Without a future: why its input was never sent."""

    def is_done(self) -> bool:
        return self.future is None or self.future.done()


class _Detection:
    """Keeps a bounded number of tasks on the cluster, and gives their results in order."""

    def __init__(self, client: Client, plugin: str, local: Search) -> None:
        self._client = client
        self._plugin = plugin
        self._local = local
        self._pace = Pace(least=4, seconds=_TASK_SECONDS)
        self._numbers = itertools.count()
        self._threads, self._counted_at = 1, -float("inf")
        self.pending: deque[_Task] = deque()

    def run(self, inputs: Any) -> Iterator[Detections]:
        tasks = self._submit_each(inputs)
        while True:
            threads = self._thread_count()
            running = [task.future for task in self.pending if not task.is_done()]
            room = min(
                _UNFINISHED_TASKS * threads - len(running), _UNDELIVERED_TASKS * threads - len(self.pending)
            )
            for task in itertools.islice(tasks, max(room, 0)):
                self.pending.append(task)
                running += [task.future] if task.future else []
            if not self.pending:
                return
            if self.pending[0].is_done():
                yield from self._results(self.pending.popleft())
            else:
                wait(running, return_when="FIRST_COMPLETED")

    def _thread_count(self) -> int:
        """A cluster may grow while it works."""
        if time.monotonic() - self._counted_at > 2:
            self._threads, self._counted_at = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return self._threads

    def _submit_each(self, inputs: Any) -> Iterator[_Task]:
        for kind, run in runs_of_inputs(inputs):
            if kind == "pixels":
                raise wrong_type(
                    "a cluster takes paths, not images in memory", "use Model.detect_all for those"
                )
            if kind == "failure":
                yield from (_Task(False, [name], failure=error) for name, error in run)
            while names := list(itertools.islice(run, 1 if kind == "video" else self._pace.size)):
                yield self._submit(kind == "video", names)

    def _submit(self, is_video: bool, names: list[str]) -> _Task:
        number = next(self._numbers)
        paths = [_portable(name) for name in names]
        future = self._client.submit(
            _search_on_worker, self._plugin, is_video, paths, key=f"{self._plugin}-{number}", priority=-number
        )
        return _Task(is_video, names, future)

    def _results(self, task: _Task) -> Iterator[Detections]:
        if task.future is None:
            yield self._local.failure(task.names[0], task.failure)
            return
        try:
            results, seconds = task.future.result()
        except KilledWorker:
            yield from self._after_deaths(task)
            return
        if not task.is_video:
            self._pace.note(len(task.names), seconds)
        for found, name in zip(results, itertools.cycle(task.names)):
            if "://" not in name:
                found.source = name
            yield found

    def _after_deaths(self, task: _Task) -> Iterator[Detections]:
        """Dask has given up on a task whose workers kept dying. Its files get a chance one by one."""
        if len(task.names) > 1:
            for name in task.names:
                yield from self._results(self._submit(task.is_video, [name]))
            return
        error = bad_value("the workers that searched this file died", "give them more memory", task.names[0])
        yield self._local.failure(task.names[0], error)


def detect_all(
    model: Model | StrPath,
    inputs: StrPath | Iterable[StrPath],
    *,
    client: Client | None = None,
    **options: Unpack[BatchOptions],
) -> Generator[Detections, None, None]:
    """`Model.detect_all` on a cluster: the same options, and the same results in the same order.

    `inputs` are image files, folders and videos, and may be a generator of any length. A task is a batch of
    images or one video, and runs on one thread unless `threads` says otherwise. `client` defaults to the
    current one.
    """
    model = as_model(model)
    local = Search(model, options, BatchOptions)
    sent: dict[str, Any] = {**options, "inside": local.parts, "threads": options.get("threads", 1)}
    if is_path(sent.get("mask")):
        sent["mask"] = read_image(sent["mask"], gray=True)
    return reporting_failures(_detect_all(client or get_client(), _SearchPlugin(model, sent), local, inputs))


def _detect_all(client: Client, plugin: _SearchPlugin, local: Search, inputs: Any) -> Iterator[Detections]:
    name = f"haarrier-{uuid.uuid4().hex}"
    client.register_plugin(plugin, name=name)
    detection = _Detection(client, name, local)
    try:
        yield from detection.run(inputs)
    finally:
        if client.status == "running":
            client.cancel([task.future for task in detection.pending if task.future])
            client.unregister_worker_plugin(name)


@dataclass(frozen=True, eq=False)
class Trial:
    """One setting of a search, and what came of it."""

    options: dict[str, Any]
    model: Model | None = None
    evaluation: Evaluation | None = None
    error: Exception | None = None

    def __repr__(self) -> str:
        outcome = f"ap={self.evaluation.ap:.4f}" if self.evaluation else f"error={str(self.error)!r}"
        return f"Trial({outcome}, options={self.options})"


def _try_on_worker(
    data: Any, validation: Any, common: dict[str, Any], options: dict[str, Any]
) -> tuple[Model, Evaluation]:
    settings = {"threads": get_worker().state.nthreads, "progress": False, **common, **options}
    model = train(data, **settings)
    shared = {name: settings[name] for name in ("label", "order", "threads") if name in settings}
    return model, evaluate(model, validation, **shared)


def _portable_data(data: Any) -> Any:
    if is_path(data):
        return _portable(file_path("data", data))
    if isinstance(data, Mapping):
        return [(_portable_data(image), boxes) for image, boxes in data.items()]
    if isinstance(data, Annotated):
        return replace(data, image=_portable_data(data.image))
    if isinstance(data, tuple | list) and len(data) == 2 and is_image(data[0]) and not is_path(data[1]):
        return _portable_data(data[0]), data[1]
    return data if data is None or is_image(data) else [_portable_data(item) for item in data]


def search(
    data: Any,
    validation: Any,
    grid: Mapping[str, Sequence[Any]] | Iterable[Mapping[str, Any]],
    *,
    client: Client | None = None,
    label: str | None = None,
    background: Any = None,
    order: Order = "bgr",
    **options: Unpack[TrainOptions],
) -> list[Trial]:
    """Trains a model for each setting, and returns the trials by their AP on `validation`, the best first.

    `grid` lists the values of options of `train`, as in `{"features": ["haar", "lbp"], "depth": [1, 2]}`,
    of which every combination is tried; or it is a list of settings. The other arguments are those of
    `train`, and hold for all. A worker does one job at a time, on all its threads. A job that fails is logged
    and listed last; if all do, the first one's error is raised.
    """
    if isinstance(grid, Mapping):
        for name, values in grid.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise wrong_type(f"the grid's {name} is {values!r}", "give a list of values to try")
        settings = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
    else:
        settings = [dict(setting) for setting in grid]
    for setting in settings:
        checked_options({**options, **setting})
    if options.get("checkpoint"):
        raise bad_value("the jobs cannot share one checkpoint", "give each setting its own")
    common = {**options, "label": label, "background": _portable_data(background), "order": order}
    job = partial(_try_on_worker, _portable_data(data), _portable_data(validation), common)

    trials = []
    for setting, future in zip(settings, _one_a_worker(client or get_client(), job, settings), strict=True):
        try:
            trials.append(Trial(setting, *future.result()))
        except (Error, KilledWorker, MemoryError) as error:
            report(f"{setting}: {error}")
            trials.append(Trial(setting, error=error))
    trials.sort(key=lambda trial: -trial.evaluation.ap if trial.evaluation else 1)
    if trials and trials[0].error:
        raise trials[0].error
    return trials


def _one_a_worker(client: Client, job: Callable[[Any], Any], arguments: list[Any]) -> list[Future[Any]]:
    """Returns the finished futures. Dask would start a job for each thread, and each job wants them all."""
    waiting = deque(arguments)
    futures: list[Future[Any]] = []
    busy: dict[str, Future[Any]] = {}
    while waiting or busy:
        workers = list(client.nthreads())
        free = [worker for worker in workers if worker not in busy][: max(len(workers) - len(busy), 0)]
        # With no worker yet, one job waits anywhere: that is what makes an adaptive cluster grow.
        for worker in (free if workers or busy else [""])[: len(waiting)]:
            place = {"workers": [worker], "allow_other_workers": True} if worker else {}
            busy[worker] = client.submit(
                job, waiting.popleft(), key=f"haarrier-train-{uuid.uuid4().hex}", **place
            )
            futures.append(busy[worker])
        with suppress(TimeoutError, asyncio.TimeoutError):
            wait(list(busy.values()), timeout=2, return_when="FIRST_COMPLETED")
        busy = {worker: future for worker, future in busy.items() if not future.done()}
    return futures

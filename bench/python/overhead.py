"""What Python and Dask cost, each figure beside its target. It wants a quiet machine with two cores or more.

usage: PYTHONPATH=build/python python bench/python/overhead.py PHOTO IMAGES DATA [--only NAME...]

PHOTO is scaled to 640x480. IMAGES is a folder, whose images are repeated to make 5,000. DATA is to train on.
"""

import argparse
import itertools
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import haarrier
import numpy as np
from numpy.typing import NDArray

STOCK = "frontalface_default"
NATIVE = Path(__file__).resolve().parents[2] / "build" / "haarrier_call_bench"


def show(name: str, value: float, unit: str, least: float = -math.inf, most: float = math.inf) -> None:
    target = f"at least {least}" if most == math.inf else f"under {most}"
    print(
        f"{name:58} {value:8.2f} {unit:3} {target:14} {'ok' if least <= value <= most else 'MISSED'}",
        flush=True,
    )


def seconds_of(
    work: Callable[[], object], times: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    start = clock()
    for _ in range(times):
        work()
    return (clock() - start) / times


def calls_on(image: NDArray[np.uint8]) -> dict[str, tuple[str, str, Callable[[], object]]]:
    """Each with its model and grouping, on one thread."""
    haarrier.setNumThreads(1)
    classifier, model = haarrier.CascadeClassifier(STOCK), haarrier.load("face")
    return {
        "detectMultiScale": (STOCK, "opencv", lambda: classifier.detectMultiScale(image)),
        "Model.detect": ("face", "score", lambda: model.detect(image, threads=1).boxes),
    }


def frame_of(photo: str) -> NDArray[np.uint8]:
    return np.asarray(
        cv2.resize(haarrier.read_image(photo, gray=True), (640, 480), interpolation=cv2.INTER_AREA)
    )


def against_cpp(arguments: argparse.Namespace) -> None:
    frame = frame_of(arguments.photo)
    with tempfile.TemporaryDirectory() as folder:
        haarrier.write_image(path := Path(folder, "frame.png"), frame)
        for name, (model, grouping, call) in calls_on(frame).items():
            native, ours = [], []
            for _ in range(8):
                native.append(float(subprocess.check_output([NATIVE, model, path, grouping])))
                ours.append(min(seconds_of(call, clock=time.thread_time) for _ in range(50)))
            show(
                f"{name} on 640x480, over C++'s {1e3 * min(native):.2f} ms",
                100 * (min(ours) / min(native) - 1),
                "%",
                most=3,
            )


def race(name: str, theirs: Callable[[], object], ours: Callable[[], object], goal: float = 2) -> None:
    """By CPU time, with that of child processes. The best of rounds that last about a second in all."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    both = seconds_of(theirs, clock=clock) + seconds_of(ours, clock=clock)
    times = max(1, int(0.01 / both))
    rounds = [
        [seconds_of(side, times, clock) for side in (theirs, ours)]
        for _ in range(1 + int(1 / (both * times)))
    ]
    slow, fast = np.min(rounds, axis=0)
    show(f"{name}, against cv2's {1e3 * slow:.3g} ms", slow / fast, "x", least=goal)


def against_cv2(arguments: argparse.Namespace) -> None:
    cv2.setNumThreads(1)
    haarrier.setNumThreads(1)
    path = f"{haarrier.data.haarcascades}haarcascade_{STOCK}.xml"
    race("loading", partial(cv2.CascadeClassifier, path), partial(haarrier.CascadeClassifier, path))
    theirs, ours, model = cv2.CascadeClassifier(path), haarrier.CascadeClassifier(path), haarrier.load(path)
    for width, height in (32, 32), (64, 64), (640, 480), (3840, 2160):
        image = cv2.resize(frame_of(arguments.photo), (width, height), interpolation=cv2.INTER_AREA)
        size = f"{width}x{height}"
        race(
            f"detectMultiScale, {size}",
            partial(theirs.detectMultiScale, image),
            partial(ours.detectMultiScale, image),
            5,
        )
        race(f"equalizeHist, {size}", partial(cv2.equalizeHist, image), partial(haarrier.equalizeHist, image))

    random = np.random.default_rng(1)
    for count in 10, 50, 5000:
        objects = random.integers([0, 0, 24, 24], [1900, 1000, 200, 200], (count // 10, 4))
        boxes = (objects.repeat(10, 0) + random.integers(0, 5, (count, 4))).astype(np.int32)
        forms: dict[str, Any] = {"an array": boxes, "a list": boxes.tolist()}
        for name, form in forms.items():
            race(
                f"groupRectangles, {name} of {count}",
                partial(cv2.groupRectangles, form, 3),
                partial(haarrier.groupRectangles, form, 3),
            )

    def search(frames: Iterable[Any]) -> None:
        for frame in frames:
            theirs.detectMultiScale(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))

    def search_all(inputs: str | list[str]) -> None:
        write(partial(model.detect_all, inputs, group="opencv", threads=1))

    files = [str(file) for file in sorted(Path(arguments.images).rglob("*.jpg"))[:30]]
    race(f"{len(files)} JPEG files", lambda: search(map(cv2.imread, files)), lambda: search_all(files), 5)
    with tempfile.TemporaryDirectory() as folder:
        clip = f"{folder}/clip.mp4"
        pan = "loop=-1:1,scale=700:540,crop=640:480:2*n:n,format=yuv420p"
        film = [
            "ffmpeg",
            "-nostdin",
            "-v",
            "error",
            "-i",
            arguments.photo,
            "-vf",
            pan,
            "-frames:v",
            "30",
            clip,
        ]
        subprocess.run(film, check=True)
        race("30 frames of video", lambda: search(frames_of(clip)), lambda: search_all(clip), 5)


def frames_of(path: str) -> Iterator[Any]:
    video = cv2.VideoCapture(path)
    while (frame := video.read()[1]) is not None:
        yield frame


def tiny(arguments: argparse.Namespace) -> None:
    for side in 8, 32:
        image = np.random.default_rng(1).integers(0, 256, (side, side), np.uint8)
        for name, (_, _, call) in calls_on(image).items():
            best = min(seconds_of(call, 500, time.thread_time) for _ in range(20))
            show(f"{name} on {side}x{side}", 1e6 * best, "us", most=20)


def threads(arguments: argparse.Namespace) -> None:
    def on_threads(call: Callable[[], object], count: int) -> None:
        team = [threading.Thread(target=seconds_of, args=(call, 200 // count)) for _ in range(count)]
        for thread in team:
            thread.start()
        for thread in team:
            thread.join()

    for name, (_, _, call) in calls_on(frame_of(arguments.photo)).items():
        rounds = [[seconds_of(partial(on_threads, call, count)) for count in (1, 2)] for _ in range(5)]
        one, two = np.min(rounds, axis=0)
        show(f"{name}, two Python threads against one", one / two, "x", least=1.8)


def importing(arguments: argparse.Namespace) -> None:
    script = (
        "import numpy, time; start = time.perf_counter(); import haarrier; print(time.perf_counter() - start)"
    )
    with tempfile.TemporaryDirectory() as cache:
        # With its bytecode cached, as pip leaves it.
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        times = [
            float(subprocess.check_output([sys.executable, "-c", script], env=environment)) for _ in range(11)
        ]
    show("import haarrier, after NumPy", 1e3 * statistics.median(times), "ms", most=30)


def interrupt(arguments: argparse.Namespace) -> None:
    """The longest that Ctrl-C could wait is the longest gap between two calls back."""
    moments = [time.perf_counter()]
    haarrier.train(arguments.data, effort="fast", progress=lambda _: moments.append(time.perf_counter()))
    show("train: the longest wait for Ctrl-C", np.diff([*moments, time.perf_counter()]).max(), "s", most=1)


def cluster(arguments: argparse.Namespace) -> None:
    import haarrier.dask
    from distributed import Client, LocalCluster

    paths = list(itertools.islice(itertools.cycle(sorted(Path(arguments.images).rglob("*.jpg"))), 5000))
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_kwargs=loopback
        ) as workers,
        Client(workers),
    ):
        for name in "cat", STOCK:
            model = haarrier.load(name)
            sides = (
                partial(model.detect_all, paths, threads=2),
                partial(haarrier.dask.detect_all, model, paths),
            )
            rounds = [[seconds_of(partial(write, side)) for side in sides] for _ in range(2)]
            local, spread = np.min(rounds, axis=0)
            show(
                f"{name}: two Dask workers, of two threads' {len(paths) / local:.0f} images/s",
                100 * local / spread,
                "%",
                least=85,
            )


def write(search: Callable[[], Iterable[haarrier.Detections]]) -> None:
    haarrier.write_detections(os.devnull, search(), "jsonl")


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (against_cpp, against_cv2, tiny, threads, importing, interrupt, cluster)
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("photo")
    parser.add_argument("images")
    parser.add_argument("data")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    chosen = parser.parse_args()
    for part in chosen.only:
        parts[part](chosen)

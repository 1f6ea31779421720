"""Threads, forks, signals and the interpreter's exit."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import haarrier
import numpy as np
from support import run


def test_threads_share_a_model(faces, group):
    image = haarrier.read_image(group)
    crops = [image[:, left:] for left in range(0, 160, 10)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(faces.detect, crops)) == [faces.detect(crop) for crop in crops]


def test_python_runs_during_a_search(faces):
    image = np.random.default_rng(1).integers(0, 256, (900, 900), np.uint8)
    classifier = haarrier.CascadeClassifier(faces)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # From now on a thread loses the GIL only by releasing it.
    try:
        for search in faces.detect, classifier.detectMultiScale:
            finished = []
            thread = threading.Thread(target=lambda s=search, f=finished: f.append(s(image)))
            thread.start()
            assert not finished
            thread.join()
            assert finished
    finally:
        sys.setswitchinterval(interval)


def test_a_forked_child_has_threads_of_its_own(faces, group):
    expected = faces.detect(group, threads=2)

    def child():
        is_same = faces.detect(group, threads=2) == expected
        sys.exit(0 if is_same and len(os.listdir("/proc/self/task")) > 1 else 1)

    def keep_busy():
        while not done.is_set():
            faces.detect(group, threads=3)

    done = threading.Event()
    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        for _ in range(5):
            process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
            process.start()
            process.join(60)
            assert process.exitcode == 0
    finally:
        done.set()
        busy.join()


def test_python_exits_cleanly_while_a_daemon_thread_searches():
    script = """
import threading, time, numpy, haarrier
model, image = haarrier.load("face"), numpy.random.randint(0, 255, (90, 90), "u1")
def search():
    while True:
        model.detect(image)
for _ in range(2):
    threading.Thread(target=search, daemon=True).start()
time.sleep(0.05)
"""
    run(sys.executable, "-c", script)


def interrupt(script):
    """Sends SIGINT once the script has printed a line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    prelude = "import signal, haarrier\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    with subprocess.Popen(
        [sys.executable, "-uc", prelude + script], cwd=Path(__file__).parent, text=True, **pipes
    ) as process:
        try:
            assert process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
            assert "KeyboardInterrupt" in process.stderr.read()
        finally:
            process.kill()


def test_ctrl_c_stops_training():
    interrupt("""
import support, threading
threading.Timer(0.2, print).start()
haarrier.train(*support.draw_scenes(300, 1), effort="best")
""")


def test_ctrl_c_stops_an_evaluation_and_leaves_nothing_running():
    interrupt("""
import numpy, os, threading
data = [(numpy.random.randint(0, 255, (300, 300), "u1"), [(9, 9, 99, 99)])] * 1000
(timer := threading.Timer(0.5, print)).start()
try:
    haarrier.evaluate("face", data, scale_factor=1.001, threads=1)
finally:
    timer.join()
    if threading.active_count() > 1:
        os._exit(1)
""")


def test_ctrl_c_stops_the_wait_for_a_frame():
    interrupt("""
import threading
threading.Timer(0.2, print).start()
next(haarrier.load("face").detect_video("-", frame_size=(64, 64)))
""")


def test_importing_needs_only_numpy():
    script = (
        "import sys, numpy; before = set(sys.modules); import haarrier; print(*set(sys.modules) - before)"
    )
    added = {name.split(".")[0] for name in run(sys.executable, "-c", script).split()}
    assert added - sys.stdlib_module_names == {"haarrier"}

"""Runs the commands of docs/tutorial.md, with drawn photos and a stream in place of the camera."""

import json
import os
import re
import shlex
import socket
import subprocess
from pathlib import Path

from annotating import Server, box, draw_photo, overlap


def commands():
    text = (Path(__file__).resolve().parents[2] / "docs/tutorial.md").read_text()
    return [line for block in re.findall(r"```sh\n(.*?)```", text, re.S) for line in block.splitlines()]


def label(command, truth, options):
    words = shlex.split(command)
    server = Server(words, **options)
    try:
        for name in server.photos():
            assert server.save(name, [box(*truth[f"{words[2]}/{name}"])]) == 200
    finally:
        server.kill()


def run_on_a_stream(command, options):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        command = command.replace("camera:0", f"tcp://127.0.0.1:{listener.getsockname()[1]}")
        with subprocess.Popen(shlex.split(command), stdout=subprocess.PIPE, text=True, **options) as detect:
            with listener.accept()[0] as stream:
                source = "ffmpeg -nostdin -v error -re -i clip.mp4 -c copy -f nut -"
                subprocess.run(source.split(), stdout=stream, check=True, **options)
            return detect.communicate(timeout=60)[0]


def test_the_tutorial_ends_with_a_live_detector(haarrier, tmp_path):
    names = [f"photos/{i}.jpg" for i in range(12)] + [f"test/{i}.jpg" for i in range(4)]
    truth = {name: draw_photo(tmp_path / name, seed) for seed, name in enumerate(names)}
    path = f"{Path(haarrier).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "SDL_VIDEODRIVER": "dummy"}}
    film = "ffmpeg -nostdin -v error -loop 1 -i test/0.jpg -frames:v 25 -c:v mpeg4 -q:v 2 clip.mp4"
    subprocess.run(film.split(), check=True, **options)

    for command in commands():
        if command.startswith("haarrier annotate"):
            label(command, truth, options)
        elif "camera:0" in command:
            live = run_on_a_stream(command, options)
        else:
            subprocess.run(command, shell=True, check=True, **options)

    for result in ("train.html", "test.html", "marked/3.jpg", "marked.mp4"):
        assert (tmp_path / result).stat().st_size > 1000
    frames = [json.loads(line) for line in (tmp_path / "signs.jsonl").read_text().splitlines()]
    assert len(frames) == 25
    (found,) = frames[-1]["detections"]
    assert overlap([found[key] for key in ("x", "y", "width", "height")], truth["test/0.jpg"]) > 0.7
    assert f"{found['width']}" in live

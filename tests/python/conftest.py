import shutil

import haarrier
import pytest
from support import draw_scenes, run


@pytest.fixture(scope="session")
def portrait(shared):
    return shared / "data" / "photos" / "portrait-320x240.jpg"


@pytest.fixture(scope="session")
def group(shared):
    return shared / "data" / "photos" / "dinner-500x375.jpg"


@pytest.fixture(scope="session")
def faces():
    return haarrier.load("face")


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A folder with the data sets dataset, validation and test, of drawn objects labelled cat."""
    folder = tmp_path_factory.mktemp("drawn")
    for seed, (name, count) in enumerate({"dataset": 40, "validation": 10, "test": 10}.items()):
        (folder / name).mkdir()
        annotated = []
        for i, (image, boxes) in enumerate(zip(*draw_scenes(count, seed), strict=True)):
            haarrier.write_image(folder / name / f"{i:02}.png", image)
            annotated.append(haarrier.Annotated(folder / name / f"{i:02}.png", boxes, ["cat"]))
        haarrier.write_annotations(folder / name / "boxes.json", annotated, "coco")
    return folder


@pytest.fixture(scope="session")
def clip(portrait, tmp_path_factory):
    """Twelve frames of a face that moves to the left."""
    path = tmp_path_factory.mktemp("video") / "clip.mp4"
    motion = "crop=280:240:2*n:0,format=yuv420p"
    run(
        "ffmpeg",
        "-nostdin",
        "-loop",
        1,
        "-i",
        portrait,
        "-vf",
        motion,
        "-frames:v",
        12,
        "-c:v",
        "mpeg4",
        "-q:v",
        2,
        path,
    )
    return path


@pytest.fixture
def readers_folder(drawn, portrait, clip, tmp_path, monkeypatch):
    """The working directory, with the files that the manual's snippets name."""
    shutil.copytree(drawn, tmp_path, dirs_exist_ok=True)
    (tmp_path / "photos").mkdir()
    (tmp_path / "backgrounds").mkdir()
    for name in ("photo.jpg", "photos/a.jpg", "photos/b.jpg", "backgrounds/a.jpg"):
        shutil.copy(portrait, tmp_path / name)
    shutil.copy(clip, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def cat_photo(shared):
    """The first in which OpenCV's cat cascade sees a cat."""
    cats = haarrier.CascadeClassifier("frontalcatface")
    photos = (
        shared / "data" / "cats" / line.split()[0]
        for line in (shared / "data" / "cats" / "train.txt").read_text().splitlines()
    )
    return next(photo for photo in photos if len(cats.detectMultiScale(haarrier.read_image(photo), 1.1, 5)))

import gc
import itertools
import json
import os
import pickle
import shutil
import weakref
from pathlib import Path

import cv2
import haarrier
import numpy as np
import PIL.Image
import pytest
from support import command


def decode(png):
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        (
            "--all --scale-factor 1.2 --min-size 30 --max-size 60x60",
            {"min_score": 0, "scale_factor": 1.2, "min_size": 30, "max_size": (60, 60)},
        ),
        (
            "--group opencv --min-neighbors 1 --region 50,20,300,250",
            {"group": "opencv", "min_neighbors": 1, "region": (50, 20, 300, 250)},
        ),
        ("--rotate 15 --inside eye --largest", {"rotate": 15, "inside": "eye", "largest": True}),
    ],
)
def test_options_mean_what_the_commands_flags_do(faces, group, flags, options):
    found = faces.detect(group, **options)
    assert found.format("jsonl") == command("detect", "face", group, "--format", "jsonl", *flags.split())
    listed = json.loads(found.format())["detections"]
    assert listed
    assert found.boxes.dtype == np.int32
    assert (
        found.boxes.tolist()
        == [[d["x"], d["y"], d["width"], d["height"]] for d in listed]
        == [list(d) for d in found]
    )
    assert found.scores.tolist() == [d["score"] for d in listed]
    assert found.neighbors.tolist() == [d["neighbors"] for d in listed]
    assert found.angles.tolist() == [d.get("angle", 0) for d in listed]


def test_every_kind_of_image_gives_the_same_boxes(faces, group):
    bgr = haarrier.read_image(group)
    np.testing.assert_array_equal(bgr, cv2.imread(str(group)))
    expected = faces.detect(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY))
    pil = PIL.Image.fromarray(bgr[..., ::-1])
    assert len(expected) > 1
    for image in bgr, pil, pil.convert("RGBA"), haarrier.read_image(group, gray=True), memoryview(bgr):
        assert faces.detect(image) == expected
    for image in np.asarray(pil), np.asarray(pil.convert("RGBA")), pil:
        assert faces.detect(image, order="rgb") == expected
    assert faces.detect(np.asarray(pil)) != expected
    palette = pil.convert("P")
    assert faces.detect(palette) == faces.detect(palette.convert("RGB"))


def test_a_pil_photo_that_lies_on_its_side_is_pointed_out(faces, shared):
    with pytest.warns(match="exif_transpose"):
        faces.detect(PIL.Image.open(shared / "inputs" / "images" / "phone.jpg"))


def test_nothing_found_has_the_same_shapes(faces):
    for image in np.zeros((50, 50), np.uint8), np.zeros((0, 0, 3), np.uint8):
        found = faces.detect(image)
        assert (found.boxes.shape, found.scores.shape, bool(found)) == ((0, 4), (0,), False)


def test_masks_and_selection(faces, group):
    found = faces.detect(group)
    width, height = found.size
    is_left = found.boxes[:, 0] + found.boxes[:, 2] / 2 < 210
    assert list(found[is_left]) == [face for face, left in zip(found, is_left, strict=True) if left]
    assert np.array(found).tolist() == found.boxes.tolist()
    assert list(found[1:]) == list(found)[1:]
    mask = np.zeros((height, width), bool)
    mask[:, :210] = True
    assert 0 < len(faces.detect(group, mask=mask)) == is_left.sum() < len(found)


def test_children_name_their_model(faces, portrait):
    (face,) = faces.detect(portrait, inside={"an eye": "eye"})
    assert {eye.model for eye in face.children} == {"an eye"}
    assert all(face.x <= eye.x < face.x + face.width for eye in face.children)


@pytest.mark.parametrize(
    ("image", "options", "cause"),
    [
        (np.zeros((9, 9)), {}, "float64.*uint8"),
        (np.zeros((3, 9, 9), "u1"), {}, r"\(3, 9, 9\)"),
        (PIL.Image.new("I;16", (9, 9)), {}, "I;16"),
        (None, {}, "imread"),
        ("gone.png", {}, "gone.png"),
        (b"\x89PNG\0", {}, "not its content"),
        (".", {}, "detect_all"),
        ("x.png", {"min_size": 50, "max_size": 40}, "larger than"),
        (np.zeros((9, 9), "u1"), {"region": (9, 0, 5, 5)}, "outside"),
        ("x.png", {"minSize": 30}, "min_size"),
        ("x.png", {"track": True}, "track"),
        ("x.png", {"min_size": 2**40}, "min_size"),
        ("x.png", {"group": "best"}, "'score', 'opencv'"),
        ("x.png", {"largest": "no"}, "True or False"),
        ("x.png", {"min_score": 2}, "between 0 and 1"),
        (np.zeros((9, 9), "u1"), {"order": "RGB"}, "'rgb'"),
    ],
)
def test_bad_input_names_its_cause(faces, image, options, cause):
    with pytest.raises(haarrier.Error, match=cause) as caught:
        faces.detect(image, **options)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.problems) == (str(caught.value), caught.value.problems)
    assert copy.problems[0].fix


def test_drawing_keeps_the_channel_order_and_the_original(faces, portrait):
    bgr = haarrier.read_image(portrait)
    before = bgr.copy()
    marked = faces.detect(bgr).draw()
    np.testing.assert_array_equal(bgr, before)
    assert 0 < (marked != bgr).any(2).mean() < 0.2
    pil = PIL.Image.fromarray(bgr[..., ::-1])
    np.testing.assert_array_equal(faces.detect(pil).draw(), marked[..., ::-1])
    np.testing.assert_array_equal(decode(faces.detect(pil)._repr_png_()), marked)
    np.testing.assert_array_equal(decode(faces._repr_png_())[..., 0], faces.picture())


def test_results_do_not_keep_images_alive(faces, portrait):
    image = haarrier.read_image(portrait)
    found, alive = faces.detect(image), weakref.ref(image)
    del image
    gc.collect()
    assert alive() is None
    with pytest.raises(haarrier.Error, match="pass it"):
        found.draw()


def test_a_batch_keeps_its_order_and_goes_on_after_bad_files(faces, portrait, group, tmp_path, caplog):
    (tmp_path / "empty").mkdir()
    (tmp_path / "folder").mkdir()
    odd = tmp_path / "folder" / os.fsdecode(b"caf\xe9.jpg")
    shutil.copy(portrait, odd)
    (tmp_path / "cut.jpg").write_bytes(portrait.read_bytes()[:900])
    array = haarrier.read_image(group)
    inputs = [group, tmp_path / "cut.jpg", odd.parent, array, tmp_path / "empty", portrait]
    results = list(faces.detect_all(iter(inputs)))
    assert [i for i, found in enumerate(results) if found.error] == [1, 4]
    assert [found for found in results if not found.error] == [
        faces.detect(i) for i in (group, odd, array, portrait)
    ]
    assert "cut.jpg" in caplog.text
    assert pickle.loads(pickle.dumps(results)) == results
    assert "found" in repr(results[2])


def test_a_batch_reads_an_endless_generator_lazily(faces, portrait):
    counter = itertools.count()
    results = faces.detect_all((portrait for _ in counter), threads=2, min_size=80)
    assert len(list(itertools.islice(results, 10))) == 10
    assert next(counter) < 50


def test_written_results_are_the_commands(faces, portrait, group, tmp_path):
    path = tmp_path / "found.jsonl"
    written = haarrier.write_detections(path, faces.detect_all([portrait, tmp_path / "gone.jpg", group]))
    assert path.read_text() == command("detect", "face", portrait, group, "--format", "jsonl")
    assert written == (2, path.read_text().count("score"), 1)
    haarrier.write_detections(tmp_path / "found.csv", faces.detect_all([portrait, group]))
    assert len((tmp_path / "found.csv").read_text().splitlines()) == 1 + written.objects


def test_results_are_not_written_over_an_input(faces, portrait, clip, tmp_path):
    for original in portrait, clip:
        copy = shutil.copy(original, tmp_path)
        with pytest.raises(haarrier.Error, match="may be an input"):
            haarrier.write_detections(copy, faces.detect_all(copy), "csv")
        assert Path(copy).read_bytes() == original.read_bytes()


def test_video_gives_the_commands_results(faces, clip, tmp_path):
    results = list(faces.detect_video(clip, track=True, images=True, draw=tmp_path / "marked.mp4"))
    assert "".join(found.format() for found in results) == command(
        "detect", "face", clip, "--track", "--format", "jsonl"
    )
    assert [found.frame for found in results] == list(range(12))
    assert results[-1].ids.tolist() == [1]
    assert results[0].image.shape == results[0].draw().shape == (240, 280, 3)
    assert len(list(faces.detect_all(tmp_path / "marked.mp4"))) == 12

    tracker = faces.tracker()
    followed = [tracker.update(found.image) for found in results]
    assert followed[-1].ids.tolist() == [1]
    assert followed[-1][0].x < followed[4][0].x


def test_a_window_shows_the_marked_picture_until_it_is_closed(faces, portrait, clip, tmp_path, monkeypatch):
    # This player's user closes it after one picture.
    player = tmp_path / "ffplay"
    player.write_text(f"#!/bin/sh\nhead -c {320 * 240 * 3} > '{tmp_path}/shown'\n")
    player.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    found = faces.detect(portrait)
    found.show()
    assert (tmp_path / "shown").read_bytes() == found.draw()[..., ::-1].tobytes()

    first, *rest = faces.detect_video(clip, show=True, images=True)
    assert len(rest) < 11
    assert (tmp_path / "shown").read_bytes().startswith(first.draw()[..., ::-1].tobytes())


def test_a_video_is_not_drawn_over_itself(faces, clip):
    with pytest.raises(haarrier.Error, match="clip.mp4"):
        next(faces.detect_video(clip, draw=clip))


@pytest.mark.parametrize("name", ["face", "eye_tree_eyeglasses", "lbpcascade_frontalface"])
def test_models_survive_pickling_and_files(name, tmp_path):
    model = haarrier.load(name)
    model.save(tmp_path / "model.json")
    assert pickle.loads(pickle.dumps(model)) == model == haarrier.load(tmp_path / "model.json")
    assert model != haarrier.load("cat")
    assert name in repr(model)


def test_a_stored_pickle_still_loads():
    folder = Path(__file__).parent
    model = pickle.loads((folder / "data" / "model-0.1.pickle").read_bytes())
    assert model == haarrier.load(folder.parent / "io" / "data" / "version1.xml")

"""The stand-ins for cv2, held against cv2 itself."""

import inspect
import pickle
import sys
from pathlib import Path

import cv2
import haarrier
import numpy as np
import pytest
from support import ROOT, run

cv2.setNumThreads(1)  # With more, its order varies.
FACE = cv2.data.haarcascades + "haarcascade_frontalface_default.xml"


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, np.ndarray):
        np.testing.assert_array_equal(ours, theirs, strict=True)
        assert ours.flags.c_contiguous and ours.flags.writeable
    else:
        assert ours == theirs


@pytest.fixture(scope="module")
def both():
    return haarrier.CascadeClassifier(Path(FACE)), cv2.CascadeClassifier(FACE)


@pytest.fixture(scope="module")
def bgr(portrait):
    return cv2.imread(str(portrait))[11:222, 60:263]


def gray_of(image):
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def check_all_three(both, *arguments, **keywords):
    for method, more in ("", {}), ("2", {}), ("3", {"outputRejectLevels": True}):
        assert_same(*(getattr(c, "detectMultiScale" + method)(*arguments, **keywords, **more) for c in both))


LAYOUTS = {
    "bgr slice": lambda image: image,
    "bgra": lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2BGRA),
    "bgr of bgra": lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)[..., :3],
    "reversed channels": lambda image: image[..., ::-1],
    "planar": lambda image: image.transpose(2, 0, 1).copy().transpose(1, 2, 0),
    "mirrored": lambda image: image[:, ::-1],
    "gray slice": lambda image: gray_of(image)[3:, 5:-2],
    "one channel": lambda image: image[..., 1],
    "channel axis": lambda image: gray_of(image)[..., None],
    "rows upwards": lambda image: gray_of(image)[::-1].copy()[::-1],
    "every second": lambda image: gray_of(image)[::2, ::2],
    "fortran": lambda image: np.asfortranarray(gray_of(image)),
    "read-only": lambda image: np.broadcast_to(gray_of(image)[..., None], image.shape),
    "umat": lambda image: cv2.UMat(gray_of(image)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_windows(both, bgr, layout):
    image = LAYOUTS[layout](bgr)
    ours, theirs = (c.detectMultiScale3(image, 1.3, 0, outputRejectLevels=True) for c in both)
    assert len(theirs[0]) > 0
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "nothing",
    [
        None,
        np.zeros((0, 0), "u1"),
        np.zeros((0, 5, 3), "u1"),
        np.zeros(50, "u1"),
        np.zeros((40, 40), "u1"),
        cv2.UMat(),
    ],
)
def test_nothing_found_is_the_empty_tuple(both, nothing):
    assert both[0].detectMultiScale(nothing) == ()
    check_all_three(both, nothing)


def test_defaults_and_odd_arguments(both, bgr):
    check_all_three(both, bgr)
    check_all_three(both, bgr, None, None, None, None, None)
    check_all_three(
        both, image=bgr, scaleFactor=2, minNeighbors=-1, flags=haarrier.CASCADE_FIND_BIGGEST_OBJECT
    )
    check_all_three(both, bgr, np.float32(1.25), np.int64(1), minSize=np.array([30, 30]), maxSize=[150, 150])
    for size in (-5, -5), (-5, 70), (0, 50):
        check_all_three(both, bgr, 1.3, 0, minSize=size)
        check_all_three(both, bgr, 1.3, 0, maxSize=size)


def test_random_arguments(both, bgr):
    random = np.random.default_rng(1)
    for _ in range(12):
        least, most = random.integers(0, 200, (2, 2)).tolist()
        check_all_three(both, bgr, random.uniform(1.15, 1.6), int(random.integers(4)), 0, least, most)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"image": np.zeros((9, 9), np.float32)}, "float32"),
        ({"image": np.zeros((40, 40, 2), "u1")}, "shape"),
        ({"image": [[1, 2], [3, 4]]}, "list"),
        ({"scaleFactor": 1}, "above 1"),
        ({"scaleFactor": "1.1"}, "scaleFactor"),
        ({"minNeighbors": 3.0}, "minNeighbors"),
        ({"minSize": (30.0, 30.0)}, "minSize"),
        ({"maxSize": 30}, "maxSize"),
    ],
)
def test_what_cv2_refuses_is_refused_with_its_cause(both, keywords, cause):
    keywords = {"image": np.zeros((30, 30), "u1"), **keywords}
    with pytest.raises(cv2.error):
        both[1].detectMultiScale(**keywords)
    with pytest.raises(haarrier.error, match=cause):
        both[0].detectMultiScale(**keywords)


def test_every_method_is_there_with_its_keywords():
    for name in dir(cv2.CascadeClassifier):
        if not name.startswith("_"):
            theirs = getattr(cv2.CascadeClassifier, name).__doc__.split("(")[1].split(")")[0]
            ours = [
                p
                for p in inspect.signature(getattr(haarrier.CascadeClassifier, name)).parameters
                if p != "self"
            ]
            assert ", ".join(ours) == theirs.replace("[", "").replace("]", "")
    for name in dir(cv2):
        if name.startswith("CASCADE_"):
            assert getattr(haarrier, name) == getattr(cv2, name)


@pytest.mark.parametrize("name", ["haarcascade_smile.xml", "lbpcascade_frontalface.xml"])
def test_queries(name):
    path = (haarrier.data.haarcascades if name.startswith("haar") else haarrier.data.lbpcascades) + name
    ours, theirs = haarrier.CascadeClassifier(), cv2.CascadeClassifier()
    assert_same(ours.empty(), theirs.empty())
    for query in "getOriginalWindowSize", "getFeatureType", "isOldFormatCascade":
        with pytest.raises(haarrier.Error, match="empty"):
            getattr(ours, query)()
    assert_same(ours.load(path), theirs.load(path))
    for query in "empty", "getOriginalWindowSize", "getFeatureType", "isOldFormatCascade":
        assert_same(getattr(ours, query)(), getattr(theirs, query)())


def test_a_file_that_cannot_be_loaded_raises_with_the_reason(tmp_path):
    (tmp_path / "page.xml").write_text("<!DOCTYPE html><html></html>")
    with pytest.raises(haarrier.Error, match="HTML|web page"):
        haarrier.CascadeClassifier(tmp_path / "page.xml")
    classifier = haarrier.CascadeClassifier("face")
    with pytest.raises(haarrier.Error, match="gone.xml"):
        classifier.load(tmp_path / "gone.xml")
    assert classifier.empty()


def test_read_takes_a_file_node(both):
    storage = cv2.FileStorage(FACE, cv2.FILE_STORAGE_READ)
    classifier = haarrier.CascadeClassifier()
    assert classifier.read(storage.getFirstTopLevelNode()) is True
    assert classifier.model == both[0].model
    assert classifier.read(storage.getNode("absent")) is False


def test_convert_rewrites_only_the_old_format(tmp_path):
    (old,) = Path(cv2.data.haarcascades).glob("*plate_rus_16stages.xml")
    ours, theirs = tmp_path / "ours.xml", tmp_path / "theirs.xml"
    assert_same(
        haarrier.CascadeClassifier.convert(old, ours), cv2.CascadeClassifier.convert(str(old), str(theirs))
    )
    assert haarrier.load(ours) == haarrier.load(theirs)
    assert haarrier.CascadeClassifier_convert(FACE, ours) is False
    assert ours.exists()


def test_a_classifier_pickles(both, bgr):
    assert_same(pickle.loads(pickle.dumps(both[0])).detectMultiScale(bgr), both[1].detectMultiScale(bgr))


def test_group_rectangles():
    random = np.random.default_rng(2)
    for _ in range(300):
        seeds = random.integers([-20, -20, 0, 0], 60, (4, 4))
        boxes = seeds[random.integers(4, size=random.integers(25))]
        boxes += random.integers(0, 7, boxes.shape)
        arguments = int(random.integers(-1, 4)), float(random.choice([0, 0.1, 0.2, 0.7, 3]))
        for form in boxes.tolist(), boxes.astype(np.int32), boxes.astype(np.int32)[::-1], list(boxes):
            assert_same(haarrier.groupRectangles(form, *arguments), cv2.groupRectangles(form, *arguments))
    assert haarrier.groupRectangles(rectList=(), groupThreshold=1) == ((), ())
    for wrong in [[1.5, 2, 3, 4]], [["1", 2, 3, 4]], np.ones((2, 4), np.float32), np.ones((2, 3), np.int32):
        with pytest.raises(TypeError):
            haarrier.groupRectangles(wrong, 1)


def test_equalize_hist(bgr):
    random = np.random.default_rng(3)
    images = [
        random.integers(low, low + spread, random.integers(1, 60, 2), np.uint8)
        for low in (0, 50)
        for spread in (1, 2, 9, 200)
    ]
    for image in [*images, bgr[::-1, :, 0], bgr[..., :1], bgr[0, :, 0], bgr[:0, :, 0], None]:
        assert_same(haarrier.equalizeHist(image), cv2.equalizeHist(image))
    gray = gray_of(bgr)
    expected = cv2.equalizeHist(gray)
    assert_same(haarrier.equalizeHist(cv2.UMat(gray)).get(), expected)
    assert haarrier.equalizeHist(gray, dst=gray) is gray
    assert_same(gray, expected)
    with pytest.raises(haarrier.Error, match="grey"):
        haarrier.equalizeHist(bgr)


@pytest.mark.parametrize(
    ("script", "cascades", "expected"),
    [("cats.py", ["frontalcatface"], "cat"), ("faces_and_eyes.py", ["frontalface_default", "eye"], "eye")],
)
def test_the_tutorials_give_what_cv2_gives(script, cascades, expected, portrait, cat_photo, tmp_path):
    text = (ROOT / "examples" / script).read_text()
    swapped = text.replace("haarrier.CascadeClassifier", "cv2.CascadeClassifier").replace(
        "import haarrier", "cv2.setNumThreads(1)"
    )
    files = [f"{cv2.data.haarcascades}haarcascade_{name}.xml" for name in cascades]
    photo = cat_photo if expected == "cat" else portrait
    ours = run(sys.executable, ROOT / "examples" / script, *files, photo, tmp_path / "ours.png")
    assert expected in ours
    assert ours == run(sys.executable, "-c", swapped, *files, photo, tmp_path / "theirs.png")
    assert (tmp_path / "ours.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()

import json
import pickle

import cv2
import haarrier
import numpy as np
import pytest
from support import QUICK, command, draw_scenes, snippets


@pytest.fixture(scope="module")
def model(drawn):
    return haarrier.train(drawn / "dataset", label="cat", **QUICK)


def test_files_give_the_commands_model_and_figures(model, drawn, tmp_path):
    flags = "--label cat --effort fast --stages 4 --refiner no --window 12".split()  # noqa: SIM905
    command("train", drawn / "dataset", "-o", tmp_path / "command.xml", *flags)
    model.save(tmp_path / "python.xml")
    assert (tmp_path / "python.xml").read_bytes() == (tmp_path / "command.xml").read_bytes()
    assert not cv2.CascadeClassifier(tmp_path / "python.xml").empty()

    result = haarrier.evaluate(model, drawn / "test")
    expected = json.loads(command("eval", tmp_path / "command.xml", drawn / "test", "--format", "json"))
    assert result.ap > 0.5
    for name in "ap", "precision", "recall", "f1", "objects", "images":
        assert getattr(result, name) == pytest.approx(expected[name], abs=1e-4)
    assert result.curve.recall.max() >= result.recall


def test_arrays_give_the_same_model_as_files(model, drawn, tmp_path, capsys):
    images, boxes = draw_scenes(40, seed=0)
    files = {"output": tmp_path / "cat.xml", "report": tmp_path / "cat.html"}
    assert (
        haarrier.train(images, boxes, progress=True, **files, **QUICK)
        == model
        == haarrier.load(files["output"])
    )
    assert "%" in capsys.readouterr().err
    assert "<html" in files["report"].read_text()

    images, boxes = draw_scenes(10, seed=2)
    expected = haarrier.evaluate(model, drawn / "test").ap
    assert haarrier.evaluate(model, np.array(images), boxes).ap == expected
    assert haarrier.evaluate(model, zip(images, boxes, strict=True)).ap == expected
    assert haarrier.evaluate(model, haarrier.read_annotations(drawn / "test"), label="cat").ap == expected


def test_mistakes_name_their_image(faces, portrait):
    (face,) = faces.detect(portrait)
    result = haarrier.evaluate(
        faces, [haarrier.read_image(portrait), portrait], [[face.box, (0, 0, 30, 30)], []]
    )
    assert result.misses == [("image 0", (0, 0, 30, 30), None)]
    assert result.false_alarms == [(str(portrait), face.box, face.score)]


def test_a_dict_gives_each_path_its_boxes(faces, portrait):
    assert haarrier.evaluate(faces, {portrait: faces.detect(portrait).boxes}).ap == 1
    with pytest.raises(TypeError, match="label="):
        haarrier.evaluate(faces, "test", "cat")


def test_the_summary_survives_pickling(model):
    copy = pickle.loads(pickle.dumps(model))
    assert repr(copy.training) == repr(model.training)
    assert "Trained" in repr(copy.training)
    haarrier.CascadeClassifier(copy).detectMultiScale(None, **copy.training.opencv_arguments)


def test_a_checkpoint_resumes_to_the_same_model(model, drawn, tmp_path):
    def leave(progress):
        if (tmp_path / "state").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        haarrier.train(drawn / "dataset", checkpoint=tmp_path / "state", progress=leave, **QUICK)
    resumed = haarrier.train(drawn / "dataset", checkpoint=tmp_path / "state", **QUICK)
    assert resumed == model
    assert resumed.training.resumed_stages > 0


def test_should_stop_keeps_the_stages_so_far(drawn):
    seen = [haarrier.Progress("", 0, 0, 0)]
    options = {**QUICK, "stages": 50, "progress": seen.append, "should_stop": lambda: seen[-1].stages > 0}
    assert haarrier.train(drawn / "dataset", **options).training.stopped_early


def test_one_picture_in_memory_is_the_same_as_its_file(tmp_path):
    logo = np.zeros((36, 36, 4), np.uint8)
    logo[4:32, 4:32] = 230
    logo[10:16, 8:28, :3] = logo[16:28, 15:21, :2] = 10
    cv2.imwrite(tmp_path / "logo.png", logo)
    options = {**QUICK, "stages": 1}
    assert haarrier.train(logo, **options) == haarrier.train(tmp_path / "logo.png", **options)


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        ([[(5, 5, 20, 20)]], "more images"),
        ([[], [], []], "more lists"),
        ([[(5, 5, 20)], []], "image 0.*shape"),
        ([[], [(0.5, 0.5, 0.2, 0.2)]], "image 1.*frames nothing"),
        ([[(np.nan, 5, 20, 20)], []], "frames nothing"),
        ([[(90, 5, 20, 20)], []], "frames nothing"),
        ([[(40, 30, 70, 60)], [(30, 35, 55, 60)]], "x1, y1, x2, y2"),
    ],
)
def test_bad_boxes_name_their_cause(boxes, cause):
    with pytest.raises(haarrier.Error, match=cause):
        haarrier.train(draw_scenes(2, seed=1)[0], boxes)


def test_outputs_never_replace_inputs(drawn):
    boxes = drawn / "dataset" / "boxes.json"
    before = boxes.read_bytes()
    for keywords in (
        {"output": boxes},
        {"report": boxes},
        {"output": boxes, "background": np.zeros((30, 30), "u1")},
    ):
        with pytest.raises(haarrier.Error, match="boxes.json"):
            haarrier.train(boxes, **keywords)
    with pytest.raises(haarrier.Error, match="boxes.json"):
        haarrier.write_annotations(boxes, boxes, "csv")
    assert boxes.read_bytes() == before


def test_the_checkpoint_cannot_take_the_models_place(drawn, tmp_path):
    with pytest.raises(haarrier.Error, match="two outputs"):
        haarrier.train(drawn / "dataset", output=tmp_path / "m.xml", checkpoint=tmp_path / "m.xml", **QUICK)


def test_annotations_keep_their_boxes_through_a_conversion(shared, tmp_path):
    def boxes_of(annotations):
        return sorted(
            (label, *np.round(box))
            for item in annotations
            for label, box in zip(item.labels, item.boxes, strict=True)
        )

    voc = haarrier.read_annotations(shared / "data" / "formats" / "voc")
    assert (len(voc), voc.labels.total()) == (10, 23)
    haarrier.write_annotations(tmp_path / "all.json", voc, "coco")
    assert boxes_of(haarrier.read_annotations(tmp_path / "all.json")) == boxes_of(voc)


def test_inspection_is_the_commands(drawn):
    for subject in "face", drawn / "test":
        facts = haarrier.inspect(subject)
        assert vars(facts) == json.loads(command("inspect", subject, "--format", "json"))
        assert pickle.loads(pickle.dumps(facts)) == facts
        assert facts._repr_html_().startswith("<iframe sandbox")


def test_the_manuals_snippets_run(readers_folder, monkeypatch):
    train = haarrier.train
    monkeypatch.setattr(haarrier, "train", lambda *data, **options: train(*data, **{**options, **QUICK}))
    names = {}
    for snippet in snippets("python.md", "python"):
        exec(snippet, names)
    assert names["result"].ap > 0.5
    for name in "marked.jpg", "marked.mp4", "faces.jsonl", "cat.xml", "eval.html", "part.json":
        assert (readers_folder / name).stat().st_size > 0

"""What the annotator's server does to files, and whom it answers."""

import json
import os
import random
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from annotating import SIZE, Server, box, coco_boxes, draw_photo, draw_photos


def their_coco():
    size = {"width": SIZE[0], "height": SIZE[1]}
    outline = {"segmentation": [[10, 10, 40, 10, 40, 50]], "area": 600, "iscrowd": 0}
    return {
        "info": {"contributor": "Zoë"},
        "licenses": [{"id": 3, "name": "CC BY"}],
        "images": [
            {"id": 70, "file_name": "00.jpg", "license": 3, **size},
            {"id": 71, "file_name": "away.jpg", **size},
        ],
        "annotations": [
            {"id": 900, "image_id": 70, "category_id": 17, "bbox": [10, 10, 30.5, 40], **outline},
            {"id": 901, "image_id": 71, "category_id": 17, "bbox": [1, 2, 30, 40], **outline},
            {"id": 902, "image_id": 70, "category_id": 17, "bbox": [100, 100, 30, 40], **outline},
        ],
        "categories": [{"id": 17, "name": "cat", "supercategory": "animal"}, {"id": 18, "name": "dog"}],
    }


def test_a_coco_file_keeps_all_that_was_not_changed(annotate, tmp_path):
    draw_photos(tmp_path, 2)
    file = tmp_path / "instances.json"
    wanted = their_coco()
    file.write_text(json.dumps(wanted, indent=2))
    server = annotate(tmp_path)
    first, second = server.photos()["00.jpg"]["objects"]

    # A deleted box comes back whole when that is undone.
    assert server.save("00.jpg", None) == 200
    assert list(coco_boxes(file)) == ["away.jpg"]
    assert server.save("00.jpg", [first, second]) == 200
    assert server.save("00.jpg", [first, {**second, "x": 105, "label": "dog"}]) == 200
    assert server.save("01.jpg", [box(1, 2, 3, 4, "bird")]) == 200

    wanted["annotations"][2] |= {"bbox": [105, 100, 30, 40], "category_id": 18}
    saved = json.loads(file.read_text())
    for part in ("images", "annotations", "categories"):
        saved[part].sort(key=lambda record: record["id"])
        assert saved[part].pop()["id"] > wanted[part][-1]["id"]
    assert saved == wanted
    assert coco_boxes(file, "label")["01.jpg"] == ["bird"]
    assert not (tmp_path / "annotations.json").exists()

    draw_photo(tmp_path / "away.jpg")
    assert server.photos()["away.jpg"]["objects"] == [box(1, 2, 30, 40, "cat")]


def test_another_format_is_loaded_and_left_alone(annotate, haarrier, tmp_path):
    folder = tmp_path / "photos"
    draw_photos(folder, 3)
    voc = """<annotation><filename>00.jpg</filename><object><name>cat</name><bndbox>
        <xmin>11</xmin><ymin>21</ymin><xmax>50</xmax><ymax>60</ymax></bndbox></object></annotation>"""
    (folder / "00.xml").write_text(voc)
    server = annotate(folder)
    (cat,) = server.photos()["00.jpg"]["objects"]
    assert server.save("01.jpg", [box(1, 2, 30, 40, "cat")]) == 200
    assert (folder / "00.xml").read_text() == voc
    wanted = {"00.jpg": [[cat[key] for key in ("x", "y", "width", "height")]], "01.jpg": [[1, 2, 30, 40]]}
    assert coco_boxes(folder / "annotations.json") == wanted

    # From now on the annotator's file counts.
    assert server.save("00.jpg", []) == 200
    server.kill()
    server.start()
    assert server.photos()["00.jpg"]["objects"] == []
    subprocess.run([haarrier, "convert", folder, tmp_path / "read.txt", "--to", "info"], check=True)
    lines = (tmp_path / "read.txt").read_text().splitlines()
    assert sorted(lines) == ["photos/00.jpg 0", "photos/01.jpg 1 1 2 30 40"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("annotations.json", json.dumps(their_coco())[:-20]),
        ("annotations.json", '{"settings": true}'),
        ("annotations.json", json.dumps(their_coco()).replace("[10, 10, 30.5, 40]", "[10, 10]")),
        ("boxes.txt", "00.jpg 2 1 2 3 4\n"),
    ],
    ids=["cut off", "no COCO", "bad box", "bad count"],
)
def test_an_unreadable_file_stops_the_start(haarrier, tmp_path, name, text):
    draw_photos(tmp_path, 1)
    (tmp_path / name).write_text(text)
    for flags in ([], ["-o", tmp_path / name]):
        run = subprocess.run([haarrier, "annotate", tmp_path, *flags], capture_output=True, timeout=20)
        assert run.returncode == 1
        assert name.encode() in run.stderr
    assert (tmp_path / name).read_text() == text


def test_an_editors_changes_are_kept(annotate, tmp_path):
    draw_photos(tmp_path, 2)
    file = tmp_path / "annotations.json"
    server = annotate(tmp_path)
    before = server.photos()
    file.write_text("{")
    assert server.save(before["01.jpg"], []) == 500
    assert file.read_text() == "{"
    file.write_text(json.dumps(their_coco()))
    assert server.save(before["00.jpg"], []) == 409
    assert server.save(before["01.jpg"], []) == 200
    counts = {"00.jpg": 2, "away.jpg": 1, "01.jpg": 0}
    assert {name: len(boxes) for name, boxes in coco_boxes(file).items()} == counts
    file.unlink()
    assert server.save("01.jpg", [box(1, 2, 3, 4)]) == 200
    assert {name: len(boxes) for name, boxes in coco_boxes(file).items()} == counts | {"01.jpg": 1}


def test_two_servers_lose_nothing(annotate, tmp_path):
    names = list(draw_photos(tmp_path, 40))
    servers = [annotate(tmp_path), annotate(tmp_path)]
    photos = servers[0].photos()
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda i: servers[i % 2].save(photos[names[i]], [box(i, 2, 30, 40)]), range(40))
    assert set(statuses) == {200}
    assert coco_boxes(tmp_path / "annotations.json") == {names[i]: [[i, 2, 30, 40]] for i in range(40)}


@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_any_edits_are_read_back_after_a_kill(annotate, tmp_path, name):
    chance = random.Random(1)
    names = ["a b 1.jpg", "#c.jpg", "é/'d.jpg", "e%41.jpg"]
    if name == "a.txt":
        names.append(os.fsdecode(b"\xff.jpg"))
    for photo in names:
        draw_photo(tmp_path / "photos" / photo)
    server = annotate(tmp_path / "photos", "-o", tmp_path / name)
    wanted = dict.fromkeys(server.photos())
    assert len(wanted) == len(names)

    def any_box():
        kind = (chance.choice(["cat", "dog"]), chance.random() < 0.3) if name == "a.json" else ("", False)
        return box(*(chance.choice([10, 20, 50]) for _ in range(4)), *kind)

    def in_order(photos):
        return {photo: objects and sorted(objects, key=str) for photo, objects in photos.items()}

    for _ in range(6):
        for photo in chance.choices(list(wanted), k=10):
            kept = [one for one in wanted[photo] or [] if chance.random() < 0.7]
            wanted[photo] = chance.choice([None, kept, [*kept, any_box()], [any_box(), *kept, any_box()]])
            assert server.save(photo, wanted[photo]) == 200
        server.kill()
        server.start()
        read = {
            photo: stored["objects"] and [box(**one) for one in stored["objects"]]
            for photo, stored in server.photos().items()
        }
        for objects in read.values():
            for one in objects or []:
                one.update({key: int(one[key]) for key in ("x", "y", "width", "height")})
        assert in_order(read) == in_order(wanted)


def test_opencv_annotation_continues_an_info_file(haarrier, tmp_path):
    draw_photos(tmp_path / "pos", 3)
    draw_photo(tmp_path / "pos/below/deep.jpg")
    (tmp_path / "out").write_text("# mine\npos/00.jpg 1 1 2 30 40\npos/away.jpg 1 5 6 70 80\n")
    tool = Path(haarrier).with_name("opencv_annotation")
    server = Server([tool, "--images=pos", "-a=out", "-m=500", "--resizeFactor=2"], cwd=tmp_path)
    try:
        assert list(server.photos()) == ["00.jpg", "01.jpg", "02.jpg"]
        assert server.save("00.jpg", [box(1, 2, 30, 40, ""), box(9, 9, 20, 20, "")]) == 200
        assert server.save("01.jpg", []) == 200
        assert server.save("02.jpg", [box(1, 2, 30, 40, "", ignore=True)]) == 400
        assert server.save("02.jpg", [box(1, 2, 30, 40, "cat")]) == 400
        assert server.save("02.jpg", [box(0, 0, 0, 0, "")]) == 400
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    finally:
        server.kill()
    assert (tmp_path / "out").read_text().splitlines() == [
        "# mine",
        "pos/00.jpg 2 1 2 30 40 9 9 20 20",
        "pos/away.jpg 1 5 6 70 80",
        "pos/01.jpg 0",
    ]


def test_only_its_own_page_is_answered(annotate, tmp_path):
    draw_photos(tmp_path, 1)
    server = annotate(tmp_path)
    save = ("/api/save?photo=00.jpg", {"revision": "", "objects": []})
    for headers in (
        {"Host": f"example.test:{server.port}"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
    ):
        assert server.ask("/api/news", headers=headers)[0] == 403
        assert server.ask(*save, headers=headers)[0] == 403
    assert server.ask(*save, headers={"Content-Type": "text/plain"})[0] == 403
    assert server.ask(save[0] + "&album=1", save[1])[0] == 410
    assert server.ask(save[0], {"revision": "", "objects": [box(1, 2, 3, 4) | {"score": 1}]})[0] == 400
    assert server.ask(save[0], {"revision": "", "objects": {}})[0] == 400
    assert not (tmp_path / "annotations.json").exists()
    assert server.ask(*save, headers={"Host": "localhost:9", "Origin": "http://localhost:9"})[0] == 200
    assert "default-src 'none'" in server.ask("/")[2]["Content-Security-Policy"]


def test_nothing_outside_the_folder_is_served(annotate, tmp_path):
    folder = tmp_path / "photos"
    draw_photos(folder, 2)
    private = tmp_path / "photos-private/a.jpg"
    draw_photo(private)
    (folder / "link.jpg").symlink_to(private)
    (folder / "linked").symlink_to(private.parent)
    server = annotate(folder)
    assert list(server.photos()) == ["00.jpg", "01.jpg"]
    for name in ("link.jpg", "linked/a.jpg", "../photos-private/a.jpg", private):
        assert server.ask(f"/api/image?photo={name}")[0] == 404
        assert server.ask(f"/{name}")[0] in (400, 404)
    assert server.ask("/api/image?photo=00.jpg")[0] == 200
    (folder / "00.jpg").unlink()
    (folder / "00.jpg").symlink_to(private)
    assert server.ask("/api/image?photo=00.jpg")[0] == 500


def test_a_taken_port_is_named(annotate, haarrier, tmp_path):
    draw_photos(tmp_path, 1)
    port = str(annotate(tmp_path).port)
    run = subprocess.run([haarrier, "annotate", tmp_path, "--port", port], capture_output=True, text=True)
    assert run.returncode == 1
    assert f"port {port}: Address already in use" in run.stderr


@pytest.mark.parametrize("images", ["images", "pictures"])
def test_new_photos_are_named_as_the_coco_file_names_its_own(annotate, tmp_path, images):
    draw_photos(tmp_path / images, 2)
    file = tmp_path / "annotations/instances.json"
    file.parent.mkdir()
    file.write_text(json.dumps(their_coco()))
    assert annotate(tmp_path).save(f"{images}/01.jpg", []) == 200
    assert list(coco_boxes(file)) == ["00.jpg", "away.jpg", "01.jpg"]


def test_coco_for_photos_of_another_size_is_scaled_into_a_new_file(annotate, tmp_path):
    draw_photos(tmp_path, 2)
    coco = their_coco()
    coco["images"][0] |= {"width": 2 * SIZE[0], "height": 2 * SIZE[1]}
    (tmp_path / "large.json").write_text(json.dumps(coco))
    assert annotate(tmp_path).save("01.jpg", []) == 200
    assert (tmp_path / "large.json").read_text() == json.dumps(coco)
    wanted = {"00.jpg": [[5, 5, 15.25, 20], [50, 50, 15, 20]], "01.jpg": []}
    assert coco_boxes(tmp_path / "annotations.json") == wanted


def test_a_missing_photos_boxes_do_not_pass_to_its_namesake(annotate, tmp_path):
    for name in ("00.jpg", "old/00.jpg"):
        draw_photo(tmp_path / name)
    server = annotate(tmp_path)
    assert server.save("old/00.jpg", [box(1, 2, 30, 40)]) == 200
    (tmp_path / "old/00.jpg").unlink()
    assert server.photos()["00.jpg"]["objects"] is None
    assert server.save("00.jpg", []) == 200
    assert coco_boxes(tmp_path / "annotations.json") == {"old/00.jpg": [[1, 2, 30, 40]], "00.jpg": []}

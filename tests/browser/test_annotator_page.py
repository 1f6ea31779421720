"""The annotator as someone uses it, in a real browser."""

import json
import os
import subprocess

import numpy as np
from annotating import User, box, coco_boxes, draw_photo, draw_photos, overlap
from PIL import Image
from playwright.sync_api import expect


def test_label_kill_restart_train_and_accept(page, annotate, haarrier, tmp_path):
    truth = draw_photos(tmp_path, 14)
    draw_photo(tmp_path / "00.jpg", has_sign=False)
    file = tmp_path / "annotations.json"
    server = annotate(tmp_path)
    user = User(page, server)
    user.type_label("sign")
    user.press("e")
    drawn = list(truth)[1:11]
    for name in drawn:
        user.wait_for_photo(name)
        user.draw(*truth[name])
        user.press("ArrowRight")
    user.wait_until_saved()
    server.kill()
    labelled = {"00.jpg": []} | {name: [truth[name]] for name in drawn}
    assert coco_boxes(file) == labelled

    server.start()
    user = User(page, server)
    user.wait_for_photo("11.jpg")
    user.press("t")
    expect(page.locator(".proposal .tag")).to_contain_text("model", timeout=240_000)
    expect(page.locator("#rows .dot.proposed")).to_have_count(3)
    assert coco_boxes(file) == labelled

    user.press("Enter")
    user.wait_for_photo("12.jpg")
    user.wait_until_saved()
    saved = coco_boxes(file)
    (accepted,) = saved.pop("11.jpg")
    assert overlap(accepted, truth["11.jpg"]) > 0.7
    assert saved == labelled
    assert "score" not in file.read_text()

    # Neither looking at a proposal nor rejecting it labels the photo.
    expect(page.locator(".proposal")).to_have_count(1)
    user.press("Delete")
    expect(page.locator(".proposal")).to_have_count(0)
    user.press("Control+z")
    expect(page.locator(".proposal")).to_have_count(1)
    user.wait_until_saved()
    assert "12.jpg" not in coco_boxes(file)

    subprocess.run([haarrier, "convert", tmp_path, tmp_path / "read.txt", "--to", "info"], check=True)
    assert len((tmp_path / "read.txt").read_text().splitlines()) == 12


def test_the_mouse_draws_moves_and_resizes(page, annotate, tmp_path):
    draw_photos(tmp_path, 1)
    user = User(page, annotate(tmp_path))

    def saved():
        user.wait_until_saved()
        return coco_boxes(tmp_path / "annotations.json").get("00.jpg")

    user.drag((100, 90), (40, 30))
    assert saved() == [[40, 30, 60, 60]]
    user.drag((70, 60), (80, 65))
    assert saved() == [[50, 35, 60, 60]]
    user.drag((110, 95), (130, 100))
    assert saved() == [[50, 35, 80, 65]]
    user.drag((50, 60), (45, 10))
    assert saved() == [[45, 35, 85, 65]]
    page.keyboard.down("Shift")
    user.drag((100, 80), (244, 184))
    page.keyboard.up("Shift")
    assert saved() == [[45, 35, 85, 65], [100, 80, 140, 100]]

    page.mouse.move(*user.on_screen(20, 20))
    page.mouse.wheel(0, -400)
    page.wait_for_function("() => document.querySelector('#picture.close')")
    user.drag((20, 20), (30, 25), button="right")
    user.draw(10, 10, 7, 9)
    assert saved()[2] == [10, 10, 7, 9]

    user.press("Delete", "Delete", "Delete")
    assert saved() is None
    user.press(*["Control+z"] * 7)
    assert saved() == [[50, 35, 60, 60]]
    user.press("Control+y")
    assert saved() == [[50, 35, 80, 65]]


def test_keys_do_it_all(page, annotate, tmp_path):
    draw_photos(tmp_path, 3)
    file = tmp_path / "annotations.json"
    user = User(page, annotate(tmp_path))
    user.press("b")
    user.type_label("cat")
    user.wait_until_saved()
    ((x, y, width, height),) = coco_boxes(file)["00.jpg"]
    user.press("Shift+ArrowRight", "Shift+ArrowRight", "Alt+ArrowDown", "b")
    user.type_label("dog")
    user.press("i", "e", "n")
    user.wait_for_photo("01.jpg")
    user.press("b", "1", "u")
    user.wait_for_photo("02.jpg")
    user.wait_until_saved()
    assert coco_boxes(file)["00.jpg"] == [[x + 2, y, width, height + 1], [x, y, width, height]]
    assert coco_boxes(file, "label") == {"00.jpg": ["cat", "dog"], "01.jpg": ["cat"]}
    assert coco_boxes(file, "iscrowd") == {"00.jpg": [0, 1], "01.jpg": [0]}
    user.press("?")
    expect(page.locator("#help")).to_contain_text("Next unlabelled")


def test_changes_wait_for_a_server_that_died(page, annotate, tmp_path):
    draw_photos(tmp_path, 1)
    server = annotate(tmp_path)
    user = User(page, server)
    server.kill()
    user.draw(10, 20, 30, 40)
    expect(page.locator("#saving")).to_have_text("1 photo not saved")
    expect(page.locator("#fault")).to_contain_text("does not answer")
    server.start()
    user.wait_until_saved()
    expect(page.locator("#fault")).to_be_hidden()
    assert coco_boxes(tmp_path / "annotations.json") == {"00.jpg": [[10, 20, 30, 40]]}


def test_a_failed_save_is_shown_and_retried(page, annotate, tmp_path):
    draw_photos(tmp_path / "photos", 1)
    (tmp_path / "out").mkdir()
    user = User(page, annotate(tmp_path / "photos", "-o", tmp_path / "out/a.json"))
    (tmp_path / "out").rmdir()
    user.draw(10, 20, 30, 40)
    expect(page.locator("#fault")).to_contain_text("a.json: cannot write")
    (tmp_path / "out").mkdir()
    user.wait_until_saved()
    assert coco_boxes(tmp_path / "out/a.json") == {"../photos/00.jpg": [[10, 20, 30, 40]]}


def test_a_second_tab_follows_and_never_overwrites(page, annotate, tmp_path):
    draw_photos(tmp_path, 1)
    file = tmp_path / "annotations.json"
    server = annotate(tmp_path)
    first, second = User(page, server), User(page.context.new_page(), server)
    first.draw(10, 10, 20, 20)
    expect(second.page.locator(".box")).to_have_count(1)

    second.page.route("**/api/news*", lambda route: route.abort())
    first.draw(50, 50, 20, 20)
    first.wait_until_saved()
    second.draw(100, 100, 20, 20)
    second.page.unroute("**/api/news*")
    expect(second.page.locator("#conflict")).to_contain_text("Theirs has 2 boxes")
    theirs = {"00.jpg": [[10, 10, 20, 20], [50, 50, 20, 20]]}
    assert coco_boxes(file) == theirs
    second.press("m")
    second.wait_until_saved()
    assert coco_boxes(file) == {"00.jpg": [[10, 10, 20, 20], [100, 100, 20, 20]]}
    second.press("Control+z")
    second.wait_until_saved()
    assert coco_boxes(file) == theirs


def test_names_and_labels_stay_text(page, annotate, tmp_path):
    names = ["<img src=x onerror=alert(1)>.jpg", "<script>.jpg", "a&b=c #%41+?.jpg"]
    labels = ["<b>bold</b>", "=1+1", '"\\é']
    for name in names:
        draw_photo(tmp_path / name)
    user = User(page, annotate(tmp_path))
    for name, label in zip(names, labels, strict=True):
        user.wait_for_photo(name)
        user.press("b")
        user.type_label(label)
        expect(page.locator(".tag")).to_have_text(label)
        user.press("n")
    user.wait_until_saved()
    expect(page.locator("#rows .name")).to_have_text(names)
    expect(page.locator("#labels .name")).to_have_text(labels)
    expect(page.locator("body script, body b, img[onerror]")).to_have_count(0)
    saved = coco_boxes(tmp_path / "annotations.json", "label")
    assert saved == {name: [label] for name, label in zip(names, labels, strict=True)}


def test_photos_appear_as_training_sees_them(page, annotate, tmp_path):
    upright = np.zeros((40, 60, 3), np.uint8)
    upright[:20, :30] = 255
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(tmp_path / "a.jpg", exif=exif)
    (tmp_path / "sub").mkdir()
    for name in ("b.tif", "c.ppm", os.fsdecode(b"d\xe9.png"), "sub/e.webp"):
        Image.fromarray(upright).save(tmp_path / name)
    (tmp_path / "z.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:-40])
    user = User(page, annotate(tmp_path))
    corners = """image => {
        const pen = new OffscreenCanvas(60, 40).getContext("2d");
        pen.drawImage(image, 0, 0);
        return [[5, 5], [55, 5], [5, 35]].map(([x, y]) => pen.getImageData(x, y, 1, 1).data[0] > 128);
    }"""
    for name in ("a.jpg", "b.tif", "c.ppm", "d\ufffd.png", "sub/e.webp"):
        user.wait_for_photo(name)
        expect(page.locator("#place")).to_contain_text("60×40")
        assert page.locator("#picture img").evaluate(corners) == [True, False, False]
        user.press("n")
    expect(page.locator("#unreadable")).to_contain_text("z.jpg")
    expect(page.locator("#empty")).to_be_disabled()


def test_a_long_list_builds_only_the_rows_in_sight(page, annotate, tmp_path):
    draw_photo(tmp_path / "0000.jpg")
    for i in range(1, 10_000):
        os.link(tmp_path / "0000.jpg", tmp_path / f"{i:04}.jpg")
    user = User(page, annotate(tmp_path))
    user.press("End")
    expect(page.locator("#rows [aria-current=true]")).to_be_in_viewport()
    user.wait_for_photo("9999.jpg")
    assert page.locator("#rows .item").count() < 60
    user.press("/", *"5432", "Enter")
    user.wait_for_photo("5432.jpg")


def test_a_given_model_proposes_and_a_moved_proposal_is_accepted(page, annotate, shared, tmp_path):
    (photo,) = (shared / "data/photos").glob("astronaut*")
    (tmp_path / photo.name).write_bytes(photo.read_bytes())
    server = annotate(tmp_path, "--model", "face")
    user = User(page, server)
    expect(page.locator(".proposal")).to_have_count(1)
    assert not (tmp_path / "annotations.json").exists()
    (found,) = json.loads(server.ask(f"/api/proposals?photo={photo.name}")[1])
    x, y, width, height = (found[key] for key in ("x", "y", "width", "height"))
    user.type_label("face")
    user.drag((x + 20, y + 20), (x + 30, y + 20))
    user.wait_until_saved()
    expect(page.locator(".proposal")).to_have_count(0)
    assert server.photos()[photo.name]["objects"] == [box(x + 10, y, width, height, "face")]


def test_training_without_boxes_says_what_to_do(page, annotate, tmp_path):
    draw_photos(tmp_path, 1)
    User(page, annotate(tmp_path)).press("t")
    expect(page.locator("#model.bad")).to_contain_text("Draw a box")

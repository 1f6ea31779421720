"""What the annotator's tests share: photos, a server, and a user at the page."""

import http.client
import json
import subprocess
from urllib.parse import quote, urlsplit

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

SIZE = (240, 180)


def draw_photo(path, seed=0, has_sign=True):
    """Writes clutter with one sign in it, and returns the sign's box."""
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(60, 200, (9, 12, 3), np.uint8)).resize(SIZE, Image.BICUBIC)
    side = int(random.integers(40, 70))
    x, y = (int(random.integers(5, length - side - 5)) for length in SIZE)
    if has_sign:
        pen = ImageDraw.Draw(image)
        pen.ellipse((x, y, x + side, y + side), fill="darkred")
        pen.rectangle((x + side * 0.15, y + side * 0.4, x + side * 0.85, y + side * 0.6), fill="white")
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return [x, y, side, side]


def draw_photos(folder, count):
    return {f"{i:02}.jpg": draw_photo(folder / f"{i:02}.jpg", i) for i in range(count)}


def box(x, y, width, height, label="sign", ignore=False):
    return {"x": x, "y": y, "width": width, "height": height, "label": label, "ignore": ignore}


def coco_boxes(path, field="bbox"):
    """Each image's boxes, or their labels or another field."""
    coco = json.loads(path.read_text())
    labels = {category["id"]: category["name"] for category in coco["categories"]}
    return {
        image["file_name"]: [
            labels[one["category_id"]] if field == "label" else one[field]
            for one in coco["annotations"]
            if one["image_id"] == image["id"]
        ]
        for image in coco["images"]
    }


def overlap(a, b):
    width, height = (max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1))
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)


class Server:
    def __init__(self, command, **options):
        self.command, self.options = command, options
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True, **self.options)
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:")
        self.port = urlsplit(self.address).port

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def ask(self, path, body=None, headers=None):
        """The status, the body and the headers."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
        with connection.getresponse() as response:
            answer = response.status, response.read(), response.headers
        connection.close()
        return answer

    def photos(self):
        return {photo["name"]: photo for photo in json.loads(self.ask("/api/news")[1])["photos"]}

    def save(self, photo, objects):
        """Returns the status. A name stands for the photo's latest revision."""
        photo = self.photos()[photo] if isinstance(photo, str) else photo
        body = {"revision": photo["revision"], "objects": objects}
        return self.ask(f"/api/save?photo={quote(photo['key'])}", body)[0]


class User:
    def __init__(self, page, server):
        self.page = page
        page.goto(server.address)
        self.wait_for_photo()

    def wait_for_photo(self, name=None):
        if name:
            expect(self.page.locator("#name")).to_have_text(name)
        expect(self.page.locator("#place")).to_contain_text("×")

    def on_screen(self, x, y):
        image = self.page.locator("#picture img")
        place = image.bounding_box()
        scale = place["width"] / image.evaluate("image => image.naturalWidth")
        return place["x"] + x * scale, place["y"] + y * scale

    def drag(self, start, end, button="left"):
        """Between two of the photo's pixels."""
        self.wait_for_photo()
        start, end = self.on_screen(*start), self.on_screen(*end)
        self.page.mouse.move(*start)
        self.page.mouse.down(button=button)
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up(button=button)

    def draw(self, x, y, width, height):
        self.drag((x, y), (x + width, y + height))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_label(self, label):
        self.press("l")
        self.page.keyboard.type(label)
        self.press("Enter")

    def wait_until_saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

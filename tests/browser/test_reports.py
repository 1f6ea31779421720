import csv
import json
import shutil
import subprocess

import pytest

IMAGE = "<script>.jpg"
LABEL = "=1+1"
OTHER_LABEL = '"><img src=x onerror=alert(1)>'
MODEL = "<b>&amp;owl.xml"

# Each page's command, and users' text that it must show.
PAGES = {
    "demo/report.html": (None, []),
    "model.html": (["inspect", MODEL], [MODEL]),
    "data.html": (["inspect", "<i>.csv"], ["<i>.csv", IMAGE, LABEL, OTHER_LABEL]),
    "eval.html": (["eval", MODEL, "<i>.csv", "--label", LABEL], [MODEL, IMAGE, LABEL]),
    "compare.html": (["eval", MODEL, "face", "<i>.csv", "--label", LABEL], [MODEL, IMAGE, LABEL]),
    "train.html": (
        ["train", "<i>.csv", "--label", LABEL, "--effort", "fast", "--stages", "2", "-o", "t.xml"],
        [IMAGE],
    ),
}

ALL_PICTURES_DECODE = """async () => {
  const urls = [...document.querySelectorAll("img, image")].map((e) => e.src ?? e.href.baseVal);
  await Promise.all(urls.map((src) => Object.assign(new Image(), { src }).decode()));
  return urls.length;
}"""

SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("text, td, dd, li, figcaption")]
  .map((e) => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""


@pytest.fixture(scope="module")
def folder(haarrier, tmp_path_factory):
    """Every page, from annotations that lack two of the demo's owls and have a box on nothing."""
    folder = tmp_path_factory.mktemp("reports")

    def run(*words):
        return subprocess.run([haarrier, *words], cwd=folder, check=True, capture_output=True).stdout

    run("demo", "-o", "demo")
    shutil.copy(folder / "demo/owl.xml", folder / MODEL)
    shutil.copy(folder / "demo/result.png", folder / IMAGE)
    owls = json.loads(run("detect", MODEL, IMAGE, "--format", "jsonl"))["detections"]
    with open(folder / "<i>.csv", "w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["filename", "class", "xmin", "ymin", "xmax", "ymax"])
        rows.writerow([IMAGE, LABEL, 0, 0, 12, 14])
        for i, owl in enumerate(owls):
            corners = [owl["x"], owl["y"], owl["x"] + owl["width"], owl["y"] + owl["height"]]
            rows.writerow([IMAGE, OTHER_LABEL if i < 2 else LABEL, *corners])
    for name, (words, _) in PAGES.items():
        if words:
            run(*words, "--report", name)
    return folder


def open_whole(page, path):
    page.goto(path.as_uri())
    for summary in page.locator("summary").all():
        summary.click()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_stands_alone_and_users_text_stays_text(page, folder, name):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    open_whole(page, folder / name)
    assert page.evaluate(ALL_PICTURES_DECODE) > 0
    assert [url for url in requests if not url.startswith("data:")] == [(folder / name).as_uri()]
    assert complaints == []
    assert page.locator("script, i, [onerror], h1 *").count() == 0
    for text in PAGES[name][1]:
        assert text in page.inner_text("body")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_turns_dark(page, folder, name):
    page.set_viewport_size({"width": 360, "height": 740})
    open_whole(page, folder / name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(SMALLEST_TEXT) >= 12

    def red(part):
        return page.evaluate(f"parseInt(getComputedStyle(document.body).{part}.slice(4))")

    assert red("backgroundColor") > 200 > 60 > red("color")
    page.emulate_media(color_scheme="dark")
    assert red("color") > 200 > 60 > red("backgroundColor")


def test_the_policy_would_stop_a_script(page, folder):
    text = (folder / "model.html").read_text()
    (folder / "edited.html").write_text(text.replace("<main>", "<script>window.ran = 1</script><main>"))
    page.goto((folder / "edited.html").as_uri())
    assert page.locator("script").count() == 1
    assert page.evaluate("window.ran") is None


def test_the_galleries_hold_the_mistakes_and_the_curves_mark_the_threshold(page, folder):
    page.goto((folder / "eval.html").as_uri())

    def section(title):
        return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))

    assert section("2 false alarms").locator("figure").count() == 2
    assert section("1 miss").locator("figure").count() == 1
    assert section("Curves").locator("circle").count() == 2

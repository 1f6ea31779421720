"""Installs the last commit as users do, into new environments outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, run

OPENCV = ["opencv-python-headless==4.13.0.92", "opencv-python-headless==5.0.0.93"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installing")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name in "PYTHONPATH", "VIRTUAL_ENV":
            patch.delenv(name, raising=False)
        patch.setenv("TMPDIR", str(folder))
        patch.setenv("CMAKE_ARGS", os.environ.get("CMAKE_FLAGS", ""))
        if shutil.which("ccache"):
            # With relative paths and CMake's name for the compiler, the builds share their objects.
            patch.setenv("CXX", os.environ.get("CXX", "c++"))
            patch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
            patch.setenv("CCACHE_BASEDIR", str(folder))
            patch.setenv("CCACHE_NOHASHDIR", "1")
        yield folder


def pip(bin_folder, *words):
    subprocess.run(
        [bin_folder / "python", "-m", "pip", "--quiet", "--disable-pip-version-check", *words], check=True
    )


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.fixture(scope="module")
def from_git(work):
    bin_folder = new_environment(work / "from git")
    pip(bin_folder, "install", f"git+{ROOT.as_uri()}")
    return bin_folder


@pytest.fixture(scope="module")
def from_wheel(work):
    tools = Path(sys.executable).parent
    run("git", "clone", "--quiet", ROOT, "clone")
    pip(tools, "wheel", "--no-deps", "--wheel-dir", "built", "./clone")
    shutil.rmtree("clone")
    with_patchelf = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    run(
        tools / "auditwheel",
        "repair",
        "--wheel-dir",
        "repaired",
        *work.glob("built/*.whl"),
        env=with_patchelf,
    )
    bin_folder = new_environment(work / "from-wheel")
    pip(bin_folder, "install", "--only-binary", ":all:", *work.glob("repaired/*.whl"))
    return bin_folder


@pytest.fixture(params=["from_git", "from_wheel"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_the_commands_run_without_python(installed, tmp_path):
    bare = {"env": {"PATH": "/nowhere"}}
    run(installed / "haarrier", "demo", "-o", tmp_path, **bare)
    run(
        installed / "opencv_createsamples",
        "-img",
        tmp_path / "result.png",
        "-vec",
        tmp_path / "x.vec",
        "-num",
        2,
        **bare,
    )
    assert (tmp_path / "x.vec").exists()

    # As pipx and uv make them.
    (tmp_path / "link").symlink_to(installed / "haarrier")
    assert run(tmp_path / "link", "--version") == run(installed / "python", "-m", "haarrier", "--version")


def test_the_command_and_the_module_train_on_cats(installed, shared, tmp_path):
    cats = shared / "data" / "cats"
    run(
        installed / "haarrier",
        "train",
        cats / "train.txt",
        "--background",
        cats / "bg.txt",
        "--effort",
        "fast",
        "-o",
        tmp_path / "cat.xml",
    )
    script = """
import importlib.util, sys, haarrier
assert importlib.util.find_spec("cv2") is None
model = haarrier.train(sys.argv[1] + "/train.txt", background=sys.argv[1] + "/bg.txt", effort="fast")
assert model == haarrier.load(sys.argv[2])
print(haarrier.evaluate(model, sys.argv[1] + "/test.txt").ap)
"""
    assert float(run(installed / "python", "-c", script, cats, tmp_path / "cat.xml")) > 0.6


def test_the_wheel_carries_its_libraries(from_wheel):
    (package,) = from_wheel.parent.glob("lib/python*/site-packages/haarrier")
    assert (package / "py.typed").exists()
    for binary in *package.glob("_native*.so"), package / "bin" / "haarrier":
        found = [
            line.split()[0]
            for line in run("ldd", binary).splitlines()
            if "=>" in line and "haarrier.libs" not in line
        ]
        assert {name.split(".")[0] for name in found} <= {
            "libc",
            "libm",
            "libstdc++",
            "libgcc_s",
            "libz",
            "libpthread",
            "libdl",
        }


@pytest.mark.parametrize("opencv", OPENCV)
def test_it_works_beside_opencv(from_git, from_wheel, opencv, shared, tmp_path):
    pip(from_wheel, "install", "--no-deps", "--target", tmp_path, opencv)
    script = """
import sys
image = cv2.imread(sys.argv[1])
assert (haarrier.read_image(sys.argv[1]) == image).all()
assert (haarrier.equalizeHist(image[..., 0]) == cv2.equalizeHist(image[..., 0])).all()
haarrier.load("face").save("face.xml")
boxes = haarrier.CascadeClassifier("face.xml").detectMultiScale(image)
assert len(boxes) == 1
if cv2.__version__ < "5":
    assert (boxes == cv2.CascadeClassifier("face.xml").detectMultiScale(image)).all()
    assert len(haarrier.load("frontalface_alt2").detect(image)) == 1
haarrier.CascadeClassifier(cv2.data.haarcascades + "haarcascade_eye.xml")
print(cv2.__version__)
"""
    for installed in from_git, from_wheel:
        for imports in "import cv2, haarrier", "import haarrier, cv2":
            printed = run(
                installed / "python",
                "-c",
                imports + script,
                shared / "data/photos/portrait-320x240.jpg",
                cwd=tmp_path,
            )
            assert f"=={printed.strip()}" in opencv

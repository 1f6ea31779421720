"""Where OpenCV's stock cascades are on this computer, like `cv2.data`. haarrier itself ships none.

`haarcascades` and `lbpcascades` are folders, with a separator at the end. Reading one raises `Error` if no
such cascades are installed.
"""

from __future__ import annotations

import importlib.util
import os
from pathlib import Path

from . import _native
from ._arguments import StrPath
from ._errors import Error, bad_value

haarcascades: str
lbpcascades: str


class _NotInstalledError(Error, AttributeError):
    pass


def _opencv_folders() -> list[Path]:
    opencv = importlib.util.find_spec("cv2")
    packages = opencv.submodule_search_locations if opencv else None
    return [Path(package, "data") for package in packages or ()]


def folders() -> list[Path]:
    """The folders that may hold stock cascades, the preferred first."""
    return _native.stock_folders() + _opencv_folders()


def _find_stock(name: str) -> StrPath | None:
    """For what the library did not find: it cannot see into an environment that has not been activated."""
    path = Path(name)
    if path.parent in _opencv_folders():
        # `cv2.data.haarcascades + name`, which OpenCV 5 no longer ships.
        return path.name
    return _native.find_stock_cascade(name, folders())


def __getattr__(name: str) -> str:
    if name not in ("haarcascades", "lbpcascades"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for folder in folders():
        if any(folder.glob(f"{name[:-1]}_*.xml")):
            return os.path.join(folder, "")
    raise bad_value(
        f"OpenCV's stock {name} are not installed",
        "use the built-in 'face' or 'cat', install opencv-data (Debian) or opencv-python 4, or set "
        "HAARRIER_CASCADES to a folder that holds them",
        kind=_NotInstalledError,
    )

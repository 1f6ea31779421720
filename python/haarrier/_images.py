from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _native
from ._arguments import StrPath, file_path, is_path
from ._errors import bad_value, wrong_type

if TYPE_CHECKING:
    from PIL.Image import Image as PilImage

Pixels = np.ndarray[Any, np.dtype[np.uint8]]
Order = Literal["bgr", "rgb"]
if TYPE_CHECKING:
    Image = StrPath | np.ndarray[Any, Any] | PilImage

_UINT8 = np.dtype(np.uint8)
_EXIF_ORIENTATION = 0x0112


def is_instance(value: object, module: str, name: str) -> bool:
    """Asks without importing: there is no instance of a class whose module is not loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_pil(value: object) -> bool:
    return is_instance(value, "PIL.Image", "Image")


def is_image(value: object) -> bool:
    """Whether it is one image or one path, and not a collection of them."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind not in "OSU" and (value.ndim < 3 or (value.ndim == 3 and value.shape[2] <= 4))
    return is_path(value) or is_pil(value) or is_instance(value, "cv2", "UMat")


def _from_pil(image: PilImage) -> Pixels:
    if image.mode.startswith(("I", "F")):
        raise wrong_type(
            f"the PIL image has mode {image.mode}, with more than 8 bits a pixel",
            "give its file's path, or scale it to an array of uint8",
        )
    if image.getexif().get(_EXIF_ORIENTATION, 1) in range(2, 9):
        warnings.warn(
            "this photo's pixels are not upright, and PIL leaves them so: give its path, or turn it with "
            "PIL.ImageOps.exif_transpose",
            stacklevel=4,
        )
    return np.asarray(image if image.mode in ("L", "RGB", "RGBA") else image.convert("RGB"))


def _to_array(image: Any) -> np.ndarray[Any, Any]:
    if is_instance(image, "cv2", "UMat"):
        image = image.get()
        return np.empty((0, 0), np.uint8) if image is None else np.asarray(image)
    if image is None:
        raise wrong_type(
            "the image is None", "check the path: cv2.imread gives None for a file it cannot read"
        )
    if isinstance(image, memoryview) or hasattr(image, "__array__") or hasattr(image, "__array_interface__"):
        return np.asarray(image)
    raise wrong_type(f"the image is of type {type(image).__name__}", "give a NumPy array or a PIL image")


def as_pixels(image: Any, order: Order = "bgr") -> Pixels:
    """A grey or BGR view of an image in memory."""
    if order not in ("bgr", "rgb"):
        raise bad_value(f"order is {order!r}", "choose between 'bgr' and 'rgb'")
    if type(image) is not np.ndarray:
        image, order = (_from_pil(image), "rgb") if is_pil(image) else (_to_array(image), order)
    if image.dtype != _UINT8:
        raise wrong_type(
            f"the image's dtype is {image.dtype}, but it must be uint8",
            "scale it to 0..255 and convert it; from 0..1 that is (image * 255).round().astype('uint8')",
        )
    if image.ndim != 2:
        if image.ndim != 3 or image.shape[2] not in (1, 3, 4):
            raise bad_value(
                f"the image's shape is {image.shape}",
                "give (height, width), or (height, width, channels) with 1, 3 or 4 channels",
            )
        if order == "rgb":
            image = image[..., 2::-1]
    return image  # type: ignore[no-any-return]


def read_image(path: StrPath, *, gray: bool = False) -> Pixels:
    """Reads a JPEG, PNG, BMP, PNM, TIFF or WebP file as an upright BGR array, or a grey one."""
    return (_native.read_gray if gray else _native.read_bgr)(file_path("path", path))


def write_image(path: StrPath, image: Image, *, order: Order = "bgr") -> None:
    """Writes an array or a PIL image in the format that the extension names, without any alpha channel."""
    _native.write_image(file_path("path", path), as_pixels(image, order))

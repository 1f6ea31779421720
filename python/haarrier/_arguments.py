"""Turns what people pass into what the library takes, or says why it cannot."""

from __future__ import annotations

import numbers
import operator
import os
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, TypeVar

from ._errors import bad_value, wrong_type

StrPath = str | os.PathLike[str]
Converter = Callable[[str, Any], Any]
"""Takes an argument's name and its value."""

_Choice = TypeVar("_Choice", bound=Enum)
_Options = TypeVar("_Options")


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def file_path(name: str, value: Any) -> str:
    if not is_path(value):
        raise wrong_type(f"{name} is of type {type(value).__name__}, not a path", "give a str or a Path")
    path = os.fsdecode(value)
    if "\0" in path:
        raise bad_value(
            f"{name} holds a null character, so it is no path", "give a file's name, not its content"
        )
    return path


def whole(name: str, value: Any, least: int = -(2**31), most: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        fix = "round it with int()" if isinstance(value, numbers.Real) else "give an int"
        raise wrong_type(f"{name} takes whole numbers, not {value!r}", fix) from None
    if not least <= number <= most:
        raise bad_value(f"{name} is {number}", f"give a number from {least} to {most}")
    return number


def unsigned(name: str, value: Any) -> int:
    return whole(name, value, 0, 2**64 - 1)


def thread_limit(name: str, value: Any) -> int:
    return whole(name, value, 0, 1024)


def real(name: str, value: Any) -> float:
    if type(value) is float or isinstance(value, numbers.Real):
        return float(value)
    raise wrong_type(f"{name} takes a number, not {value!r}", "give a float")


def switch(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise wrong_type(f"{name} takes True or False, not {value!r}", "give a bool")
    return bool(value)


def wholes(name: str, value: Any, *parts: str) -> tuple[int, ...]:
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != len(parts):
        raise wrong_type(f"{name} is {value!r}", f"give ({', '.join(parts)})")
    return tuple([whole(name, number) for number in value])


def size(name: str, value: Any) -> tuple[int, ...]:
    return wholes(name, (value, value) if isinstance(value, numbers.Real) else value, "width", "height")


def choice(kind: type[_Choice]) -> Callable[[str, Any], _Choice]:
    def convert(name: str, value: Any) -> _Choice:
        if not isinstance(value, str) or value not in kind.__members__:
            raise bad_value(f"{name} is {value!r}", f"choose among {', '.join(map(repr, kind.__members__))}")
        return kind[value]

    return convert


def check_names(given: Mapping[str, Any], keywords: type) -> None:
    """`keywords` is a TypedDict."""
    known = keywords.__annotations__
    for name in given:
        if name not in known:
            raise wrong_type(f"there is no option {name!r} here", f"the options are {', '.join(known)}")


def configure(options: _Options, given: Mapping[str, Any], converters: Mapping[str, Converter]) -> _Options:
    """Sets those of the library's options that have a converter. None leaves the library's default."""
    for name, value in given.items():
        if value is not None and name in converters:
            setattr(options, name, converters[name](name, value))
    return options

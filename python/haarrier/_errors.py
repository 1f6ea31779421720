from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """One thing that is wrong with the input."""

    where: str
    """A file, with its line if it has one; or empty."""
    cause: str
    fix: str


class Error(ValueError):
    """Bad input or a failed job. The message gives the place, the cause and the fix, as `problems` does."""

    __module__ = "haarrier"

    def __init__(self, message: str, problems: Iterable[tuple[str, str, str]] = ()) -> None:
        super().__init__(message)
        self.problems = [Problem(*problem) for problem in problems]


class WrongTypeError(Error, TypeError):
    """An argument that is not of a type that the call takes."""


def report(message: object) -> None:
    """Tells the user what was assumed or left out. Unless logging is set up, it goes to standard error."""
    import logging

    logging.getLogger("haarrier").warning("haarrier: %s", message)


def bad_value(cause: str, fix: str, where: str = "", kind: type[Error] = Error) -> Error:
    return kind(f"{where}{': ' if where else ''}{cause}\n  fix: {fix}", [(where, cause, fix)])


def wrong_type(cause: str, fix: str) -> Error:
    return bad_value(cause, fix, kind=WrongTypeError)

"""The errors that users can cause, and so are shown without a traceback."""

from importlib import import_module
from types import ModuleType


class LncsieveError(Exception):
    """Base of every expected error."""


class InputError(LncsieveError):
    """Bad data; the command line exits with 1."""


class UsageError(LncsieveError, ValueError):
    """Bad options; the command line exits with 2."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"this needs the '{extra}' extra: run pip install '.[{extra}]' in the lncsieve folder"
        ) from error

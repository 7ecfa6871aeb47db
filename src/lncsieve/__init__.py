"""Tell long non-coding RNAs from mRNAs, and annotate them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lncsieve.errors import InputError, LncsieveError, UsageError
from lncsieve.version import __version__

if TYPE_CHECKING:
    from lncsieve.workflows.models import models
    from lncsieve.workflows.predict import predict

__all__ = ["InputError", "LncsieveError", "UsageError", "__version__", "models", "predict"]


def __getattr__(name: str) -> Any:
    """Import each workflow on first use, which keeps `import lncsieve` instant."""
    if name not in __all__:
        raise AttributeError(f"module 'lncsieve' has no attribute {name!r}")
    globals()[name] = function = getattr(import_module(f"lncsieve.workflows.{name}"), name)
    return function

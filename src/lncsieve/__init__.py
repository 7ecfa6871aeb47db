"""Tell long non-coding RNAs from mRNAs, and annotate them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lncsieve.errors import InputError, LncsieveError, UsageError
from lncsieve.version import __version__

if TYPE_CHECKING:
    from lncsieve.workflows.annotate import annotate
    from lncsieve.workflows.classify import classify
    from lncsieve.workflows.demo import demo
    from lncsieve.workflows.evaluate import evaluate
    from lncsieve.workflows.features import features
    from lncsieve.workflows.filter import filter
    from lncsieve.workflows.models import models
    from lncsieve.workflows.predict import predict
    from lncsieve.workflows.train import train

__all__ = [
    "InputError",
    "LncsieveError",
    "UsageError",
    "__version__",
    "annotate",
    "classify",
    "demo",
    "evaluate",
    "features",
    "filter",
    "models",
    "predict",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import each workflow on first use, which keeps `import lncsieve` instant."""
    if name not in __all__:
        raise AttributeError(f"module 'lncsieve' has no attribute {name!r}")
    globals()[name] = function = getattr(import_module(f"lncsieve.workflows.{name}"), name)
    return function

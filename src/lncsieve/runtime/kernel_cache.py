"""A disk cache for kernels that mends four gaps in numba's own.

numba fails where no folder is writable, ignores a read-only cache built with a container
image, misses edits to callees in other files, and spends a quarter of a second preparing its
compiler even when there is nothing to compile.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.runtime import rtsys

from lncsieve.version import __version__

log = logging.getLogger(__name__)

_COMPILED_KINDS = Dispatcher, _Intrinsic


@cache
def _source_stamp(module_name: str) -> bytes:
    """A digest of a module and of the modules whose kernels it imports."""
    module = import_module(module_name)
    compiled = (value for value in vars(module).values() if isinstance(value, _COMPILED_KINDS))
    callees = {value.__module__ for value in compiled}
    digest = sha256(__version__.encode() + Path(str(module.__file__)).read_bytes())
    for callee in sorted(callees - {module_name}):
        digest.update(_source_stamp(callee))
    return digest.digest()


@cache
def _announce_compilation() -> None:
    log.info("Compiling for this machine, which takes some seconds; later runs reuse the result.")


class _ReadOnlyLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Accept the install's folder without testing that it is writable."""


class _ReadOnlyImplementation(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_ReadOnlyLocator,)


class _WritableCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _source_stamp(function.__module__)


class _InstalledCache(_WritableCache):
    _impl_class = _ReadOnlyImplementation


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Loads from the install or else a writable folder, and saves to the latter if any."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _writable(self) -> Any:
        try:
            return _WritableCache(self._function)
        except RuntimeError:
            return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        for store in (_InstalledCache(self._function), self._writable):
            with suppress(OSError):
                if store and (compiled := store._load_overload(signature, context)):
                    return compiled
        _announce_compilation()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._writable:
            with suppress(OSError):  # A full disk costs only the cache.
                self._writable.save_overload(signature, compiled)

"""Recognising one chromosome under the names that different databases give it."""

import logging
from collections.abc import Collection, Mapping
from itertools import islice

from lncsieve.errors import InputError

log = logging.getLogger(__name__)

_MITOCHONDRION = {"m", "mt", "mito", "mtdna", "mitochondrial", "mitochondrion_genome"}


def plain_name(name: str) -> str:
    """What `chr1`, `Chr1` and `1` have in common, as do `chrM` and `MT`."""
    bare = name.lower().removeprefix("chr")
    return "mt" if bare in _MITOCHONDRION else bare


def match_names(names: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Each name's counterpart: itself, or else another spelling that has no exact match."""
    exact = set(names) & set(others)
    spare = {plain_name(other): other for other in others if other not in exact}
    return {
        name: name if name in exact else spare[plain_name(name)]
        for name in names
        if name in exact or plain_name(name) in spare
    }


def report_matches(
    matches: Mapping[str, str], files: Mapping[str, Collection[str]], hint: str = ""
) -> None:
    """Log the names matched across spellings, or raise if the files share no name at all."""
    if not matches:
        samples = "; ".join(
            f"{file} has {', '.join(islice(names, 3))}{', ...' * (len(names) > 3)}"
            for file, names in files.items()
        )
        raise InputError(f"no sequence names in common: {samples}{hint}")
    if respelled := [f"{name} = {other}" for name, other in matches.items() if name != other]:
        more = f" and {len(respelled) - 3:,} more" if len(respelled) > 3 else ""
        log.info(
            "Matched sequence names between %s: %s%s.",
            " and ".join(files),
            ", ".join(respelled[:3]),
            more,
        )

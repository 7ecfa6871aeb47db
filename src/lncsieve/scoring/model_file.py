"""A model on disk: one zip of a JSON manifest, NumPy tables and ONNX graphs. No pickle."""

import io
import json
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from lncsieve.errors import InputError
from lncsieve.formats.inputs import FilePath
from lncsieve.formats.outputs import open_output
from lncsieve.scoring.graph import Graph
from lncsieve.scoring.methods import method_names
from lncsieve.scoring.model import Model

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 2 << 30

_MANIFEST = "manifest.json"
_FIELD_TYPES = {
    "name": str,
    "method": str,
    "description": str,
    "recipe": dict,
    "cutoff": float,
    "validation": dict,
    "provenance": dict,
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


def save_model(model: Model, path: FilePath) -> None:
    """The same model always gives the same bytes."""
    fields = {name: kind(getattr(model, name)) for name, kind in _FIELD_TYPES.items()}
    members = {_MANIFEST: json.dumps({"format_version": FORMAT_VERSION, **fields}).encode()}
    for name, table in model.tables.items():
        buffer = io.BytesIO()
        np.save(buffer, table, allow_pickle=False)
        members[f"tables/{name}.npy"] = buffer.getvalue()
    members |= {f"graphs/{name}.onnx": graph.serialized for name, graph in model.graphs.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    with open_output(path, compress=False) as stream:
        stream.write(packed.getvalue())


def read_model(path: FilePath, manifest_only: bool = False) -> Model:
    """Read a model file; with `manifest_only`, just enough to describe the model."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: the model unpacks to over {MAX_UNPACKED_BYTES >> 30} GB")
            fields = _check_manifest(path, json.loads(archive.read(_MANIFEST)))
            tables, graphs = {}, {}
            for name in [] if manifest_only else archive.namelist():
                member = PurePosixPath(name)
                if member.suffix == ".npy":
                    tables[member.stem] = np.load(
                        io.BytesIO(archive.read(name)), allow_pickle=False
                    )
                elif member.suffix == ".onnx":
                    graphs[member.stem] = Graph(archive.read(name))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: damaged, or not a lncsieve model file ({error})") from error
    return Model(**fields, tables=tables, graphs=graphs)


def _check_manifest(path: FilePath, manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path}: the model has format {manifest['format_version']}, newer than this "
            f"version's {FORMAT_VERSION}; upgrade lncsieve"
        )
    for name, kind in _FIELD_TYPES.items():
        if not isinstance(manifest[name], kind):
            raise TypeError(f"its {name} is not a {kind.__name__}")
    if manifest["method"] not in method_names():
        raise InputError(f"{path}: unknown method {manifest['method']!r}; upgrade lncsieve")
    return {name: manifest[name] for name in _FIELD_TYPES}

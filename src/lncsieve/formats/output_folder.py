"""A folder of results that is replaced as a set, and may hold other people's files too."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lncsieve.errors import UsageError
from lncsieve.formats.inputs import FilePath
from lncsieve.formats.outputs import refuse_overwriting

MANIFEST = ".lncsieve-files"
"""Lists what the last run wrote, one name a line. Nothing else is ever replaced or removed."""


@contextmanager
def open_folder(
    path: FilePath, names: Collection[str], inputs: Iterable[FilePath | None] = ()
) -> Iterator[Path]:
    """Yield a draft folder, whose files replace the last run's once the block has succeeded.

    `names` are the files that the block may write; any clash is refused before it starts.
    """
    folder = Path(path)
    earlier = _earlier_files(folder)
    refuse_overwriting(inputs, [folder / name for name in sorted({*names, *earlier})])
    _refuse_foreign(folder, set(names) - earlier)
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(".part", ".", folder))
    except OSError as error:
        raise UsageError(f"cannot write in the folder {path}: {error.strerror}") from error
    try:
        yield draft
        _publish(draft, folder)
    finally:
        shutil.rmtree(draft)
        if is_new:
            with suppress(OSError):  # It holds results.
                folder.rmdir()


def _earlier_files(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    if not manifest.is_file():
        return set()
    return set(manifest.read_text().splitlines()) & {path.name for path in folder.iterdir()}


def _refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    for name in sorted(names):
        if os.path.lexists(folder / name):
            raise UsageError(
                f"{folder / name} was not written by lncsieve and would be replaced; "
                "move it, or choose another output folder"
            )


def _publish(draft: Path, folder: Path) -> None:
    """All old files go before any new one comes, so an interruption never mixes two runs."""
    earlier, names = _earlier_files(folder), sorted(path.name for path in draft.iterdir())
    _refuse_foreign(folder, set(names) - earlier)
    for name in earlier:
        (folder / name).unlink()
    (draft / MANIFEST).write_text("".join(f"{name}\n" for name in names))
    for name in [MANIFEST, *names]:
        (draft / name).replace(folder / name)

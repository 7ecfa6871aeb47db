"""The option that moves work to a cluster."""

from typing import Annotated

import typer

Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run batches on this Dask cluster; for folding and Pfam."),
]

"""The options that add a homology search."""

from pathlib import Path
from typing import Annotated

import typer

Pfam = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Search translations against these HMMER profiles."),
]
Proteins = Annotated[
    Path | None,
    typer.Option(metavar="FASTA", help="Search translations against these proteins."),
]

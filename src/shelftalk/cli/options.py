"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Store = Annotated[Path, typer.Option(envvar="SHELFTALK_STORE", metavar="DIR", help="The store's folder.")]
AnyStore = Annotated[Path | None, typer.Option("--store", metavar="DIR", help="The store's folder; else the sample.")]
Embeddings = Annotated[str | None, typer.Option(metavar="local|PROVIDER:NAME", help="The embedding model.")]
Model = Annotated[str | None, typer.Option(metavar="none|PROVIDER:NAME", help="The language model.")]
FallbackModel = Annotated[str | None, typer.Option(metavar="PROVIDER:NAME", help="For when it is down.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]
Ablate = Annotated[bool, typer.Option("--ablate", help="Also measure it without each of its parts.")]
Hide = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Keep a column from shoppers.")]
Show = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Show a column that was held back.")]
Policies = Annotated[Path | None, typer.Option(metavar="FILE", help="Markdown, text, HTML or a CSV.")]
Currency = Annotated[str | None, typer.Option(metavar="CODE", help="The prices' currency. Converts nothing.")]
Force = Annotated[bool, typer.Option("--force", "--yes", help="Allow removing most of the catalog.")]
NoVectors = Annotated[bool, typer.Option("--no-vectors", help="Make no embeddings (search is lexical).")]

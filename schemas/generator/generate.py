"""Writes all that follows from the catalogue. A file that would not change is left alone."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import cpp_endpoints
import cpp_messages
import java_client
import node_client
import openapi
import python_client
import reference
import venue_rules
from catalogue import Catalogue, CatalogueError

# "build" is made by every build. "source" is committed, for those who have no flatc.
OUTPUTS = {
    "build": (cpp_messages, venue_rules, cpp_endpoints, openapi),
    "source": (reference, python_client, java_client, node_client),
}


def read_catalogue(schemas: Path) -> Catalogue:
    with tempfile.TemporaryDirectory() as scratch:
        flatc = ["flatc", "--binary", "--schema", "--bfbs-comments", "-o", scratch]
        if subprocess.run([*flatc, str(schemas / "commands/catalogue.fbs")]).returncode != 0:
            raise CatalogueError("flatc refused it")
        return Catalogue(Path(scratch, "catalogue.bfbs").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outputs", choices=OUTPUTS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--schemas", type=Path, default=Path(__file__).parent.parent)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    options = parser.parse_args()
    try:
        catalogue = read_catalogue(options.schemas)
        venue_rules.check(catalogue)
    except CatalogueError as error:
        sys.exit(f"the schema is wrong: {error}")
    for module in OUTPUTS[options.outputs]:
        for name, text in module.files(catalogue).items():
            path = options.folder / name
            if path.exists() and path.read_text("utf-8") == text:
                continue
            if options.check:
                sys.exit(f"{name} does not match the schema: run scripts/generate")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()

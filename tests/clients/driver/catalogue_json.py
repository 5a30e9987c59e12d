"""Prints the tables and enums of the protocol as JSON, for schema.js."""

import json
import sys
from pathlib import Path

schemas = Path(__file__).parents[3] / "schemas"
sys.path.insert(0, str(schemas / "generator"))

from generate import read_catalogue  # noqa: E402

catalogue = read_catalogue(schemas)
json.dump({"tables": catalogue.messages, "enums": catalogue.enums}, sys.stdout, default=vars)

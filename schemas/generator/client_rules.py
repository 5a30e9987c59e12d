"""What the generators of client libraries decide alike."""

from __future__ import annotations

import re
from collections.abc import Iterable

from catalogue import Catalogue, Field, Table, snake_case

# The server takes an empty one of these lists for everything, as it does an empty filter.
ALL_IF_EMPTY = {"Cancel.items", "Exchange.give", "Transfer.items", "GiveBack.items", "Move.give"}
ALL_IF_EMPTY |= {"Reclaim.items", "ListOrders.seats"}
ALL_IF_EMPTY |= {"AddVoucher.showings", "GenerateVouchers.showings"}


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def method_name(operation: Table) -> str:
    """In snake case."""
    return operation.get("method", snake_case(re.sub("^(Get|List)", "", operation.name)))


def listed_field(catalogue: Catalogue, operation: Table) -> Field | None:
    """For a listing that comes in pages: the field of a page that has its entries."""
    is_paged = any(field.name == "after" for field in operation.fields)
    is_listing = is_paged and operation.name.startswith("List")
    return catalogue.tables[operation.get("answer")].fields[0] if is_listing else None


def is_filter(table: Table, field: Field) -> bool:
    """Whether to refuse an empty one, which is more likely a slip than a wish for everything."""
    return field.has("filter") or f"{table.name}.{field.name}" in ALL_IF_EMPTY


def tables_within(catalogue: Catalogue, names: Iterable[str]) -> set[str]:
    """These tables, and all that they hold."""
    found = set(names)
    inner = {f.of for name in found for f in catalogue.tables[name].fields if f.kind == "table"}
    return found | tables_within(catalogue, inner) if inner else found


def refusals(catalogue: Catalogue) -> dict[str, str]:
    """The status of each refusal's class. Callers get NotDone and OutcomeUnknown for two others."""
    statuses = [value.name for value in catalogue.enums["Status"].values]
    statuses = [name for name in statuses if name not in ("ok", "unreachable", "outcome_unknown")]
    return {name.title().replace("_", ""): name for name in statuses}

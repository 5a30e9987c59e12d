"""The C++ tables from which commands, their flags and help, and HTTP routes are made."""

from __future__ import annotations

import json

from catalogue import Catalogue, Endpoint, Field, help_of, snake_case
from cpp_messages import Lines, cpp_file

BY_UNIT = dict(money="amount", time="time", duration="duration", seat="seats", document="document")
BY_KIND = dict(bool="boolean", uint="count", uuid="id")


def type_of(catalogue: Catalogue, field: Field) -> str:
    """A value of api::Type."""
    if field.kind == "table":
        table = catalogue.tables[field.of]
        # A key and a value, and perhaps between them something that narrows the key.
        is_pair = len(catalogue.arguments(table)) in (2, 3)
        return "map" if table.get("json") == "map" else "pairs" if is_pair else "items"
    if field.get("arg") == "new_id":
        return "new_id"
    plain = "names" if field.is_list else BY_KIND.get(field.kind, "text")
    return BY_UNIT.get(field.get("unit"), plain)


def parameter(catalogue: Catalogue, field: Field, is_open: bool) -> str:
    kind = type_of(catalogue, field)
    parts = [f'.name = "{field.argument}"', f".type = Type::{kind}"]
    parts.append(f".help = {json.dumps(help_of(field))}")
    if field.get("arg", "new_id") != "new_id":
        parts.append(f".use = Use::{field.get('arg')}")
    parts += [".is_open = true"] * is_open
    parts += [f'.{key} = "{field.get(key)}"' for key in ("flag", "opposite") if field.has(key)]
    if kind in ("pairs", "items"):
        parts.append(f'.form = "{catalogue.tables[field.of].get("form")}"')
        parts.append(f".members = k{field.of}Members")
    return f"    {{{', '.join(parts)}}},"


def endpoint_lines(catalogue: Catalogue, endpoint: Endpoint) -> Lines:
    table, name = endpoint.table, endpoint.table.name
    yield f"\nconstexpr std::array<Parameter, {len(endpoint.arguments)}> k{name}Parameters{{{{"
    yield from (parameter(catalogue, one, endpoint.is_open(one)) for one in endpoint.arguments)
    yield f"}}}};\nconstexpr Endpoint k{name}{{"
    yield f'    .id = "{endpoint.id}",\n    .words = "{table.get("command")}",'
    yield f'    .summary = {json.dumps(table.summary)},\n    .route = "{table.get("http")}",'
    yield f"    .role = msg::{endpoint.operation.name}::kRole,"
    yield f"    .audience = Audience::{table.get('audience')},"
    yield f"    .parameters = k{name}Parameters,"
    if endpoint.is_custom and table.has("command"):
        yield f"    .run = run_{snake_case(name)},"
    elif not endpoint.is_custom:
        yield f"    .run = send_as_given<msg::{name}>,"
    if table.has("minutes"):
        yield f"    .timeout = std::chrono::minutes({table.get('minutes')}),"
    yield "};"


def source_lines(catalogue: Catalogue) -> Lines:
    yield "namespace endpoints {"
    for table in (one for one in catalogue.tables.values() if one.has("form")):
        yield f"\nconstexpr Parameter k{table.name}Members[] = {{"
        yield from (parameter(catalogue, f, f.has("open")) for f in catalogue.arguments(table))
        yield "};"
    for endpoint in catalogue.endpoints:
        yield from endpoint_lines(catalogue, endpoint)
    yield "\n}  // namespace endpoints\n\nstd::span<const Endpoint* const> all_endpoints() {"
    yield "  static constexpr std::array kAll{"
    yield from (f"      &endpoints::k{endpoint.table.name}," for endpoint in catalogue.endpoints)
    yield "  };\n  return kAll;\n}"


def header_lines(catalogue: Catalogue) -> Lines:
    yield "\n// Written by hand, for the commands that do more than send their operation."
    for endpoint in catalogue.endpoints:
        if endpoint.is_custom and endpoint.table.has("command"):
            yield f"Response run_{snake_case(endpoint.table.name)}(client::Client&, const Input&);"
    yield "\nnamespace endpoints {"
    yield from (f"extern const Endpoint k{e.table.name};" for e in catalogue.endpoints)
    yield "}  // namespace endpoints"


def files(catalogue: Catalogue) -> dict[str, str]:
    includes = '"api/catalogue.hpp" "api/requests.hpp"'
    return {
        "api/catalogue.hpp": cpp_file("api", '"api/endpoint.hpp"', header_lines(catalogue)),
        "api/catalogue.cpp": cpp_file("api", includes, source_lines(catalogue), is_header=False),
    }

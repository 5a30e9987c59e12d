"""The manual's pages of commands and routes, of operations and statuses, and of fields."""

from __future__ import annotations

from collections.abc import Iterable

from catalogue import Catalogue, Endpoint, Entry, Enum, Field, Table, help_of

NOTICE = "Made from the schema by `scripts/generate`."
AUDIENCES = dict(staff="Staff", buyers="Buyers", anyone="Anyone", signer="A signer")
UNITS = dict(money="amount", time="time", duration="duration", seat="seat", area="area")
JSON_FORMS = dict(
    flat="In JSON, its fields are beside the others.",
    one_seat="In JSON it is `seat`.",
    as_amount="If it is set, JSON has it as `amount`.",
)


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [header.split(", "), ["---"] * len(header.split(", ")), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def comment(entry: Entry) -> str:
    return " ".join(entry.doc)


def link(name: str, page: str = "fields.md") -> str:
    return f"[`{name}`]({page}#{name.lower()})"


def page(title: str, introduction: str, parts: Iterable[str]) -> str:
    return "\n".join([f"# {title}\n\n{NOTICE} {introduction}\n", *parts])


def operation_row(number: int, operation: Table) -> list[object]:
    may_be_overtaken = operation.get("handler") in ("files", "snapshots", "feeds")
    does = operation.summary + "; its reply may be overtaken" * may_be_overtaken
    role, answer = operation.get("role"), operation.get("answer")
    return [number, link(operation.name), role, link(answer), does]


def operations_page(catalogue: Catalogue) -> str:
    operations = (operation_row(*row) for row in enumerate(catalogue.operations, 1))
    answers = enumerate((value.name for value in catalogue.enums["Answer"].values), 1)
    statuses = enumerate(catalogue.enums["Status"].values)
    parts = [
        "## Operations\n",
        table("Type, Table, Role, Answer, Does", operations),
        "## Answers\n",
        table("Type, Table", ((number, link(name)) for number, name in answers)),
        "## Statuses\n",
        table("Number, Name, Meaning", ((n, f"`{s.name}`", comment(s)) for n, s in statuses)),
    ]
    return page("Operations and statuses", "[The protocol](protocol.md) explains them.", parts)


def reply_of(endpoint: Endpoint) -> str:
    """The table that its JSON follows; none if it replies with something else."""
    if endpoint.table.has("content"):
        return ""
    return endpoint.table.get("reply", endpoint.operation.get("answer"))


def endpoint_section(endpoint: Endpoint) -> str:
    words, route = endpoint.table.get("command"), endpoint.table.get("http")
    audience = endpoint.table.get("audience")
    who = AUDIENCES[audience]
    if audience in ("staff", "buyers"):
        who += " and staff" * (audience == "buyers")
        who += f" of the role {endpoint.operation.get('role')}"
    text = f"## {f'usher {words}' if words else route}\n\n{endpoint.table.summary}. "
    text += f"`{route}`. " * bool(words) + f"{who} may call it."
    reply = reply_of(endpoint)
    text += f" Its JSON is {link(reply)}.\n" if reply else "\n"
    rows = []
    for field in endpoint.arguments:
        flag = field.get("flag", field.argument)
        flag = flag.upper() if "subject" in field.get("arg") else "--" + flag.replace("_", "-")
        flags = f"`{flag}`" + f", undone by `--{field.get('opposite')}`" * field.has("opposite")
        notes = ". Required" * field.is_required
        notes += ". Staff only" * (audience != "staff" and not endpoint.is_open(field))
        rows.append([f"`{field.argument}`", flags * bool(words), help_of(field) + notes])
    return text + ("\n" + table("Field, Flag, Meaning", rows) if rows else "")


def commands_page(catalogue: Catalogue) -> str:
    links = "[The command line](command-line.md) and [HTTP](http.md) have what they share."
    endpoints = sorted(catalogue.endpoints, key=lambda e: not e.table.has("command"))
    return page("Commands and routes", links, map(endpoint_section, endpoints))


def type_of(field: Field) -> str:
    if field.of in ("Operation", "Answer", "Status"):
        return f"[`{field.of}`](operations.md)"
    name = link(field.of, "") if field.of else UNITS.get(field.get("unit"), field.kind)
    return "list of " * field.is_list + name


def shown_fields(catalogue: Catalogue, owner: Table) -> list[tuple[Field, str]]:
    """Each with a note on how JSON differs from the wire."""
    if owner in catalogue.operations:
        return [(field, "") for field in owner.fields]
    in_json = {f.name: f for f in catalogue.with_companions(owner) if f.get("json") != "hidden"}
    if owner.name not in catalogue.messages:
        return [(field, JSON_FORMS.get(field.get("json"), "")) for field in in_json.values()]
    on_wire = [(field, json_note(field, in_json.pop(field.name, None))) for field in owner.fields]
    return on_wire + [(field, "Only in JSON.") for field in in_json.values()]


def json_note(on_wire: Field, in_json: Field | None) -> str:
    if in_json is None:
        return "Not in JSON."
    if type_of(in_json) != type_of(on_wire):
        return f"In JSON it is a {type_of(in_json)}."
    return JSON_FORMS.get(in_json.get("json"), "")


def entry_section(entry: Entry, header: str, rows: list[list[object]]) -> str:
    parts = [f"### `{entry.name}`\n", comment(entry) and comment(entry) + "\n"]
    return "\n".join(filter(None, [*parts, table(header, rows) if rows else ""]))


def table_section(catalogue: Catalogue, owner: Table) -> str:
    rows: list[list[object]] = [
        [f"`{field.name}`", type_of(field), f"{comment(field)} {note}".strip()]
        for field, note in shown_fields(catalogue, owner)
    ]
    return entry_section(owner, "Field, Type, Meaning", rows)


def enum_section(enum: Enum) -> str:
    rows: list[list[object]] = [[n, f"`{v.name}`", comment(v)] for n, v in enumerate(enum.values)]
    return entry_section(enum, "Number, Name, Meaning", rows)


def fields_page(catalogue: Catalogue) -> str:
    names = {*catalogue.messages, *filter(None, map(reply_of, catalogue.endpoints))}
    waiting = list(names)
    while waiting:
        owner = catalogue.tables.get(waiting.pop())
        held = {field.of for field, _ in shown_fields(catalogue, owner)} if owner else set()
        waiting += held - names
        names |= held
    tables = [catalogue.tables[name] for name in sorted(names & catalogue.tables.keys())]
    enums = sorted(names & catalogue.enums.keys() - {"Operation", "Answer", "Status"})
    parts = [
        "## Replies, events and their parts\n",
        *(table_section(catalogue, one) for one in tables if one not in catalogue.operations),
        "## Enumerations\n",
        *(enum_section(catalogue.enums[name]) for name in enums),
        "## Requests on the wire\n",
        *(table_section(catalogue, one) for one in tables if one in catalogue.operations),
    ]
    forms = (
        "Amounts, times and seats have one form [in JSON](command-line.md#values) and another "
        "[on the wire](protocol.md#frames). JSON leaves out some fields that do not apply."
    )
    return page("Fields", forms, parts)


def files(catalogue: Catalogue) -> dict[str, str]:
    return {
        "docs/reference/commands.md": commands_page(catalogue),
        "docs/reference/operations.md": operations_page(catalogue),
        "docs/reference/fields.md": fields_page(catalogue),
    }

"""The manual's tables of operations, statuses, commands and routes."""

from __future__ import annotations

from collections.abc import Iterable

from catalogue import Catalogue, Endpoint, Table, help_of

NOTICE = "Made from the schema by `scripts/generate`."
AUDIENCES = dict(staff="Staff", buyers="Buyers", anyone="Anyone", signer="A signer")


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    lines = [header.split(", "), ["---"] * len(header.split(", ")), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def operation_row(number: int, operation: Table) -> list[object]:
    may_be_overtaken = operation.get("handler") in ("files", "snapshots", "feeds")
    does = operation.summary + "; its reply may be overtaken" * may_be_overtaken
    role, answer = operation.get("role"), operation.get("answer")
    return [number, f"`{operation.name}`", role, f"`{answer}`", does]


def protocol_page(catalogue: Catalogue) -> str:
    operations = (operation_row(*row) for row in enumerate(catalogue.operations, 1))
    answers = enumerate((value.name for value in catalogue.enums["Answer"].values), 1)
    statuses = enumerate(catalogue.enums["Status"].values)
    parts = [
        f"# Operations and statuses\n\n{NOTICE} [Protocol](../protocol.md) explains them.\n",
        "## Operations\n",
        table("Type, Table, Role, Answer, Does", operations),
        "## Answers\n",
        table("Type, Table", ((number, f"`{name}`") for number, name in answers)),
        "## Statuses\n",
        table("Number, Name, Meaning", ((n, f"`{s.name}`", " ".join(s.doc)) for n, s in statuses)),
    ]
    return "\n".join(parts)


def endpoint_section(endpoint: Endpoint) -> str:
    words, route = endpoint.table.get("command"), endpoint.table.get("http")
    audience = endpoint.table.get("audience")
    who = AUDIENCES[audience]
    if audience in ("staff", "buyers"):
        who += " and staff" * (audience == "buyers")
        who += f" of the role {endpoint.operation.get('role')}"
    text = f"## {f'usher {words}' if words else route}\n\n{endpoint.table.summary}. "
    text += f"`{route}`. " * bool(words) + f"{who} may call it.\n"
    rows = []
    for field in endpoint.arguments:
        flag = field.get("flag", field.argument)
        flag = flag.upper() if "subject" in field.get("arg") else "--" + flag.replace("_", "-")
        notes = ". Required" * field.is_required
        notes += ". Staff only" * (audience != "staff" and not endpoint.is_open(field))
        rows.append([f"`{field.argument}`", f"`{flag}`" * bool(words), help_of(field) + notes])
    return text + ("\n" + table("Field, Flag, Meaning", rows) if rows else "")


def files(catalogue: Catalogue) -> dict[str, str]:
    links = "[Commands](../commands.md) and [HTTP](../http.md) explain them."
    sections = map(
        endpoint_section, sorted(catalogue.endpoints, key=lambda e: not e.table.has("command"))
    )
    return {
        "docs/reference/protocol.md": protocol_page(catalogue),
        "docs/reference/commands.md": "\n".join(
            [f"# Commands and routes\n\n{NOTICE} {links}\n", *sections]
        ),
    }

"""The Node client's types, methods and refusals, and the tables that its codec follows."""

from __future__ import annotations

import textwrap

from catalogue import Catalogue, CatalogueError, Field, Table
from client_rules import camel_case, is_filter, listed_field, method_name, refusals, tables_within

FOLDER = "client/node/src/generated"
NOTICE = "// Made from schemas/*.fbs by scripts/generate. Do not edit."
# Their methods are in client.js, since they take several requests. `call` sends a single one.
BY_HAND = {"GetPlan", "GetSeatPrices", "ReadEvents", "WatchSeatMap"}
RESERVED = {"call", "close", "list", "pages", "plan", "events", "seatPrices", "watchSeats"}
# Where the wire differs from the commands, which `arg` describes.
ALSO_NEEDED = {"Sell.amount", "Sell.currency", "Lock.items", "Book.items", "Swap.items"}
ALSO_NEEDED |= {"Swap.version", "StepOut.version"}
# Left out, these mean everything, so `undefined` is refused for them as for a filter.
ALL_IF_ABSENT = {"RefundOrder.amount", "ListRefunds.order", "ListAttempts.order"}
NOT_NEEDED = {"GetPlan.name"}

# Each kind of value: its size on the wire, and its type.
KINDS = {
    "bool": (1, "boolean"),
    "ubyte": (1, "number"),
    "ushort": (2, "number"),
    "uint": (4, "number"),
    "ulong": (8, "bigint"),
    "float": (4, "number"),
    "double": (8, "number"),
    "string": (4, "string"),
    "uuid": (16, "string"),
    "bytes": (4, "Uint8Array"),
    "money": (8, "MinorUnits"),
    "time": (8, "Date"),
    "duration": (8, "number"),
    "planId": (4, "number"),
    "seat": (4, "string"),
    "area": (4, "string"),
    "seatState": (1, "SeatState"),
    "seatStates": (4, "SeatStates"),
}


def comment(lines: list[str], indent: str = "") -> list[str]:
    wrapped = textwrap.wrap(" ".join(lines).replace("*/", "* /"), 92 - len(indent))
    if len(wrapped) <= 1:
        return [f"{indent}/** {line} */" for line in wrapped]
    return [f"{indent}/**", *(f"{indent} * {line}" for line in wrapped), f"{indent} */"]


def filled(opening: str, entries: list[str], closing: str) -> list[str]:
    """The entries of a list or an object, with as many to a line as fit."""
    lines = [f"  {opening}"]
    for entry in entries:
        if len(lines[-1]) + len(entry) > 95:
            lines.append("   ")
        lines[-1] += f" {entry},"
    return [*lines[:-1], f"{lines[-1].removesuffix(',')} {closing},"]


def kind_of(field: Field) -> str:
    """A key of KINDS, or else "table". For a list, that of its elements."""
    unit = camel_case(field.get("unit"))
    if unit in KINDS:
        return unit
    if field.name == "plan_id":
        return "planId"
    if field.kind not in (*KINDS, "table"):
        raise CatalogueError(f"{field.name}: the Node client has no form for {field.kind}")
    return "bytes" if field.kind == "ubyte" and field.is_list and not field.of else field.kind


def is_array(field: Field) -> bool:
    return field.is_list and kind_of(field) not in ("bytes", "seatStates")


def is_filled_in(table: Table, field: Field) -> bool:
    """The client gives the plan of the seats that it has looked up."""
    return field.name == "plan_id" and table.name != "GetPlan"


def must_have_value(table: Table, field: Field) -> bool:
    return is_filter(table, field) or f"{table.name}.{field.name}" in ALL_IF_ABSENT


def is_needed(table: Table, field: Field) -> bool:
    name = f"{table.name}.{field.name}"
    return name in ALSO_NEEDED or (field.is_required and name not in NOT_NEEDED)


class Generator:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.operations = [table for table in catalogue.operations if table.name != "Hello"]
        self.sent = self.within("Operation")
        self.received = self.within("Answer")
        used = {field.of for table in self.sent + self.received for field in table.fields}
        used |= {"Status", "SeatState"}
        self.enums = [enum for name, enum in sorted(catalogue.enums.items()) if name in used]

    def within(self, union: str) -> list[Table]:
        """Each comes after those that it holds."""
        names = tables_within(self.catalogue, (v.name for v in self.catalogue.enums[union].values))
        return [table for name, table in self.catalogue.messages.items() if name in names]

    def is_map(self, field: Field) -> bool:
        return field.kind == "table" and self.catalogue.tables[field.of].get("json") == "map"

    def written_as(self, table: Table, field: Field) -> str:
        """Its kind and marks, as requests.js describes them."""
        kind = field.of if field.kind == "table" else kind_of(field)
        if field.of and field.kind != "table":
            kind += f":{field.of}"
        elif field.name == "currency":
            kind = "currency"
        elif kind == "planId" and not is_filled_in(table, field):
            kind = "uint"
        words = [f"{{{kind}}}" if self.is_map(field) else f"[{kind}]" if is_array(field) else kind]
        words += ["nullable"] * (field.is_optional or kind == "time")
        words += ["new"] * (field.get("arg") == "new_id")
        words += ["filter"] * must_have_value(table, field)
        words += ["needed"] * (kind == "money" and is_needed(table, field))
        return " ".join(words)

    def reading(self, field: Field) -> str:
        """An expression of `t`, a Cursor of replies.js."""
        # The catalogue has a slot's offset in the vtable.
        kind, slot = kind_of(field), field.slot // 2 - 2
        cursor, index = ("v", "i") if is_array(field) else ("t", slot)
        if kind == "table":
            value = f"{cursor}.table({index}, READERS.{field.of})"
        elif field.of:
            value = f"nameOf(ENUMS.{field.of}, {cursor}.{kind}({index}))"
        else:
            value = f"{cursor}.{kind}({index})"
        if self.is_map(field):
            return f"t.map({slot}, READERS.{field.of})"
        if is_array(field):
            size = 4 if kind == "table" else KINDS[kind][0]
            return f"t.list({slot}, {size}, (v, i) => {value})"
        may_be_absent = field.is_optional and kind != "table"
        return f"t.at({slot}) ? {value} : null" if may_be_absent else value

    def reader(self, table: Table) -> list[str]:
        # Seats are read by the plan id before them.
        fields = sorted(table.fields, key=lambda field: field.name != "plan_id")
        wrapper = "t.withToJson" * any(field.kind == "ulong" for field in fields)
        lines = [f"    {camel_case(field.name)}: {self.reading(field)}," for field in fields]
        return [f"  {table.name}: (t) => {wrapper}({{", *lines, "  }),"]

    def wire(self) -> list[str]:
        lines = ["/** @type {Record<string, string[]>} */", "export const ENUMS = {"]
        for enum in self.enums:
            lines += filled(f"{enum.name}: [", [f'"{value.name}"' for value in enum.values], "]")
        lines += [
            "};",
            "",
            "/** @type {(names: string[], value: number) => string} */",
            "export const nameOf = (names, value) => names[value] ?? `unknown_${value}`;",
            "",
            '/** @type {Record<string, import("../requests.js").Operation>} */',
            "export const OPERATIONS = {",
        ]
        answers = [value.name for value in self.catalogue.enums["Answer"].values]
        for number, table in enumerate(self.catalogue.operations, 1):
            answer, listed = table.get("answer"), listed_field(self.catalogue, table)
            facts = f'number: {number}, role: "{table.get("role")}", answer: "{answer}"'
            facts += f", answerNumber: {answers.index(answer) + 1}"
            facts += ", changes: true" * (not table.has("reads"))
            facts += f', lists: "{camel_case(listed.name)}"' if listed else ""
            lines.append(f"  {table.name}: {{ {facts} }},")
        lines += ["};", "", "/** @type {Record<string, Record<string, string>>} */"]
        lines.append("export const REQUESTS = {")
        for table in self.sent:
            fields = [f'{camel_case(f.name)}: "{self.written_as(table, f)}"' for f in table.fields]
            lines += filled(f"{table.name}: {{", fields, "}")
        lines += ["};", "", '/** @type {Record<string, import("../replies.js").Reader>} */']
        lines.append("export const READERS = {")
        return lines + [line for table in self.received for line in self.reader(table)] + ["};"]

    def input_name(self, name: str) -> str:
        return name + "Input" * any(table.name == name for table in self.received)

    def type_of(self, field: Field, is_sent: bool) -> str:
        if self.is_map(field):
            value = self.catalogue.tables[field.of].fields[1]
            return f"Record<string, {self.type_of(value, is_sent)}>"
        kind = kind_of(field)
        if kind == "table":
            name = self.input_name(field.of) if is_sent else field.of
        else:
            name = field.of or KINDS[kind][1]
        name += " | number" * (is_sent and kind == "ulong")
        may_be_none = field.is_optional or kind == "time" or (kind == "uuid" and not is_sent)
        name += " | null" * (may_be_none or kind == "seatStates")
        if not is_array(field):
            return name
        return "readonly " * is_sent + (f"({name})[]" if "|" in name else f"{name}[]")

    def interface(self, table: Table, is_sent: bool) -> list[str]:
        name = self.input_name(table.name) if is_sent else table.name
        lines = [] if table in self.operations else comment(table.doc)
        fields = [f for f in table.fields if not (is_sent and is_filled_in(table, f))]
        if not fields:
            return [*lines, f"export type {name} = Record<string, never>;"]
        lines.append(f"export interface {name} {{")
        for field in fields:
            is_optional = is_sent and not is_needed(table, field)
            declared = camel_case(field.name) + "?" * is_optional
            typed = self.type_of(field, is_sent)
            if field.kind == "uuid" and table.name.lower().endswith(field.name) and not is_sent:
                typed = "string"  # Its own id is never none.
            if must_have_value(table, field):
                typed = typed.removesuffix(" | null")
            elif is_optional:
                typed += " | undefined"
            lines += [*comment(field.doc, "  "), f"  {declared}: {typed};"]
        return [*lines, "}"]

    def methods(self) -> dict[str, Table]:
        found: dict[str, Table] = {}
        for table in (table for table in self.operations if table.name not in BY_HAND):
            name = camel_case(method_name(table))
            if name in found or name in RESERVED:
                raise CatalogueError(f"{table.name} needs another `method` than {name}")
            found[name] = table
        return found

    def api(self) -> list[str]:
        lines = ['import { Refused } from "../errors.js";', "", "export class Methods {"]
        for name, table in self.methods().items():
            way = "list" if listed_field(self.catalogue, table) else "call"
            body = f'return this.{way}("{table.name}", request, options);'
            lines.append(f"  {name}(request, options) {{ {body} }}")
        lines += ["}", ""]
        names = refusals(self.catalogue)
        return lines + [f"export class {name} extends Refused {{}}" for name in names]

    def declarations(self) -> list[str]:
        lines = [
            'import { Refused } from "../index.js";',
            'import type { CallOptions, MinorUnits, SeatStates } from "../index.js";',
            "",
            "export class Methods {",
        ]
        for name, table in self.methods().items():
            listed = listed_field(self.catalogue, table)
            gives = f"Promise<{table.get('answer')}>"
            gives = f"AsyncIterableIterator<{listed.of}>" if listed else gives
            mark = "" if any(is_needed(table, field) for field in table.fields) else "?"
            signature = f"{name}(request{mark}: {table.name}, options?: CallOptions): {gives};"
            lines += [*comment(table.doc, "  "), f"  {signature}"]
        lines += ["}", "", "/** The request and the answer of each operation. */"]
        lines.append("export interface Operations {")
        lines += [f"  {t.name}: [{t.name}, {t.get('answer')}];" for t in self.operations]
        lines += ["}", ""]
        for enum in self.enums:
            names = "".join(f'"{value.name}" | ' for value in enum.values)
            text = f"export type {enum.name} = {names}`unknown_${{number}}`;"
            lines += comment(enum.doc) + textwrap.wrap(text, 100, subsequent_indent="  ")
        for tables, is_sent in (self.sent, True), (self.received, False):
            for table in tables:
                if table.name not in ("Hello", "Welcome") and table.get("json") != "map":
                    lines += ["", *self.interface(table, is_sent)]
        lines.append("")
        docs = {value.name: value.doc for value in self.catalogue.enums["Status"].values}
        for name, status in refusals(self.catalogue).items():
            declared = f'export class {name} extends Refused {{ status: "{status}" }}'
            lines += [*comment(docs[status]), declared]
        return lines


def files(catalogue: Catalogue) -> dict[str, str]:
    made = Generator(catalogue)
    modules = {"wire.js": made.wire(), "api.js": made.api(), "api.d.ts": made.declarations()}
    return {f"{FOLDER}/{name}": "\n".join([NOTICE, "", *it, ""]) for name, it in modules.items()}

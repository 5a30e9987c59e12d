"""Prints the module _schema.py, given the binary schema that flatc makes of usher.fbs.

Each table becomes a dataclass whose `_kinds` tell the codec how to read and write each slot. What
a number means follows from the conventions in schemas/common.fbs, so new tables need nothing here.
"""

from __future__ import annotations

import struct
import sys
from dataclasses import dataclass
from pathlib import Path

from flatbuffers.table import Table

# BaseType in FlatBuffers' reflection.fbs.
NUMBERS = {2: "bool", 4: "ubyte", 6: "ushort", 8: "uint", 9: "long", 10: "ulong", 11: "float"}
NUMBERS[12] = "double"
STRING, VECTOR, OBJECT = 13, 14, 15

FRAMES = {"Request", "Reply", "Uuid"}
# A vector of one of these two-field tables is a dict.
PAIRS = {"Setting", "Price", "Stage", "AreaCapacity"}

# The annotation and the default of each kind.
PYTHON = {
    "bool": ("bool", "False"),
    "ubyte": ("int", "0"),
    "ushort": ("int", "0"),
    "uint": ("int", "0"),
    "ulong": ("int", "0"),
    "float": ("float", "0.0"),
    "double": ("float", "0.0"),
    "string": ("str", '""'),
    "seat": ("str", '""'),
    "area": ("str", '""'),
    "bytes": ("bytes", 'b""'),
    "uuid": ("UUID", "NO_ID"),
    "amount": ("Decimal", "Decimal(0)"),
    "time": ("datetime | None", "None"),
    "duration": ("timedelta", "timedelta(0)"),
    "states": ("Mapping[str, SeatState]", "field(default_factory=dict)"),
}

HEADER = '''"""The messages and refusals of the protocol.

Made from schemas/*.fbs, which describe each field, by scripts/generate-python. Do not edit.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID

from ._errors import Refused
from ._message import NO_ID, Message, OpenEnum, Request
'''


class Node:
    """A table of reflection.fbs, whose fields are asked for by slot."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.table = Table(data, position + struct.unpack_from("<I", data, position)[0])

    def offset(self, slot: int) -> int:
        return int(self.table.Offset(4 + 2 * slot))

    def number(self, slot: int, code: str, default: int = 0) -> int:
        at = self.offset(slot)
        if not at:
            return default
        number: int = struct.unpack_from("<" + code, self.data, self.table.Pos + at)[0]
        return number

    def text(self, slot: int) -> str:
        return str(self.table.String(self.table.Pos + self.offset(slot)), "utf-8")

    def child(self, slot: int) -> Node:
        return Node(self.data, self.table.Pos + self.offset(slot))

    def children(self, slot: int) -> list[Node]:
        at = self.offset(slot)
        count = self.table.VectorLen(at) if at else 0
        return [Node(self.data, self.table.Vector(at) + 4 * index) for index in range(count)]

    @property
    def name(self) -> str:
        return self.text(0).rpartition(".")[2]


@dataclass
class Field:
    name: str
    kind: str


class Schema:
    def __init__(self, data: bytes) -> None:
        root = Node(data, 0)
        self.objects, self.enum_nodes = root.children(0), root.children(1)
        self.enums = {
            node.name: {value.name: value.number(1, "q") for value in node.children(1)}
            for node in self.enum_nodes
        }
        self.operations, self.answers = self.enums.pop("Operation"), self.enums.pop("Answer")
        tables = [node for node in self.objects if node.name not in FRAMES]
        self.tables = {node.name: self.fields(node) for node in tables}
        self.attributes = {
            node.name: {pair.name: pair.text(1) for pair in node.children(5)} for node in tables
        }
        self.results: set[str] = set()
        for name in self.answers:
            self.note_result(name)

    def note_result(self, name: str) -> None:
        if name in self.tables and name not in self.results:
            self.results.add(name)
            for field in self.tables[name]:
                self.note_result(field.kind.strip("[]{}"))

    def fields(self, table: Node) -> list[Field]:
        fields = []
        for node in sorted(table.children(1), key=lambda node: node.number(2, "H")):
            if node.number(4, "q") or node.number(5, "d") or node.number(6, "B"):
                sys.exit(f"{table.name}.{node.name}: defaults and deprecation are not supported")
            base, element = node.child(1).number(0, "b"), node.child(1).number(1, "b")
            index = node.child(1).number(2, "i", -1)
            if base == VECTOR:
                kind = vector_kind(node.name, self.kind(node.name, element, index))
            else:
                kind = self.kind(node.name, base, index)
                kind += "?" if base in NUMBERS and node.number(11, "B") else ""
            fields.append(Field(node.name.removesuffix("_ms"), kind))
        return fields

    def kind(self, name: str, base: int, index: int) -> str:
        if base == STRING:
            return "string"
        if base == OBJECT:
            return self.objects[index].name.replace("Uuid", "uuid")
        if index >= 0:
            return f"{self.enum_nodes[index].name}:{NUMBERS[base]}"
        if NUMBERS[base] == "long":
            return {"_at": "time", "_ms": "duration"}.get(name[-3:], "amount")
        return "area" if name == "area" else NUMBERS[base]

    def python(self, kind: str) -> tuple[str, str]:
        inner = kind[1:-1]
        if kind.endswith("?"):
            return self.python(kind[:-1])[0] + " | None", "None"
        if kind.startswith("["):
            return f"Sequence[{inner if inner in self.tables else self.python(inner)[0]}]", "()"
        if kind.startswith("{"):
            value = self.python(self.tables[inner][1].kind)[0]
            return f"Mapping[str, {value}]", "field(default_factory=dict)"
        if ":" in kind:
            enum = kind.partition(":")[0]
            return enum, f"{enum}.{next(iter(self.enums[enum]))}"
        return (f"{kind} | None", "None") if kind in self.tables else PYTHON[kind]

    def table_lines(self, name: str) -> list[str]:
        operation = name in self.operations
        base = f"Request[{self.attributes[name]['answer']}]" if operation else "Message"
        lines = ["@dataclass(frozen=True)", f"class {name}({base}):"]
        for field in self.tables[name]:
            annotation, default = self.python(field.kind)
            if name not in self.results:
                annotation = annotation.replace("UUID", "UUID | str")
                annotation = annotation.replace("Decimal", "Decimal | str")
            secret = field.name == "token"
            default = f"field(default={default}, repr=False)" if secret else default
            lines.append(f"    {field.name}: {annotation} = {default}")
        kinds = " ".join(field.kind for field in self.tables[name])
        lines += ["", f'    _kinds = "{kinds}"' + "  # noqa: E501" * (len(kinds) > 85)]
        if operation:
            lines += [
                f"    _number = {self.operations[name]}",
                f"    _role = Role.{self.attributes[name]['role']}",
                f"    _changes = {'reads' not in self.attributes[name]}",
                f"    _answer = {self.attributes[name]['answer']}",
            ]
        elif name in self.answers:
            lines.append(f"    _number = {self.answers[name]}")
        return lines

    def module(self) -> str:
        refusals = {name.title().replace("_", ""): name for name in list(self.enums["Status"])[1:]}
        # Answers come first, since operations name them as they are defined.
        tables = sorted(self.tables, key=lambda name: (name in self.operations, name))
        public = sorted({*self.enums, *tables, *refusals} - PAIRS - {"Hello", "Welcome"})
        if clashes := set(refusals) & {*tables, *self.enums}:
            sys.exit(f"a status and a type would share the name {clashes.pop()}")
        lines = [HEADER, f"__all__ = {public}"]
        for name, values in self.enums.items():
            lines.append(f"class {name}(OpenEnum):")
            lines += [f"    {key} = {value}" for key, value in values.items()]
        for name in tables:
            lines += self.table_lines(name)
        for name, status in refusals.items():
            lines += [f"class {name}(Refused):", f"    status = Status.{status}"]
        lines.append(f"REFUSALS = {{kind.status: kind for kind in ({', '.join(refusals)})}}")
        return "\n".join(lines)


def vector_kind(name: str, element: str) -> str:
    if element == "ubyte":
        return {"states": "states", "changed_states": "[SeatState:ubyte]"}.get(name, "bytes")
    if element == "amount" and name == "stages":
        return "[time]"
    if element == "uint" and name.endswith("seats"):
        return "[seat]"
    return f"{{{element}}}" if element in PAIRS else f"[{element}]"


if __name__ == "__main__":
    print(Schema(Path(sys.argv[1]).read_bytes()).module())

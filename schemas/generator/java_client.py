"""The Java client's records, builders, refusals and methods.

Each record writes and reads itself slot by slot, through Encoder.java and Decoder.java.
"""

from __future__ import annotations

import html
import re
import textwrap
from typing import NamedTuple

from catalogue import Catalogue, CatalogueError, Enum, Field, Table
from client_rules import camel_case, is_filter, listed_field, method_name, refusals, tables_within

PACKAGE = "client/java/src/main/java/usher/client"
# A list of one of these two-field tables is a Map.
PAIRS = {"Setting", "Price", "Stage", "AreaCapacity", "SeatMove"}
# The client sends these itself, or has a method of its own that fetches all their pages.
NO_METHOD = {"Hello", "GetPlan", "GetSeatPrices"}
# With only what the schema marks as required, these would do nothing, or concern every ticket.
NO_SHORT_METHOD = set("ImportPlan UpdateShowing Swap StepOut Exchange Transfer GiveBack".split())
NO_SHORT_METHOD |= {"Reclaim"}
# The hand-written code completes these after they have come.
COPIED_WITH = {"Plan.seats", "SeatMap.states", "SeatMapUpdate.map"}
# Left out, it would record a payment of zero under the real one's reference, for good.
NEEDED = {"Sell.amount"}
# A record's component cannot have these names.
RESERVED = set("class default extends final import new package public switch wait".split())
WIDTHS = dict(bool=1, ubyte=1, ushort=2, uint=4, float=4, long=8, ulong=8, double=8)
BOXED = dict(boolean="Boolean", int="Integer", long="Long", float="Float", double="Double")
# These say which plan and currency the other fields mean, so they are written first.
CONTEXT = ("season", "showing", "showings", "plan", "currency", "payment")
IMPORTS = {
    "java.math": "BigDecimal",
    "java.time": "Duration Instant",
    "java.util": "List Map UUID",
    "java.util.concurrent": "CompletableFuture",
    "java.util.function": "Consumer",
    "java.util.stream": "Stream",
    "usher.client.UsherException": "Refused",
    "usher.client.internal": "Checks Pages",
}


class Form(NamedTuple):
    """A value in Java. `read` has {} for its position, and `write` for its slot and itself."""

    type: str
    default: str
    read: str
    write: str


# By unit, or else by kind. ZERO says whether a zero is sent.
FORMS = {
    "bool": Form("boolean", "", "in.bool({})", "bool({}, ZERO)"),
    "ulong": Form("long", "", "in.ulong({})", "ulong({}, ZERO)"),
    "float": Form("float", "", "in.float32({})", "real({}, 4, ZERO)"),
    "double": Form("double", "", "in.float64({})", "real({}, 8, ZERO)"),
    "string": Form("String", '""', "in.text({})", "string({})"),
    "uuid": Form("UUID", "", "in.uuid({})", "uuid({})"),
    "money": Form("BigDecimal", "BigDecimal.ZERO", "in.amount({})", "amount({}, ZERO)"),
    "time": Form("Instant", "", "in.time({})", "time({}, ZERO)"),
    "duration": Form("Duration", "Duration.ZERO", "in.duration({})", "duration({}, ZERO)"),
    "seat": Form("String", "", "in.seat({})", ""),
    "area": Form("String", "", "in.area({})", ""),
    "seat_state": Form("SeatState", "", "SeatState.of(in.number({}, 1))", ""),
    "seat_states": Form("Map<String, SeatState>", "", "in.states({})", ""),
}


def name_of(field: Field) -> str:
    is_duration = field.get("unit") == "duration"
    name = camel_case(field.name.removesuffix("_ms") if is_duration else field.name)
    suffix = "Time" if is_duration else "Id" if field.kind == "uuid" else "Value"
    return name + suffix * (name in RESERVED)


def slot_of(field: Field) -> int:
    """The catalogue has its offset in the vtable."""
    return (field.slot - 4) // 2


def is_order(field: Field) -> bool:
    """Whether it names an order that exists."""
    return (field.name, field.get("arg")) == ("order", "subject")


def element_form(catalogue: Catalogue, field: Field) -> Form:
    of, width = field.of, WIDTHS.get(field.kind, 4)
    if field.kind == "table":
        return Form(of, "", f"in.table({{}}, {of}::read)", f"table({{}}, {of}::write)")
    if of:
        first = f"{of}.{catalogue.enums[of].values[0].name.upper()}"
        return Form(of, first, f"{of}.of(in.number({{}}, {width}))", f"choice({{}}, {width}, ZERO)")
    number = Form("int", "", f"in.number({{}}, {width})", f"number({{}}, {width}, ZERO)")
    return FORMS.get(field.get("unit", field.kind), FORMS.get(field.kind, number))


def form_of(catalogue: Catalogue, field: Field) -> Form:
    one, unit = element_form(catalogue, field), field.get("unit")
    boxed = BOXED.get(one.type, one.type)
    if field.is_optional and field.kind != "table":
        read = "{0} == 0 ? null : " + one.read.replace("{}", "{0}")
        return Form(boxed, "", read, one.write.replace("ZERO", "true"))
    if not field.is_list or unit == "seat_states":
        return one._replace(write=one.write.replace("ZERO", "false"))
    if field.of in PAIRS:
        value = form_of(catalogue, catalogue.tables[field.of].fields[1])
        read = f"in.map({{}}, at -> {value.read.format('at')})"
        write = f"map({{}}, (pair, value) -> pair.{value.write.format('1, value')})"
        return Form(f"Map<String, {BOXED.get(value.type, value.type)}>", "Map.of()", read, write)
    if field.kind == "ubyte" and not unit:
        return Form("byte[]", "", "in.raw({})", "")
    read = f"in.list({{}}, {WIDTHS.get(field.kind, 4)}, at -> {one.read.format('at')})"
    write = "seats({})" if unit == "seat" else "strings({})" if field.kind == "string" else ""
    if field.kind == "table":
        read, write = (text.replace("table(", "tables(") for text in (one.read, one.write))
    return Form(f"List<{boxed}>", "List.of()", read, write)


def wrap(text: str, depth: int) -> list[str]:
    """One statement or declaration. It breaks only where there is a ¦, which is else dropped."""
    lines = ["  " * depth]
    for part in text.split("¦"):
        if len(lines[-1] + part) > 100 and lines[-1].strip():
            lines[-1:] = [lines[-1].rstrip(), "  " * (depth + 2)]
        lines[-1] += part
    return lines


def as_code(quoted: re.Match[str]) -> str:
    return f"{{@code {camel_case(quoted[1])}}}"


def javadoc(paragraphs: list[str], depth: int) -> list[str]:
    texts = [html.escape(text, quote=False).replace("*/", "*&#47;") for text in paragraphs if text]
    texts = [re.sub("`(.+?)`", as_code, text) for text in texts]
    lines = [line for text in texts for line in textwrap.wrap(text, 93 - 2 * depth)]
    lines = (
        [f"/** {lines[0]} */"] if len(lines) == 1 else ["/**", *(f" * {x}" for x in lines), " */"]
    )
    return ["  " * depth + line for line in lines] if texts else []


def source(name: str, doc: str, declaration: str, body: list[str]) -> tuple[str, str]:
    code = re.sub(r"/\*\*.*?\*/", "", "\n".join(body), flags=re.S)
    imports = [
        f"import {package}.{each};"
        for package, names in IMPORTS.items()
        for each in names.split()
        if re.search(rf"\b{each}\b", code)
    ]
    imports += ["import usher.client.Messages.*;"] * (name != "Messages")
    lines = [
        "// Made from schemas/*.fbs by scripts/generate. Do not edit.",
        "package usher.client;",
    ]
    lines += ["", *sorted(imports), "", *javadoc([doc], 0), f"{declaration} {name} {{", *body, "}"]
    return f"{PACKAGE}/{name}.java", "\n".join(lines) + "\n"


def enum_source(enum: Enum) -> list[str]:
    lines = ["", *javadoc([" ".join(enum.doc)], 1), f"  public enum {enum.name} {{"]
    for value in enum.values:
        lines += [*javadoc([" ".join(value.doc)], 2), f"    {value.name.upper()},"]
    return lines + [
        "    /** Any that a later release has added. */",
        "    UNRECOGNIZED;",
        "",
        f"    private static final {enum.name}[] ALL = values();",
        "",
        f"    static {enum.name} of(int code) {{ return ALL[Math.min(code, ALL.length - 1)]; }}",
        "  }",
    ]


def writer(catalogue: Catalogue, table: Table) -> list[str]:
    slots = {field.name: slot_of(field) for field in table.fields}
    first, rest, last = ["out.begin()"], [], []
    for field in table.fields:
        given, form = f"{slot_of(field)}, {name_of(field)}", form_of(catalogue, field)
        if field.name in CONTEXT or is_order(field):
            first.append(f"{field.name}({given})")
        elif field.name == "plan_id":
            last.append(f"planId({given})")
        elif field.name == "wait_ms":
            rest.append(f"waitTime({given})")
        elif field.name == "amount" and "reported_amount" in slots:
            rest.append(f"paid({given}, {slots['reported_amount']}, reportedAmount)")
        elif not form.write:
            raise CatalogueError(f"{table.name}.{field.name}: Encoder.java cannot write its type")
        elif field.name != "reported_amount":
            rest.append(form.write.format(given))
    first += ["adds(name, plan, priceList, venue)"] * (table.name == "AddShowing")
    calls = "¦.".join([*first, *rest, *last, "end()"])
    return ["", "    int write(Encoder out) {", *wrap(f"return {calls};", 3), "    }"]


def reader(catalogue: Catalogue, table: Table) -> list[str]:
    notes = dict(currency="noteCurrency", plan_id="notePlan")
    values = [form_of(catalogue, f).read.format(f"in.at({slot_of(f)})") for f in table.fields]
    return [
        "",
        f"    static {table.name} read(Decoder in) {{",
        *(f"      in.{notes[f.name]}({slot_of(f)});" for f in table.fields if f.name in notes),
        *wrap(f"return new {table.name}({', ¦'.join(values)});", 3),
        "    }",
    ]


def setters(catalogue: Catalogue, table: Table, field: Field) -> list[str]:
    name, java_type = name_of(field), form_of(catalogue, field).type
    check = "list" if java_type.startswith("List") else "map" if field.is_list else "given"
    check = "filter" if is_filter(table, field) else check
    value = "value" if java_type in BOXED else f'Checks.{check}("{name}", value)'
    is_new = field.get("arg") == "new_id"
    doc = " ".join(field.doc + ["It is random unless set, and makes a resend safe."] * is_new)
    lines = javadoc([doc], 3)
    lines += wrap(
        f"public Builder {name}({java_type} value) {{ ¦{name} = {value}; return this; }}", 3
    )
    if java_type.startswith("List"):
        spread = f"{java_type[5:-1]}... values"
        lines += wrap(f"public Builder {name}({spread}) {{ ¦return {name}(List.of(values)); }}", 3)
    return lines


def builder(catalogue: Catalogue, table: Table) -> list[str]:
    lines = ["", "    public static Builder builder() { return new Builder(); }"]
    lines += ["", "    public static final class Builder {"]
    values = []
    for field in table.fields:
        name, form = name_of(field), form_of(catalogue, field)
        default, value = f" = {form.default}" * bool(form.default), name
        if f"{table.name}.{field.name}" in NEEDED:
            default, value = "", f'Checks.needed("{table.name}.{name}", {name})'
        elif field.get("arg") == "new_id":
            value = f"{name} == null ? UUID.randomUUID() : {name}"
        lines.append(f"      private {form.type} {name}{default};")
        values.append(value)
    lines += ["", "      private Builder() {}", ""]
    lines += [line for field in table.fields for line in setters(catalogue, table, field)]
    made = f"new {table.name}({', ¦'.join(values)})"
    return lines + ["", *wrap(f"public {table.name} build() {{ ¦return {made}; }}", 3), "    }"]


def check_currency(catalogue: Catalogue, operation: Table) -> None:
    """Without a field that leads to a currency, yen would be sent a hundredfold."""
    tables = [catalogue.tables[name] for name in tables_within(catalogue, [operation.name])]
    fields = [field for table in tables for field in table.fields]
    if any(field.get("unit") == "money" for field in fields) and not any(
        field.name in ("currency", "showing", "showings") or is_order(field) for field in fields
    ):
        raise CatalogueError(f"{operation.name}: Encoder.java cannot tell its amounts' currency")


def row_of(catalogue: Catalogue, operation: Table) -> list[str]:
    answer, number = operation.get("answer"), catalogue.operations.index(operation) + 1
    facts = (
        f"{number}, Role.{operation.get('role').upper()}, {str(not operation.has('reads')).lower()}"
    )
    codec = f"(it, out) -> (({operation.name}) it).write(out), ¦{answer}.NUMBER, ¦{answer}::read"
    return [
        *wrap(
            f"private static final Operation<{answer}> ROW = ¦new Operation<>({facts}, ¦{codec});",
            2,
        ),
        "",
        f"    @Override public Operation<{answer}> operation() {{ return ROW; }}",
    ]


def record(catalogue: Catalogue, table: Table, is_sent: bool, is_read: bool) -> list[str]:
    name, names = table.name, [name_of(field) for field in table.fields]
    types = [form_of(catalogue, field).type for field in table.fields]
    notes = [f"@param {name_of(f)} {' '.join(f.doc)}" for f in table.fields if f.doc and is_read]
    head = f"{'public ' * (name not in ('Hello', 'Welcome'))}record {name}"
    head += f"({', ¦'.join(map(' '.join, zip(types, names)))}) ¦"
    body = []
    answers = [value.name for value in catalogue.enums["Answer"].values]
    if name in answers:
        body.append(f"    static final int NUMBER = {answers.index(name) + 1};")
    if table in catalogue.operations:
        check_currency(catalogue, table)
        head += f"implements Request<{table.get('answer')}> "
        body += row_of(catalogue, table)
    body += builder(catalogue, table) if is_sent or name == "Refusal" else []
    body += writer(catalogue, table) if is_sent else []
    body += reader(catalogue, table) if is_read else []
    for each, java_type in zip(names, types):
        if f"{name}.{each}" in COPIED_WITH:
            copy = (
                f"with{each.title()}({java_type} {each}) {{ ¦return new {name}({', '.join(names)})"
            )
            body += ["", *wrap(f"{name} {copy}; }}", 2)]
    doc = javadoc([" ".join(table.doc), *notes], 1)
    return ["", *doc, *wrap(head.removesuffix("¦") + "{", 1), *body[not body[0] :], "  }"]


def messages_source(catalogue: Catalogue) -> tuple[str, str]:
    sent = tables_within(catalogue, [operation.name for operation in catalogue.operations])
    read = tables_within(catalogue, [value.name for value in catalogue.enums["Answer"].values])
    tables = [catalogue.tables[name] for name in sorted((sent | read) - PAIRS)]
    used = {field.of for table in tables for field in table.fields} | {"Status", "SeatState"}
    lines = ["  private Messages() {}"]
    for name in sorted(used & set(catalogue.enums)):
        lines += enum_source(catalogue.enums[name])
    for table in tables:
        lines += record(catalogue, table, table.name in sent, table.name in read)
    doc = "The requests and answers. An absent time, id or table is null; text and lists never are."
    return source("Messages", doc, "public final class", lines)


def refusals_source(catalogue: Catalogue) -> tuple[str, str]:
    statuses = {value.name: (n, value) for n, value in enumerate(catalogue.enums["Status"].values)}
    classes, cases = [], []
    for name, status in refusals(catalogue).items():
        number, value = statuses[status]
        cases.append(f"      case {number} -> new {name}(facts);")
        classes += ["", *javadoc([" ".join(value.doc)], 1)]
        classes.append(f"  public static final class {name} extends Refused {{")
        classes += [f"    public {name}(Refusal facts) {{ super({number}, facts); }}", "  }"]
    lines = ["  private Refusals() {}", "", "  static Refused of(int code, Refusal facts) {"]
    lines += ["    return switch (code) {", *cases, "      default -> new Refused(code, facts);"]
    declaration = '@SuppressWarnings("serial")\npublic final class'
    lines += ["    };", "  }", *classes]
    return source("Refusals", "The exception for each status.", declaration, lines)


def plain_fields(catalogue: Catalogue, operation: Table) -> list[Field] | None:
    """The parameters of its short method, or None if nothing short would be of use."""
    is_payment = any(field.name == "payment" and field.is_required for field in operation.fields)
    fields = [
        field
        for field in operation.fields
        if field.is_required or (is_payment and field.name in ("amount", "currency"))
    ]
    items = [field for field in operation.fields if field.name == "items"]
    fields += [field for field in items if not is_filter(operation, field)]
    if not fields:
        return [] if not operation.fields or listed_field(catalogue, operation) else None
    return None if operation.name in NO_SHORT_METHOD else fields


def methods(catalogue: Catalogue, operation: Table, is_async: bool) -> list[str]:
    name, request, answer = (
        camel_case(method_name(operation)),
        operation.name,
        operation.get("answer"),
    )
    listed = None if is_async else listed_field(catalogue, operation)
    gives = (
        f"CompletableFuture<{answer}>" if is_async else f"Stream<{listed.of}>" if listed else answer
    )
    doc = ["", *javadoc([" ".join(operation.doc)], 1)]
    filled = f"Checks.filled({request}.builder(), request)"
    lines = []
    if (plain := plain_fields(catalogue, operation)) is not None:
        parameters = [f"{form_of(catalogue, f).type} {name_of(f)}" for f in plain]
        signature = re.sub("List<Item> items$", "Item... items", ", ¦".join(parameters))
        given = "".join(f"¦.{name_of(f)}({name_of(f)})" for f in plain)
        short = f"{name}(all -> {{}})" if listed else f"call({request}.builder(){given}¦.build())"
        lines += [*doc, *wrap(f"default {gives} {name}({signature}) {{", 1)]
        lines += [*wrap(f"return {short};", 2), "  }"]
    if len(operation.fields) > len(plain or ()):
        lines += [
            *doc,
            *wrap(f"default {gives} {name}(¦Consumer<{request}.Builder> request) {{", 1),
        ]
        if listed:
            page = "after -> call(query.after(after).build()), "
            page += f"¦{answer}::next, ¦{answer}::{name_of(listed)}"
            lines.append(f"    var query = {filled};")
            lines += [*wrap(f"return Pages.listing(query.build().after(), ¦{page});", 2), "  }"]
        else:
            lines += [f"    return call({filled}.build());", "  }"]
    return lines


def operations_source(catalogue: Catalogue, is_async: bool) -> tuple[str, str]:
    lines = ["  /** Sends any request, and gives its answer. */"]
    lines.append(f"  <A> {'CompletableFuture<A>' if is_async else 'A'} call(Request<A> request);")
    for operation in catalogue.operations:
        lines += [] if operation.name in NO_METHOD else methods(catalogue, operation, is_async)
    if is_async:
        doc = "The operations, giving futures. A listing gives one page."
        return source("AsyncUsherOperations", doc, "public interface", lines)
    doc = "The operations, blocking. A listing gives a stream, which fetches pages as it is read."
    return source("UsherOperations", doc, "public interface", lines)


def files(catalogue: Catalogue) -> dict[str, str]:
    interfaces = [operations_source(catalogue, is_async) for is_async in (False, True)]
    return dict([messages_source(catalogue), refusals_source(catalogue), *interfaces])

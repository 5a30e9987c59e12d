"""The C++ of the protocol: a struct, a view and a writer for each table, and the code between."""

from __future__ import annotations

from collections.abc import Iterator

from catalogue import Catalogue, Enum, Field, Table

Lines = Iterator[str]

SIZES = dict(bool=1, ubyte=1, ushort=2, uint=4, long=8, ulong=8, float=4, double=8, uuid=16)
TYPES = dict(bool="bool", float="float", double="double", uuid="Uuid", string="std::string")
TYPES |= {kind: f"std::uint{SIZES[kind] * 8}_t" for kind in ("ubyte", "ushort", "uint", "ulong")}
TYPES["long"] = "std::int64_t"


def cpp_file(namespace: str, includes: str, body: Lines, is_header: bool = True) -> str:
    lines = ["// Generated from the schema. Do not edit.", "#pragma once" * is_header, ""]
    lines += [f"#include {name}" for name in includes.split()]
    lines += ["", f"namespace usher::{namespace} {{", *body, "", f"}}  // namespace {namespace}"]
    return "\n".join(lines) + "\n"


def element_type(field: Field) -> str:
    return field.of or TYPES[field.kind]


def member_type(field: Field) -> str:
    wrapper = "std::vector" if field.is_list else "std::optional" if field.is_optional else ""
    return f"{wrapper}<{element_type(field)}>" if wrapper else element_type(field)


def is_inline(field: Field) -> bool:
    """Whether its value lies in the table itself, and not behind an offset."""
    return field.kind in SIZES and not field.is_list


def enum_lines(enum: Enum) -> Lines:
    yield from ["", *(f"// {line}" for line in enum.doc)]
    yield f"enum class {enum.name} : {TYPES[enum.kind]} {{"
    for value in enum.values:
        yield from [*(f"  // {line}" for line in value.doc), f"  {value.name},"]
    names = ", ".join(f'"{value.name}"' for value in enum.values)
    yield "};"
    yield f"constexpr std::array<std::string_view, {len(enum.values)}> names_of({enum.name}) {{"
    yield from [f"  return {{{names}}};", "}"]


def struct_lines(catalogue: Catalogue, table: Table) -> Lines:
    name = table.name
    for union in (catalogue.enums[field.of] for field in table.fields if field.kind == "union"):
        members = ",\n    ".join(value.name for value in union.values)
        yield f"\nstruct {union.name}Kinds {{"
        yield f"  using Variant = std::variant<std::monostate,\n    {members}>;\n}};"
        yield f"using {union.name} = LargeVariant<{union.name}Kinds>;"
        yield "\n}  // namespace usher::msg"
        yield f"extern template class usher::LargeVariant<usher::msg::{union.name}Kinds>;"
        yield "namespace usher::msg {"
    yield from ["", f"class {name}View;", f"class {name}Writer;"]
    yield from [*(f"// {line}" for line in table.doc), f"struct {name} {{"]
    for field in table.fields:
        yield from (f"  // {line}" for line in field.doc)
        yield f"  {member_type(field)} {field.name}{{}};"
    yield f'\n  static constexpr std::string_view kName = "{name}";'
    yield from [f"  using View = {name}View;", f"  using Writer = {name}Writer;"]
    if table in catalogue.operations:
        yield f"  using Answer = {table.get('answer')};"
        yield f"  static constexpr Role kRole = Role::{table.get('role')};"
        yield f"  static constexpr Handler kHandler = Handler::{table.get('handler', 'engine')};"
        yield f"  static constexpr bool kOnlyReads = {str(table.has('reads')).lower()};"
    yield f"  bool operator==(const {name}&) const = default;"
    yield "  static void fields([[maybe_unused]] auto& self, [[maybe_unused]] auto&& visit) {"
    for field in table.fields:
        facts = f'"{field.name}", {field.slot}, "{field.argument}"'
        facts += f", Unit::{field.get('unit', 'none')}, JsonForm::{field.get('json', 'plain')}"
        yield f"    visit(FieldInfo{{{facts}}}, self.{field.name});"
    yield from ["  }", "};"]


def message_lines(catalogue: Catalogue) -> Lines:
    tables = catalogue.messages.values()
    yield from ["", *(f"struct {table.name};" for table in tables)]
    for enum in catalogue.enums.values():
        yield from enum_lines(enum) if enum.kind != "union" else ()
    for table in tables:
        yield from struct_lines(catalogue, table)


def view_lines(table: Table) -> Lines:
    yield f"\nclass {table.name}View : public TableView {{\n public:\n  using TableView::TableView;"
    for field in table.fields:
        name, slot, element = field.name, field.slot, element_type(field)
        if field.kind == "union":
            yield f"  std::size_t {name}_type() const {{ return get<std::uint8_t>({slot - 2}); }}"
            yield f"  template <class T>\n  typename T::View {name}_as() const {{"
            yield f"    return typename T::View(get_child({slot}));\n  }}"
            continue
        if field.kind in ("table", "string"):
            view = "std::string_view" if field.kind == "string" else f"{element}View"
            getter = "list" if field.is_list else field.kind
            result = dict(list=f"ListView<{view}>", table=f"std::optional<{view}>", string=view)
            returns, call = result[getter], f"get_{getter}" + f"<{view}>" * (getter != "string")
        elif field.is_list:
            returns, call = f"std::span<const {element}>", f"get_numbers<{element}>"
        else:
            returns, call = member_type(field), f"get{'_optional' * field.is_optional}<{element}>"
        yield f"  {returns} {name}() const {{ return {call}({slot}); }}"
    yield "};"


def writer_lines(table: Table) -> Lines:
    # Every field has a place of its own, the widest first, after the offset of the vtable.
    sizes = {field.slot: SIZES[field.kind] if is_inline(field) else 4 for field in table.fields}
    sizes |= {field.slot - 2: 1 for field in table.fields if field.kind == "union"}
    places, end = {}, 4
    for slot in sorted(sizes, key=lambda slot: -sizes[slot]):
        places[slot], end = end, end + sizes[slot]
    always = {field.slot for field in table.fields if is_inline(field) and not field.is_optional}
    vtable = [4 + 2 * len(sizes), end, *(places[slot] * (slot in always) for slot in sorted(sizes))]

    yield f"\nclass {table.name}Writer : public TableWriter {{\n public:"
    yield f"  explicit {table.name}Writer(FrameBuffer& buffer) : TableWriter(buffer, kVtable) {{}}"
    for field in table.fields:
        name, element, at = field.name, element_type(field), f"{field.slot}, {places[field.slot]}"
        returns, takes, call = "void", f"{element} value", f"put({places[field.slot]}, value)"
        if field.kind == "union":
            tag = f"{field.slot - 2}, {places[field.slot - 2]}, union_type<{element}, T>()"
            yield f"  template <class T>\n  typename T::Writer {name}_as() {{"
            yield f"    put_optional({tag});\n    return put_table<typename T::Writer>({at});\n  }}"
            continue
        if field.kind == "table" and field.is_list:
            returns, takes = f"ListWriter<{element}Writer>", "std::size_t count"
            call = f"return put_list<{element}Writer>({at}, count)"
        elif field.kind == "table":
            returns, takes = f"{element}Writer", ""
            call = f"return put_table<{element}Writer>({at})"
        elif field.is_list:
            takes = f"std::span<const {element}> values"
            call = f"put_{'strings' if field.kind == 'string' else 'numbers'}({at}, values)"
        elif field.kind == "string":
            takes, call = "std::string_view value", f"put_string({at}, value)"
        elif field.is_optional:
            call = f"put_optional({at}, value)"
        yield f"  {returns} {name}({takes}) {{ {call}; }}"
    yield f"\n private:\n  static constexpr std::array<VtableSlot, {len(vtable)}> kVtable{{"
    yield f"      {', '.join(map(str, vtable))}}};\n}};"


def copy_lines(catalogue: Catalogue, table: Table) -> Lines:
    reads, writes = [], []
    for field in table.fields:
        name = field.name
        if field.kind == "union":
            members = list(enumerate((value.name for value in catalogue.enums[field.of].values), 1))
            reads.append(f"switch (in.{name}_type()) {{")
            writes.append(f"switch (in.{name}.index()) {{")
            for number, member in members:
                view, writer = f"in.{name}_as<{member}>()", f"out.{name}_as<{member}>()"
                reads.append(f"  case {number}: read({view}, reuse<{member}>(out.{name})); break;")
                writes.append(f"  case {number}: write(get<{number}>(in.{name}), {writer}); break;")
            reads += [f"  default: out.{name} = {{}};", "}"]
            writes += ["  default: break;", "}"]
            continue
        reads.append(f"read(in.{name}(), out.{name});")
        if field.kind == "table" and field.is_list:
            writes.append(f"write(in.{name}, out.{name}(in.{name}.size()));")
        elif field.kind == "table":
            writes.append(f"if (in.{name}) write(*in.{name}, out.{name}());")
        elif field.is_optional:
            writes.append(f"if (in.{name}) out.{name}(*in.{name});")
        else:
            writes.append(f"out.{name}(in.{name});")
    source, target = (" in", " out") if table.fields else ("", "")
    yield f"\ninline void read({table.name}View{source}, {table.name}&{target}) {{"
    yield from [*(f"  {line}" for line in reads), "}"]
    yield f"inline void write(const {table.name}&{source}, {table.name}Writer{target}) {{"
    yield from [*(f"  {line}" for line in writes), "}"]


def operation_lines(catalogue: Catalogue) -> Lines:
    yield "\ninline constexpr std::array kOperations{"
    for table in catalogue.operations:
        route = table.get("route").split()
        by_showing = route[0] == "showing"
        yield f'    OperationInfo{{"{table.name}", Role::{table.get("role")},'
        yield f"        {table.name}::kOnlyReads, {table.name}::kHandler,"
        yield f"        {str(by_showing).lower()}, ShardRoute::{[*route, 'first'][by_showing]},"
        yield f"        Status::{table.get('unknown', 'ok')}}},"
    yield "};"


def rule_lines(catalogue: Catalogue) -> Lines:
    for table in (one for one in catalogue.operations if not one.has("handler")):
        takes, answer = f"const State&, const msg::{table.name}&", table.get("answer")
        if not table.has("reads"):
            yield f"Verdict decide({takes}, const Context&);"
        venues = "msg::VenueScope venues, " * (table.get("venues") == "filtered")
        if answer != "Order":
            yield f"Answered answer({takes}, Instant now, {venues}msg::{answer}& out);"


def files(catalogue: Catalogue) -> dict[str, str]:
    tables = catalogue.messages.values()
    views = (line for table in tables for line in view_lines(table))
    writers = (line for table in tables for line in writer_lines(table))
    copies = (line for table in tables for line in copy_lines(catalogue, table))
    standard = "<array> <cstdint> <optional> <string> <string_view> <variant> <vector>"
    return {
        "schemas/messages.hpp": cpp_file(
            "msg",
            f'{standard} "base/uuid.hpp" "schemas/cpp/attributes.hpp"',
            message_lines(catalogue),
        ),
        "schemas/views.hpp": cpp_file("msg", '"schemas/cpp/table_view.hpp"', views),
        "schemas/writers.hpp": cpp_file("msg", '"schemas/cpp/table_writer.hpp"', writers),
        "schemas/copies.hpp": cpp_file("msg", '"schemas/cpp/field_copies.hpp"', copies),
        "schemas/operations.hpp": cpp_file(
            "msg", '"schemas/cpp/codec.hpp"', operation_lines(catalogue)
        ),
        "engine/rules.hpp": cpp_file(
            "engine", '"engine/requests/verdict.hpp"', rule_lines(catalogue)
        ),
    }

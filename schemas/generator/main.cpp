// Turns the wire schema into plain C++ structs, so that each message is written down once and
// code outside schemas/ needs no FlatBuffers header.
//
// Usage: generate_messages SCHEMA OUTPUT

#include <exception>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>
#include <fmt/format.h>

namespace {

namespace fb = flatbuffers;

class Generator {
 public:
  std::string generate(const fb::Parser& parser) {
    text_ =
        "// Generated from the schema. Do not edit.\n#pragma once\n\n"
        "#include <array>\n#include <cstdint>\n#include <optional>\n#include <string>\n"
        "#include <string_view>\n#include <variant>\n#include <vector>\n\n"
        "#include \"base/uuid.hpp\"\n\n"
        "// The codec sets this, to have each walk of the fields inlined.\n"
        "#ifndef USHER_FIELDS_ATTRIBUTES\n#define USHER_FIELDS_ATTRIBUTES\n#endif\n\nnamespace "
        "usher::msg {\n\n";
    for (const fb::StructDef* table : parser.structs_.vec) {
      if (!table->fixed) text_ += fmt::format("struct {};\n", table->name);
    }
    for (const fb::EnumDef* definition : parser.enums_.vec) {
      if (!definition->is_union) write_enum(*definition);
    }
    for (const fb::StructDef* table : parser.structs_.vec) write_table(*table);
    return text_ + "\n}  // namespace usher::msg\n";
  }

 private:
  static std::string comment(const std::vector<std::string>& lines, const char* indent) {
    std::string text;
    for (const std::string& line : lines) text += fmt::format("{}//{}\n", indent, line);
    return text;
  }

  static std::string scalar_name(fb::BaseType type) {
    if (type == fb::BASE_TYPE_BOOL) return "bool";
    if (fb::IsFloat(type)) return type == fb::BASE_TYPE_FLOAT ? "float" : "double";
    return fmt::format("std::{}int{}_t", fb::IsUnsigned(type) ? "u" : "", fb::SizeOf(type) * 8);
  }

  // Also writes the type's definition, if that has not been done.
  std::string type_name(const fb::Type& type) {
    if (fb::IsString(type)) return "std::string";
    if (fb::IsVector(type)) return fmt::format("std::vector<{}>", type_name(type.VectorType()));
    if (type.struct_def != nullptr) {
      write_table(*type.struct_def);
      return type.struct_def->name;
    }
    if (type.enum_def == nullptr) return scalar_name(type.base_type);
    if (type.enum_def->is_union) write_union(*type.enum_def);
    return type.enum_def->name;
  }

  void write_enum(const fb::EnumDef& definition) {
    std::string values;
    std::vector<std::string> names;
    for (const fb::EnumVal* value : definition.Vals()) {
      if (value->GetAsUInt64() != names.size()) {
        throw std::runtime_error(definition.name + " must count from 0 without gaps");
      }
      values += fmt::format("{}  {},\n", comment(value->doc_comment, "  "), value->name);
      names.push_back(value->name);
    }
    text_ += fmt::format(
        "\n{0}enum class {1} : {2} {{\n{3}}};\n"
        "constexpr std::array<std::string_view, {4}> names_of({1}) {{ return {{\"{5}\"}}; }}\n",
        comment(definition.doc_comment, ""), definition.name,
        scalar_name(definition.underlying_type.base_type), values, names.size(),
        fmt::join(names, "\", \""));
  }

  void write_union(const fb::EnumDef& definition) {
    if (!written_.insert(definition.name).second) return;
    std::string members = "std::monostate";
    for (const fb::EnumVal* value : definition.Vals()) {
      if (value->IsNonZero()) members += ", " + type_name(value->union_type);
    }
    text_ += fmt::format("\nusing {} = std::variant<{}>;\n", definition.name, members);
  }

  void write_table(const fb::StructDef& table) {
    if (table.fixed && table.name != "Uuid") {
      throw std::runtime_error(table.name + " must be a table: a struct could never grow");
    }
    if (table.fixed || !written_.insert(table.name).second) return;
    std::string members;
    std::string visits;
    for (const fb::FieldDef* field : table.fields.vec) {
      const fb::Type& type = field->value.type;
      if (field->deprecated || type.base_type == fb::BASE_TYPE_UTYPE) continue;
      const bool optional = field->IsScalarOptional() ||
                            (type.base_type == fb::BASE_TYPE_STRUCT && !type.struct_def->fixed);
      if (!optional && std::stod(field->value.constant) != 0) {
        throw std::runtime_error(table.name + "." + field->name + " must default to zero");
      }
      const std::string name = type_name(type);
      members += fmt::format("{}  {} {}{{}};\n", comment(field->doc_comment, "  "),
                             optional ? "std::optional<" + name + ">" : name, field->name);
      visits +=
          fmt::format("    visit(\"{0}\", {1}, self.{0});\n", field->name, field->value.offset);
    }
    std::string traits =
        fmt::format("  static constexpr std::string_view kName = \"{}\";\n", table.name);
    if (const fb::Value* role = table.attributes.Lookup("role")) {
      const fb::Value* answer = table.attributes.Lookup("answer");
      if (answer == nullptr) throw std::runtime_error(table.name + " has a role but no answer");
      traits += fmt::format(
          "  static constexpr Role kRole = Role::{};\n  using Answer = {};\n"
          "  static constexpr bool kOnlyReads = {};\n",
          role->constant, answer->constant, table.attributes.Lookup("reads") != nullptr);
    }
    text_ += fmt::format(
        "\n{0}struct {1} {{\n{2}\n{3}  bool operator==(const {1}&) const = default;\n"
        "  // Calls visit(name, offset in the vtable, field) for each field.\n"
        "  USHER_FIELDS_ATTRIBUTES\n"
        "  static void fields([[maybe_unused]] auto& self, [[maybe_unused]] auto&& visit) {{\n"
        "{4}  }}\n}};\n",
        comment(table.doc_comment, ""), table.name, members, traits, visits);
  }

  std::string text_;
  std::set<std::string> written_;
};

void generate_file(const std::string& schema, const std::string& output) {
  std::string source;
  if (!fb::LoadFile(schema.c_str(), false, &source)) {
    throw std::runtime_error("cannot read " + schema);
  }
  const std::string folder = fb::StripFileName(schema);
  std::vector<const char*> include_paths{folder.c_str(), nullptr};
  fb::IDLOptions options;
  options.lang_to_generate = fb::IDLOptions::kCpp;
  fb::Parser parser(options);
  if (!parser.Parse(source.c_str(), include_paths.data(), schema.c_str())) {
    throw std::runtime_error(parser.error_);
  }
  if (!fb::SaveFile(output.c_str(), Generator().generate(parser), false)) {
    throw std::runtime_error("cannot write " + output);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: generate_messages SCHEMA OUTPUT");
    generate_file(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

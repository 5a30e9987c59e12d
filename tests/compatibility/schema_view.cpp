#include "tests/compatibility/schema_view.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>
#include <fmt/format.h>

#include "base/check.hpp"

namespace usher::compatibility {
namespace {

namespace fb = flatbuffers;

constexpr std::array<std::string_view, 7> kNotPromised = {
    "message",     "server_version", "resident_bytes", "bytes",
    "total_bytes", "data",           "format_version"};

std::unique_ptr<fb::Parser> parse_schema() {
  constexpr const char* kSchema = USHER_SOURCE_DIR "/schemas/usher.fbs";
  std::array<const char*, 2> folders{USHER_SOURCE_DIR "/schemas", nullptr};
  fb::IDLOptions options;
  options.lang_to_generate = fb::IDLOptions::kCpp;
  options.strict_json = true;
  options.natural_utf8 = true;
  options.size_prefixed = true;
  options.output_default_scalars_in_json = true;
  auto parser = std::make_unique<fb::Parser>(options);
  std::string source;
  USHER_CHECK(fb::LoadFile(kSchema, false, &source));
  USHER_CHECK(parser->Parse(source.c_str(), folders.data(), kSchema));
  return parser;
}

std::string type_name(const fb::Type& type) {
  if (fb::IsVector(type)) return fmt::format("[{}]", type_name(type.VectorType()));
  if (type.struct_def != nullptr) return type.struct_def->name;
  if (type.enum_def != nullptr) return type.enum_def->name;
  return fb::kTypeNames[type.base_type];
}

std::string line_of(const fb::StructDef& table, const fb::FieldDef& field) {
  return fmt::format("{}.{}: {} = {} at {}", table.name, field.name, type_name(field.value.type),
                     field.value.constant, field.value.offset);
}

}  // namespace

Listing list_schema() {
  const auto parser = parse_schema();
  Listing lines;
  for (const fb::StructDef* table : parser->structs_.vec) {
    for (const fb::FieldDef* field : table->fields.vec) lines.insert(line_of(*table, *field));
    if (const fb::Value* role = table->attributes.Lookup("role")) {
      lines.insert(fmt::format("{} needs {} and gives {}", table->name, role->constant,
                               table->attributes.Lookup("answer")->constant));
    }
  }
  for (const fb::EnumDef* kinds : parser->enums_.vec) {
    for (const fb::EnumVal* kind : kinds->Vals()) {
      lines.insert(fmt::format("{}.{} = {} in {} bytes", kinds->name, kind->name,
                               kind->GetAsInt64(), fb::SizeOf(kinds->underlying_type.base_type)));
    }
  }
  return lines;
}

SchemaView::SchemaView(const Listing& known) : parser_(parse_schema()) {
  USHER_CHECK(parser_->SetRootType("usher.wire.Reply"));
  for (fb::StructDef* table : parser_->structs_.vec) {
    std::erase_if(table->fields.vec, [&](fb::FieldDef* field) {
      const bool hidden = !known.contains(line_of(*table, *field)) ||
                          std::ranges::count(kNotPromised, field->name) > 0;
      // The list owns its fields.
      if (hidden) delete field;
      return hidden;
    });
  }
}

SchemaView::~SchemaView() = default;

std::string SchemaView::show_reply(ByteView frame) const {
  std::string text;
  USHER_CHECK(fb::GenerateText(*parser_, frame.data(), &text));
  return text;
}

}  // namespace usher::compatibility

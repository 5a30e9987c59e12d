// JSON Schemas for /openapi.json.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "web/message.hpp"

namespace usher::web {

// "string", "integer", "number" or "boolean".
json::object type_schema(std::string_view type);
json::object time_schema();
json::object uuid_schema();
json::object amount_schema();
json::object array_schema(json::object element);
// An object whose names are not fixed.
json::object map_schema(json::object value);
json::object or_null(json::object schema);

template <class Names>
json::object enum_schema(const Names& names) {
  json::object schema = type_schema("string");
  schema["enum"] = json::array(std::begin(names), std::end(names));
  return schema;
}

// Each is required, unless its name ends with '?'.
using Properties = std::initializer_list<std::pair<std::string_view, json::object>>;
json::object object_schema(Properties properties);
// Adds properties, or replaces those of the same name.
json::object extended(json::object schema, Properties properties);
json::object without(json::object schema, std::initializer_list<std::string_view> names);

// Refers to a message of the protocol by name, such as "Order".
json::object schema_ref(std::string_view name);
// What those names stand for: each message as api::JsonWriter writes it.
const json::object& message_schemas();
// A copy of one of them, to extend.
json::object message_schema(std::string_view name);

}  // namespace usher::web

#include "web/openapi.hpp"

#include <string>
#include <utility>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "schemas/version.hpp"
#include "web/arguments.hpp"
#include "web/schema.hpp"

namespace usher::web {
namespace {

json::object fields_schema(const Route& route, std::span<const api::Field> fields);

json::object only(std::string_view key, json::value value) {
  json::object object;
  object[key] = std::move(value);
  return object;
}

json::object field_type_schema(const Route& route, const api::Field& field) {
  using enum api::Type;
  switch (field.type) {
    case id:
    case new_id:
      return uuid_schema();
    case count:
      return {{"type", "integer"}, {"minimum", 0}, {"maximum", UINT32_MAX}};
    case boolean:
      return type_schema("boolean");
    case names:
    case seats:
      return array_schema(type_schema("string"));
    case pairs:
      // Whoever may give the array may give both fields.
      return array_schema(fields_schema(Route{}, field.pair->fields));
    case map:
      return map_schema(or_null(type_schema("string")));
    case items:
      return array_schema(fields_schema(route, api::item_fields()));
    default:
      return type_schema("string");
  }
}

json::object field_schema(const Route& route, const api::Field& field, bool may_be_null) {
  json::object schema = field_type_schema(route, field);
  if (may_be_null) schema = or_null(std::move(schema));
  schema["description"] = field.help;
  if (route.audience != Audience::staff && !is_open_field(route, field.name))
    schema["x-staff-only"] = true;
  return schema;
}

// Staff must name the buyer, but a buyer must not.
bool is_required(const Route& route, const api::Field& field) {
  return api::must_be_given(field) && is_open_field(route, field.name);
}

json::object fields_schema(const Route& route, std::span<const api::Field> fields) {
  json::object schema = object_schema({});
  for (const api::Field& field : fields) {
    const bool is_optional = !is_required(route, field);
    const bool may_be_null = is_optional || field.use == api::Use::nullable;
    const std::string name = std::string(field.name) + (is_optional ? "?" : "");
    schema = extended(std::move(schema), {{name, field_schema(route, field, may_be_null)}});
  }
  schema["additionalProperties"] = false;
  return schema;
}

json::object content_of(std::string_view type, json::object schema) {
  return only(type, only("schema", std::move(schema)));
}

void describe_input(const Route& route, json::object& operation) {
  json::array parameters;
  std::vector<api::Field> in_body;
  for (const api::Field& field : route.fields) {
    const bool in_path = is_in_path(route, field.name);
    if (!in_path && method_of(route) != "GET") {
      in_body.push_back(field);
      continue;
    }
    parameters.push_back(
        json::object{{"name", field.name},
                     {"in", in_path ? "path" : "query"},
                     {"required", in_path || is_required(route, field)},
                     {"schema", field_schema(route, field, /*may_be_null=*/false)}});
  }
  if (const api::Field* id = new_id_field(route)) {
    parameters.push_back(json::object{{"name", "Idempotency-Key"},
                                      {"in", "header"},
                                      {"description", fmt::format("Stands in for `{}`", id->name)},
                                      {"schema", type_schema("string")}});
  }
  operation["parameters"] = std::move(parameters);
  if (in_body.empty() && route.body_schema.empty()) return;
  json::object body = in_body.empty() ? route.body_schema : fields_schema(route, in_body);
  json::object content = content_of("application/json", std::move(body));
  if (const api::Field* file = document_field(route)) {
    json::object bytes = type_schema("string");
    bytes["description"] =
        fmt::format("`{}` itself. Give the other fields in the query.", file->name);
    content["application/octet-stream"] = only("schema", std::move(bytes));
  }
  operation["requestBody"] = only("content", std::move(content));
}

json::object describe_replies(const Route& route) {
  json::object schema = route.reply_schema;
  if (route.reply_type == "application/json") {
    schema = only("allOf", json::array{schema_ref("Ok"), route.reply_schema});
  }
  json::object replies;
  replies["200"] = {{"description", "Done"},
                    {"content", content_of(route.reply_type, std::move(schema))}};
  replies["default"] = {{"description", "Refused, or not known to be done"},
                        {"content", content_of("application/problem+json", schema_ref("Problem"))}};
  return replies;
}

json::object describe_route(const Route& route) {
  constexpr std::string_view kAudiences[] = {"staff", "buyers", "anyone", "signer"};
  json::object operation{{"operationId", route.name},
                         {"summary", route.summary},
                         {"x-audience", kAudiences[static_cast<int>(route.audience)]}};
  json::array& security = operation["security"].emplace_array();
  if (route.audience == Audience::anyone) security.emplace_back(json::object());
  if (route.audience == Audience::buyers) security.emplace_back(only("buyer", json::array()));
  if (route.audience != Audience::signer) security.emplace_back(only("staff", json::array()));
  if (route.audience == Audience::staff || route.audience == Audience::buyers) {
    operation["x-role"] = msg::name_of(route.role);
  }
  describe_input(route, operation);
  operation["responses"] = describe_replies(route);
  return operation;
}

// Adds the messages that the value refers to, and those that they refer to.
void gather_schemas(const json::value& value, json::object& schemas) {
  if (value.is_array()) {
    for (const json::value& element : value.get_array()) gather_schemas(element, schemas);
  }
  if (!value.is_object()) return;
  for (const auto& member : value.get_object()) {
    if (member.key() != "$ref") {
      gather_schemas(member.value(), schemas);
      continue;
    }
    const std::string_view path = member.value().as_string();
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (schemas.contains(name)) continue;
    schemas[name] = message_schemas().at(name);
    gather_schemas(message_schemas().at(name), schemas);
  }
}

json::object problem_schema() {
  const json::object text = type_schema("string");
  json::object schema = without(message_schema("Refusal"), {"message", "plan_id"});
  // A problem has only the facts that apply.
  schema["required"] = json::array();
  // With outcome_unknown it is only the id to send again.
  const json::object refund = only("anyOf", json::array{schema_ref("Refund"), uuid_schema()});
  return extended(std::move(schema), {{"type", text},
                                      {"title", text},
                                      {"status", type_schema("integer")},
                                      {"code", text},
                                      {"detail", text},
                                      {"order?", uuid_schema()},
                                      {"refund?", refund},
                                      {"change?", uuid_schema()},
                                      {"scan?", uuid_schema()},
                                      {"unscan?", uuid_schema()}});
}

}  // namespace

json::object openapi_document(const std::vector<Route>& routes) {
  json::object paths;
  for (const Route& route : routes) {
    std::string method(method_of(route));
    for (char& letter : method) letter = static_cast<char>(letter - 'A' + 'a');
    paths.emplace(path_of(route), json::object()).first->value().as_object()[method] =
        describe_route(route);
  }
  json::object schemas{{"Ok", object_schema({{"status", only("const", "ok")}})},
                       {"Problem", problem_schema()}};
  gather_schemas(problem_schema(), schemas);
  gather_schemas(paths, schemas);

  const auto bearer = [](std::string_view description) {
    return json::object{{"type", "http"}, {"scheme", "bearer"}, {"description", description}};
  };
  const json::object schemes{
      {"buyer", bearer("A JWT signed with HS256, whose `sub` is the buyer")},
      {"staff", bearer("An Usher token with at least the operation's x-role")}};
  return {
      {"openapi", "3.1.0"},
      {"info", json::object{{"title", "Usher"}, {"version", release_version()}}},
      {"paths", std::move(paths)},
      {"components", json::object{{"schemas", std::move(schemas)}, {"securitySchemes", schemes}}}};
}

}  // namespace usher::web

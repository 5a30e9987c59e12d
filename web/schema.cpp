#include "web/schema.hpp"

#include <algorithm>
#include <string>
#include <variant>

#include "schemas/field_kinds.hpp"

namespace usher::web {
namespace {

// Follows the rules of api/message_json.hpp. The tests hold the two together.
class SchemaWriter {
 public:
  template <class... Answers>
  json::object write_all(const std::variant<std::monostate, Answers...>&) && {
    (describe("", Answers{}), ...);
    amend_orders();
    amend_events();
    return std::move(all_);
  }

 private:
  template <class T>
  json::object describe(std::string_view name, const T& field) {
    if constexpr (std::is_enum_v<T>) {
      return enum_schema(msg::kEnumNames<T>);
    } else if constexpr (msg::TableField<T>) {
      if (!all_.contains(T::kName)) define(field);
      return schema_ref(T::kName);
    } else if constexpr (msg::OptionalField<T>) {
      return or_null(describe(name, typename T::value_type{}));
    } else if constexpr (std::is_same_v<T, std::vector<std::uint32_t>>) {
      return array_schema(type_schema("string"));
    } else if constexpr (std::is_same_v<T, std::vector<msg::Setting>>) {
      return map_schema(type_schema("string"));
    } else if constexpr (msg::VectorField<T>) {
      return array_schema(describe(name, typename T::value_type{}));
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      if (name.ends_with("_ms")) return type_schema("integer");
      return name.ends_with("_at") ? or_null(time_schema()) : amount_schema();
    } else if constexpr (std::is_same_v<T, Uuid>) {
      return uuid_schema();
    } else if constexpr (std::is_same_v<T, std::string>) {
      return type_schema("string");
    } else {
      return type_schema(std::is_same_v<T, bool> ? "boolean"
                         : std::is_integral_v<T> ? "integer"
                                                 : "number");
    }
  }

  template <class T>
  void define(const T& message) {
    json::object schema = object_schema({});
    T::fields(message, [&]<class Field>(std::string_view name, int, const Field& field) {
      if constexpr (std::is_same_v<Field, std::optional<msg::Counts>>) {
        add_counts(schema);
      } else if constexpr (std::is_same_v<T, msg::Event>) {
        add_event_part(schema, name, field);
      } else {
        add(schema, name, this->describe(name, field));
      }
    });
    // It is written in place of `amount`.
    all_[T::kName] = without(std::move(schema), {"reported_amount"});
  }

  // An event leaves out the parts that it lacks.
  template <class Part>
  void add_event_part(json::object& schema, std::string_view name, const Part& part) {
    if constexpr (msg::OptionalField<Part>) {
      add(schema, std::string(name) + '?', describe(name, typename Part::value_type{}));
    } else {
      constexpr bool kMayBeEmpty = requires { part.empty(); };
      add(schema, std::string(name) + (kMayBeEmpty ? "?" : ""), describe(name, part));
    }
  }

  static void add(json::object& schema, std::string_view name, const json::object& property) {
    schema = extended(std::move(schema), {{name, property}});
  }

  static void add_counts(json::object& schema) {
    const msg::Counts counts;
    msg::Counts::fields(counts, [&](std::string_view name, int, auto) {
      add(schema, std::string(name) + '?', type_schema("integer"));
    });
  }

  void amend(std::string_view name, std::initializer_list<std::string_view> dropped,
             Properties added) {
    all_[name] = extended(without(all_.at(name).as_object(), dropped), added);
  }

  void amend_orders() {
    const json::object text = type_schema("string");
    const Properties places{
        {"seats?", array_schema(text)}, {"area?", text}, {"quantity?", type_schema("integer")}};
    amend("OrderItem", {"plan_id", "prices", "shares", "refunded"}, places);
    amend("EventItem", {"plan_id"}, places);
    const Properties one_place{
        {"seat?", text}, {"area?", text}, {"section?", text}, {"row?", text}, {"number?", text}};
    amend("Refusal", {}, {{"section?", text}, {"row?", text}, {"number?", text}});
    amend("Ticket", {"plan_id", "seats"}, one_place);
    amend("Admission", {"plan_id", "seats"}, one_place);
    amend("RefundedTicket", {"plan_id", "seats"}, one_place);
    const json::object ticket = extended(
        object_schema({{"showing", text}, {"price", amount_schema()}, {"share", amount_schema()}}),
        one_place);
    amend("Order", {}, {{"tickets", array_schema(ticket)}});
  }

  void amend_events() {
    amend("EventItem", {},
          {{"prices?", array_schema(amount_schema())}, {"shares?", array_schema(amount_schema())}});
    amend("EventCapacity", {}, {{"area", type_schema("string")}});
    amend("EventShowing", {},
          {{"prices", array_schema(schema_ref("Price"))},
           {"stages", array_schema(schema_ref("Stage"))}});
    // Some events only name their showing.
    all_.at("EventShowing").at("required").emplace_array().emplace_back("name");
  }

  json::object all_;
};

json::object text_schema(std::string_view keyword, std::string_view value) {
  return {{"type", "string"}, {keyword, value}};
}

}  // namespace

json::object type_schema(std::string_view type) { return {{"type", type}}; }
json::object time_schema() { return text_schema("format", "date-time"); }
json::object uuid_schema() { return text_schema("format", "uuid"); }
json::object amount_schema() { return text_schema("pattern", R"(^-?[0-9]+(\.[0-9]+)?$)"); }
json::object array_schema(json::object element) {
  return {{"type", "array"}, {"items", std::move(element)}};
}

json::object map_schema(json::object value) {
  return {{"type", "object"}, {"additionalProperties", std::move(value)}};
}

json::object or_null(json::object schema) {
  json::object either;
  either["anyOf"] = json::array{std::move(schema), type_schema("null")};
  return either;
}

json::object object_schema(Properties properties) {
  return extended({{"type", "object"}, {"properties", json::object()}, {"required", json::array()}},
                  properties);
}

json::object extended(json::object schema, Properties properties) {
  for (const auto& [marked, property] : properties) {
    const std::string_view name = marked.substr(0, marked.find('?'));
    schema = without(std::move(schema), {name});
    schema.at("properties").as_object()[name] = property;
    if (name == marked) schema.at("required").as_array().emplace_back(name);
  }
  return schema;
}

json::object without(json::object schema, std::initializer_list<std::string_view> names) {
  json::array& required = schema.at("required").as_array();
  for (const std::string_view name : names) {
    schema.at("properties").as_object().erase(name);
    required.erase(std::remove(required.begin(), required.end(), json::value(name)),
                   required.end());
  }
  return schema;
}

json::object schema_ref(std::string_view name) {
  return {{"$ref", "#/components/schemas/" + std::string(name)}};
}

const json::object& message_schemas() {
  static const json::object kSchemas = SchemaWriter().write_all(msg::Answer());
  return kSchemas;
}

json::object message_schema(std::string_view name) {
  return message_schemas().at(name).as_object();
}

}  // namespace usher::web

// Messages as JSON, by the units and forms that the schema gives their fields.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/endpoint.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::api {

// It fetches plans through the client, which must outlive it. Not thread-safe.
class JsonWriter {
 public:
  explicit JsonWriter(client::Client& client) : client_(client) {}

  template <msg::TableField T>
  json::object object(const T& message) {
    if constexpr (requires { message.currency; }) currency_ = message.currency;
    if constexpr (requires { message.plan_id; }) plan_id_ = message.plan_id;
    bool names_area = false;
    if constexpr (requires { message.area; }) names_area = is_set(message.area);
    json::object out;
    T::fields(message, [&](const msg::FieldInfo& info, const auto& field) {
      if (is_shown(info.json, is_set(field), names_area)) {
        this->place(out, info, this->value(info.unit, field));
      }
      if constexpr (requires { this->add_seat_place(out, field); }) {
        const bool is_one = info.json == msg::JsonForm::one_seat || std::is_same_v<T, msg::Refusal>;
        if (is_one) this->add_seat_place(out, field);
      }
    });
    if constexpr (requires { this->amend(out, message); }) amend(out, message);
    return out;
  }

  // Set if a plan could not be fetched.
  const std::optional<client::Failure>& failure() const { return failure_; }

 private:
  template <class T>
  static bool is_set(const T& field) {
    if constexpr (requires { field.empty(); }) return !field.empty();
    if constexpr (msg::OptionalField<T>) return field.has_value();
    return true;
  }
  static bool is_shown(msg::JsonForm form, bool is_set, bool names_area);
  static void place(json::object& out, const msg::FieldInfo& info, json::value value);
  // For one seat: its `section`, `row` and `number`, unless its id is made of them.
  void add_seat_place(json::object& out, const std::vector<std::uint32_t>& seats);
  // What the tables that these are `with` stand for.
  void amend(json::object& out, const msg::Order& order);
  void amend(json::object& out, const msg::EventShowing& showing);

  json::value value(msg::Unit unit, std::int64_t number);
  json::value value(msg::Unit unit, std::uint32_t number);
  static json::value value(msg::Unit unit, const std::vector<msg::Setting>& settings);
  static json::value value(msg::Unit unit, const std::vector<msg::GaugeValue>& gauges);
  template <class T>
  json::value value(msg::Unit unit, const T& field) {
    if constexpr (std::is_enum_v<T>) {
      return json::value(msg::name_of(field));
    } else if constexpr (std::is_same_v<T, Uuid>) {
      return json::value(to_string(field));
    } else if constexpr (msg::TableField<T>) {
      return object(field);
    } else if constexpr (msg::OptionalField<T>) {
      return field ? value(unit, *field) : json::value();
    } else if constexpr (msg::VectorField<T>) {
      json::array all;
      for (const auto& element : field) all.push_back(value(unit, element));
      return all;
    } else {
      return json::value(field);
    }
  }

  // That of the nearest plan_id. Null after a failure.
  const msg::Plan* layout();

  client::Client& client_;
  std::string currency_;
  std::uint32_t plan_id_ = 0;
  std::shared_ptr<const client::Plan> plan_;
  std::optional<client::Failure> failure_;
};

template <msg::TableField T>
Response to_json(client::Client& client, const T& message) {
  JsonWriter writer(client);
  json::object out = writer.object(message);
  if (writer.failure()) return *writer.failure();
  return out;
}

// A map's counts and areas, and the id and state of these seats, or with null of all. The map must
// have its states.
Response seat_map_json(client::Client& client, const msg::SeatMap& map,
                       const std::vector<std::uint32_t>* only = nullptr);

}  // namespace usher::api

// Between messages and the JSON of ../README.md. The client's failures are thrown.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <boost/json.hpp>
#include <fmt/format.h>

#include "base/money.hpp"
#include "client/cpp/client.hpp"

namespace usher::adapter {

namespace json = boost::json;

struct Failed : std::exception {
  explicit Failed(client::Failure cause) : failure(std::move(cause)) {}
  client::Failure failure;
};

template <class T>
T must(Result<T, client::Failure> result) {
  if (!result) throw Failed(result.error());
  return *std::move(result);
}

template <class T>
T must(Result<T> result) {
  if (!result) throw std::invalid_argument(result.error().message);
  return *std::move(result);
}

inline std::string text_at(const json::object& object, std::string_view key) {
  const auto* found = object.if_contains(key);
  return found != nullptr && found->is_string() ? std::string(found->get_string()) : "";
}

// Each table works on a copy, which has what the tables around it have named.
struct RequestReader {
  client::Client* client;
  const json::object* given = nullptr;
  std::string currency = "EUR";
  std::shared_ptr<const client::Plan> plan;
  std::uint32_t plan_id = 0;

  template <class Table>
  void read_table(const json::value& from, Table& table) const {
    Table::fields(table, inside(from.as_object()));
  }

  RequestReader inside(const json::object& table) const {
    RequestReader inner = *this;
    inner.given = &table;
    if (table.contains("currency")) inner.currency = text_at(table, "currency");
    if (table.contains("showing") && (table.contains("seats") || table.contains("seat_prices"))) {
      inner.plan_id = table.contains("plan")
                          ? must(client->call(msg::GetPlan{text_at(table, "plan")})).plan_id
                          : must(client->basis(text_at(table, "showing"))).plan_id;
      inner.plan = must(client->plan(inner.plan_id));
    }
    return inner;
  }

  template <class T>
  void operator()(const msg::FieldInfo& info, T& field) const {
    if (const auto* value = given->if_contains(info.name)) {
      read(*value, info.unit, field);
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (info.name == "plan_id") field = plan_id;
    }
  }

  template <class T>
  void read(const json::value& from, msg::Unit unit, T& to) const {
    if constexpr (msg::OptionalField<T>) {
      read(from, unit, to.emplace());
    } else if constexpr (msg::VectorField<T>) {
      for (const auto& element : from.as_array()) read(element, unit, to.emplace_back());
    } else if constexpr (msg::TableField<T>) {
      read_table(from, to);
    } else if constexpr (std::is_enum_v<T>) {
      const auto named = msg::enum_named<T>(from.as_string());
      if (!named) throw std::invalid_argument("no such value: " + json::serialize(from));
      to = *named;
    } else if constexpr (std::is_same_v<T, Uuid>) {
      to = must(parse_uuid(from.as_string()));
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      to = std::stoull(std::string(from.as_string()));
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      to = unit == msg::Unit::money ? must(parse_amount(from.as_string(), currency)).minor
                                    : from.as_int64();
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      to =
          unit == msg::Unit::seat ? seat_named(std::string(from.as_string())) : from.to_number<T>();
    } else {
      to = json::value_to<T>(from);
    }
  }

  std::uint32_t seat_named(const std::string& id) const {
    return must(plan->indexes({&id, 1})).at(0);
  }
};

// The same for answers.
struct AnswerWriter {
  client::Client* client;
  json::object* object = nullptr;
  std::string_view currency;
  std::uint32_t plan_id = 0;

  template <class T>
  void operator()(const msg::FieldInfo& info, const T& field) const {
    (*object)[info.name] = write(field, info.unit);
  }

  template <class T>
  json::value write(const T& from, msg::Unit unit = {}) const {
    if constexpr (msg::OptionalField<T>) {
      return from ? write(*from, unit) : json::value();
    } else if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>) {
      return write_bytes(from, unit);
    } else if constexpr (msg::VectorField<T>) {
      json::array list;
      for (const auto& element : from) list.push_back(write(element, unit));
      return list;
    } else if constexpr (msg::TableField<T>) {
      json::object table;
      AnswerWriter inner{client, &table, currency, plan_id};
      if constexpr (requires { from.currency; }) inner.currency = from.currency;
      if constexpr (requires { from.plan_id; }) inner.plan_id = from.plan_id;
      if constexpr (requires { from.map; }) inner.plan_id = from.map ? from.map->plan_id : 0;
      T::fields(from, inner);
      return table;
    } else if constexpr (std::is_enum_v<T>) {
      return json::string(msg::name_of(from));
    } else if constexpr (std::is_same_v<T, Uuid>) {
      return json::string(to_string(from));
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      return json::string(std::to_string(from));
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      if (unit != msg::Unit::money) return from;
      return json::string(format_amount({from}, currency));
    } else if constexpr (std::is_same_v<T, std::uint32_t>) {
      if (unit == msg::Unit::seat) return json::string(plan()->id(from));
      if (unit == msg::Unit::area) return json::string(plan()->layout().areas.at(from).name);
      return from;
    } else {
      return json::value(from);
    }
  }

  json::value write_bytes(const std::vector<std::uint8_t>& bytes, msg::Unit unit) const {
    if (bytes.empty()) return {};
    if (unit == msg::Unit::seat_state) {
      json::array states;
      for (const auto state : bytes) states.push_back(write(static_cast<msg::SeatState>(state)));
      return states;
    }
    if (unit == msg::Unit::seat_states) {
      const msg::SeatMap map{.states = bytes};
      const auto seating = plan();
      json::object states;
      for (std::uint32_t seat = 0; seat < seating->layout().seat_count; ++seat) {
        states[seating->id(seat)] = write(msg::seat_state(map, seat));
      }
      return states;
    }
    return json::string(fmt::format("{:02x}", fmt::join(bytes, "")));
  }

  std::shared_ptr<const client::Plan> plan() const { return must(client->plan(plan_id)); }
};

}  // namespace usher::adapter

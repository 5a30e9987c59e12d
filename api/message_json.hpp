// Messages as JSON, by the units and forms that the schema gives their fields.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/endpoint.hpp"
#include "api/json_sink.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::api {

// It fetches plans through the client, which must outlive it. Not thread-safe.
class JsonWriter {
 public:
  explicit JsonWriter(client::Client& client, Asker reader = Asker::staff)
      : client_(client), reader_(reader) {}

  template <msg::TableField T>
  json::object object(const T& message) {
    json::object fields;
    JsonTree tree(fields);
    members(tree, message);
    return fields;
  }

  // Into an object that the caller opens and closes.
  template <msg::TableField T>
  void members(JsonSink& out, const T& message) {
    if constexpr (requires { message.currency; }) currency_ = message.currency;
    if constexpr (requires { message.plan_id; }) plan_id_ = message.plan_id;
    if constexpr (kDescribesPlaces<T>) describes_places_ = true;
    bool names_area = false;
    if constexpr (requires { message.area; }) names_area = is_set(message.area);
    T::fields(message, [&](const msg::FieldInfo& info, const auto& field) {
      if constexpr (std::is_same_v<T, msg::Order>) {
        if (reader_ != Asker::staff && is_for_staff(info.name)) return;
      }
      if (is_null<T>(info.name, field)) {
        out.field(info.name);
        out.null();
      } else if (is_shown(info.json, is_set(field), names_area)) {
        this->member(out, message, info, field);
      }
      if constexpr (std::is_same_v<decltype(field), const std::vector<std::uint32_t>&>) {
        const bool is_one = info.json == msg::JsonForm::one_seat || std::is_same_v<T, msg::Refusal>;
        if (is_one && field.size() == 1) this->add_seat_place(out, field.front());
      }
    });
    if constexpr (std::is_same_v<T, msg::Order>) add_tickets(out, message);
    if constexpr (std::is_same_v<T, msg::EventPlanChange>) add_plan_difference(out, message);
  }

  // Set if a plan could not be fetched.
  const std::optional<client::Failure>& failure() const { return failure_; }

 private:
  // What people read, unlike the replies of a sale, which must be cheap, and events.
  template <class T>
  static constexpr bool kDescribesPlaces =
      std::is_same_v<T, msg::OrderHistory> || std::is_same_v<T, msg::OrderPage> ||
      std::is_same_v<T, msg::Tickets> || std::is_same_v<T, msg::Admission>;

  template <class T>
  static bool is_set(const T& field) {
    if constexpr (requires { field.empty(); }) return !field.empty();
    if constexpr (msg::OptionalField<T>) return field.has_value();
    if constexpr (std::is_same_v<T, Uuid>) return !field.is_nil();
    if constexpr (std::is_same_v<T, std::int64_t>) return field != 0;
    return true;
  }
  // What the tables TicketType, WaitlistOffer and MovedOrder stand for.
  template <class T, class Field>
  static bool is_null(std::string_view name, const Field& field) {
    if constexpr (std::is_same_v<T, msg::WaitlistPlace> || std::is_same_v<T, msg::EventMove>)
      return name == "order" && !is_set(field);
    if constexpr (requires(T ticket) { ticket.type.empty(); })
      return name == "type" && !is_set(field);
    return false;
  }
  // Of an order. Staff may have given the voucher, and after a transfer another buyer has paid.
  static bool is_for_staff(std::string_view name) {
    return name == "voucher" || name == "payments";
  }
  static bool is_shown(msg::JsonForm form, bool is_set, bool names_area) {
    using enum msg::JsonForm;
    if (form == for_seats || form == for_area) return names_area == (form == for_area);
    return form == plain || (form != hidden && form != as_amount && is_set);
  }

  template <class T, class Field>
  void member(JsonSink& out, const T& message, const msg::FieldInfo& info, const Field& field) {
    if constexpr (std::is_same_v<T, msg::EventShowing>) {
      // Blank fields would read as if the showing had lost its title and times.
      if (message.plan_id == 0 && info.name != "name") return;
      if constexpr (std::is_same_v<Field, std::vector<std::int64_t>>) {
        return add_by_category(out, info, field);
      }
    }
    if constexpr (msg::TableField<Field>) {
      if (info.json == msg::JsonForm::flat) return members(out, field);
    } else if constexpr (msg::OptionalField<Field>) {
      if (field) return member(out, message, info, *field);
    } else if constexpr (std::is_same_v<Field, std::vector<std::uint32_t>>) {
      if (info.json == msg::JsonForm::one_seat) {
        out.field("seat");
        return value(out, info.unit, field.front());
      }
    }
    out.field(info.name);
    if constexpr (requires { message.reported_amount; }) {
      if (info.name == "amount" && !message.reported_amount.empty()) {
        return out.string(message.reported_amount);
      }
    }
    value(out, info.unit, field);
  }

  // For one seat: its `section`, `row` and `number`, unless its id is made of them, and its
  // `place`.
  void add_seat_place(JsonSink& out, std::uint32_t index);
  // What the tables that these are `with` stand for.
  void add_tickets(JsonSink& out, const msg::Order& order);
  void add_plan_difference(JsonSink& out, const msg::EventPlanChange& change);
  void add_by_category(JsonSink& out, const msg::FieldInfo& info,
                       const std::vector<std::int64_t>& values);

  void value(JsonSink& out, msg::Unit unit, std::int64_t number);
  void value(JsonSink& out, msg::Unit unit, std::uint32_t number);
  static void value(JsonSink& out, msg::Unit unit, const std::vector<msg::Setting>& settings);
  static void value(JsonSink& out, msg::Unit unit, const std::vector<msg::GaugeValue>& gauges);
  template <class T>
  void value(JsonSink& out, msg::Unit unit, const T& field) {
    if constexpr (std::is_enum_v<T>) {
      out.string(msg::name_of(field));
    } else if constexpr (std::is_same_v<T, Uuid>) {
      out.string(to_string(field));
    } else if constexpr (std::is_same_v<T, std::string>) {
      out.string(field);
    } else if constexpr (std::is_same_v<T, bool>) {
      out.boolean(field);
    } else if constexpr (msg::TableField<T>) {
      out.open_object();
      members(out, field);
      out.close_object();
    } else if constexpr (msg::OptionalField<T>) {
      field ? value(out, unit, *field) : out.null();
    } else if constexpr (msg::VectorField<T>) {
      out.open_array();
      for (const auto& element : field) value(out, unit, element);
      out.close_array();
    } else {
      out.value(json::value(field));
    }
  }

  // That of the nearest plan_id. Null after a failure.
  const msg::Plan* layout();

  client::Client& client_;
  Asker reader_;
  std::string currency_;
  std::uint32_t plan_id_ = 0;
  bool describes_places_ = false;
  std::shared_ptr<const client::Plan> plan_;
  std::optional<client::Failure> failure_;
};

template <msg::TableField T>
Response to_json(client::Client& client, const T& message, Asker reader = Asker::staff) {
  JsonWriter writer(client, reader);
  json::object out = writer.object(message);
  if (writer.failure()) return *writer.failure();
  return out;
}

// For a handler's last step: writes the message to the input's output if there is one, and
// otherwise gives it as to_json does. `more` has members to follow the message's own.
template <msg::TableField T>
Response respond(client::Client& client, const Input& input, const T& message,
                 const json::object& more = {}) {
  JsonText* out = input.output();
  if (out == nullptr) {
    Response tree = to_json(client, message, input.asker());
    if (tree) tree->insert(more.begin(), more.end());
    return tree;
  }
  JsonWriter writer(client, input.asker());
  out->open_answer();
  writer.members(*out, message);
  if (!more.empty()) out->members(more);
  out->close_object();
  if (writer.failure()) return *writer.failure();
  return json::object();
}

// A map's counts and areas, and the id and state of these seats, or with null of all. The map must
// have its states.
Response seat_map_json(client::Client& client, const msg::SeatMap& map,
                       const std::vector<std::uint32_t>* only = nullptr);
// The same for all seats, as `respond` gives it.
Response respond_with_seats(client::Client& client, const Input& input, const msg::SeatMap& map);

}  // namespace usher::api

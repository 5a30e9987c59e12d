// Derives JSON from the messages' field lists, so a new field needs no line here.
//
// A field named *_at is an ISO time, or null. Any other signed 64-bit field not named *_ms is an
// amount in the nearest `currency`. `seats` are ids in the nearest `plan_id`. `counts` are merged
// into their parent.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "api/operation.hpp"
#include "base/money.hpp"
#include "schemas/field_kinds.hpp"

namespace usher::api {

class JsonWriter {
 public:
  explicit JsonWriter(client::Client& client) : client_(client) {}

  template <msg::TableField T>
  json::object object(const T& message) {
    if constexpr (requires { message.currency; }) currency_ = message.currency;
    if constexpr (requires { message.plan_id; }) plan_id_ = message.plan_id;
    json::object out;
    T::fields(message,
              [&](std::string_view name, int, const auto& field) { this->add(out, name, field); });
    if constexpr (std::is_same_v<T, msg::Order>) add_tickets(out, message);
    if constexpr (requires { message.reported_amount; }) show_reported_amount(out);
    if constexpr (std::is_same_v<T, msg::EventShowing>) name_categories(out, message);
    if constexpr (std::is_same_v<T, msg::Ticket> || std::is_same_v<T, msg::Admission>) {
      name_one_place(out, message.plan_id, message.seats);
    }
    if constexpr (std::is_same_v<T, msg::Refusal>) {
      if (message.seats.size() == 1) add_seat_place(out, message.plan_id, message.seats.front());
    }
    return out;
  }
  json::object object(const msg::OrderItem& item);
  json::object object(const msg::RefundedTicket& ticket);
  // An event leaves out the parts that its type lacks.
  json::object object(const msg::Event& event);
  json::object object(const msg::EventItem& item);
  json::object object(const msg::EventCapacity& capacity);

  // Set if a plan could not be fetched.
  const std::optional<client::Failure>& failure() const { return failure_; }

 private:
  template <class T>
  void add(json::object& out, std::string_view name, const T& field) {
    out[name] = value(name, field);
  }
  void add(json::object& out, std::string_view name, const std::optional<msg::Counts>& counts);
  void add(json::object& out, std::string_view name, const std::vector<std::uint32_t>& seats);
  void add(json::object& out, std::string_view name, const std::vector<msg::Setting>& settings);
  void add_tickets(json::object& out, const msg::Order& order);
  // Where there is one, it stands in place of the rounded `amount`.
  static void show_reported_amount(json::object& out);
  // Leaves `seat` or `area`, as in the tickets of an order.
  void name_one_place(json::object& out, std::uint32_t plan_id,
                      const std::vector<std::uint32_t>& indexes);
  // Adds `section`, `row` and `number`, unless the seat's id is made of them.
  void add_seat_place(json::object& out, std::uint32_t plan_id, std::uint32_t index);
  void name_categories(json::object& out, const msg::EventShowing& showing);

  json::value value(std::string_view name, std::int64_t number);
  template <class T>
  json::value value(std::string_view name, const T& field) {
    if constexpr (std::is_enum_v<T>) {
      return json::value(msg::name_of(field));
    } else if constexpr (std::is_same_v<T, Uuid>) {
      return json::value(to_string(field));
    } else if constexpr (msg::TableField<T>) {
      return object(field);
    } else if constexpr (msg::OptionalField<T>) {
      return field ? value(name, *field) : json::value();
    } else if constexpr (msg::VectorField<T>) {
      json::array all;
      for (const auto& element : field) all.push_back(value(name, element));
      return all;
    } else {
      return json::value(field);
    }
  }
  std::string seat_id(std::uint32_t plan_id, std::uint32_t seat);
  std::string area_name(std::uint32_t plan_id, std::uint32_t area);
  // Null after a failure. It lasts until another plan is asked for.
  const msg::Plan* layout_of(std::uint32_t plan_id);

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

// Sends the request and gives its answer as JSON.
template <class Op>
Response answer(client::Client& client, Op request) {
  const auto reply = client.call(std::move(request));
  USHER_TRY(reply);
  Response response = to_json(client, *reply);
  if (response || Op::kOnlyReads) return response;
  // The change was made, so the caller must not be told that nothing was done.
  return client::Failure{client::Failure::Kind::outcome_unknown,
                         "the answer could not be read: " + response.error().message};
}

inline constexpr Field kLimitField{"limit", Type::count, "The most to list (default 100)"};
inline constexpr Field kAfterField{"after", Type::text, "The `next` of the listing before"};

inline constexpr std::size_t kDefaultListed = 100;

// Follows a listing's pages until the limit is filled or the listing ends. `wanted` is for a filter
// that the server lacks.
template <class Op, class Page, class Entry>
Response listing(client::Client& client, const Input& input, Op request,
                 std::vector<Entry> Page::* entries, std::size_t default_limit = kDefaultListed,
                 const std::type_identity_t<std::function<bool(const Entry&)>>& wanted = {}) {
  constexpr std::size_t kPageLimit = 1000;
  const std::size_t limit = input.has("limit") ? input.count("limit") : default_limit;
  if (limit == 0) return Error{"limit: give at least 1"};
  Page all;
  all.next = input.text("after");
  do {
    request.after = all.next;
    request.limit = static_cast<std::uint32_t>(std::min(limit - (all.*entries).size(), kPageLimit));
    auto page = client.call(request);
    USHER_TRY(page);
    for (Entry& entry : (*page).*entries) {
      if (!wanted || wanted(entry)) (all.*entries).push_back(std::move(entry));
    }
    all.next = page->next;
  } while (!all.next.empty() && all.next != request.after && (all.*entries).size() < limit);
  return to_json(client, all);
}

}  // namespace usher::api

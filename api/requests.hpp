// What commands are made of: reading arguments into a request by the schema's units, sending it,
// and following pages. Nothing here keeps state; each call blocks on the client.
#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "api/message_json.hpp"

namespace usher::api {

// What times without an offset, amounts and seat ids are read in.
struct Units {
  std::string zone;
  std::string currency;
  std::uint32_t plan_id = 0;
};

// Reads one argument that was given, into a field of its type.
struct ArgumentReader {
  using Done = Result<void, Problem>;

  Done read(std::string& text) const;
  Done read(Uuid& id) const;
  Done read(bool& flag) const;
  Done read(std::uint32_t& count) const;
  Done read(std::int64_t& number) const;
  Done read(std::vector<std::string>& names) const;
  Done read(std::vector<std::uint32_t>& seats) const;
  Done read(std::vector<msg::Setting>& settings) const;
  template <class T>
  Done read(T& field) const;

  client::Client& client;
  const Units& units;
  const Input& input;
  std::string_view name;
  msg::Unit unit{};
};

template <msg::TableField T>
Result<T, Problem> read_request(client::Client& client, const Input& input, const Units& units) {
  T request;
  Result<void, Problem> done;
  T::fields(request, [&](const msg::FieldInfo& info, auto& field) {
    if (!done || !input.has(info.argument)) return;
    done = ArgumentReader{client, units, input, info.argument, info.unit}.read(field);
  });
  USHER_TRY(done);
  return request;
}

template <class T>
ArgumentReader::Done ArgumentReader::read(T& field) const {
  if constexpr (std::is_enum_v<T>) {
    const std::optional<T> value = msg::enum_named<T>(input.view(name));
    if (!value) {
      return Error{fmt::format("'{}' is not a {}: give one of {}", input.view(name), name,
                               fmt::join(msg::kEnumNames<T>, ", "))};
    }
    field = *value;
  } else if constexpr (msg::OptionalField<T>) {
    return read(field.emplace());
  } else if constexpr (msg::VectorField<T>) {
    for (const Input& given : input.items(name)) {
      USHER_TRY_LET(element, read_request<typename T::value_type>(client, given, units));
      field.push_back(std::move(element));
    }
  }
  return {};
}

// From the `zone` and `currency` arguments, which it checks.
Result<Units> given_units(const Input& input);
// A showing's, but for a `zone` argument. There is no zone if the showing's is UTC, which is also
// what it has when its times were given with offsets.
Result<Units> units_of(const Input& input, const msg::Showing& showing);
// An order's. It refuses a `currency` argument that differs.
Result<Units, Problem> units_of(const Input& input, const msg::Order& order);

// In those units.
template <msg::TableField T>
Result<T, Problem> read_request(client::Client& client, const Input& input) {
  USHER_TRY_LET(units, given_units(input));
  return read_request<T>(client, input, units);
}

// Gives minor units. An amount that is too large, too fine or ambiguous is refused as
// invalid_amount.
Result<std::int64_t, Problem> read_amount(std::string_view text, std::string_view currency);

// Money has been taken, so nothing is refused as ambiguous, and an amount that is finer than its
// currency is kept in `reported`, and rounded down.
Result<std::int64_t, Problem> read_paid_amount(std::string_view text, std::string_view currency,
                                               std::string& reported);

// Turns seat ids into indexes in the plan.
Result<std::vector<std::uint32_t>, Problem> read_seats(client::Client& client,
                                                       std::uint32_t plan_id,
                                                       const std::vector<std::string>& ids);

// As `respond`, for a change that was made: the caller must not be told that nothing was done.
Response respond_to_change(client::Client& client, const Input& input, const auto& reply) {
  Response response = respond(client, input, reply);
  if (response) return response;
  return client::Failure{client::Failure::Kind::outcome_unknown,
                         "the answer could not be read: " + response.error().message};
}

// Sends the request and gives its answer, as `respond` does.
template <class Op>
Response answer(client::Client& client, const Input& input, Op request) {
  USHER_TRY_LET(reply, client.call(std::move(request)));
  return Op::kOnlyReads ? respond(client, input, reply) : respond_to_change(client, input, reply);
}

inline constexpr std::uint32_t kPageLimit = 1000;
inline constexpr std::size_t kDefaultListed = 100;

// Follows a listing's pages until the `limit` argument is filled or the listing ends.
template <class Op>
Result<typename Op::Answer, Problem> read_listing(client::Client& client, const Input& input,
                                                  Op request, std::size_t default_limit) {
  const std::size_t limit = input.has("limit") ? request.limit : default_limit;
  if (limit == 0) return Error{"limit: give at least 1"};
  typename Op::Answer all{.next = request.after};
  auto& [entries, next] = all;
  do {
    request.after = next;
    request.limit = std::min<std::size_t>(limit - entries.size(), kPageLimit);
    USHER_TRY_LET(page, client.call(request));
    auto& [more, after] = page;
    for (auto& entry : more) entries.push_back(std::move(entry));
    next = after;
  } while (!next.empty() && next != request.after && entries.size() < limit);
  return std::move(all);
}

template <class Op>
Response listing(client::Client& client, const Input& input, Op request,
                 std::size_t default_limit) {
  USHER_TRY_LET(all, read_listing(client, input, std::move(request), default_limit));
  return respond(client, input, all);
}

// The handler of every endpoint that is not `custom`.
template <class Op, std::size_t DefaultLimit = kDefaultListed>
Response send_as_given(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<Op>(client, input));
  if constexpr (requires { request.after; }) {
    return listing(client, input, request, DefaultLimit);
  } else {
    return answer(client, input, std::move(request));
  }
}

// Gives `use` every page of a listing, and stops at its first error.
template <class Op>
Result<void, Problem> for_each_page(client::Client& client, Op request, auto&& use) {
  if constexpr (requires { request.limit; }) request.limit = kPageLimit;
  do {
    USHER_TRY_LET(page, client.call(request));
    request.after = page.next;
    if constexpr (std::is_void_v<decltype(use(page))>) {
      use(page);
    } else {
      USHER_TRY(use(page));
    }
  } while (!request.after.empty());
  return {};
}

// In the order of the names.
Result<std::vector<msg::Showing>, Problem> get_showings(client::Client& client,
                                                        const std::vector<std::string>& names);

// Waits for what the server finishes by itself after a showing is cancelled or frozen.
Result<msg::Showing, Problem> await_showing(client::Client& client, const std::string& name,
                                            bool (*is_done)(const msg::Showing&));
// It has given all its orders back, which is also so once it has been reopened.
bool is_wound_up(const msg::Showing& showing);

// The server's clock decides what "now" and "today" are, and this machine's may differ.
Result<Instant, Problem> server_now(client::Client& client);

}  // namespace usher::api

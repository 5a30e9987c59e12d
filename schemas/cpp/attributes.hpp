// What the attributes of attributes.fbs become, and the kinds of field, for code that walks any
// message. `T::fields(message, visit)` calls `visit(FieldInfo, field)` for each field in turn.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/large_variant.hpp"

namespace usher::msg {

enum class Unit : std::uint8_t {
  none,
  money,        // minor units of the nearest `currency`
  time,         // milliseconds since 1970 in UTC; 0 means none
  duration,     // milliseconds
  seat,         // an index into the seats of the nearest `plan_id`
  area,         // the same for its areas
  seat_state,   // a SeatState
  seat_states,  // four of them to a byte
  currency,     // an ISO 4217 code, which people may type in either case
};

// How a reply's JSON shows a field.
enum class JsonForm : std::uint8_t {
  plain,
  hidden,
  always,     // as plain, and never null
  if_set,     // left out when it is empty
  for_seats,  // left out when its table names an area
  for_area,   // left out when it does not
  one_seat,   // as `seat`, and where that is
  flat,       // its fields are its parent's
  as_amount,  // when set, it stands in place of `amount`
};

struct FieldInfo {
  std::string_view name;
  // Its offset in the vtable.
  std::uint16_t slot = 0;
  // Its name in a command or an HTTP request; empty if it has none.
  std::string_view argument;
  Unit unit{};
  JsonForm json{};
};

// Which part of a server answers an operation. Later requests do not wait for the last three.
enum class Handler : std::uint8_t { engine, gateway, server, files, snapshots, feeds };

template <class Op, Handler Wanted>
concept HandledBy = Op::kHandler == Wanted;

// How the shard of an operation is found.
enum class ShardRoute : std::uint8_t {
  first,    // the oldest shard
  home,     // that of the address given
  any,      // any engine, also a standby
  all,      // each shard in turn
  order,    // the one that has its `order`
  search,   // each until one does not answer `unknown`
  merge,    // all, with their pages merged
  events,   // all, with their feeds merged
  venue,    // the one that has, or is to have, its `venue`
  payment,  // the one that has the payment, or an order that it can buy
};

template <class T, template <class...> class Template>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstance<Template<Arguments...>, Template> = true;

template <class T>
concept ScalarField = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept TableField = requires { T::kName; };
template <class T>
concept VectorField = kIsInstance<T, std::vector>;
template <class T>
concept OptionalField = kIsInstance<T, std::optional>;
template <class T>
concept UnionField = kIsInstance<T, LargeVariant>;

// A table's type in a union on the wire, which is also its index in the variant.
template <UnionField Union, class T, std::uint8_t Type = 1>
constexpr std::uint8_t union_type() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Type, Union>>) {
    return Type;
  } else {
    return union_type<Union, T, Type + 1>();
  }
}

}  // namespace usher::msg

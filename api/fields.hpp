// The arguments of an operation: how they are declared, checked and read.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include "base/result.hpp"
#include "base/time.hpp"
#include "base/uuid.hpp"

namespace usher::api {

namespace json = boost::json;

// A JSON string, unless said otherwise.
enum class Type {
  text,  // not empty
  id,
  new_id,  // a UUID that is made up if none is given
  duration,
  time,
  amount,
  document,  // the content of a file
  count,     // a number from 0 to 2^32 - 1
  boolean,
  names,  // an array of strings
  seats,  // an array of seat ids
  pairs,  // an array of objects with the two fields of Field::pair
  map,    // an object whose values are strings
  items,  // an array of objects with item_fields()
};

enum class Use {
  optional,
  required,
  // Required, and written without a flag on the command line.
  subject,
  optional_subject,
  // Required, but null removes what was set before.
  nullable,
};

struct Pair;

struct Field {
  std::string_view name;
  Type type{};
  std::string_view help;
  Use use = Use::optional;
  // The command line's spelling, if it is not the name: "adjust" for "adjustments".
  std::string_view flag;
  // Only for Type::pairs.
  const Pair* pair = nullptr;
  // The command line's flag for false, where that differs from leaving a boolean out.
  std::string_view opposite_flag;
};

// The shape of each object in an array, such as a price's `category` and `amount`.
struct Pair {
  // How the command line writes one: "[CATEGORY=]AMOUNT".
  std::string_view form;
  // The key, and then the value.
  std::array<Field, 2> fields;
};

constexpr Field pairs_field(std::string_view name, const Pair& pair, std::string_view help,
                            std::string_view flag) {
  return {name, Type::pairs, help, Use::optional, flag, &pair};
}

constexpr bool must_be_given(const Field& field) {
  return field.use != Use::optional && field.use != Use::optional_subject;
}

// The fields of one item of an order.
std::span<const Field> item_fields();
// Those of them that name seats or places, and those that ask for the best seats.
std::span<const Field> place_fields();
std::span<const Field> best_fields();

// Refuses an unknown, missing or ill-formed argument. Times and amounts are left to the handler,
// which knows their zone and currency.
Result<void> check_arguments(std::span<const Field> fields, const json::object& arguments);

// A view of arguments that passed check_arguments. An absent or null one reads as empty or zero.
class Input {
 public:
  explicit Input(const json::object& arguments) : arguments_(&arguments) {}

  bool has(std::string_view name) const;
  std::string text(std::string_view name) const;
  // The same without a copy, for a document.
  std::string_view view(std::string_view name) const;
  Uuid id(std::string_view name) const;
  Duration duration(std::string_view name) const;
  std::uint32_t count(std::string_view name) const;
  bool boolean(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  std::vector<std::pair<std::string, std::string>> map(std::string_view name) const;
  // Of Type::items or Type::pairs.
  std::vector<Input> items(std::string_view name) const;

 private:
  const json::object* arguments_;
};

}  // namespace usher::api

// The arguments of an operation: how they are declared, checked and read.
#pragma once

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
  pairs,  // an array of "KEY=VALUE"
  items,  // an array of objects with item_fields()
};

enum class Use {
  optional,
  required,
  // Required, and written without a flag on the command line.
  subject,
  optional_subject,
};

struct Field {
  std::string_view name;
  Type type{};
  std::string_view help;
  Use use = Use::optional;
  // The command line's spelling, if it is not the name: "adjust" for "adjustments".
  std::string_view flag;
};

// The fields of one item of an order.
std::span<const Field> item_fields();
// Those of them that name seats or places, and those that ask for the best seats.
std::span<const Field> place_fields();
std::span<const Field> best_fields();

// Refuses an unknown, missing or ill-formed argument. Times and amounts are left to the handler,
// which knows their zone and currency.
Result<void> check_arguments(std::span<const Field> fields, const json::object& arguments);

// A view of arguments that passed check_arguments. An absent one reads as empty or zero.
class Input {
 public:
  explicit Input(const json::object& arguments) : arguments_(&arguments) {}

  bool has(std::string_view name) const { return arguments_->contains(name); }
  std::string text(std::string_view name) const;
  Uuid id(std::string_view name) const;
  Duration duration(std::string_view name) const;
  std::uint32_t count(std::string_view name) const;
  bool boolean(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  // Split at the last '='. Without one the key is empty.
  std::vector<std::pair<std::string, std::string>> pairs(std::string_view name) const;
  std::vector<Input> items(std::string_view name) const;

 private:
  const json::object* arguments_;
};

}  // namespace usher::api

// The arguments of an endpoint: how they are checked and read. Parameters are constants.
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
  pairs,  // an array of objects of a key and a value
  map,    // an object whose values are strings
  items,  // an array of objects that each name places
};

class JsonText;
struct Parameter;
using Parameters = std::span<const Parameter>;

enum class Use {
  optional,
  required,
  // Required, and written without a flag on the command line.
  subject,
  optional_subject,
  // Required, but null removes what was set before.
  nullable,
};

// One argument of an endpoint, as the schema declares it.
struct Parameter {
  std::string_view name;
  Type type{};
  std::string_view help;
  Use use = Use::optional;
  // Callers who are not staff may give it.
  bool is_open = false;
  // The command line's spelling, if it is not the name: "adjust" for "adjustments".
  std::string_view flag;
  // The command line's flag for false, where that differs from leaving a boolean out.
  std::string_view opposite;
  // For pairs and items: how the command line writes one, and what each object may have.
  std::string_view form;
  Parameters members;

  bool must_be_given() const { return use != Use::optional && use != Use::optional_subject; }
};

// Null if there is none of that name.
const Parameter* find_parameter(Parameters parameters, std::string_view name);

// Refuses an unknown, missing or ill-formed argument. Times and amounts are left to the handler,
// which knows their zone and currency.
Result<void> check_arguments(Parameters parameters, const json::object& arguments);

// A view of arguments that passed check_arguments, which must outlive it. An absent or null one
// reads as empty or zero.
class Input {
 public:
  explicit Input(const json::object& arguments, JsonText* output = nullptr)
      : arguments_(&arguments), output_(output) {}

  // Set by a front end that wants the answer as text. A handler may write it there, which spares
  // the tree, and then returns an empty object. After a problem the text is of no use.
  JsonText* output() const { return output_; }
  // For an answer that the handler has yet to add to.
  Input without_output() const { return Input(*arguments_); }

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
  JsonText* output_;
};

}  // namespace usher::api

// What an endpoint takes, as the schema declares it. Parameters are constants.
#pragma once

#include <span>
#include <string_view>

namespace usher::api {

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
  pairs,  // an array of objects of a key, perhaps a qualifier of it, and a value
  map,    // an object whose values are strings
  items,  // an array of objects that each name places
};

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
inline const Parameter* find_parameter(Parameters parameters, std::string_view name) {
  for (const Parameter& parameter : parameters) {
    if (parameter.name == name) return &parameter;
  }
  return nullptr;
}

}  // namespace usher::api

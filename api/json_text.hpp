// JSON to and from text. Thread-safe.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <boost/json/parse_options.hpp>
#include <boost/json/value.hpp>

#include "base/result.hpp"

namespace usher::api {

// The value on one line, as JsonText writes it.
std::string json_text(const boost::json::value& value);
std::string json_text(const boost::json::object& fields);

struct JsonError {
  std::string message;
  // Where in the text it went wrong, unless it is too large.
  std::size_t offset = 0;
  bool too_large = false;
};

// In memory, JSON can take dozens of times the size of its text. This stops at `most_bytes`. The
// bound stays with the value, so add only a little to it.
Result<boost::json::value, JsonError> parse_json(std::string_view text,
                                                 const boost::json::parse_options& options,
                                                 std::size_t most_bytes);

}  // namespace usher::api

// What the readers of drawings in JSON share. No shared state.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "api/plans/draft.hpp"
#include "base/result.hpp"

namespace usher::api {

// A value in a document that outlives it.
struct JsonNode {
  // Its value is null if this is no object or lacks the key. It has no path.
  JsonNode operator[](std::string_view key) const;
  bool has(std::string_view key) const { return !(*this)[key].value->is_null(); }
  // The same, with a path.
  JsonNode child(std::string_view key) const;

  // None unless it is a coordinate, or text that is one.
  std::optional<double> number() const;
  // Of an object with x and y. What is absent is 0.
  std::optional<Vector> point() const;
  // Whether it is text like "Stage" or "Screen 2".
  bool names_a_stage() const;

  // Leaves the text alone if the key is absent.
  Result<void> read(std::string_view key, std::string& text) const;
  // Visits the objects in an array, which may be absent.
  Result<void> each(std::string_view key,
                    const std::function<Result<void>(const JsonNode&)>& visit) const;

  Error error(std::string_view message) const;

  const boost::json::value* value = nullptr;
  // For messages: "zones[0].rows[3]".
  std::string path;
};

Result<void> add_drawn_seat(const JsonNode& node, msg::Seat seat, Vector place, std::size_t piece,
                            Draft& draft);

}  // namespace usher::api

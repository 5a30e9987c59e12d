// The arguments of one call of an endpoint, gathered from JSON, from an address and from the front
// end itself. What it reads is not copied, and must outlive it. Not thread-safe.
#pragma once

#include <cstddef>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "api/argument.hpp"
#include "base/result.hpp"

namespace usher::api {

namespace json = boost::json;

class ArgumentList {
 public:
  explicit ArgumentList(Parameters parameters);
  ArgumentList(const ArgumentList&) = delete;
  ArgumentList& operator=(const ArgumentList&) = delete;

  // Reads a request's body in one pass, with no tree. A member that is null is as if absent, unless
  // its parameter is nullable. It fails only for what is no JSON object, or would take more than
  // `most_bytes` of memory: a bad argument is left for `check`.
  Result<void> read_body(std::string_view body, std::size_t most_bytes);
  // The same for members that are in a tree already.
  void read_object(const json::object& members);
  // One from a path or a query, which is read by its parameter's type. A list or a map may come
  // many times, and anything else once.
  Result<void> read_text(std::string_view name, std::string_view text);

  // These replace what was given, and the parameter must exist. The text is copied.
  void set_text(std::string_view name, std::string text);
  void set_id(std::string_view name, const Uuid& id);
  void set_flag(std::string_view name) { replace(name).set_flag(true); }

  // Refuses an unknown, missing or ill-formed argument.
  Result<void> check() const;

  // Null unless it was given, though it may have been given as null.
  const Argument* find(std::string_view name) const;
  bool contains(std::string_view name) const { return find(name) != nullptr; }
  std::span<const Argument> all() const { return arguments_; }
  // Lists that pass `check` and have the same key say the same.
  std::string key() const;

 private:
  class Collector;

  Argument& replace(std::string_view name);
  std::string_view keep(std::string text) { return kept_.emplace_front(std::move(text)); }

  Parameters parameters_;
  std::vector<Argument> arguments_;
  // Texts that are not in what was read as they stand.
  std::forward_list<std::string> kept_;
};

}  // namespace usher::api

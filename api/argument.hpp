// What was given for one parameter. Each value is checked against the parameter's type as it is
// set, and only what fits is kept. Texts are views, which an ArgumentList keeps valid.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "api/parameters.hpp"
#include "base/uuid.hpp"

namespace usher::api {

struct Argument {
  // Times and amounts are left to the handler, which knows their zone and currency.
  void set_text(std::string_view given);
  void set_count(std::uint32_t given);
  void set_flag(bool given);
  // For a list, and for a map.
  void add_text(std::string_view given);
  void add_entry(std::string_view key, std::string_view value);

  // The first fault stands.
  void refuse(std::string_view why);
  // For a value of another kind than the parameter takes.
  void refuse_kind();

  bool takes_texts() const { return type() == Type::names || type() == Type::seats; }
  bool takes_items() const { return type() == Type::items || type() == Type::pairs; }
  Type type() const { return parameter->type; }

  std::string_view name;
  // Null if the endpoint has none of that name. Nothing may then be set.
  const Parameter* parameter = nullptr;
  bool is_null = false;
  bool flag = false;
  std::uint32_t count = 0;
  Uuid id;
  // Empty for an id that the caller did not write.
  std::string_view text;
  // A list's, or a map's keys and values in turn.
  std::vector<std::string_view> texts;
  std::vector<std::vector<Argument>> items;
  // What is wrong with it, if anything.
  std::string fault;
};

// Adds an empty argument of that name, in place of any earlier one. Of the names that are no
// parameter, only the first is kept. Null for those.
Argument* start_argument(Parameters parameters, std::string_view name,
                         std::vector<Argument>& arguments);

}  // namespace usher::api

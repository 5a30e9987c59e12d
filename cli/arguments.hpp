#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::cli {

struct Flag {
  // "--data" for an option, or "WORKLOAD" for a positional argument.
  std::string name;
  // What help shows for an option's value, such as "DIR". An option without one is a switch.
  std::string value;
  std::string help;
  bool required = false;
  bool repeatable = false;
  // The variable that supplies the value when the flag is not given.
  std::string environment;
};

// What the user gave, by Flag::name. Errors name the flag.
class Arguments {
 public:
  void set(std::string name, std::vector<std::string> values);

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::string text(std::string_view name, std::string_view fallback = {}) const;
  Result<std::uint64_t> number(std::string_view name, std::uint64_t fallback) const;
  Result<Duration> duration(std::string_view name, Duration fallback) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

}  // namespace usher::cli

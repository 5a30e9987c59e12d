// How every command declares and reads its flags: a table whose rows each point at a member of the
// command's options. A table must not outlive those options. For the main thread.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/result.hpp"
#include "base/time.hpp"
#include "client/cpp/options.hpp"

namespace usher::cli {

// Checks one value and puts it in its place. The error does not name the flag.
using Setter = std::function<Result<void>(const std::string&)>;

struct Flag {
  // "--data" for an option, or "WORKLOAD" for a positional argument.
  std::string name;
  // What help shows for an option's value, such as "DIR". An option without one is a switch.
  std::string value;
  std::string help;
  // Empty if the command looks the flag up by name.
  Setter set;
  bool required = false;
  bool repeatable = false;
  // The variable that supplies the value when the flag is not given.
  std::string environment;
};
using Flags = std::vector<Flag>;

// What the user gave, by Flag::name. Errors name the flag.
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values) {
    values_[name] = std::move(values);
  }

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::string text(std::string_view name, std::string_view fallback = {}) const;
  // A flag that was not given leaves its place as it is.
  Result<void> read(std::string_view name, const Setter& setter) const;
  Result<void> read(const Flags& flags) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

// A table as help shows it: with the defaults, and pointing at nothing.
template <class Options>
Flags declared(Flags (*table)(Options&)) {
  Options defaults;
  Flags flags = table(defaults);
  for (Flag& flag : flags) flag.set = nullptr;
  return flags;
}

// `parse` takes the text and gives a Result.
Setter store_parsed(auto& place, auto parse) {
  return [&place, parse](const std::string& text) -> Result<void> {
    USHER_TRY_LET(value, parse(text));
    place = std::move(value);
    return {};
  };
}

Setter store(bool& is_given);
Setter store(std::string& place);
Setter store(std::vector<std::string>& values);
Setter store(std::uint64_t& place);
Setter store(Duration& place);
Setter store_positive(Duration& place);
// Port 0 is allowed, and takes a free one.
Setter store_listen_address(client::Address& place);

Result<std::uint64_t> parse_whole_number(std::string_view text);

Setter store_within(auto& place, std::uint64_t least, std::uint64_t most) {
  return store_parsed(place, [=](std::string_view text) -> Result<std::uint64_t> {
    Result<std::uint64_t> number = parse_whole_number(text);
    if (!number || (*number >= least && *number <= most)) return number;
    return Error{fmt::format("give from {} to {}", least, most)};
  });
}

// Adds the flags of every command that talks to a server.
Flags with_server_flags(Flags flags);
// Reads those flags. The result has at least one address.
Result<client::Options> client_options(const Arguments& arguments);

}  // namespace usher::cli

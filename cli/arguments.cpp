#include "cli/arguments.hpp"

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::cli {

void Arguments::set(std::string name, std::vector<std::string> values) {
  values_[std::move(name)] = std::move(values);
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view name, std::string_view fallback) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::string(fallback) : values.back();
}

Result<std::uint64_t> Arguments::number(std::string_view name, std::uint64_t fallback) const {
  if (!has(name)) return fallback;
  if (const auto value = parse_number<std::uint64_t>(text(name))) return *value;
  return Error{fmt::format("{}: '{}' is not a whole number", name, text(name))};
}

Result<Duration> Arguments::duration(std::string_view name, Duration fallback) const {
  if (!has(name)) return fallback;
  Result<Duration> value = parse_duration(text(name));
  if (!value) return Error{fmt::format("{}: {}", name, value.error().message)};
  return value;
}

}  // namespace usher::cli

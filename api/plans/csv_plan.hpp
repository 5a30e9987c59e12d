#pragma once

#include <optional>
#include <string_view>

#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

// Reads the format of docs/commands.md. The plan has no name yet. An error starts with the file's
// name and the line.
Result<msg::ImportPlan> read_csv_plan(std::string_view text, std::string_view file_name);

// A finite decimal number.
std::optional<float> parse_coordinate(std::string_view text);

}  // namespace usher::api

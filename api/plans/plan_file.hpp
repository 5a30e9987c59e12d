// Reads a plan file of any format that docs/plans.md describes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

struct PlanFileOptions {
  // What messages call the file.
  std::string name = "plan";
  // A name that iconv knows. Empty for UTF-8 or UTF-16.
  std::string encoding;
  // Makes a warning an error.
  bool strict = false;
};

struct PlanFile {
  // Without a name, and with a focus.
  msg::ImportPlan plan;
  // "csv", "pretix" or "grid".
  std::string_view format;
  std::vector<std::string> warnings;
  std::vector<std::string> ignored_columns;
};

// Takes any bytes, and tells the format by them. Errors and warnings start with the file's name and
// the place in it.
Result<PlanFile> read_plan_file(std::string_view bytes, const PlanFileOptions& options = {});

}  // namespace usher::api

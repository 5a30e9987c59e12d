// Reads a plan file of any format that docs/reference/plans.md describes, and writes one as CSV.
// Thread-safe, and no result points into the bytes that were given.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/plans/limits.hpp"
#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

struct PlanFileOptions {
  // What messages call the file.
  std::string name = "plan";
  // A name that ICU knows. Empty for UTF-8, or a file with a byte order mark.
  std::string encoding;
  // Makes a warning an error.
  bool strict = false;
  // For a table: a meaning such as "row", and the header of the column that has it.
  std::vector<std::pair<std::string, std::string>> columns;
  // The name of a sheet, or of a plan in a listing.
  std::string pick;
  // Overrules the file's.
  std::optional<msg::Point> focus;
  PlanLimits limits;
};

struct PlanFile {
  // Without a name, and with a focus.
  msg::ImportPlan plan;
  // "csv", "xlsx", "ods", "pretix", "seats.io" or "grid".
  std::string_view format;
  // Where the focus comes from, in words.
  std::string front;
  std::vector<std::string> warnings;
  // As in the options, for every column that was read.
  std::vector<std::pair<std::string, std::string>> columns;
  std::vector<std::string> ignored_columns;
};

// Takes any bytes, and tells the format by them. Errors and warnings start with the file's name and
// the place in it.
Result<PlanFile> read_plan_file(std::string_view bytes, const PlanFileOptions& options = {});

// CSV that leaves nothing to be inferred. A plan that came from read_plan_file reads back exactly.
std::string export_csv_plan(const msg::ImportPlan& plan);

}  // namespace usher::api

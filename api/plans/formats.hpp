// Tells a plan file's format by its content, and hands it to that format's reader.
#pragma once

#include <string>
#include <string_view>

#include "api/plans/draft.hpp"
#include "api/plans/plan_file.hpp"
#include "base/result.hpp"

namespace usher::api {

struct PlanSource {
  // As PlanFile::format.
  std::string_view format;
  // Of a workbook.
  std::string sheet;
};

// Fills in the source as far as it gets, also on an error.
Result<Draft> read_draft(std::string_view bytes, const PlanFileOptions& options,
                         PlanSource& source);

}  // namespace usher::api

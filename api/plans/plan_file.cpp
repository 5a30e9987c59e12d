#include "api/plans/plan_file.hpp"

#include <fmt/format.h>

#include "api/plans/csv_plan.hpp"
#include "api/plans/draft_checks.hpp"
#include "api/plans/encoding.hpp"
#include "api/plans/grid_plan.hpp"
#include "api/plans/layout.hpp"
#include "api/plans/pretix_plan.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

Result<Draft> read_draft(std::string_view text, std::string_view& format) {
  const std::string_view content = trim(text);
  if (content.empty()) return Error{"is empty"};
  const auto header = content.starts_with('{') ? std::nullopt : find_csv_header(text);
  if (header) {
    format = "csv";
    return read_csv_plan(text, *header);
  }
  if (content.find_first_of("{[/") == 0) {
    format = "pretix";
    return read_pretix_plan(text);
  }
  if (looks_like_a_grid(text)) {
    format = "grid";
    return read_grid_plan(text);
  }
  return Error{
      "has no header that names the columns row and seat, and is neither pretix JSON nor a grid "
      "with rows like 'A: oooo oooo'"};
}

Result<PlanFile> read_unnamed_file(std::string_view bytes, const PlanFileOptions& options) {
  const Result<std::string> text = decode_text(bytes, options.encoding);
  USHER_TRY(text);
  PlanFile file;
  Result<Draft> draft = read_draft(*text, file.format);
  USHER_TRY(draft);
  USHER_TRY(complete_and_check(*draft));
  lay_out(*draft);
  USHER_TRY(check_laid_out(*draft));
  if (options.strict && !draft->warnings.empty()) {
    return Error{draft->warnings.front() + "; --strict refuses this"};
  }
  file.plan.seats.reserve(draft->seats.size());
  for (DraftSeat& one : draft->seats) file.plan.seats.push_back(std::move(one.seat));
  for (DraftArea& one : draft->areas) file.plan.areas.push_back(std::move(one.area));
  file.plan.focus = draft->focus;
  file.warnings = std::move(draft->warnings);
  file.ignored_columns = std::move(draft->ignored_columns);
  return file;
}

}  // namespace

Result<PlanFile> read_plan_file(std::string_view bytes, const PlanFileOptions& options) {
  Result<PlanFile> file = read_unnamed_file(bytes, options);
  if (!file) return Error{fmt::format("{} {}", options.name, file.error().message)};
  for (std::string& warning : file->warnings) warning.insert(0, options.name + ' ');
  return file;
}

}  // namespace usher::api

#include "api/plans/plan_file.hpp"

#include <fmt/format.h>

#include "api/plans/draft_checks.hpp"
#include "api/plans/formats.hpp"
#include "api/plans/layout.hpp"

namespace usher::api {
namespace {

// `name` gains the sheet, once that is known.
Result<PlanFile> read_unnamed_file(std::string_view bytes, const PlanFileOptions& options,
                                   std::string& name) {
  PlanSource source;
  Result<Draft> draft = read_draft(bytes, options, source);
  if (!source.sheet.empty()) name += fmt::format(" sheet '{:.80}'", source.sheet);
  USHER_TRY(draft);
  if (options.focus) draft->focus = options.focus;
  USHER_TRY(complete_and_check(*draft));
  lay_out(*draft);
  USHER_TRY(check_laid_out(*draft));
  if (options.strict && !draft->warnings.empty()) {
    return Error{draft->warnings.front() + "; --strict refuses this"};
  }
  PlanFile file{.format = source.format,
                .front = std::move(draft->front),
                .warnings = std::move(draft->warnings),
                .columns = std::move(draft->columns),
                .ignored_columns = std::move(draft->ignored_columns)};
  file.plan.seats.reserve(draft->seats.size());
  for (DraftSeat& one : draft->seats) file.plan.seats.push_back(std::move(one.seat));
  for (DraftArea& one : draft->areas) file.plan.areas.push_back(std::move(one.area));
  file.plan.focus = draft->focus;
  return file;
}

}  // namespace

Result<PlanFile> read_plan_file(std::string_view bytes, const PlanFileOptions& options) {
  std::string name = options.name;
  Result<PlanFile> file = read_unnamed_file(bytes, options, name);
  if (!file) return Error{fmt::format("{} {}", name, file.error().message)};
  for (std::string& warning : file->warnings) warning.insert(0, name + ' ');
  return file;
}

}  // namespace usher::api

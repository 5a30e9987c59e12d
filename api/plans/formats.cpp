#include "api/plans/formats.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "api/plans/encoding.hpp"
#include "api/plans/grid_plan.hpp"
#include "api/plans/pretix_plan.hpp"
#include "api/plans/seatsio_plan.hpp"
#include "api/plans/tables/csv_table.hpp"
#include "api/plans/tables/table_plan.hpp"
#include "api/plans/tables/workbook.hpp"
#include "api/plans/words.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

using Fit = TableHeader::Fit;

// Without a pick, the plan is the one visible sheet that has a header.
Result<Draft> read_workbook(std::string_view bytes, const PlanFileOptions& options,
                            const ColumnChoices& choices, PlanSource& source) {
  Result<ZipFile> zip = ZipFile::open(bytes);
  USHER_TRY(zip);
  const bool is_ods = zip->has("content.xml");
  if (!is_ods && !zip->has("_rels/.rels")) {
    return Error{"is a zip archive, but no workbook: unpack it, and import the plan in it"};
  }
  source.format = is_ods ? "ods" : "xlsx";
  const bool picks = !options.pick.empty();
  std::vector<std::string> names;
  std::optional<Sheet> chosen;
  TableHeader header;
  const auto visit = [&](Sheet sheet) {
    if (!picks && sheet.hidden) return;
    TableHeader own = find_header(sheet.table, choices);
    if (picks || own.fit() != Fit::none) names.push_back(sheet.name);
    const bool is_picked =
        sheet.name == options.pick || (!chosen && folded(sheet.name) == folded(options.pick));
    if (picks ? !is_picked : !own.is_better_than(header)) return;
    header = std::move(own);
    chosen = std::move(sheet);
  };
  USHER_TRY((is_ods ? read_ods : read_xlsx)(*zip, options.limits, visit));
  if (!names.empty()) USHER_TRY(pick_one(names, options.pick, "sheets"));
  if (!chosen) return Error{"has no sheet with anything in it"};
  source.sheet = chosen->name;
  if (chosen->table.records().empty()) return Error{"is empty"};
  if (header.fit() == Fit::none) return header.refusal();
  return read_table_plan(chosen->table, std::move(header), choices, options.limits);
}

// pretix's API lists plans under "results", and wraps each in a "layout".
Result<JsonNode> pick_drawing(const JsonNode& root, const std::string& pick) {
  constexpr std::size_t kMostPlans = 1000;
  std::vector<JsonNode> plans;
  const auto add = [&](const JsonNode& plan) -> Result<void> {
    if (plan.has("layout") || plan.has("zones")) plans.push_back(plan);
    if (plans.size() <= kMostPlans) return {};
    return Error{fmt::format("lists more than the limit of {} plans", kMostPlans)};
  };
  USHER_TRY(root.each("results", add));
  if (const boost::json::array* listed = root.value->if_array()) {
    for (const boost::json::value& one : *listed) {
      USHER_TRY(add({&one, fmt::format("[{}]", &one - listed->begin())}));
    }
  }
  if (plans.empty()) plans.push_back(root);
  std::vector<std::string> names(plans.size());
  for (std::size_t at = 0; at < plans.size(); ++at) USHER_TRY(plans[at].read("name", names[at]));
  // pretix lets two plans have one name.
  const std::vector<std::string> given = names;
  for (std::size_t at = 0; at < plans.size() && plans.size() > 1; ++at) {
    if (!given[at].empty() && std::ranges::count(given, given[at]) == 1) continue;
    std::string id = fmt::to_string(at + 1);
    USHER_TRY(plans[at].read("id", id));
    names[at] = clean_name(fmt::format("{} #{}", given[at], id));
  }
  const Result<std::size_t> at = pick_one(names, pick, "plans");
  USHER_TRY(at);
  return plans[*at].has("layout") ? plans[*at].child("layout") : plans[*at];
}

Result<Draft> read_drawing(std::string_view text, const PlanFileOptions& options,
                           PlanSource& source) {
  boost::json::parse_options lenient;
  lenient.allow_comments = lenient.allow_trailing_commas = true;
  const auto file = parse_json(text, lenient, options.limits.json_bytes());
  if (!file) {
    const JsonError& error = file.error();
    if (error.too_large) return Error{"is too large: " + error.message};
    return on_line(std::ranges::count(text.substr(0, error.offset), '\n') + 1,
                   {fmt::format("this is not valid JSON ({})", error.message)});
  }
  const Result<JsonNode> plan = pick_drawing({&*file}, options.pick);
  USHER_TRY(plan);
  if (plan->has("subChart") || plan->has("subChartFloors")) {
    source.format = "seats.io";
    return read_seatsio_plan(*plan, options.limits);
  }
  if (!plan->has("zones")) {
    return Error{"is JSON, but has no 'zones' as a pretix plan does, nor a seats.io 'subChart'"};
  }
  source.format = "pretix";
  return read_pretix_plan(*plan, options.limits);
}

// For CSV and grids. JSON may be all on one line.
Result<void> check_lines(std::string_view text) {
  for (std::size_t line = 1; !text.empty(); ++line) {
    if (line > kMaxPlanLines) {
      return Error{fmt::format("has more than the limit of {} lines", kMaxPlanLines)};
    }
    if (take_line(text).size() > kMaxPlanLineBytes) {
      return on_line(line, {fmt::format("the line is longer than the limit of {} MiB",
                                        kMaxPlanLineBytes >> 20)});
    }
  }
  return {};
}

// What comes along when a plan is copied from a page or a terminal.
Result<void> check_not_pasted(std::string_view text) {
  const auto at = [&](std::size_t offset, const char* message) {
    return on_line(std::ranges::count(text.substr(0, offset + 1), '\n') + 1, {message});
  };
  const std::size_t fence = text.starts_with("```") ? 0 : text.find("\n```");
  if (fence != std::string_view::npos) {
    return at(fence,
              "``` is a code fence from the page that the plan was copied from: delete both "
              "fences, and any text outside them");
  }
  const std::size_t escape = text.find("\x1B[");
  if (escape == std::string_view::npos) return {};
  return at(escape, "there is a terminal's colour code: save the plan without colours");
}

Result<Draft> read_text(std::string_view text, const PlanFileOptions& options,
                        const ColumnChoices& choices, PlanSource& source) {
  const std::string_view content = trim(text);
  if (content.empty()) return Error{"is empty"};
  USHER_TRY(check_not_pasted(text));
  const TableHeader header =
      content.starts_with('{') ? TableHeader() : find_csv_header(text, choices);
  const Error no_table{"is not a table, so --column has no use"};
  if (header.fit() < Fit::areas && content.find_first_of("{[/") == 0) {
    if (!choices.empty()) return no_table;
    return read_drawing(text, options, source);
  }
  USHER_TRY(check_lines(text));
  if (!options.pick.empty()) return Error{"holds only one plan, so --pick has no use"};
  if (header.fit() < Fit::areas && looks_like_a_grid(text)) {
    if (!choices.empty()) return no_table;
    source.format = "grid";
    return read_grid_plan(text, options.limits);
  }
  if (header.fit() == Fit::none) {
    if (header.record.cells.size() > 1) return header.refusal();
    return Error{
        "has no header that names the columns row and seat, and is neither JSON nor a grid with "
        "rows like 'A: oooo oooo'"};
  }
  source.format = "csv";
  const Result<CellTable> table = read_csv_table(text, header, options.limits);
  USHER_TRY(table);
  return read_table_plan(*table, header, choices, options.limits);
}

}  // namespace

Result<Draft> read_draft(std::string_view bytes, const PlanFileOptions& options,
                         PlanSource& source) {
  if (bytes.size() > kMaxPlanFileBytes) {
    return Error{fmt::format("is larger than the limit of {} MiB", kMaxPlanFileBytes >> 20)};
  }
  const Result<ColumnChoices> choices = read_column_choices(options.columns);
  USHER_TRY(choices);
  if (bytes.starts_with("PK\x03\x04")) return read_workbook(bytes, options, *choices, source);
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return Error{"is an .xls workbook, or has a password: save it as .xlsx without one"};
  }
  const Result<std::string> text = decode_text(bytes, options.encoding);
  USHER_TRY(text);
  return read_text(*text, options, *choices, source);
}

}  // namespace usher::api

// Plans: in from a file, and out again.

#include <set>

#include <fmt/format.h>

#include "api/catalogue.hpp"
#include "api/message_json.hpp"
#include "api/plans/layout_json.hpp"
#include "api/plans/plan_file.hpp"
#include "base/split.hpp"
#include "base/text.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::api {
namespace {

Result<msg::Point> parse_focus(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const std::optional<float> x = parse_coordinate(parts.front());
  const std::optional<float> y = parse_coordinate(parts.back());
  if (parts.size() != 2 || !x || !y) return Error{fmt::format("focus: '{}' is not X,Y", text)};
  return msg::Point{*x, *y};
}

// Enough to see whether the file was read as it was meant.
json::object summarise_plan(const PlanFile& file) {
  const std::vector<msg::Seat>& seats = file.plan.seats;
  std::set<std::pair<std::string_view, std::string_view>> rows;
  std::set<std::string_view> categories;
  std::size_t gaps = 0;
  for (std::size_t at = 0; at < seats.size(); ++at) {
    const bool new_row = rows.emplace(seats[at].section, seats[at].row).second;
    if (!new_row && !seats[at - 1].joins_next) ++gaps;
    categories.insert(seats[at].category);
  }
  for (const msg::Area& area : file.plan.areas) categories.insert(area.category);
  json::object columns;
  for (const auto& [meaning, header] : file.columns) columns[meaning] = header;
  return {
      {"name", file.plan.name},
      {"format", file.format},
      {"seat_count", seats.size()},
      {"row_count", rows.size()},
      {"aisle_count", gaps},
      {"categories", json::array(categories.begin(), categories.end())},
      {"areas", areas_json(file.plan.areas)},
      {"focus", json::object{{"x", file.plan.focus->x}, {"y", file.plan.focus->y}}},
      {"front", file.front},
      {"columns", std::move(columns)},
      {"ignored_columns", json::array(file.ignored_columns.begin(), file.ignored_columns.end())},
      {"warnings", json::array(file.warnings.begin(), file.warnings.end())}};
}

// Its categories come in the order in which the server would list them.
json::object preview_of(const msg::ImportPlan& plan) {
  msg::Plan whole{.name = plan.name,
                  .seat_count = static_cast<std::uint32_t>(plan.seats.size()),
                  .areas = plan.areas,
                  .focus = plan.focus,
                  .seats = plan.seats};
  for (const msg::Seat& seat : plan.seats) whole.categories.push_back(seat.category);
  for (const msg::Area& area : plan.areas) whole.categories.push_back(area.category);
  return layout_json(whole);
}

struct ImportLimits {
  PlanLimits plan;
  std::size_t frame_bytes = kDefaultFrameBytes;
};

// The server's, so that reading stops where the server would refuse, and a dry run ends as the
// import would. A file can be checked without a server, against the defaults.
ImportLimits import_limits(client::Client& client) {
  ImportLimits limits;
  const auto welcome = client.greet();
  if (!welcome) return limits;
  // To other roles the server names a smaller size, which is not that of a plan.
  if (welcome->role == msg::Role::admin) limits.frame_bytes = welcome->max_frame_bytes;
  const auto status = client.call(msg::GetStatus{});
  if (status && status->plan_seats != 0) limits.plan.seats = status->plan_seats;
  return limits;
}

Result<void> check_frame_size(msg::ImportPlan& plan, std::size_t most_bytes) {
  msg::Request request{1, std::move(plan)};
  const std::size_t bytes = msg::Encoder().encode(request).size();
  plan = std::get<msg::ImportPlan>(std::move(request.body));
  if (bytes <= most_bytes) return {};
  return Error{
      fmt::format("the plan takes {} bytes to send, and the limit is {} (limits.frame_bytes): "
                  "shorten its names",
                  bytes, most_bytes)};
}

Result<std::shared_ptr<const client::Plan>, client::Failure> named_plan(client::Client& client,
                                                                        const Input& input) {
  USHER_TRY_LET(current,
                client.call(msg::GetPlan{.name = input.text("name"), .first_seat = kMaxPlanSeats}));
  return client.plan(current.plan_id);
}

}  // namespace

Response run_import_plan(client::Client& client, const Input& input) {
  const std::string name = input.text("name");
  if (name.size() > kMaxNameBytes || has_control_characters(name)) {
    return client::Failure::refused(
        msg::Status::invalid_request,
        {fmt::format("a plan's name must be 1 to {} bytes without control characters",
                     kMaxNameBytes)});
  }
  const ImportLimits limits = import_limits(client);
  PlanFileOptions options{.encoding = input.text("encoding"),
                          .strict = input.boolean("strict"),
                          .columns = input.map("columns"),
                          .pick = input.text("pick"),
                          .limits = limits.plan};
  if (input.has("file_name")) options.name = input.text("file_name");
  if (input.has("focus")) {
    USHER_TRY_LET(focus, parse_focus(input.text("focus")));
    options.focus = focus;
  }
  Result<PlanFile> file = read_plan_file(input.view("file"), options);
  // The reader's refusal is the one that the server would give.
  if (!file && file.error().message.ends_with(limits.plan.too_many_seats().message)) {
    return client::Failure::refused(
        msg::Status::limit_exceeded,
        {.message = file.error().message, .limit = "plan_seats", .allowed = limits.plan.seats});
  }
  USHER_TRY(file);
  file->plan.name = name;
  USHER_TRY(check_frame_size(file->plan, limits.frame_bytes));
  json::object summary = summarise_plan(*file);
  if (input.boolean("preview")) summary["layout"] = preview_of(file->plan);
  summary["stored"] = !input.boolean("dry_run");
  if (input.boolean("dry_run")) return summary;
  USHER_TRY_LET(stored, client.call(std::move(file->plan)));
  summary["plan_id"] = stored.plan_id;
  return summary;
}

Response run_get_plan(client::Client& client, const Input& input) {
  USHER_TRY_LET(plan, named_plan(client, input));
  return respond(client, input, plan->layout());
}

Response run_export_plan(client::Client& client, const Input& input) {
  USHER_TRY_LET(stored, named_plan(client, input));
  const msg::Plan& layout = stored->layout();
  const msg::ImportPlan plan{.seats = layout.seats, .areas = layout.areas, .focus = layout.focus};
  const std::string csv = export_csv_plan(plan);
  // A program can store what no file can say, such as neighbours in different rows.
  json::array warnings;
  if (const Result<PlanFile> again =
          read_plan_file(csv, {.name = "the export", .limits = {kMaxPlanSeats}});
      !again) {
    warnings.emplace_back(again.error().message);
  } else if (again->plan != plan) {
    warnings.emplace_back(
        "importing this would change the plan: it would tidy names, or part neighbours that are in "
        "different rows");
  }
  return json::object{{"name", layout.name}, {"csv", csv}, {"warnings", std::move(warnings)}};
}

}  // namespace usher::api

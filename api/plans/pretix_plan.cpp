#include "api/plans/pretix_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>
#include <unordered_set>

#include <boost/json/parser.hpp>
#include <boost/json/value.hpp>
#include <fmt/format.h>

#include "api/plans/decimals.hpp"
#include "api/plans/geometry.hpp"
#include "api/plans/words.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

namespace json = boost::json;

// Null if the value is no object or lacks the key.
const json::value& member(const json::value& object, std::string_view key) {
  static const json::value kAbsent;
  const json::value* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : kAbsent;
}

std::optional<double> number_of(const json::value& value) {
  if (value.is_string()) return parse_coordinate(trim(value.get_string()));
  if (!value.is_number()) return std::nullopt;
  const auto number = value.to_number<double>();
  return std::abs(number) <= kMaxCoordinate ? std::optional(number) : std::nullopt;
}

// An absent position is 0, 0.
std::optional<Vector> position_of(const json::value& position) {
  if (!position.is_null() && !position.is_object()) return std::nullopt;
  const auto along = [&](std::string_view axis) {
    const bool given = position.is_object() && position.get_object().contains(axis);
    return given ? number_of(member(position, axis)) : 0;
  };
  const std::optional<double> x = along("x");
  const std::optional<double> y = along("y");
  return x && y ? std::optional(Vector(*x, *y)) : std::nullopt;
}

bool is_stage(const json::value& shape) {
  const json::value& text = member(shape, "text");
  const json::value& label = text.is_object() ? member(text, "text") : text;
  if (!label.is_string()) return false;
  std::string word = folded(clean_name(label.get_string()));
  std::erase(word, '_');
  return is_among(word,
                  "stage mainstage thestage screen podium bühne buehne leinwand scène écran "
                  "escenario pantalla palco scena scene 舞台 舞臺 银幕 屏幕 主席台");
}

// Relative to the zone. A shape turns about its position, which for a rectangle is a corner.
Vector centre_of_shape(const json::value& shape) {
  const json::value& box =
      member(shape, "rectangle").is_null() ? shape : member(shape, "rectangle");
  Vector centre(number_of(member(box, "width")).value_or(0) / 2,
                number_of(member(box, "height")).value_or(0) / 2);
  if (const json::array* points = member(member(shape, "polygon"), "points").if_array()) {
    for (const json::value& point : *points) {
      centre += position_of(point).value_or(Vector()) / static_cast<double>(points->size());
    }
  }
  const double turn = number_of(member(shape, "rotation")).value_or(0) * std::numbers::pi / 180;
  return position_of(member(shape, "position")).value_or(Vector()) + centre * std::polar(1.0, turn);
}

// A zone, row or seat, with its path for messages.
struct PretixNode {
  const json::value* value = nullptr;
  std::string path;
  // Its own position added to those of its parents.
  Vector place;

  Result<std::vector<PretixNode>> children(std::string_view key) const {
    const json::value& list = member(*value, key);
    const std::string name = path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
    std::vector<PretixNode> nodes;
    if (list.is_null()) return nodes;
    if (!list.is_array()) return Error{name + ": this must be an array"};
    for (const json::value& child : list.get_array()) {
      std::string child_path = fmt::format("{}[{}]", name, nodes.size());
      if (!child.is_object()) return Error{child_path + ": this must be an object"};
      const std::optional<Vector> offset = position_of(member(child, "position"));
      if (!offset) return Error{child_path + ": the position must have numbers for x and y"};
      nodes.push_back({&child, std::move(child_path), place + *offset});
    }
    return nodes;
  }

  Result<void> read(std::string_view key, std::string& text) const {
    const json::value& found = member(*value, key);
    if (found.is_string()) {
      text = clean_name(found.get_string());
    } else if (found.is_number()) {
      text = fmt::to_string(found.to_number<double>());
    } else if (!found.is_null()) {
      return Error{fmt::format("{}: {} must be a string", path, key)};
    }
    return {};
  }
};

Result<void> read_pretix_row(const PretixNode& row, msg::Seat like, Draft& draft) {
  USHER_TRY(row.read("row_number", like.row));
  const auto seats = row.children("seats");
  USHER_TRY(seats);
  const std::size_t piece = draft.seats.size();
  for (const PretixNode& node : *seats) {
    msg::Seat seat = like;
    USHER_TRY(node.read("seat_guid", seat.id));
    USHER_TRY(node.read("seat_number", seat.number));
    USHER_TRY(node.read("category", seat.category));
    if (seat.number.empty()) return Error{node.path + ": the seat has no seat_number"};
    if (member(*node.value, "position").is_null()) {
      return Error{node.path + ": the seat has no position"};
    }
    seat.x = static_cast<float>(node.place.real());
    seat.y = static_cast<float>(node.place.imag());
    draft.seats.push_back({std::move(seat), node.path, std::nullopt, true, piece});
  }
  return {};
}

Result<void> read_pretix_zone(const PretixNode& zone, Draft& draft) {
  msg::Seat like;
  USHER_TRY(zone.read("name", like.section));
  const auto rows = zone.children("rows");
  USHER_TRY(rows);
  for (const PretixNode& row : *rows) USHER_TRY(read_pretix_row(row, like, draft));
  if (const json::array* shapes = member(*zone.value, "areas").if_array(); shapes && !draft.stage) {
    const auto* stage = std::ranges::find_if(*shapes, is_stage);
    if (stage != shapes->end()) draft.stage = to_point(zone.place + centre_of_shape(*stage));
  }
  return {};
}

// The first seat keeps a guid. A later one gets its zone in front, which still holds after the
// plan is edited elsewhere, and a count behind if that is not enough.
void rename_repeated_guids(Draft& draft) {
  std::unordered_set<std::string> taken;
  std::vector<DraftSeat*> repeats;
  for (DraftSeat& one : draft.seats) {
    if (!one.seat.id.empty() && !taken.insert(one.seat.id).second) repeats.push_back(&one);
  }
  if (repeats.empty()) return;
  const std::string first_guid = repeats.front()->seat.id;
  std::unordered_map<std::string, std::size_t> counts;
  for (DraftSeat* one : repeats) {
    const std::string stem = joined_id({one->seat.section, one->seat.id});
    std::size_t& count = counts[stem];
    do {
      one->seat.id = ++count == 1 ? stem : fmt::format("{}~{}", stem, count);
    } while (!taken.insert(one->seat.id).second);
  }
  draft.warnings.push_back(fmt::format(
      "{}: the seat_guid '{}' is repeated, so this seat's id is '{}' (repeated guids in all: {})",
      repeats.front()->where, first_guid, repeats.front()->seat.id, repeats.size()));
}

}  // namespace

Result<Draft> read_pretix_plan(std::string_view text) {
  json::parse_options options;
  options.allow_comments = options.allow_trailing_commas = true;
  json::parser parser(json::storage_ptr(), options);
  json::error_code error;
  const std::size_t parsed = parser.write(text, error);
  if (error) {
    return Error{fmt::format("line {}: this is not valid JSON ({})",
                             std::ranges::count(text.substr(0, parsed), '\n') + 1,
                             error.message())};
  }
  const json::value file = parser.release();
  // pretix's API wraps the plan in a "layout".
  const json::value& root = member(file, "layout").is_object() ? member(file, "layout") : file;
  if (member(root, "zones").is_null()) {
    return Error{"is JSON, but has no 'zones' as a pretix seating plan does"};
  }
  const auto zones = PretixNode{&root}.children("zones");
  USHER_TRY(zones);
  Draft draft{.generated = true};
  for (const PretixNode& zone : *zones) USHER_TRY(read_pretix_zone(zone, draft));
  rename_repeated_guids(draft);
  return draft;
}

}  // namespace usher::api

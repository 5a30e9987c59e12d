#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "cli/demo/venues.hpp"

namespace usher::cli {
namespace {

// Lengths are in seat widths, from the middle of the pitch.
constexpr std::size_t kStadiumSeats = 100'000;
constexpr double kRowDepth = 1.25;
constexpr double kStairWidth = 2.5;
constexpr double kStageY = -92;

struct StadiumCategory {
  const char* name;
  std::int64_t price;
};
constexpr std::array<StadiumCategory, 5> kSeatCategories{
    {{"gold", 18'900}, {"lower", 12'900}, {"club", 24'900}, {"upper", 7900}, {"side view", 4900}}};
constexpr const char* kPitch = "Pitch";

struct Tier {
  // Its sections are numbered from here.
  int first_section;
  // How far its front row is from the line that the bowl is drawn around.
  double front;
  int rows;
  const char* near_stage;
  const char* elsewhere;
};
// The last tier ends when there are seats enough.
constexpr std::array<Tier, 3> kTiers{{{101, 42, 32, "gold", "lower"},
                                      {201, 87, 10, "club", "club"},
                                      {301, 105, 99, "side view", "upper"}}};

// An edge between two sections: a ray that starts on a rectangle inside the pitch. Along a side its
// start moves, and around a corner it turns, so every row keeps one distance from the next.
struct Spoke {
  double x;
  double y;
  double degrees;
};

std::vector<Spoke> stadium_spokes() {
  constexpr double kHalfWidth = 44;
  constexpr double kHalfLength = 72;
  std::vector<Spoke> spokes{{-kHalfWidth, -kHalfLength, 225}};
  const auto sweep = [&](int sections, const Spoke& to) {
    const Spoke from = spokes.back();
    for (int step = 1; step <= sections; ++step) {
      const double share = static_cast<double>(step) / sections;
      spokes.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
                        std::lerp(from.degrees, to.degrees, share)});
    }
  };
  sweep(2, {-kHalfWidth, -kHalfLength, 180});
  sweep(4, {-kHalfWidth, kHalfLength, 180});
  sweep(4, {-kHalfWidth, kHalfLength, 90});
  sweep(2, {kHalfWidth, kHalfLength, 90});
  sweep(4, {kHalfWidth, kHalfLength, 0});
  sweep(4, {kHalfWidth, -kHalfLength, 0});
  sweep(2, {kHalfWidth, -kHalfLength, -45});
  return spokes;
}

// Adds up to `most` seats like `model` between two spokes, and returns how many.
std::size_t add_stadium_row(std::vector<msg::Seat>& seats, const msg::Seat& model,
                            const Spoke& from, const Spoke& to, double reach, std::size_t most) {
  constexpr double kRadians = std::numbers::pi / 180;
  const double length = std::hypot(to.x - from.x, to.y - from.y) +
                        reach * std::abs(to.degrees - from.degrees) * kRadians;
  const std::size_t count = std::min(static_cast<std::size_t>(length - kStairWidth), most);
  for (std::size_t at = 0; at < count; ++at) {
    const double share =
        0.5 + (static_cast<double>(at) - static_cast<double>(count - 1) / 2) / length;
    const double angle = std::lerp(from.degrees, to.degrees, share) * kRadians;
    msg::Seat& seat = seats.emplace_back(model);
    seat.number = std::to_string(at + 1);
    seat.id = seat.section + '-' + seat.row + '-' + seat.number;
    seat.x = static_cast<float>(std::lerp(from.x, to.x, share) + reach * std::cos(angle));
    seat.y = static_cast<float>(std::lerp(from.y, to.y, share) + reach * std::sin(angle));
    seat.joins_next = at + 1 < count;
  }
  return count;
}

}  // namespace

msg::ImportPlan stadium_plan() {
  msg::ImportPlan plan{.name = "stadium",
                       .areas = {{kPitch, "standing", 8000}},
                       .focus = msg::Point{0, static_cast<float>(kStageY)}};
  plan.seats.reserve(kStadiumSeats);
  const std::vector<Spoke> spokes = stadium_spokes();
  std::size_t left = kStadiumSeats;
  for (const Tier& tier : kTiers) {
    std::vector<std::vector<msg::Seat>> sections(spokes.size() - 1);
    for (int row = 0; row < tier.rows && left > 0; ++row) {
      for (std::size_t bay = 0; bay < sections.size(); ++bay) {
        const Spoke& from = spokes[bay];
        const Spoke& to = spokes[bay + 1];
        // The back row of the lowest tier is level with the concourse.
        const bool is_level =
            &tier == kTiers.data() && row + 1 == tier.rows && from.degrees == to.degrees;
        const msg::Seat model{
            .section = std::to_string(tier.first_section + static_cast<int>(bay)),
            .row = std::to_string(row + 1),
            .category = from.y + to.y < -100 ? tier.near_stage : tier.elsewhere,
            .kind = is_level ? msg::SeatKind::accessible : msg::SeatKind::standard};
        left -= add_stadium_row(sections[bay], model, from, to, tier.front + row * kRowDepth, left);
      }
    }
    for (std::vector<msg::Seat>& section : sections) {
      plan.seats.insert(plan.seats.end(), std::make_move_iterator(section.begin()),
                        std::make_move_iterator(section.end()));
    }
  }
  return plan;
}

msg::AddShowing stadium_night(std::uint32_t night, Instant first_starts_at,
                              const std::string& zone) {
  const Instant starts_at = first_starts_at + std::chrono::days(night - 1);
  msg::AddShowing showing{
      .name = fmt::format("stadium-{}", night),
      .plan = "stadium",
      .starts_at = to_ms(starts_at),
      .ends_at = to_ms(starts_at + std::chrono::hours(3)),
      .zone = zone,
      .title = fmt::format("The Paper Comets Live, night {}", night),
      .venue = "Harbour Stadium",
      .hall = "The Bowl",
      .prices = {{"standing", 9900}},
      .currency = "EUR",
      .preset = "concert",
      // This is what makes a crowd take about 40 seconds.
      .settings = {{"admit_per_second", "1500"}},
      .details = {{"format", "Concert"},
                  {"stage", "Stage"},
                  {"stage_zh", "舞台"},
                  {"synopsis", "The last stop of the tour: 100,000 seats, and one fair queue."},
                  {"title_zh", fmt::format("纸彗星乐队演唱会 第{}场", night)},
                  {"synopsis_zh", "巡演最后一站：十万个座位，一条公平的队伍。"}}};
  for (const auto& [name, price] : kSeatCategories) showing.prices.push_back({name, price});
  return showing;
}

std::vector<msg::Item> stadium_wishes() {
  std::vector<msg::Item> wishes{{.area = kPitch}, {.best = msg::BestSeats{.accessible = 1}}};
  for (const StadiumCategory& category : kSeatCategories) {
    wishes.push_back({.best = msg::BestSeats{.category = category.name}});
  }
  return wishes;
}

}  // namespace usher::cli

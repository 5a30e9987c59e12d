#include "engine/plans/seating.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "engine/limits.hpp"
#include "engine/plans/plan.hpp"

namespace usher::engine {

using msg::SeatKind;

Result<void> check_couples(const Layout& layout) {
  const std::vector<PlanSeat>& seats = layout.seats;
  for (std::size_t at = 0; at < seats.size(); ++at) {
    if (seats[at].kind != SeatKind::couple) continue;
    if (!seats[at].joins_next || seats[at + 1].kind != SeatKind::couple) {
      return Error{
          fmt::format("couple seat {} has no partner: couple seats come in pairs of "
                      "neighbours",
                      seats[at].id)};
    }
    ++at;
  }
  return {};
}

Seating::Seating(const Layout& layout)
    : joins_next_(layout.seats.size()),
      accessible_(layout.seats.size()),
      pair_starts_(layout.seats.size()) {
  bool starts_pair = false;
  for (std::uint32_t at = 0; at < layout.seats.size(); ++at) {
    const PlanSeat& seat = layout.seats[at];
    starts_pair = !starts_pair && seat.kind == SeatKind::couple;
    has_couples_ = has_couples_ || starts_pair;
    joins_next_.set(at, seat.joins_next);
    accessible_.set(at, seat.kind == SeatKind::accessible);
    pair_starts_.set(at, starts_pair);
    if (sections_.empty() || sections_.back() != seat.section) sections_.emplace_back(seat.section);
  }
  std::ranges::sort(sections_);
  sections_.erase(std::ranges::unique(sections_).begin(), sections_.end());
  names_ = {NameIndex(layout.areas.size(), names_of(Part::area, layout)),
            NameIndex(layout.categories.size(), names_of(Part::category, layout)),
            NameIndex(sections_.size(), names_of(Part::section, layout))};
  measure(layout);
  cut_into_blocks(layout);
  find_nearest();
}

void Seating::measure(const Layout& layout) {
  std::vector<double> distances;
  distances.reserve(layout.seats.size());
  double farthest = 0;
  for (const PlanSeat& seat : layout.seats) {
    const double across = static_cast<double>(seat.x) - layout.focus_x;
    const double back = static_cast<double>(seat.y) - layout.focus_y;
    farthest = std::max(farthest, distances.emplace_back(std::sqrt(across * across + back * back)));
  }
  distance_before_.reserve(distances.size() + 1);
  distance_before_.push_back(0);
  for (const double exact : distances) {
    const auto rounded = farthest > 0 ? std::lround(exact / farthest * kFarthest) : 0;
    distance_before_.push_back(distance_before_.back() + static_cast<std::uint32_t>(rounded));
  }
}

void Seating::cut_into_blocks(const Layout& layout) {
  std::vector<std::pair<std::uint16_t, std::uint32_t>> zone_keys;  // one for each block
  for (std::uint32_t at = 0; at < layout.seats.size(); ++at) {
    const PlanSeat& seat = layout.seats[at];
    if (at == 0 || blocks_.back().size == kBlockSeats || seat.category != zone_keys.back().first ||
        seat.section != layout.seats[at - 1].section) {
      blocks_.push_back({.first = at});
      zone_keys.emplace_back(seat.category, find_section(seat.section).value_or(0));
    }
    ++blocks_.back().size;
    if (at % kBlockSeats == 0) sampled_blocks_.push_back(blocks_.size() - 1);
  }
  block_of_leaf_.resize(blocks_.size());
  std::iota(block_of_leaf_.begin(), block_of_leaf_.end(), 0);
  std::ranges::sort(block_of_leaf_, {},
                    [&](std::uint32_t block) { return std::pair(zone_keys[block], block); });
  for (std::uint32_t leaf = 0; leaf < blocks_.size(); ++leaf) {
    const std::uint32_t block = block_of_leaf_[leaf];
    const auto [category, section] = zone_keys[block];
    if (leaf == 0 || zone_keys[block] != zone_keys[block_of_leaf_[leaf - 1]]) {
      zones_.push_back({.category = category, .section = section, .first_leaf = leaf});
    }
    zones_.back().end_leaf = leaf + 1;
    blocks_[block].zone = zones_.size() - 1;
    blocks_[block].leaf = leaf;
  }
}

void Seating::find_nearest() {
  for (Block& block : blocks_) {
    const std::uint32_t end = block.first + block.size;
    block.nearest = kFarthest;
    for (std::uint32_t seat = block.first;
         seat < end || (seat < end + kMaxBestSeats && joins_next_[seat - 1]); ++seat) {
      block.nearest = std::min(block.nearest, distance(seat, 1));
    }
  }
}

std::optional<std::uint32_t> Seating::partner_of(std::uint32_t seat) const {
  if (pair_starts_[seat]) return seat + 1;
  if (seat > 0 && pair_starts_[seat - 1]) return seat - 1;
  return std::nullopt;
}

std::uint32_t Seating::block_of_seat(std::uint32_t seat) const {
  std::uint32_t block = sampled_blocks_[seat / kBlockSeats];
  while (blocks_[block].first + blocks_[block].size <= seat) ++block;
  return block;
}

std::span<const Seating::Zone> Seating::zones_of(std::uint16_t category) const {
  const auto found = std::ranges::equal_range(zones_, category, {}, &Zone::category);
  return {found.begin(), found.end()};
}

std::optional<std::uint32_t> Seating::find_section(std::string_view name) const {
  const auto found = std::ranges::lower_bound(sections_, name);
  if (found == sections_.end() || *found != name) return std::nullopt;
  return found - sections_.begin();
}

NameIndex::NameAt Seating::names_of(Part part, const Layout& layout) const {
  if (part == Part::area) return [&layout](std::uint32_t at) { return layout.areas[at].name; };
  if (part == Part::category) return [&layout](std::uint32_t at) { return layout.categories[at]; };
  return [this](std::uint32_t at) { return std::string(sections_[at]); };
}

}  // namespace usher::engine

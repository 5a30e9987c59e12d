#include "client/cpp/plan.hpp"

#include <unordered_set>

#include <fmt/format.h>

#include "client/cpp/seat_names.hpp"

namespace usher::client {

Plan::Plan(msg::Plan whole) : layout_(std::move(whole)) {
  indexes_.reserve(layout_.seats.size());
  std::uint32_t index = 0;
  for (const msg::Seat& seat : layout_.seats) indexes_.emplace(seat.id, index++);
}

Plan::~Plan() = default;

Result<std::vector<std::uint32_t>, Failure> Plan::indexes(std::span<const std::string> ids) const {
  std::vector<std::uint32_t> seats;
  std::unordered_set<std::uint32_t> seen;
  for (const std::string& name : ids) {
    const auto found = find(name);
    USHER_TRY(found);
    for (const std::uint32_t seat : *found) {
      if (!seen.insert(seat).second) {
        return Failure::refused(msg::Status::repeated_seat,
                                {.message = fmt::format("seat {} is named twice", id(seat)),
                                 .plan_id = layout_.plan_id,
                                 .seats = {seat}});
      }
      seats.push_back(seat);
    }
  }
  return seats;
}

Result<std::vector<std::uint32_t>, Failure> Plan::find(const std::string& typed) const {
  if (const auto exact = indexes_.find(typed); exact != indexes_.end()) {
    return std::vector{exact->second};
  }
  std::call_once(names_made_, [this] { names_ = std::make_unique<const SeatNames>(layout_); });
  return names_->find(typed);
}

std::string Plan::id(std::uint32_t index) const {
  return index < layout_.seats.size() ? layout_.seats[index].id : fmt::format("#{}", index);
}

}  // namespace usher::client

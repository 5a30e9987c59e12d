#include "client/cpp/plan.hpp"

#include <unordered_set>

#include <fmt/format.h>

namespace usher::client {

Plan::Plan(msg::Plan whole) : layout_(std::move(whole)) {
  indexes_.reserve(layout_.seats.size());
  std::uint32_t index = 0;
  for (const msg::Seat& seat : layout_.seats) indexes_.emplace(seat.id, index++);
}

Result<std::vector<std::uint32_t>, Failure> Plan::indexes(std::span<const std::string> ids) const {
  std::vector<std::uint32_t> seats;
  std::unordered_set<std::uint32_t> seen;
  for (const std::string& name : ids) {
    const auto found = indexes_.find(name);
    if (found == indexes_.end()) {
      return Failure::refused(msg::Status::unknown_seat,
                              {fmt::format("the plan {} has no seat '{}'", layout_.name, name)});
    }
    if (!seen.insert(found->second).second) {
      return Failure::refused(msg::Status::repeated_seat,
                              {.message = fmt::format("seat {} is named twice", name),
                               .plan_id = layout_.plan_id,
                               .seats = {found->second}});
    }
    seats.push_back(found->second);
  }
  return seats;
}

std::string Plan::id(std::uint32_t index) const {
  return index < layout_.seats.size() ? layout_.seats[index].id : fmt::format("#{}", index);
}

}  // namespace usher::client

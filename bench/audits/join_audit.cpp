#include "bench/audits/join_audit.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "schemas/cpp/enums.hpp"

namespace usher::bench {

JoinAudit::JoinAudit(std::vector<bool> joined, const msg::Queue& queue, Violations& violations)
    : joined_(std::move(joined)),
      confirmed_(static_cast<std::uint64_t>(std::count(joined_.begin(), joined_.end(), true))),
      violations_(violations),
      ahead_(joined_.size(), kNotWaiting),
      taken_(std::min(queue.waiting, confirmed_)) {
  if (queue.joined == confirmed_ && queue.waiting + queue.admitted == confirmed_) return;
  violations_.add([&] {
    return fmt::format("{} joins were confirmed, but the room counts {}: {} waiting, {} admitted",
                       confirmed_, queue.joined, queue.waiting, queue.admitted);
  });
}

Task JoinAudit::next() {
  if (looked_ < joined_.size()) return {Action::queue_place, looked_++};
  while (!joined_.at(rejoined_)) ++rejoined_;
  return {Action::join_queue, rejoined_++};
}

void JoinAudit::report(OrderNumber buyer, const auto& describe) {
  violations_.add([&] { return fmt::format("buyer {} {}", buyer, describe()); });
}

bool JoinAudit::answered(const Task& task, const msg::Reply& reply, bool) {
  const OrderNumber buyer = task.order;
  const auto* place = std::get_if<msg::QueuePlace>(&reply.body);
  if (!joined_[buyer]) {
    if (place != nullptr) report(buyer, [] { return "was refused, yet has a place"; });
  } else if (place == nullptr) {
    report(buyer, [&] { return fmt::format("joined, but gets {}", msg::name_of(reply.status)); });
  } else if (task.action == Action::queue_place) {
    check_place(buyer, *place);
  } else if (ahead_[buyer] !=
             (place->state == msg::QueueState::waiting ? place->ahead : kNotWaiting)) {
    report(buyer, [] { return "got another place by joining again"; });
  }
  return false;
}

void JoinAudit::check_place(OrderNumber buyer, const msg::QueuePlace& place) {
  if (place.state != msg::QueueState::waiting) return;
  ahead_[buyer] = static_cast<std::uint32_t>(place.ahead);
  if (place.ahead >= taken_.size()) {
    report(buyer, [&] {
      return fmt::format("has {} ahead, in a line of {}", place.ahead, taken_.size());
    });
  } else if (taken_[place.ahead]) {
    report(buyer, [&] { return fmt::format("has {} ahead, and so has another", place.ahead); });
  } else {
    taken_[place.ahead] = true;
  }
}

void JoinAudit::finish() {
  for (std::size_t ahead = 0; ahead < taken_.size(); ++ahead) {
    if (taken_[ahead]) continue;
    violations_.add([&] { return fmt::format("nobody has the place with {} ahead", ahead); });
  }
}

}  // namespace usher::bench

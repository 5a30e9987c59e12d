#pragma once

#include <cstdint>
#include <vector>

#include "bench/audits/violations.hpp"
#include "bench/script.hpp"

namespace usher::bench {

// Checks a waiting room in which nobody is moving. As a script it asks for every buyer's place, and
// then has each who joined do so again. Run the two rounds one after the other.
class JoinAudit final : public Script {
 public:
  // `joined` says whose join was confirmed, and `queue` is what the server says of the whole room.
  JoinAudit(std::vector<bool> joined, const msg::Queue& queue, Violations& violations);

  // How many requests each round takes.
  std::uint64_t looks() const { return joined_.size(); }
  std::uint64_t second_joins() const { return confirmed_; }

  Task next() override;
  bool answered(const Task& task, const msg::Reply& reply, bool resent) override;
  // Reports the places in line that nobody had.
  void finish();

 private:
  static constexpr std::uint32_t kNotWaiting = UINT32_MAX;

  void check_place(OrderNumber buyer, const msg::QueuePlace& place);
  void report(OrderNumber buyer, const auto& describe);

  std::vector<bool> joined_;
  std::uint64_t confirmed_;
  Violations& violations_;
  // By buyer: how many were ahead at the first look.
  std::vector<std::uint32_t> ahead_;
  // By place in line.
  std::vector<bool> taken_;
  OrderNumber looked_ = 0;
  OrderNumber rejoined_ = 0;
};

}  // namespace usher::bench

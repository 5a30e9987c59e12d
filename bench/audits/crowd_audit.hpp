#pragma once

#include <cstdint>
#include <span>

#include "bench/audits/violations.hpp"
#include "bench/crowd.hpp"

namespace usher::bench {

// The policy that a crowd was meant to meet.
struct CrowdRules {
  std::uint32_t seats_per_order = Crowd::kLargestParty;
  std::uint32_t seats_per_buyer = Crowd::kLargestParty;
  std::uint32_t seats_per_device = 8;
  // Short, since the line waits this long for a script's account that its device keeps from buying.
  Duration admit_time = std::chrono::seconds(3);
};

// Checks that no order, buyer or device passed a limit, that nobody locked before their turn, that
// no seat was sold twice, and that the map, read after the run, shows just the crowd's sales.
void audit_crowd(std::span<const CrowdOrder> orders, const CrowdRules& rules,
                 const msg::SeatMap& map, Violations& violations);

}  // namespace usher::bench

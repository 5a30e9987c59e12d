#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.hpp"
#include "client/cpp/failure.hpp"

namespace usher::client {

// A whole plan, which translates between seat ids and the indexes of the wire. Immutable.
class Plan {
 public:
  explicit Plan(msg::Plan whole);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const msg::Plan& layout() const { return layout_; }

  // Refuses an unknown_seat or a repeated_seat.
  Result<std::vector<std::uint32_t>, Failure> indexes(std::span<const std::string> ids) const;
  // An index outside the plan becomes "#INDEX".
  std::string id(std::uint32_t index) const;

 private:
  msg::Plan layout_;
  // The keys point into layout_.
  std::unordered_map<std::string_view, std::uint32_t> indexes_;
};

}  // namespace usher::client

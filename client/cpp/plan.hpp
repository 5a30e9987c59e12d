#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.hpp"
#include "client/cpp/failure.hpp"

namespace usher::client {

class SeatNames;

// A whole plan, which translates between seat ids and the indexes of the wire. Immutable.
class Plan {
 public:
  explicit Plan(msg::Plan whole);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  const msg::Plan& layout() const { return layout_; }

  // Each is an id, or else a seat as people type it, a range or a list, as docs/plans.md describes.
  // Refuses an unknown_seat or a repeated_seat.
  Result<std::vector<std::uint32_t>, Failure> indexes(std::span<const std::string> ids) const;
  // An index outside the plan becomes "#INDEX".
  std::string id(std::uint32_t index) const;

 private:
  Result<std::vector<std::uint32_t>, Failure> find(const std::string& typed) const;

  msg::Plan layout_;
  // The keys point into layout_.
  std::unordered_map<std::string_view, std::uint32_t> indexes_;
  // Made when a name is first not an id.
  mutable std::once_flag names_made_;
  mutable std::unique_ptr<const SeatNames> names_;
};

}  // namespace usher::client

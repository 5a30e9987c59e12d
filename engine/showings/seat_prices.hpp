#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/money.hpp"

namespace usher::engine {

// The seats of one showing that have a price of their own. It takes no memory while none has.
class PriceOverrides {
 public:
  std::uint32_t size() const { return size_; }

  std::optional<Amount> find(std::uint32_t seat) const {
    if (size_ == 0 || prices_[seat] == kNone) return std::nullopt;
    return prices_[seat];
  }

  void set(std::uint32_t seat, std::optional<Amount> price, std::uint32_t seat_count) {
    prices_.resize(seat_count, kNone);
    size_ += static_cast<int>(price.has_value()) - static_cast<int>(prices_[seat] != kNone);
    prices_[seat] = price.value_or(kNone);
    if (size_ == 0) prices_ = std::vector<Amount>();
  }

 private:
  static constexpr Amount kNone{-1};

  std::uint32_t size_ = 0;
  std::vector<Amount> prices_;
};

}  // namespace usher::engine

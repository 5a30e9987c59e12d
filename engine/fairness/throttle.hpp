// What keeps a request for new seats from being decided at all: overload, and each buyer's token
// bucket. It is not durable, and belongs to the engine and not to the state.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <string_view>

#include "engine/containers/table.hpp"
#include "engine/requests/refusals.hpp"

namespace usher::engine {

class Throttle {
 public:
  // Resends and bookings with a payment always pass.
  Checked<void> pass(const State& state, const msg::Lock& request, const Context& context);
  Checked<void> pass(const State& state, const msg::Book& request, const Context& context);
  Checked<void> pass(const State& state, const msg::Swap& request, const Context& context);

 private:
  using Fine = std::chrono::microseconds;

  // A bucket is only the time at which it will be full again.
  struct Bucket {
    CompactArray<std::uint8_t, 22> buyer;
    Fine full_at{};

    ByteView key() const { return {buyer.begin(), buyer.size()}; }
  };

  Checked<void> pass_new(const State& state, const std::vector<msg::Item>& items,
                         std::string_view buyer, const Context& context);
  Checked<void> take_token(std::string_view buyer, std::uint32_t per_second, Fine now);
  void drop_full(Fine now);

  std::optional<HashTable<Bucket>> buckets_;
  std::deque<Handle<Bucket>> oldest_first_;
};

}  // namespace usher::engine

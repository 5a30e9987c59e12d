#include "bench/lock_frame.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace usher::bench {

LockFrame::LockFrame(msg::Lock model) {
  // Each field is filled with a byte of its own, and then looked for. The bytes are odd and not
  // ASCII, so no offset or name next to a field can pass for its start.
  model.order.bytes.fill(0xb1);
  model.buyer.assign(model.buyer.size(), '\xc1');
  model.items.at(0).seats = {0xd1d1d1d1, 0xd1d1d1d1};
  append(frame_, msg::Encoder().encode(msg::Request{0xa1a1a1a1a1a1a1a1, model}));
  const auto find = [&](std::uint8_t mark, std::size_t length) {
    const auto found = std::search_n(frame_.begin(), frame_.end(), length, mark);
    USHER_CHECK(found != frame_.end());
    return static_cast<std::size_t>(found - frame_.begin());
  };
  id_at_ = find(0xa1, sizeof(std::uint64_t));
  order_at_ = find(0xb1, model.order.bytes.size());
  buyer_at_ = find(0xc1, model.buyer.size());
  seats_at_ = find(0xd1, 2 * sizeof(std::uint32_t));
}

ByteView LockFrame::with(std::uint64_t id, const Uuid& order, std::string_view buyer,
                         std::uint32_t first_seat) {
  const std::array seats{first_seat, first_seat + 1};
  std::memcpy(&frame_[id_at_], &id, sizeof id);
  std::memcpy(&frame_[order_at_], order.bytes.data(), order.bytes.size());
  std::memcpy(&frame_[buyer_at_], buyer.data(), buyer.size());
  std::memcpy(&frame_[seats_at_], seats.data(), sizeof seats);
  return frame_;
}

}  // namespace usher::bench

#include "bench/lock_frame.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace usher::bench {
namespace {

// Each field is filled with a byte of its own, and then looked for. The bytes are odd and not
// ASCII, so no offset or name next to a field can pass for its start.
std::size_t find_mark(const Bytes& frame, std::uint8_t mark, std::size_t length) {
  const auto found = std::search_n(frame.begin(), frame.end(), length, mark);
  USHER_CHECK(found != frame.end());
  return static_cast<std::size_t>(found - frame.begin());
}

}  // namespace

LockFrame::LockFrame(msg::Lock model) {
  model.order.bytes.fill(0xb1);
  model.buyer.assign(model.buyer.size(), '\xc1');
  model.items.at(0).seats = {0xd1d1d1d1, 0xd1d1d1d1};
  append(frame_, msg::Encoder().encode(msg::Request{0xa1a1a1a1a1a1a1a1, model}));
  id_at_ = find_mark(frame_, 0xa1, sizeof(std::uint64_t));
  order_at_ = find_mark(frame_, 0xb1, model.order.bytes.size());
  buyer_at_ = find_mark(frame_, 0xc1, model.buyer.size());
  seats_at_ = find_mark(frame_, 0xd1, 2 * sizeof(std::uint32_t));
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

JoinFrame::JoinFrame(msg::JoinQueue model) {
  model.buyer.assign(model.buyer.size(), '\xc1');
  append(frame_, msg::Encoder().encode(msg::Request{0xa1a1a1a1a1a1a1a1, model}));
  id_at_ = find_mark(frame_, 0xa1, sizeof(std::uint64_t));
  buyer_at_ = find_mark(frame_, 0xc1, model.buyer.size());
}

ByteView JoinFrame::with(std::uint64_t id, std::string_view buyer) {
  std::memcpy(&frame_[id_at_], &id, sizeof id);
  std::memcpy(&frame_[buyer_at_], buyer.data(), buyer.size());
  return frame_;
}

}  // namespace usher::bench

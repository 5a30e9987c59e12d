#include "base/random.hpp"

#include <cstring>

#include <unistd.h>

namespace usher {

Uuid Random::uuid() {
  const std::array<std::uint64_t, 2> words{next(), next()};
  Uuid id;
  std::memcpy(id.bytes.data(), words.data(), id.bytes.size());
  id.bytes[6] = (id.bytes[6] & 0x0f) | 0x40;  // version 4
  id.bytes[8] = (id.bytes[8] & 0x3f) | 0x80;  // the standard variant
  return id;
}

std::uint64_t SystemRandom::next() {
  if (left_ == 0) {
    USHER_CHECK(::getentropy(words_.data(), sizeof words_) == 0);
    left_ = words_.size();
  }
  return words_[--left_];
}

}  // namespace usher

#include "web/limits/unsent_bytes.hpp"

#include <utility>

namespace usher::web {

SharedText UnsentBytes::hold(SharedText text) { return add(std::move(text), false); }

SharedText UnsentBytes::try_hold(SharedText text) { return add(std::move(text), true); }

SharedText UnsentBytes::add(SharedText text, bool may_refuse) {
  // A connection has one reply at a time, and takes about this much memory by itself.
  constexpr std::size_t kUncountedBytes = 4096;
  if (!text || text->size() <= kUncountedBytes) return text;
  const std::string* const address = text.get();
  {
    const std::scoped_lock lock(mutex_);
    if (!holders_.contains(address)) {
      if (may_refuse && bytes_ > 0 && bytes_ + text->size() > kMostBytes) return nullptr;
      bytes_ += text->size();
    }
    ++holders_[address];
  }
  return {address, [this, owner = std::move(text)](const std::string* held) { remove(held); }};
}

void UnsentBytes::remove(const std::string* text) {
  const std::scoped_lock lock(mutex_);
  const auto found = holders_.find(text);
  if (--found->second > 0) return;
  holders_.erase(found);
  bytes_ -= text->size();
}

}  // namespace usher::web

#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/check.hpp"

namespace usher {

// Two cache lines, because processors fetch them in pairs.
inline constexpr std::size_t kCacheLineBytes = 128;

// A circle of preallocated slots that pass through `Stages` stages in turn, as in the LMAX
// Disruptor. Stage 0 fills a slot, each later stage follows the one before, and the slot comes
// back to stage 0 as the last left it. Nothing blocks or allocates.
template <class Slot, std::size_t Stages = 2>
class Ring {
  struct alignas(kCacheLineBytes) Position {
    std::atomic<std::uint64_t> value = 0;
  };

 public:
  // One stage's view of the ring. Make one for each stage, and use it on one thread. The ring
  // must outlive it.
  class Cursor {
   public:
    Cursor(Ring& ring, std::size_t stage)
        : slots_(ring.slots_.data()),
          mask_(ring.capacity() - 1),
          lead_(stage == 0 ? ring.capacity() : 0),
          ahead_(&ring.positions_.at((stage + Stages - 1) % Stages).value),
          published_(&ring.positions_.at(stage).value) {}

    // How many slots this stage now owns. It reads another thread's cache line, so call it once
    // for a run of slots.
    std::size_t available() const {
      return ahead_->load(std::memory_order_acquire) + lead_ - position_;
    }

    // The offset must be below available().
    Slot& operator[](std::size_t offset) const { return slots_[(position_ + offset) & mask_]; }

    // Is done with the first slots. The next stage sees them only after publish().
    void advance(std::size_t slots = 1) { position_ += slots; }

    // Hands over all the slots advanced past. False if there were none.
    bool publish() {
      if (position_ == last_published_) return false;
      last_published_ = position_;
      published_->store(position_, std::memory_order_release);
      return true;
    }

    // How many slots this stage has ever advanced past.
    std::uint64_t position() const { return position_; }

   private:
    Slot* slots_;
    std::size_t mask_;
    std::size_t lead_;
    const std::atomic<std::uint64_t>* ahead_;
    std::atomic<std::uint64_t>* published_;
    std::uint64_t position_ = 0;
    std::uint64_t last_published_ = 0;
  };

  // The capacity must be a power of two.
  explicit Ring(std::size_t capacity) : slots_(capacity) {
    USHER_CHECK(std::has_single_bit(capacity));
  }

  std::size_t capacity() const { return slots_.size(); }

  // How many slots a stage has ever published. Any thread may ask.
  std::uint64_t published(std::size_t stage) const {
    return positions_.at(stage).value.load(std::memory_order_acquire);
  }

 private:
  static_assert(Stages >= 2);

  std::vector<Slot> slots_;
  std::array<Position, Stages> positions_;
};

}  // namespace usher

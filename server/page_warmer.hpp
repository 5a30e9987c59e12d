#pragma once

#include <atomic>
#include <cstdint>

#include <sys/mman.h>

namespace usher::server {

// The kernel clears a new page when it is first touched, which was a seventh of the engine thread's
// time in a rush. The allocator hands out new memory at rising addresses, so another thread can
// have the next pages cleared in advance. That changes no byte, so a wrong guess costs only memory.
class PageWarmer {
 public:
  // For the engine's thread. True if warm() has something to do.
  bool note(const void* newest) {
    const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(newest) / kPageBytes;
    if (page <= highest_page_) return false;
    highest_page_ = page;
    wanted_ = static_cast<const char*>(newest) +
              (kPageBytes - reinterpret_cast<std::uintptr_t>(newest) % kPageBytes);
    return true;
  }

  void warm() {
    // It fails where nothing is mapped yet, and before Linux 5.14. The engine then takes the
    // faults.
    if (const char* from = wanted_.exchange(nullptr)) {
      ::madvise(const_cast<char*>(from), kPagesAhead * kPageBytes, MADV_POPULATE_WRITE);
    }
  }

 private:
  static constexpr std::uintptr_t kPageBytes = 2 << 20;
  static constexpr std::uintptr_t kPagesAhead = 3;

  std::uintptr_t highest_page_ = 0;
  std::atomic<const char*> wanted_ = nullptr;
};

}  // namespace usher::server

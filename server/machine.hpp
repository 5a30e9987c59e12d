// What the server asks of Linux about processors, memory and descriptors. Thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace usher::server {

using Cpus = std::vector<unsigned>;

// Where threads may run. An empty list leaves a thread where it is.
struct Placement {
  Cpus engine;
  Cpus others;
};

// The processors that the calling thread may use, rising.
Cpus allowed_cpus();

// Gives the engine one processor, the last unless `wanted` names one, and the other threads the
// rest. With only one allowed, nothing is pinned.
Result<Placement> place_threads(const Cpus& allowed, std::optional<unsigned> wanted);

// Names the calling thread, in at most 15 characters, and confines it.
void settle_thread(const char* name, const Cpus& cpus);

std::uint64_t resident_bytes();

// The machine's memory, or the tightest limit of the process's address space and control groups if
// that is less. `root` is where /proc and /sys are found.
std::uint64_t usable_memory_bytes(const std::string& root = "");

// Raises the limit on open descriptors as far as is allowed, and returns it.
std::uint64_t raise_descriptor_limit();

}  // namespace usher::server

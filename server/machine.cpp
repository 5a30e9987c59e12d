#include "server/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/logging.hpp"

namespace usher::server {
namespace {

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)); }

// The least number in the files of that name, in the group and all above it. "max" is no number.
std::uint64_t group_limit(const std::string& mount, std::filesystem::path group, const char* file) {
  std::uint64_t least = UINT64_MAX;
  for (;; group = group.parent_path()) {
    std::uint64_t limit = 0;
    if (std::ifstream(mount + (group / file).string()) >> limit) least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

Cpus allowed_cpus() {
  cpu_set_t set;
  Cpus cpus;
  if (::sched_getaffinity(0, sizeof set, &set) != 0) return cpus;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

Result<Placement> place_threads(const Cpus& allowed, std::optional<unsigned> wanted) {
  if (wanted && !std::ranges::binary_search(allowed, *wanted)) {
    return Error{fmt::format("--cpu: this process may not use processor {}; name one of {}",
                             *wanted, fmt::join(allowed, ", "))};
  }
  if (allowed.size() < 2) return Placement{};
  Placement placement{.engine = {wanted.value_or(allowed.back())}, .others = allowed};
  std::erase(placement.others, placement.engine.front());
  return placement;
}

void settle_thread(const char* name, const Cpus& cpus) {
  ::pthread_setname_np(::pthread_self(), name);
  if (cpus.empty()) return;
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const unsigned cpu : cpus) CPU_SET(cpu, &set);
  if (::sched_setaffinity(0, sizeof set, &set) != 0) {
    log_warning(fmt::format("the thread {} could not be pinned, and runs anywhere", name));
  }
}

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * page_bytes();
}

std::uint64_t usable_memory_bytes(const std::string& root) {
  std::uint64_t least = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * page_bytes();
  if (rlimit limit{}; ::getrlimit(RLIMIT_AS, &limit) == 0) {
    least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  const std::string mount = root + "/sys/fs/cgroup";
  std::ifstream groups(root + "/proc/self/cgroup");
  // "0::/PATH" in version 2 of control groups, and "N:memory:/PATH" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t path = line.find(":/");
    if (path == std::string::npos) continue;
    const std::string group = line.substr(path + 1);
    if (line.starts_with("0::")) {
      // Past memory.high, which is systemd's MemoryHigh=, the kernel slows the process to a crawl.
      least = std::min({least, group_limit(mount, group, "memory.max"),
                        group_limit(mount, group, "memory.high")});
    } else if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, group_limit(mount + "/memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t raise_descriptor_limit() {
  rlimit limit{};
  USHER_CHECK(::getrlimit(RLIMIT_NOFILE, &limit) == 0);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

}  // namespace usher::server

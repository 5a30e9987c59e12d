// What the workloads with a waiting room measure, beside the usual tally.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace usher::bench {

struct JoinFigures {
  struct Latency {
    double p50_ms = 0;
    double p99_ms = 0;
    double max_ms = 0;
  };

  // The server's whole resident set with everyone in line, and its growth for each of them.
  std::uint64_t resident_bytes = 0;
  double bytes_per_buyer = 0;
  // Of locks in another showing, while the buyers wait and as their sale opens.
  Latency before_opening;
  Latency across_opening;
  std::uint64_t admitted = 0;
};

struct CrowdCounts {
  // Honest buyers, or scripts.
  struct Side {
    std::uint64_t people = 0;
    std::uint64_t accounts = 0;
    std::uint64_t requests = 0;
    // Paid for.
    std::uint64_t tickets = 0;
  };

  Side honest;
  Side scripts;
  // Accounts that have joined, and the honest ones that are still on their way through the line.
  std::uint64_t joined = 0;
  std::uint64_t waiting = 0;
  std::uint64_t orders = 0;
  std::uint64_t paid = 0;
  std::uint64_t abandoned = 0;
  // Refusals that named a limit, by its name.
  std::map<std::string, std::uint64_t> limits;
  bool sold_out = false;

  std::uint64_t tickets() const { return honest.tickets + scripts.tickets; }
};

}  // namespace usher::bench

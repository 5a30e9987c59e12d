#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "bench/driver.hpp"
#include "bench/ledger.hpp"
#include "bench/script.hpp"

namespace usher::bench {

// The size of a run.
struct Shape {
  Pace pace;
  // In each showing. Even.
  std::uint64_t seats = 100'000;
  // Picks seats, buyers and the order of the mix.
  std::uint64_t seed = 1;
  // Of the people in a crowd.
  std::uint64_t scripts_percent = 5;
  // The showings' policy; the defaults if empty.
  std::string preset;
};

struct Workload {
  std::string_view name;
  // What a user gets who names nothing else.
  Pace pace;
  // The share of its requests that are locks, which sizes the ledger. With 0, its phases make the
  // whole audit.
  double lock_share;
  std::uint32_t (*showings)(const Shape& shape);
  // The script notes all that it does in the ledger, which must outlive it.
  std::unique_ptr<Script> (*script)(const Shape& shape, ReplyLog& ledger);
  // In place of a script, for a workload that has several phases.
  Result<Tally, client::Failure> (*phases)(const client::Options& server, Sale& sale,
                                           ReplyLog& ledger, const Shape& shape,
                                           const Observer& observer) = nullptr;
};

// How many showings it takes for every request to have free seats.
std::uint32_t a_pair_for_each_request(const Shape& shape);

std::span<const Workload> all_workloads();
Result<const Workload*> workload_named(std::string_view name);

}  // namespace usher::bench

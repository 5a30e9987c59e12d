#pragma once

#include <cstdint>
#include <memory>
#include <span>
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
};

struct Workload {
  std::string_view name;
  // What a user gets who names nothing else.
  Pace pace;
  // The share of its requests that are locks, which sizes the ledger.
  double lock_share;
  std::uint32_t (*showings)(const Shape& shape);
  // The script notes all that it does in the ledger, which must outlive it.
  std::unique_ptr<Script> (*script)(const Shape& shape, Ledger& ledger);
};

std::span<const Workload> all_workloads();
Result<const Workload*> workload_named(std::string_view name);

}  // namespace usher::bench

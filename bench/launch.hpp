// A sale's first minutes: 35% locks, 33% renewals, 30% releases, 1% sales and 1% seat maps.
#pragma once

#include <cstdint>
#include <memory>

#include "bench/workloads.hpp"

namespace usher::bench {

std::uint32_t launch_showings(const Shape& shape);
std::unique_ptr<Script> launch_script(const Shape& shape, ReplyLog& ledger);

}  // namespace usher::bench

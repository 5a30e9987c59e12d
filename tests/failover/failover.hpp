// Runs the real processes of a shard on one thread, with a seeded etcd, network, clocks and disks.
// The manual's page on testing says what goes wrong in a run and what is checked.
#pragma once

#include <cstdint>

#include "tests/simulation/simulation.hpp"

namespace usher::failover {

// Runs one seed from empty disks to a quiet end, and returns a checksum of the shard's history. The
// same seed always runs the same way. An error says which law was broken. The story, of faults and
// owners, goes to stderr.
Result<std::uint64_t> run_seed(std::uint64_t seed, simulation::Tally& tally,
                               bool tells_story = false);

}  // namespace usher::failover

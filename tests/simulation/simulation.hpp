// Runs the real stages, store and engine on one thread, with a seeded clock, disk and clients.
// docs/internals/testing.md says what goes wrong in a run and what is checked.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/result.hpp"

namespace usher::simulation {

// How often each thing happened, by name: "crashes", "power losses", "reply seat_taken".
using Tally = std::map<std::string, std::uint64_t>;

// Runs one seed from an empty disk to a quiet end, and returns the hash of the last state. The
// same seed always runs the same way. An error says which promise was broken.
Result<std::uint64_t> run_seed(std::uint64_t seed, Tally& tally);

}  // namespace usher::simulation

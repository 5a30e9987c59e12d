// What 0.1.0 stored, so that the fuzzers reach the reader of format 1.
#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace usher::fuzz {

// Each commit of its journal, from decision 1.
std::vector<Bytes> format1_commits();
// The chunks of each of its snapshots.
std::vector<std::vector<Bytes>> format1_snapshots();

}  // namespace usher::fuzz

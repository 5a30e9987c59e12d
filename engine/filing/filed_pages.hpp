// The server owns the FiledPages, and the engine's thread calls it while it decides.
#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"

namespace usher::engine {

// The files of filings. The engine asks only for a request that names something filed, and waits.
class FiledPages {
 public:
  virtual ~FiledPages() = default;

  // The `records` of each page of that archive which has the key among its `keys`.
  virtual Result<std::vector<Bytes>> find(Sequence archive, std::uint64_t key) = 0;
};

}  // namespace usher::engine

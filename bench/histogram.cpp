#include "bench/histogram.hpp"

#include <algorithm>
#include <cmath>

namespace usher::bench {

double Histogram::percentile_ms(double share) const {
  const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    if (seen == 0 || seen < rank) continue;
    const std::size_t shift = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
    const std::uint64_t top_ns = ((bucket - (shift << kPrecisionBits) + 1) << shift) - 1;
    return static_cast<double>(std::min(top_ns, max_ns_)) / 1e6;
  }
  return 0;
}

}  // namespace usher::bench

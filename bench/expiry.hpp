// A crowd of locks that run out together, and other buyers who arrive just then.
#pragma once

#include <cstdint>

#include "bench/workloads.hpp"

namespace usher::bench {

// A pair for each lock of the crowd, and one more showing for the other buyers.
std::uint32_t expiry_showings(const Shape& shape);

// Takes the shape's number of locks with one deadline, and waits for it. From then until their
// seats are free it sends 10,000 other requests a second. The tally is of those alone.
Result<Tally, client::Failure> run_expiry(const client::Options& server, Sale& sale,
                                          ReplyLog& ledger, const Shape& shape,
                                          const Observer& observer);

}  // namespace usher::bench

// The two workloads in which the first showing has a waiting room. Each makes its own audit of it.
#pragma once

#include "bench/workloads.hpp"

namespace usher::bench {

// As many buyers as the shape has requests join before the sale opens, and the tally is of that
// alone. Then the sale opens while others lock seats of the second showing.
Result<Tally, client::Failure> run_join(const client::Options& server, Sale& sale, ReplyLog& ledger,
                                        const Shape& shape, const Observer& observer);

// A crowd with as many people as there are seats joins before the sale opens, and buys them under
// the concert policy. The tally is of all its requests.
Result<Tally, client::Failure> run_queue(const client::Options& server, Sale& sale,
                                         ReplyLog& ledger, const Shape& shape,
                                         const Observer& observer);

}  // namespace usher::bench

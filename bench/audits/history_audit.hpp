#pragma once

#include "bench/audits/violations.hpp"
#include "bench/ledger.hpp"

namespace usher::bench {

// Checks that the replies of a run agree with each other: no pair had two holders at once, none
// was refused while nobody could have held it, and no live lock was treated as over. It reports
// only what no order of events could explain. `end_of_run` is the server's time after the last
// reply.
void audit_history(const ReplyLog& ledger, Instant end_of_run, Violations& violations);

}  // namespace usher::bench

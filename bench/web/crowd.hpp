// The people at a launch, as `usher web` meets them. For the thread that runs it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bench/load.hpp"

namespace usher::bench {

// A kind of request.
enum class CallKind : std::uint8_t { watch, join, place, lock, checkout, payment, health };
inline constexpr std::array<std::string_view, 7> kCallKindNames{
    "watch", "join", "place", "lock", "checkout", "payment", "health"};

struct CallCounts {
  // With 200.
  std::uint64_t answered = 0;
  std::uint64_t refused = 0;
  // The connection ended, or kCrowdPatience passed.
  std::uint64_t no_reply = 0;
  // By the problem's code.
  std::map<std::string, std::uint64_t> refusals;
  // Of the answered, from the planned send time.
  Histogram latency;
};

struct CrowdReport {
  Tally tally;
  // By CallKind.
  std::vector<CallCounts> calls = std::vector<CallCounts>(kCallKindNames.size());
  // One for each buyer.
  std::vector<Receipt> receipts;
  // Streams that were open at the end, and those that the gateway had ended.
  std::uint64_t watching = 0;
  std::uint64_t dropped = 0;
  // From the reply to a lock until a watcher's map shows it, for a sample of the watchers.
  Histogram lag;
};

inline constexpr std::chrono::seconds kCrowdPatience{5};

// How long the watchers and the first buyers take to arrive. The sale should open then.
Duration arrival_time(const CrowdShape& shape);
// The rate at which the room should admit. As many arrive, so the queue keeps its length.
std::uint64_t admit_per_second(const CrowdShape& shape);
std::uint64_t buyers_in(const CrowdShape& shape);

// Fails unless the gateway takes the buyers' tokens, and `staff_token` for payments.
Result<void, client::Failure> check_gateway(const CrowdShape& shape,
                                            const std::string& staff_token);

// Sends the crowd to the first showing of the sale, whose seats are all free. People arrive by
// the clock, whatever the replies do. Each has a connection, and an address in X-Forwarded-For.
//
// A watcher follows the seat map. A buyer joins the queue, asks for their place every second, and
// once admitted locks the best two seats and checks out. The shop then reports their payment. Both
// it and a health check come on new connections. Watchers and waiting buyers who are turned away
// come back; any other request that fails is a violation.
Result<CrowdReport, client::Failure> send_crowd(const Shape& shape, const Sale& sale,
                                                const std::string& staff_token,
                                                const Observer& observer, Violations& violations);

}  // namespace usher::bench

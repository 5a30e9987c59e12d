#include "bench/lane.hpp"

#include <numeric>
#include <utility>

namespace usher::bench {

Lane::Lane(Requests& requests, std::size_t in_flight, msg::Hello hello)
    : requests_(&requests), hello_(std::move(hello)), flights_(in_flight), free_(in_flight) {
  std::iota(free_.rbegin(), free_.rend(), 0);
}

Result<void, client::Failure> Lane::open(const client::Address& address, client::Deadline deadline,
                                         const std::optional<TlsContext>& tls) {
  ++hello_.attempt;
  auto opened = open_leader(address, deadline, hello_, tls);
  USHER_TRY(opened);
  connection_.emplace(std::move(*opened));
  for (Flight& flight : flights_) {
    if (flight.id == 0) continue;
    flight.resent = true;
    if (!connection_->queue_frame(requests_->frame(flight.task, flight.id))) overflowed_ = true;
  }
  return {};
}

void Lane::queue(const Task& task, client::Deadline started) {
  const std::uint32_t slot = free_.back();
  free_.pop_back();
  const std::uint64_t id = ++queued_ << 32 | slot;
  flights_[slot] = {.id = id, .task = task, .started = started};
  if (connection_ && !connection_->queue_frame(requests_->frame(task, id))) overflowed_ = true;
}

}  // namespace usher::bench

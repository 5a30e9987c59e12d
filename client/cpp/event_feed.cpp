#include "client/cpp/event_feed.hpp"

#include <algorithm>
#include <chrono>

namespace usher::client {

Result<EventFeed, Failure> EventFeed::from_now(Client& client) {
  USHER_TRY_LET(page, client.call(msg::ReadEvents{.from_now = true}));
  return EventFeed(client, page.next);
}

Result<std::optional<msg::Event>, Failure> EventFeed::next(Duration wait) {
  const Deadline deadline = deadline_in(wait);
  const auto time_left = [&] {
    return std::max(std::chrono::ceil<Duration>(deadline - Deadline::clock::now()), Duration(0));
  };
  // Each turn moves the cursor on, or uses up time.
  while (given_ == page_.events.size()) {
    USHER_TRY_LET(page,
                  client_->call(msg::ReadEvents{
                      .after = cursor_, .wait_ms = client_->longest_wait(time_left()).count()}));
    page_ = std::move(page);
    given_ = 0;
    if (!page_.events.empty()) break;
    cursor_ = page_.next;
    if (page_.behind == 0 && time_left() == Duration(0)) return std::optional<msg::Event>();
  }
  msg::Event& event = page_.events[given_++];
  cursor_ = given_ == page_.events.size() ? page_.next : event.cursor;
  return std::optional(std::move(event));
}

}  // namespace usher::client

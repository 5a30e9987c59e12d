#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "client/cpp/client.hpp"

namespace usher::client {

// Gives a store's events one at a time, in order. After a failure it stands where it stood, and
// may be asked again.
class EventFeed {
 public:
  // The client must outlive it. With no cursor it starts where the kept history does.
  explicit EventFeed(Client& client, std::string after = {})
      : client_(&client), cursor_(std::move(after)) {}
  // Leaves out all that has been decided so far.
  static Result<EventFeed, Failure> from_now(Client& client);

  // The next event, or none if there is still none after `wait`.
  Result<std::optional<msg::Event>, Failure> next(Duration wait = {});

  // Where a new feed would go on: after the last event given, or later if no event lies between.
  const std::string& cursor() const { return cursor_; }

 private:
  Client* client_;
  std::string cursor_;
  msg::EventPage page_;
  std::size_t given_ = 0;
};

}  // namespace usher::client

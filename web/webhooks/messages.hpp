// What is posted for an event: the event itself, and `refund_due` if it leaves money to pay back.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "client/cpp/client.hpp"

namespace usher::webhooks {

struct Message {
  // The same at every attempt, in every run.
  std::string id;
  std::string body;
};

// The types of message that a receiver wants. An empty set stands for all.
using MessageTypes = std::set<std::string, std::less<>>;

// Takes names with commas between them.
Result<MessageTypes> parse_types(std::string_view text);

// The client fetches the plans that name the event's seats. A refund from before `started_at` is
// looked up, and is not called due if it has been settled since.
Result<std::vector<Message>, client::Failure> messages_for(const msg::Event& event,
                                                           const MessageTypes& types,
                                                           Instant started_at,
                                                           client::Client& client);

}  // namespace usher::webhooks

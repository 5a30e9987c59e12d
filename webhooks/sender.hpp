// Posts a store's events to one receiver, in order and at least once. A message is sent only when
// the one before it has been accepted or set aside, and the cursor is saved only past those. It all
// runs on the caller's thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "client/cpp/client.hpp"
#include "webhooks/cursor_file.hpp"
#include "webhooks/http_client.hpp"
#include "webhooks/set_aside.hpp"
#include "webhooks/signature.hpp"

namespace usher::webhooks {

// The types of message that a receiver wants. An empty set stands for all.
using MessageTypes = std::set<std::string, std::less<>>;

// Takes names with commas between them.
Result<MessageTypes> parse_types(std::string_view text);

struct SenderSettings {
  client::Options server;
  Receiver receiver;
  Secrets secrets;
  MessageTypes types;
  // Where to start if the cursor file is new: now, and not with the kept history.
  bool from_now = false;
  Duration first_pause = std::chrono::seconds(1);
  Duration longest_pause = std::chrono::minutes(5);
  // How long one message may hold up the rest. Zero: without end.
  Duration set_aside_after = std::chrono::minutes(10);
};

// What the sender needs of its process.
struct SenderHost {
  // Waits this long for a request to stop, and says whether one has come.
  std::function<bool(Duration)> stops_within;
  std::function<void(std::string_view)> inform;
  std::function<void(std::string_view)> warn;
};

// Why the sender cannot go on.
struct SenderFailure {
  std::string status;
  std::string message;
};

// Runs until it is asked to stop, and returns how many messages were accepted. It waits out a
// receiver that fails and, once it has reached it, a server that is away.
Result<std::uint64_t, SenderFailure> send_webhooks(const SenderSettings& settings,
                                                   CursorFile& cursor_file, const SenderHost& host);

// One attempt. The error says why the receiver did not accept it.
Result<void> post_once(HttpClient& http, const Secrets& secrets, const Message& message);

}  // namespace usher::webhooks

// Calls to one gRPC server. It uses gRPC's C interface, which costs next to nothing to compile and
// works under the sanitizers with a library that was built without them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

struct grpc_channel;
struct grpc_completion_queue;

namespace usher::cluster {

// PEM text. The last two are empty without a client certificate.
struct ChannelTls {
  std::string authorities;
  std::string certificate;
  std::string key;
};

struct CallFailure {
  std::string message;
  // The server answered. Otherwise the request may or may not have been carried out.
  bool was_refused = false;
};

// It connects on first use, and again whenever it must. Not thread-safe.
class Channel {
 public:
  Channel(const std::string& address, const std::optional<ChannelTls>& tls);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // Sends one message and waits for one, which also suits a stream that answers each message.
  Result<std::string, CallFailure> call(const char* method, std::string_view request,
                                        std::string_view token, Duration timeout);

 private:
  grpc_channel* channel_;
  grpc_completion_queue* queue_;
};

}  // namespace usher::cluster

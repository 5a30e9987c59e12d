#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cpp/failure.hpp"
#include "client/cpp/transport/dialer.hpp"

namespace usher::client {

// Carries requests to a single server or to one shard's leader, in order, through broken
// connections and changes of leader. Not thread-safe.
class Link {
 public:
  // The arguments are those of a Dialer.
  Link(const Options& options, std::string shard, std::vector<Address> addresses)
      : options_(&options), dialer_(options, std::move(shard), std::move(addresses)) {}

  // Gives up when `timeout` has passed without a reply.
  std::vector<Outcome> call_all(std::vector<msg::Operation> operations, Duration timeout);
  Outcome call(msg::Operation operation, Duration timeout);

  // Connects to any engine, if need be. It does not retry.
  Result<msg::Welcome, Failure> greet();
  bool is_connected();

  // Empty for a single server, and until an engine has been met.
  const std::string& shard() const { return dialer_.shard(); }
  const std::optional<Uuid>& store() const { return dialer_.store(); }

 private:
  struct Batch;

  Result<void, Failure> connect(Dialer::Want want, Dialer::Timeout timeout, Deadline deadline);
  bool gives_up(Batch& batch) const;
  void note_answer();
  void note_failure(const Failure& failure, Deadline silent_since);
  Result<void, Failure> deliver(Batch& batch);
  Result<void> exchange(EngineConnection& engine, Batch& batch);
  Result<void> await_replies(const EngineConnection& engine, Batch& batch);

  const Options* options_;
  Dialer dialer_;
  std::optional<EngineConnection> engine_;
  std::uint64_t next_id_ = 2;
};

}  // namespace usher::client

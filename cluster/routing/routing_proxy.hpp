#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "client/cpp/options.hpp"
#include "cluster/routing/thread_pool.hpp"
#include "gateway/limits.hpp"
#include "gateway/proxy.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// Routes for thin clients: each connection gets a client::Router with its own token, run on a pool
// of threads. It must outlive the gateways that use it, and the replica must outlive it.
class RoutingProxy final : public gateway::Proxy {
 public:
  // Lowers the limit on connections, if that is needed to leave descriptors for its own.
  RoutingProxy(const server::Replica& replica, std::optional<TlsContext> tls,
               gateway::GatewayLimits& limits);

  // Where this engine is reached. Until it is known, no shard can be.
  void set_address(const std::string& address) { address_.set(address); }

  std::shared_ptr<gateway::ProxySession> open(const msg::Hello& hello, OnReply on_reply) override;

 private:
  class Caller;

  // Whether what is in use, and so many callers more, fit in `descriptors_`.
  bool has_sockets(std::size_t new_callers) const;

  static constexpr std::size_t kOrderedThreads = 128;
  static constexpr std::size_t kMostUnordered = 1024;
  static constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20;

  const server::Replica& replica_;
  const std::optional<TlsContext> tls_;
  const std::shared_ptr<client::ShardCache> cache_;
  server::Guarded<std::string> address_;
  std::size_t descriptors_ = 0;

  // What is in use, of the bounds above.
  std::atomic<std::size_t> callers_ = 0;
  std::atomic<std::size_t> unordered_ = 0;
  std::atomic<std::size_t> queued_bytes_ = 0;
  // Last, since their tasks use all the rest.
  ThreadPool unordered_threads_{kMostUnordered};
  ThreadPool ordered_threads_{kOrderedThreads};
};

}  // namespace usher::cluster

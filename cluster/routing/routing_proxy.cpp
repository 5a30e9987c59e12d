// A connection's requests go upstream in rounds, one at a time and in order. Those that a shard
// leaves unanswered lead the next round, until their time is up. So a round can stop waiting for a
// silent shard when others need their turn, and each shard still gets its requests in order.
#include "cluster/routing/routing_proxy.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "client/cpp/routing/router.hpp"
#include "server/machine.hpp"

namespace usher::cluster {
namespace {

constexpr Duration kUsualRoutingTime = std::chrono::seconds(10);
constexpr Duration kLongestRoutingTime = std::chrono::hours(25);
// How long a shard may be silent before it must let others go first.
constexpr Duration kFairSilence{1000};
constexpr Duration kRoundPause{50};
constexpr std::size_t kNewJobsPerRound = 64;
// What a queued request costs besides its frame.
constexpr std::size_t kJobBytes = 1024;

struct RoutingJob {
  msg::Request request;
  std::size_t bytes = 0;
  client::Deadline taken_at = client::Deadline::clock::now();
  client::Deadline deadline;
  // An earlier round sent it, and got no answer.
  bool in_doubt = false;
};

// A job that is still a frame, since decoding a plan would hold up the gateway's thread.
struct QueuedFrame {
  Bytes frame;
  msg::OperationType type = 0;
  client::Deadline taken_at = client::Deadline::clock::now();

  std::size_t bytes() const { return frame.size() + kJobBytes; }
};

RoutingJob job_of(const QueuedFrame& queued) {
  RoutingJob job{msg::RequestDecoder().decode(queued.frame), queued.bytes(), queued.taken_at};
  const Duration given(job.request.timeout_ms);
  job.deadline = job.taken_at +
                 (given > Duration(0) ? std::min(given, kLongestRoutingTime) : kUsualRoutingTime);
  return job;
}

// A Router, with what steers it. One thread at a time uses it.
struct Upstream {
  client::Forwarding forwarding;
  std::optional<client::Router> router;
};

msg::Reply routed_reply(const RoutingJob& job, client::Outcome outcome) {
  if (outcome) return {.id = job.request.id, .body = *std::move(outcome)};
  const client::Failure& failure = outcome.error();
  const bool is_refusal = failure.kind == client::Failure::Kind::refused;
  const bool is_unknown =
      failure.kind == client::Failure::Kind::outcome_unknown ||
      (job.in_doubt && (client::is_unjudged(failure) || client::is_unexamined(failure.status)));
  if (is_refusal && !is_unknown) return {job.request.id, failure.status, failure.facts};
  return {job.request.id, is_unknown ? msg::Status::outcome_unknown : msg::Status::unreachable,
          msg::Refusal{(is_refusal ? std::string(failure.name()) + ": " : "") + failure.message}};
}

}  // namespace

// One connection. The gateway and the tasks in the pools share it.
class RoutingProxy::Caller final : public gateway::ProxySession,
                                   public std::enable_shared_from_this<Caller> {
 public:
  Caller(RoutingProxy& proxy, msg::Hello hello, OnReply on_reply)
      : proxy_(proxy), hello_(std::move(hello)), on_reply_(std::move(on_reply)) {
    // The shards then shut out this client's older connections, through whichever engine they
    // came. It must differ from the client's own session, which this engine already has.
    const Uuid session = hello_.session.is_nil() ? SystemRandom().uuid() : hello_.session;
    ordered_.forwarding.session = session;
    ordered_.forwarding.session.bytes[0] ^= 0xFF;
    ordered_.forwarding.attempt = hello_.attempt;
  }
  ~Caller() override {
    if (is_admitted_) --proxy_.callers_;
    for (const QueuedFrame& queued : queue_) proxy_.queued_bytes_ -= queued.bytes();
    for (const RoutingJob& job : round_) proxy_.queued_bytes_ -= job.bytes;
  }

  bool submit(const msg::RequestHeader& header, ByteView frame) override {
    const std::size_t bytes = frame.size() + kJobBytes;
    const std::size_t queued = proxy_.queued_bytes_;
    if (queued > 0 && queued + bytes > kMostQueuedBytes) return false;
    // A connection that has only said hello, or was turned away, has no sockets and keeps none
    // from others.
    if (!is_admitted_) {
      if (!proxy_.has_sockets(1)) return false;
      is_admitted_ = true;
      ++proxy_.callers_;
    }
    proxy_.queued_bytes_ += bytes;

    QueuedFrame fresh{Bytes(frame.begin(), frame.end()), header.type};
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(fresh));
    if (!std::exchange(is_scheduled_, true)) schedule_round({});
    return true;
  }

  void hang_up() override { has_hung_up_ = true; }

  void close() {
    has_hung_up_ = is_closed_ = true;
    const std::scoped_lock lock(mutex_);
    on_reply_ = nullptr;
  }

 private:
  static bool may_be_overtaken(msg::OperationType type) {
    using enum msg::Handler;
    const msg::Handler handler = msg::operation_info(type).handler;
    return handler == files || handler == snapshots || handler == feeds;
  }

  void schedule_round(Duration delay) {
    proxy_.ordered_threads_.post([self = shared_from_this()] { self->run_round(); }, delay);
  }

  void run_round() {
    if (is_closed_) return;
    const std::size_t old_jobs = round_.size();
    for (const QueuedFrame& queued : take_frames()) {
      if (may_be_overtaken(queued.type)) {
        start_unordered(job_of(queued));
      } else {
        round_.push_back(job_of(queued));
      }
    }
    if (!round_.empty()) send_round();
    if (!round_.empty()) start_probe();
    const std::scoped_lock lock(mutex_);
    is_scheduled_ = !queue_.empty() || !round_.empty();
    if (is_scheduled_) schedule_round(queue_.empty() && old_jobs > 0 ? kRoundPause : Duration(0));
  }

  // Those for the next round, and those that hold nothing up once all before them have had a round.
  std::vector<QueuedFrame> take_frames() {
    const std::scoped_lock lock(mutex_);
    std::vector<QueuedFrame> frames;
    for (std::size_t ordered = 0; !queue_.empty() && ordered < kNewJobsPerRound;
         queue_.pop_front()) {
      if (!may_be_overtaken(queue_.front().type)) {
        ++ordered;
      } else if (ordered > 0) {
        break;
      }
      frames.push_back(std::move(queue_.front()));
    }
    return frames;
  }

  void send_round() {
    // A request that is merely slow gets longer each time.
    const auto age = client::Deadline::clock::now() - round_.front().taken_at;
    ordered_.forwarding.gives_up = [this, age](const std::string& shard, Duration silence) {
      if (is_closed_) return true;
      const bool is_silent =
          (silence >= kFairSilence && silence >= age) || proxy_.cache_->is_failing(shard);
      return is_silent && keeps_others_waiting();
    };
    std::vector<msg::Operation> operations;
    operations.reserve(round_.size());
    for (const RoutingJob& job : round_) operations.push_back(job.request.body);
    const client::Deadline deadline =
        std::ranges::min_element(round_, {}, &RoutingJob::deadline)->deadline;
    std::vector<client::Outcome> outcomes = call(ordered_, std::move(operations), deadline);

    auto outcome = outcomes.begin();
    for (RoutingJob& job : std::exchange(round_, {})) {
      using Kind = client::Failure::Kind;
      const Kind kind = *outcome ? Kind::refused : outcome->error().kind;
      if (kind == Kind::refused || client::deadline_in(2 * kRoundPause) >= job.deadline) {
        answer(job, std::move(*outcome));
      } else {
        job.in_doubt |= kind == Kind::outcome_unknown;
        round_.push_back(std::move(job));
      }
      ++outcome;
    }
  }

  bool keeps_others_waiting() {
    // With one shard, or without etcd, the others would fare no better.
    if (proxy_.cache_->map()->shards.size() < 2 || !proxy_.replica_.has_quorum) return false;
    if (round_.size() > 1 || proxy_.ordered_threads_.has_backlog()) return true;
    const std::scoped_lock lock(mutex_);
    return !queue_.empty();
  }

  // Rounds skip a failing shard, so something else must notice when it is back.
  void start_probe() {
    if (is_probing_.exchange(true)) return;
    start_unordered({.request = {0, msg::ListShowings{.limit = 1}},
                     .deadline = client::deadline_in(kUsualRoutingTime)});
  }

  void start_unordered(RoutingJob job) {
    // The first has the caller's second Router. Each further one needs sockets of its own.
    const bool needs_sockets = ++unordered_ > 1;
    if (++proxy_.unordered_ > kMostUnordered || (needs_sockets && !proxy_.has_sockets(0))) {
      end_unordered();
      return answer(job,
                    client::Failure::refused(msg::Status::busy,
                                             {"this engine routes too many requests that wait"}));
    }
    proxy_.unordered_threads_.post(
        [self = shared_from_this(), job = std::move(job)] { self->run_unordered(job); });
  }

  void run_unordered(const RoutingJob& job) {
    std::unique_ptr<Upstream> upstream = spare_.use([](auto& spare) { return std::move(spare); });
    if (!upstream) upstream = std::make_unique<Upstream>();
    const bool waits = msg::operation_info(job.request.body.index()).handler == msg::Handler::feeds;
    upstream->forwarding.gives_up = [this, waits](const std::string&, Duration silence) {
      return is_closed_ || (waits && has_hung_up_ && silence >= kRoundPause);
    };
    std::vector<client::Outcome> outcomes = call(*upstream, {job.request.body}, job.deadline);
    spare_.set(std::move(upstream));
    end_unordered();
    answer(job, std::move(outcomes.front()));
  }

  void end_unordered() {
    --unordered_;
    --proxy_.unordered_;
  }

  std::vector<client::Outcome> call(Upstream& upstream, std::vector<msg::Operation> operations,
                                    client::Deadline deadline) {
    proxy_.cache_->learn(proxy_.replica_.map.get());
    if (!upstream.router) {
      const auto address = client::parse_address(proxy_.address_.get());
      if (!address)
        return {operations.size(),
                client::Failure::not_done("this engine does not know its address")};
      upstream.forwarding.home = hello_.home;
      upstream.router.emplace(client::Options{.addresses = {*address},
                                              .token = hello_.token,
                                              .tls = proxy_.tls_,
                                              .timeout = kLongestRoutingTime,
                                              .atlas = proxy_.cache_,
                                              .forwarding = &upstream.forwarding});
    }
    upstream.forwarding.deadline = deadline;
    return upstream.router->call_all(std::move(operations));
  }

  void answer(const RoutingJob& job, client::Outcome outcome) {
    proxy_.queued_bytes_ -= job.bytes;
    // No client's request has that id.
    if (job.request.id == 0) {
      is_probing_ = false;
      return;
    }
    msg::Encoder encoder;
    const ByteView frame = encoder.encode(routed_reply(job, std::move(outcome)));
    const std::scoped_lock lock(mutex_);
    if (on_reply_) on_reply_(Bytes(frame.begin(), frame.end()));
  }

  RoutingProxy& proxy_;
  const msg::Hello hello_;
  // It counts among the proxy's callers. For the gateway's thread alone.
  bool is_admitted_ = false;
  std::atomic<std::size_t> unordered_ = 0;
  std::atomic<bool> has_hung_up_ = false;
  std::atomic<bool> is_closed_ = false;
  std::atomic<bool> is_probing_ = false;
  // Kept for the next unordered job, since a feed is a series of them.
  server::Guarded<std::unique_ptr<Upstream>> spare_;

  // For the one thread that runs a round.
  Upstream ordered_;
  std::vector<RoutingJob> round_;

  std::mutex mutex_;
  OnReply on_reply_;
  std::deque<QueuedFrame> queue_;
  bool is_scheduled_ = false;
};

RoutingProxy::RoutingProxy(const server::Replica& replica, std::optional<TlsContext> tls,
                           gateway::GatewayLimits& limits)
    : replica_(replica), tls_(std::move(tls)), cache_(std::make_shared<client::ShardCache>()) {
  cache_->met(replica.shard);
  // The last quarter is for refused connections, etcd and the journal.
  const std::size_t descriptors = server::raise_descriptor_limit();
  limits.connections = std::min(limits.connections, descriptors / 2);
  descriptors_ = descriptors / 4 * 3 - limits.connections;
}

bool RoutingProxy::has_sockets(std::size_t new_callers) const {
  // A caller may keep two Routers, and each needs one socket more than there are shards.
  const std::size_t routers = 2 * (callers_ + new_callers) + unordered_;
  return routers * (cache_->map()->shards.size() + 1) <= descriptors_;
}

std::shared_ptr<gateway::ProxySession> RoutingProxy::open(const msg::Hello& hello,
                                                          OnReply on_reply) {
  // The bound on sockets goes by the number of shards.
  cache_->learn(replica_.map.get());
  const auto caller = std::make_shared<Caller>(*this, hello, std::move(on_reply));
  // When the gateway lets go it is closed, though tasks may still have it.
  return {caller.get(), [caller](Caller*) { caller->close(); }};
}

}  // namespace usher::cluster

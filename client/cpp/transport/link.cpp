#include "client/cpp/transport/link.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "client/cpp/routing/shard_cache.hpp"
#include "client/cpp/transport/wait_strategy.hpp"

namespace usher::client {
namespace {

constexpr Duration kFirstPause{10};
constexpr Duration kLongestPause{500};
constexpr Duration kLongestPauseInShard{100};
constexpr Duration kSuspectSilence{1000};
constexpr Duration kLookInterval{250};
// A failover takes less. After it, engines are more likely slow than gone.
constexpr Duration kFailoverTime{4000};
constexpr Duration kGiveUpInterval{100};
constexpr Duration kQuorumGrace{1000};

bool only_reads(const msg::Request& request) {
  return msg::operation_info(request.body.index()).only_reads;
}

bool suits_a_standby(const msg::Request& request) {
  return msg::operation_info(request.body.index()).route == msg::ShardRoute::any;
}

bool is_long_poll(const msg::Request& request) {
  const auto waits = [](const auto& operation) {
    if constexpr (requires { operation.wait_ms; }) return operation.wait_ms > 0;
    return false;
  };
  return std::visit(waits, request.body);
}

Failure unknown_outcome(const std::string& cause) {
  return {Failure::Kind::outcome_unknown, "the outcome is unknown: " + cause};
}

Outcome outcome_of_reply(msg::Reply& reply, bool may_have_been_done) {
  if (reply.status == msg::Status::ok) return Outcome(std::move(reply.body));
  const Failure refusal = Failure::refused(reply);
  return may_have_been_done && is_unexamined(reply.status) ? unknown_outcome(refusal.message)
                                                           : refusal;
}

// A role that cannot import plans has a lower limit, and then the role is the thing to fix.
Failure too_large(const msg::Request& request, const msg::Welcome& welcome) {
  const msg::OperationInfo& operation = msg::operation_info(request.body.index());
  if (welcome.role < operation.role) {
    return Failure::refused(
        msg::Status::unauthorized,
        {fmt::format("{} needs the role {}, and the token has the role {}", operation.name,
                     msg::name_of(operation.role), msg::name_of(welcome.role))});
  }
  return Failure::refused(
      msg::Status::frame_too_large,
      {.message = fmt::format("the request is over the limit of {} bytes", welcome.max_frame_bytes),
       .limit = "max_frame_bytes",
       .allowed = welcome.max_frame_bytes});
}

}  // namespace

struct Link::Batch {
  // Their ids count up from first_id.
  std::vector<msg::Request> requests;
  std::uint64_t first_id = 0;
  std::vector<std::optional<Outcome>> outcomes;
  // Whether each has gone to a server that did not say that it was not done.
  std::vector<bool> in_doubt;
  std::size_t unanswered = 0;
  Duration timeout{};
  // The start, and then the last reply.
  Deadline heard_at = Deadline::clock::now();
  // Replies do not put the deadline off past this.
  Deadline last_deadline;
  // It was given up too soon to tell that the shard is silent.
  bool is_cut_short = false;
  // The refusal, if a leader's no_quorum ended the last exchange.
  std::optional<Failure> no_quorum;

  void settle(std::size_t index, Outcome&& outcome) {
    outcomes[index] = std::move(outcome);
    --unanswered;
  }
  Duration time_without_reply() const {
    return std::chrono::ceil<Duration>(Deadline::clock::now() - heard_at);
  }
  Deadline deadline() const { return std::min(heard_at + timeout, last_deadline); }
};

Result<msg::Welcome, Failure> Link::greet() {
  const Deadline began = Deadline::clock::now();
  const Result<void, Failure> connected =
      connect(Dialer::Want::any_engine, Dialer::Timeout::brief, began + options_->timeout);
  if (!connected) note_failure(connected.error(), began);
  USHER_TRY(connected);
  USHER_CHECK(engine_.has_value());
  return engine_->connection.welcome();
}

bool Link::is_connected() {
  // Nothing is in flight, so any reply is the server's last word.
  bool has_notice = false;
  if (engine_ &&
      (!engine_->connection.receive([&](const msg::Reply&) { has_notice = true; }) || has_notice)) {
    engine_.reset();
  }
  return engine_.has_value();
}

Outcome Link::call(msg::Operation operation, Duration timeout) {
  std::vector<msg::Operation> one;
  one.push_back(std::move(operation));
  return std::move(call_all(std::move(one), timeout).front());
}

std::vector<Outcome> Link::call_all(std::vector<msg::Operation> operations, Duration timeout) {
  Batch batch{
      .first_id = next_id_,
      .unanswered = operations.size(),
      .timeout = timeout,
      .last_deadline = options_->forwarding ? options_->forwarding->deadline : Deadline::max()};
  batch.requests.reserve(operations.size());
  for (msg::Operation& operation : operations) {
    USHER_CHECK(operation.index() != 0);
    batch.requests.emplace_back(next_id_++, std::move(operation));
  }
  batch.outcomes.resize(operations.size());
  batch.in_doubt.resize(operations.size());
  const Result<void, Failure> delivered = deliver(batch);
  if (delivered) {
    note_answer();
  } else if (!batch.is_cut_short) {
    note_failure(delivered.error(), batch.heard_at);
  }

  std::vector<Outcome> outcomes;
  outcomes.reserve(operations.size());
  for (std::size_t index = 0; index < operations.size(); ++index) {
    if (std::optional<Outcome>& outcome = batch.outcomes[index]) {
      outcomes.push_back(std::move(*outcome));
    } else if (batch.in_doubt[index] && !only_reads(batch.requests[index])) {
      outcomes.emplace_back(unknown_outcome(delivered.error().message));
    } else {
      outcomes.emplace_back(delivered.error());
    }
  }
  return outcomes;
}

Result<void, Failure> Link::deliver(Batch& batch) {
  if (gives_up(batch))
    return Failure::not_done(fmt::format("shard {} cannot be reached in time", shard()));
  // Finding out first that an idle connection has closed keeps "not done" from becoming "unknown".
  is_connected();
  const auto want = std::ranges::all_of(batch.requests, suits_a_standby) ? Dialer::Want::any_engine
                                                                         : Dialer::Want::leader;
  Deadline quorum_due = Deadline::max();
  for (Duration pause = kFirstPause; batch.unanswered > 0;
       pause = std::min(2 * pause, shard().empty() ? kLongestPause : kLongestPauseInShard)) {
    const std::optional<Uuid> known_store = store();
    const auto timeout =
        batch.time_without_reply() < kFailoverTime ? Dialer::Timeout::brief : Dialer::Timeout::full;
    Result<void, Failure> step = connect(want, timeout, batch.deadline());
    // A server that was never reached is more likely a mistake than a restart: say so at once.
    if (!step && ((!known_store && shard().empty()) || !is_unjudged(step.error()))) return step;
    if (known_store && known_store != store()) {
      return Failure::not_done("the server now holds other data, where seat numbers may differ");
    }
    if (engine_) {
      const Result<void> exchanged = exchange(*engine_, batch);
      if (exchanged) break;
      step = std::exchange(batch.no_quorum, std::nullopt)
                 .value_or(Failure::not_done(fmt::format("{}: {}", to_string(engine_->address),
                                                         exchanged.error().message)));
      dialer_.try_last(engine_->address);
      engine_.reset();
    }
    quorum_due = step.error().is(msg::Status::no_quorum)
                     ? std::min(quorum_due, deadline_in(kQuorumGrace))
                     : Deadline::max();
    if (deadline_in(pause) >= std::min(batch.deadline(), quorum_due) || gives_up(batch))
      return step;
    WaitStrategy::current().until(deadline_in(pause));
  }
  return {};
}

Result<void, Failure> Link::connect(Dialer::Want want, Dialer::Timeout timeout, Deadline deadline) {
  if (engine_ && (want == Dialer::Want::any_engine || engine_->decides())) return {};
  if (engine_) dialer_.try_last(engine_->address);
  engine_.reset();
  const Deadline suspect = deadline_in(kSuspectSilence);
  Result<EngineConnection, Failure> engine = dialer_.dial(want, timeout, deadline);
  // Nobody will try again for a server that was never reached, and it may only have been slow.
  if (!engine && shard().empty() && dialer_.has_choice() && Deadline::clock::now() >= suspect &&
      Deadline::clock::now() < deadline) {
    engine = dialer_.dial(want, Dialer::Timeout::full, deadline);
  }
  USHER_TRY(engine);
  engine_ = *std::move(engine);
  // At once, or a slow request would keep other callers from a shard that is back.
  note_answer();
  return {};
}

bool Link::gives_up(Batch& batch) const {
  if (options_->forwarding == nullptr) return false;
  const Duration silence = batch.time_without_reply();
  const bool is_late = Deadline::clock::now() >= batch.last_deadline;
  if (!is_late && !options_->forwarding->gives_up(shard(), silence)) return false;
  batch.is_cut_short =
      silence < kSuspectSilence || std::ranges::any_of(batch.requests, is_long_poll);
  return true;
}

// A standby's answer says nothing of whether its shard can sell.
void Link::note_answer() {
  if (!shard().empty() && engine_ && engine_->decides()) options_->atlas->note_answer(shard());
}

// A refusal such as that of a token concerns this client alone.
void Link::note_failure(const Failure& failure, Deadline silent_since) {
  if (!shard().empty() && is_unjudged(failure))
    options_->atlas->note_failure(shard(), silent_since);
}

Result<void> Link::exchange(EngineConnection& engine, Batch& batch) {
  Connection& connection = engine.connection;
  const std::vector<bool> in_doubt_before = batch.in_doubt;
  std::size_t next = 0;
  std::size_t in_flight = 0;
  std::optional<Error> broken;
  const auto on_reply = [&](msg::Reply& reply) {
    const std::uint64_t index = reply.id - batch.first_id;
    if (reply.id == 0 && reply.status == msg::Status::malformed_frame && in_flight > 0) {
      // All before the bad frame have been answered, and sending it again could never help.
      const auto oldest = std::ranges::find_if_not(
          batch.outcomes, [](const auto& outcome) { return outcome.has_value(); });
      batch.settle(oldest - batch.outcomes.begin(), Failure::refused(reply));
    }
    if (index >= next || batch.outcomes[index]) {
      broken = Error{reply.id == 0 ? Failure::refused(reply).message : "a reply to no request"};
    } else if (reply.status == msg::Status::not_leader || reply.status == msg::Status::no_quorum) {
      batch.in_doubt[index] = in_doubt_before[index];
      if (reply.status == msg::Status::no_quorum) batch.no_quorum = Failure::refused(reply);
      broken = Error{Failure::refused(reply).message};
    } else {
      batch.settle(index, outcome_of_reply(
                              reply, in_doubt_before[index] && !only_reads(batch.requests[index])));
      --in_flight;
      batch.heard_at = Deadline::clock::now();
    }
  };
  while (true) {
    for (; next < batch.requests.size() && in_flight < options_->max_in_flight; ++next) {
      if (batch.outcomes[next]) continue;
      if (connection.queue(batch.requests[next])) {
        batch.in_doubt[next] = true;
        ++in_flight;
        continue;
      }
      batch.settle(next, too_large(batch.requests[next], connection.welcome()));
    }
    if (batch.unanswered == 0) return {};
    USHER_TRY(connection.flush());
    USHER_TRY(await_replies(engine, batch));
    USHER_TRY(connection.receive(on_reply));
    if (broken) return *broken;
  }
}

Result<void> Link::await_replies(const EngineConnection& engine, Batch& batch) {
  Deadline look_at = shard().empty() ? batch.deadline() : deadline_in(kSuspectSilence);
  while (Deadline::clock::now() < batch.deadline()) {
    const Deadline wake_at = options_->forwarding ? deadline_in(kGiveUpInterval) : look_at;
    if (engine.connection.wait(std::min({wake_at, look_at, batch.deadline()}))) return {};
    if (Deadline::clock::now() >= batch.deadline() || gives_up(batch)) break;
    if (Deadline::clock::now() < look_at) continue;
    if (dialer_.finds_successor(engine, batch.deadline())) return Error{"it no longer leads"};
    const bool may_be_well = batch.time_without_reply() > kFailoverTime ||
                             std::ranges::any_of(batch.requests, is_long_poll);
    look_at = deadline_in(may_be_well ? kSuspectSilence : kLookInterval);
  }
  return Error{fmt::format("no reply within {}",
                           format_duration(std::min(batch.timeout, batch.time_without_reply())))};
}

}  // namespace usher::client

#include "client/cpp/client.hpp"

#include <algorithm>
#include <iterator>
#include <thread>

#include <fmt/format.h>

#include "base/random.hpp"
#include "client/cpp/plan_cache.hpp"

namespace usher::client {
namespace {

constexpr Duration kFirstPause{10};
constexpr Duration kLongestPause{500};

bool only_reads(const msg::Request& request) {
  return msg::operation_info(request.body.index()).role == msg::Role::read;
}

bool is_final(const Failure& failure) {
  return failure.kind == Failure::Kind::refused && !failure.is(msg::Status::too_many_connections);
}

// A role that cannot import plans has a lower limit, and then the role is the thing to mend.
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

struct Client::Batch {
  // Their ids count up from first_id.
  std::vector<msg::Request> requests;
  std::uint64_t first_id = 0;
  std::vector<std::optional<Outcome>> outcomes;
  std::size_t unanswered = 0;
  // The requests before this index may have reached a server.
  std::size_t sent = 0;
  Deadline deadline;

  void settle(std::size_t index, Outcome outcome) {
    outcomes[index] = std::move(outcome);
    --unanswered;
  }
};

Client::Client(Options options)
    : options_(std::move(options)),
      hello_{kProtocolVersion, options_.token, SystemRandom().uuid()} {
  USHER_CHECK(!options_.addresses.empty() && options_.max_in_flight > 0);
  if (!options_.plans) options_.plans = std::make_shared<PlanCache>();
}

Result<msg::Welcome, Failure> Client::greet() {
  USHER_TRY(connect(deadline_in(options_.timeout)));
  USHER_CHECK(connection_.has_value());
  return connection_->welcome();
}

bool Client::is_connected() {
  // Nothing is in flight, so any reply is the server's last word.
  bool has_notice = false;
  if (connection_ &&
      (!connection_->receive([&](const msg::Reply&) { has_notice = true; }) || has_notice)) {
    connection_.reset();
  }
  return connection_.has_value();
}

std::vector<Client::Outcome> Client::call_all(std::vector<msg::Operation> operations) {
  Batch batch{.first_id = next_id_,
              .unanswered = operations.size(),
              .deadline = deadline_in(options_.timeout)};
  for (msg::Operation& operation : operations) {
    USHER_CHECK(operation.index() != 0);
    batch.requests.push_back({next_id_++, std::move(operation)});
  }
  batch.outcomes.resize(operations.size());
  const Result<void, Failure> delivered = deliver(batch);

  std::vector<Outcome> outcomes;
  outcomes.reserve(operations.size());
  for (std::size_t index = 0; index < operations.size(); ++index) {
    if (batch.outcomes[index]) {
      outcomes.push_back(std::move(*batch.outcomes[index]));
    } else if (index < batch.sent && !only_reads(batch.requests[index])) {
      outcomes.emplace_back(Failure{Failure::Kind::outcome_unknown,
                                    "the outcome is unknown: " + delivered.error().message});
    } else {
      outcomes.emplace_back(delivered.error());
    }
  }
  return outcomes;
}

Result<void, Failure> Client::deliver(Batch& batch) {
  // Finding out first that an idle connection has closed keeps "not done" from becoming "unknown".
  if (connection_ && !connection_->receive([](const msg::Reply&) {})) connection_.reset();
  for (Duration pause = kFirstPause; batch.unanswered > 0;
       pause = std::min(2 * pause, kLongestPause)) {
    const std::optional<Uuid> known_store = store_;
    Result<void, Failure> step = connect(batch.deadline);
    // A server that was never reached is more likely a mistake than a restart: say so at once.
    if (!step && (!known_store || is_final(step.error()))) return step;
    if (step && known_store && known_store != store_) {
      return Failure::not_done("the server now holds other data, where seat numbers may differ");
    }
    if (step) {
      const Result<void> exchanged = exchange(batch);
      if (exchanged) break;
      connection_.reset();
      step = Failure::not_done(fmt::format("{}: {}", to_string(options_.addresses[next_address_]),
                                           exchanged.error().message));
      next_address_ = (next_address_ + 1) % options_.addresses.size();
    }
    if (deadline_in(pause) >= batch.deadline) return step;
    std::this_thread::sleep_for(pause);
  }
  return {};
}

Result<void, Failure> Client::connect(Deadline deadline) {
  std::string reasons;
  for (std::size_t left = options_.addresses.size(); !connection_; --left) {
    ++hello_.attempt;
    Result<Connection, Failure> opened = Connection::open(
        options_.addresses[next_address_],
        std::min(deadline, deadline_in(options_.connect_timeout)), hello_, options_.tls);
    if (opened) {
      store_ = opened->welcome().store;
      connection_ = std::move(*opened);
      break;
    }
    next_address_ = (next_address_ + 1) % options_.addresses.size();
    Failure failure = opened.error();
    failure.message = reasons + failure.message;
    if (left == 1 || is_final(failure)) return failure;
    reasons = failure.message + "; ";
  }
  return {};
}

Result<void> Client::exchange(Batch& batch) {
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
      return;
    }
    batch.settle(index, reply.status == msg::Status::ok ? Outcome(std::move(reply.body))
                                                        : Outcome(Failure::refused(reply)));
    --in_flight;
    batch.deadline = deadline_in(options_.timeout);
  };
  while (true) {
    for (; next < batch.requests.size() && in_flight < options_.max_in_flight; ++next) {
      if (batch.outcomes[next]) continue;
      if (connection_->queue(batch.requests[next])) {
        ++in_flight;
        continue;
      }
      batch.settle(next, too_large(batch.requests[next], connection_->welcome()));
    }
    batch.sent = std::max(batch.sent, next);
    if (batch.unanswered == 0) return {};
    USHER_TRY(connection_->flush());
    if (Deadline::clock::now() >= batch.deadline || !connection_->wait(batch.deadline)) {
      return Error{fmt::format("no reply within {}", format_duration(options_.timeout))};
    }
    USHER_TRY(connection_->receive(on_reply));
    if (broken) return *broken;
  }
}

Result<std::shared_ptr<const Plan>, Failure> Client::plan(std::uint32_t plan_id) {
  if (!store_) USHER_TRY(greet());
  return options_.plans->get(store_.value_or(Uuid()), plan_id, [&] { return fetch_plan(plan_id); });
}

Result<std::shared_ptr<const Plan>, Failure> Client::fetch_plan(std::uint32_t plan_id) {
  Result<msg::Plan, Failure> whole = call(msg::GetPlan{.plan_id = plan_id});
  USHER_TRY(whole);
  while (whole->seats.size() < whole->seat_count) {
    const auto first_seat = static_cast<std::uint32_t>(whole->seats.size());
    auto page = call(msg::GetPlan{.plan_id = plan_id, .first_seat = first_seat});
    USHER_TRY(page);
    if (page->seats.empty()) return Failure::not_done("the server sent only part of the plan");
    std::ranges::move(page->seats, std::back_inserter(whole->seats));
  }
  return std::make_shared<const Plan>(std::move(*whole));
}

}  // namespace usher::client

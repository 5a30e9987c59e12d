#include "bench/driver.hpp"

#include <numeric>
#include <optional>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <poll.h>

#include "base/random.hpp"
#include "client/cpp/transport/connection.hpp"

namespace usher::bench {
namespace {

using client::Failure;
using Moment = client::Deadline;

// Whether the engine did nothing, and another of its shard may be able to.
bool asks_elsewhere(msg::Status status) {
  return status == msg::Status::not_leader || status == msg::Status::no_quorum;
}

// As Connection::open, for a single server or the leader of a shard. A standby is refused as
// not_leader, with the leader that it knows of in the facts.
Result<client::Connection, Failure> open_leader(const client::Address& address, Moment deadline,
                                                const msg::Hello& hello,
                                                const std::optional<TlsContext>& tls) {
  auto connection = client::Connection::open(address, deadline, hello, tls);
  if (!connection || connection->welcome().shard.empty()) return connection;

  std::optional<msg::Reply> answer;
  connection->queue({.id = 2, .body = msg::GetStatus{}});
  while (!answer) {
    const bool is_alive = connection->flush() && connection->wait(deadline) &&
                          connection->receive([&](const msg::Reply& reply) { answer = reply; });
    if (!is_alive) return Failure::not_done(to_string(address) + " did not say if it leads");
  }
  const auto* status = std::get_if<msg::ServerStatus>(&answer->body);
  if (status == nullptr) return Failure::refused(*answer);
  if (status->role == msg::ServerRole::leader) return connection;
  return Failure::refused(
      msg::Status::not_leader,
      {.message = fmt::format("{} is a standby of shard {}", to_string(address), status->shard),
       .leader = status->leader});
}

// One of the driver's connections, with the requests that are unanswered on it. They outlast the
// connection. A request's id names its slot, so no look-up is needed.
class LoadChannel {
 public:
  struct Pending {
    // 0 in an empty slot.
    std::uint64_t id = 0;
    Task task;
    bool resent = false;
    Moment started;
  };

  LoadChannel(Requests& requests, std::size_t in_flight, msg::Hello hello)
      : requests_(&requests), hello_(std::move(hello)), pending_(in_flight), free_(in_flight) {
    std::iota(free_.rbegin(), free_.rend(), 0);
  }

  // Replaces the connection and queues all that is unanswered. The new hello voids whatever the
  // server had not yet taken from the old connection.
  Result<void, Failure> open(const client::Address& address, Moment deadline,
                             const std::optional<TlsContext>& tls) {
    ++hello_.attempt;
    USHER_TRY_LET(opened, open_leader(address, deadline, hello_, tls));
    connection_.emplace(std::move(opened));
    for (Pending& pending : pending_) {
      if (pending.id == 0) continue;
      pending.resent = true;
      if (!connection_->queue_frame(requests_->frame(pending.task, pending.id))) overflowed_ = true;
    }
    return {};
  }
  void close() { connection_.reset(); }
  bool is_open() const { return connection_.has_value(); }
  const client::Connection& connection() const { return *connection_; }

  // Whether a request was larger than the server takes. It will never be answered.
  bool overflowed() const { return overflowed_; }
  bool has_room() const { return !free_.empty(); }
  void queue(const Task& task, Moment started) {
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    const std::uint64_t id = ++queued_ << 32 | slot;
    pending_[slot] = {.id = id, .task = task, .started = started};
    if (connection_ && !connection_->queue_frame(requests_->frame(task, id))) overflowed_ = true;
  }

  // These two close the channel on any error.
  void flush() {
    if (connection_ && !connection_->flush()) close();
  }

  // Reads once, and calls on_reply(const Pending&, msg::ReplyView) for each answer. A
  // refusal that points to another engine is none: it closes the channel, and the request is kept.
  template <class OnReply>
  void receive(OnReply&& on_reply) {
    const Result<void> received = connection_->receive_frames([&](ByteView frame) -> Result<void> {
      USHER_TRY(msg::verify_reply(frame));
      const auto reply = msg::root_of<msg::ReplyView>(frame);
      const std::uint64_t id = reply.id();
      const auto slot = static_cast<std::uint32_t>(id);
      if (id == 0 || slot >= pending_.size() || pending_[slot].id != id ||
          asks_elsewhere(reply.status())) {
        return Error{"the reply answers none of our requests"};
      }
      on_reply(pending_[slot], reply);
      pending_[slot].id = 0;
      free_.push_back(slot);
      return {};
    });
    if (!received) close();
  }

 private:
  Requests* requests_;
  msg::Hello hello_;
  std::optional<client::Connection> connection_;
  std::vector<Pending> pending_;
  std::vector<std::uint32_t> free_;
  std::uint64_t queued_ = 0;
  bool overflowed_ = false;
};

// How long to leave a script that is not ready.
constexpr std::chrono::milliseconds kScriptPatience{5};
// While a shard's leader is silent, how often the other engines are asked if they have taken over.
constexpr std::chrono::milliseconds kSuccessorCheck{200};
// How long one engine may hold up the search for a leader.
constexpr Duration kEnginePatience = std::chrono::seconds(1);
constexpr std::size_t kMostEngines = 16;

class Driver {
 public:
  Driver(const client::Options& server, Requests& requests, Script& script, const Pace& pace)
      : server_(server),
        addresses_(server.addresses),
        script_(script),
        pace_(pace),
        limit_(pace.requests) {
    SystemRandom random;
    for (std::size_t index = 0; index < pace.connections; ++index) {
      channels_.emplace_back(requests, pace.in_flight,
                             msg::Hello{kProtocolVersion, server.token, random.uuid()});
    }
    polled_.resize(channels_.size());
  }

  Result<Tally, Failure> run(const Observer& observer) {
    last_heard_ = Moment::clock::now();
    USHER_TRY(open_channels());
    tally_.reconnections = 0;
    start_ = last_heard_ = last_opened_ = now_ = Moment::clock::now();
    while (tally_.answered() < limit_) {
      if (script_.is_done() || (pace_.stop != nullptr && *pace_.stop)) limit_ = tally_.sent;
      // With nothing in flight the server owes us no reply, however slow the pace.
      if (tally_.sent == tally_.answered()) last_heard_ = now_;
      if (pace_.rate != 0) send_due();
      for (LoadChannel& channel : channels_) send_on(channel);
      if (tally_.answered() == limit_) break;
      USHER_TRY(reconnect());
      receive();
      tally_.elapsed = now_ - start_;
      if (observer) observer(tally_);
    }
    return std::move(tally_);
  }

 private:
  Moment planned(std::uint64_t request) const {
    return start_ + Duration(request * 1000 / pace_.rate);
  }

  void send(LoadChannel& channel, Moment started) {
    const Task task = script_.next();
    ++tally_.actions[static_cast<std::size_t>(task.action)];
    ++tally_.sent;
    channel.queue(task, started);
  }

  // Deals the requests whose tick has come over the channels that have room.
  void send_due() {
    if (now_ > planned(pace_.requests) + kMaxLateness) limit_ = tally_.sent;
    while (can_send() && planned(tally_.sent) <= now_ && script_.is_ready(now_)) {
      turn_ = (turn_ + 1) % channels_.size();
      if (channels_[turn_].has_room()) send(channels_[turn_], planned(tally_.sent));
    }
  }

  bool can_send() const {
    return tally_.sent < limit_ &&
           tally_.sent - tally_.answered() < channels_.size() * pace_.in_flight;
  }

  void send_on(LoadChannel& channel) {
    while (pace_.rate == 0 && tally_.sent < limit_ && channel.has_room() &&
           script_.is_ready(now_)) {
      send(channel, now_);
    }
    channel.flush();
  }

  void receive() {
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      const client::Connection& connection = channels_[index].connection();
      polled_[index] = {connection.fd(),
                        static_cast<short>(connection.has_unsent() ? POLLIN | POLLOUT : POLLIN), 0};
    }
    std::chrono::nanoseconds patience = std::chrono::milliseconds(100);
    if (pace_.rate != 0 && can_send() && script_.is_ready(now_)) {
      patience = std::clamp(planned(tally_.sent) - Moment::clock::now(), {}, patience);
    } else if (can_send()) {
      patience = kScriptPatience;
    }
    const timespec timeout{0, patience.count()};
    // An interrupted wait is only a shorter one.
    ::ppoll(polled_.data(), polled_.size(), &timeout, nullptr);
    now_ = Moment::clock::now();
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      if ((polled_[index].revents & ~POLLOUT) == 0) continue;
      bool timed = false;
      channels_[index].receive([&](const LoadChannel::Pending& pending, msg::ReplyView reply) {
        // One reading of the clock serves all the replies of one read.
        if (!std::exchange(timed, true)) hear();
        count(pending, reply);
      });
      // At once, so that the server has work while we read the other channels.
      send_on(channels_[index]);
    }
  }

  void hear() {
    now_ = Moment::clock::now();
    const auto silence = now_ - std::exchange(last_heard_, now_);
    if (silence < kLeastGap) return;
    ++tally_.gaps;
    tally_.longest_gap = std::max(tally_.longest_gap, std::chrono::floor<Duration>(silence));
  }

  void count(const LoadChannel::Pending& pending, msg::ReplyView reply) {
    const bool changed = script_.answered(pending.task, reply, pending.resent);
    if (reply.status() == msg::Status::ok) {
      ++tally_.granted;
    } else {
      ++tally_.refused;
      ++tally_.refusals[reply.status()];
    }
    tally_.latency.add(now_ - pending.started);
    const auto second =
        static_cast<std::size_t>((pending.started - start_) / std::chrono::seconds(1));
    if (second >= tally_.seconds.size()) tally_.seconds.resize(second + 1);
    ++tally_.seconds[second].requests;
    tally_.seconds[second].changes += changed ? 1 : 0;
  }

  // Leaves every channel open.
  Result<void, Failure> reconnect() {
    if (now_ - last_heard_ > server_.timeout) return give_up("the server is silent");
    // A paused server keeps its sockets open, and another may have taken over.
    if (now_ - std::max(last_heard_, last_opened_) > server_.connect_timeout) {
      move_to(address_ + 1);
    } else if (!shard_.empty() && now_ - std::max(last_heard_, last_checked_) > kSuccessorCheck) {
      look_for_successor();
    }
    for (LoadChannel& channel : channels_) {
      if (channel.overflowed()) {
        return Failure::refused(msg::Status::frame_too_large,
                                {"the plan is larger than the server takes: use fewer seats"});
      }
    }
    return open_channels();
  }

  // All go to one address. Replies on the others would hide that one is left with a silent leader.
  Result<void, Failure> open_channels() {
    while (true) {
      const auto closed = std::ranges::find(channels_, false, &LoadChannel::is_open);
      if (closed == channels_.end()) return {};
      const std::size_t before = address_;
      USHER_TRY(connect(*closed));
      ++tally_.reconnections;
      last_opened_ = last_checked_ = Moment::clock::now();
      if (address_ == before) continue;
      for (LoadChannel& channel : channels_) {
        if (&channel != &*closed) channel.close();
      }
    }
  }

  void move_to(std::size_t address) {
    for (LoadChannel& channel : channels_) channel.close();
    address_ = address % addresses_.size();
  }

  // A leader that is only slow keeps its connections, and is spared the resends.
  void look_for_successor() {
    for (std::size_t other = 0; other < addresses_.size(); ++other) {
      if (other == address_ || !open_leader(addresses_[other], client::deadline_in(kEnginePatience),
                                            {kProtocolVersion, server_.token}, server_.tls)) {
        continue;
      }
      return move_to(other);
    }
    last_checked_ = Moment::clock::now();
  }

  void learn_of(const std::string& leader) {
    const auto address = client::parse_address(leader);
    if (!address || addresses_.size() >= kMostEngines) return;
    if (std::ranges::count(addresses_, *address) == 0) addresses_.push_back(*address);
  }

  // Another shard would not know the orders that are resent.
  Result<void, Failure> keep_to_shard(const std::string& shard) {
    if (shard_.empty()) shard_ = shard;
    if (shard == shard_) return {};
    return Failure::not_done(
        fmt::format("{} is not of shard {}: give --server the engines of one shard",
                    to_string(addresses_[address_]), shard_));
  }

  Result<void, Failure> connect(LoadChannel& channel) {
    const Moment deadline = last_heard_ + server_.timeout;
    const Duration patience = shard_.empty() ? server_.connect_timeout : kEnginePatience;
    bool waits = pace_.wait_for_server;
    for (std::size_t tried = 0;; address_ = (address_ + 1) % addresses_.size()) {
      auto opened = channel.open(addresses_[address_],
                                 std::min(deadline, client::deadline_in(patience)), server_.tls);
      if (opened) return keep_to_shard(channel.connection().welcome().shard);
      if (opened.error().kind == Failure::Kind::refused) {
        if (!asks_elsewhere(opened.error().status)) return opened;
        learn_of(opened.error().facts.leader);
        waits = true;
      }
      if (!waits && ++tried == addresses_.size()) return opened;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (Moment::clock::now() >= deadline) return give_up(opened.error().message);
    }
  }

  Failure give_up(std::string_view why) const {
    if (tally_.sent == 0) return Failure::not_done(std::string(why));
    return {Failure::Kind::outcome_unknown,
            fmt::format("no reply for {} ({}); {} requests were answered and {} were not",
                        format_duration(server_.timeout), why, tally_.answered(),
                        tally_.sent - tally_.answered())};
  }

  const client::Options& server_;
  // Those given, and any other that a standby named as its leader.
  std::vector<client::Address> addresses_;
  // Empty for a single server.
  std::string shard_;
  Script& script_;
  Pace pace_;
  // How many requests will have been sent in the end.
  std::uint64_t limit_;
  std::vector<LoadChannel> channels_;
  std::vector<pollfd> polled_;
  std::size_t turn_ = 0;
  std::size_t address_ = 0;
  Moment start_;
  Moment now_;
  Moment last_heard_;
  Moment last_opened_;
  Moment last_checked_;
  Tally tally_;
};

}  // namespace

Result<Tally, Failure> drive(const client::Options& server, Requests& requests, Script& script,
                             const Pace& pace, const Observer& observer) {
  return Driver(server, requests, script, pace).run(observer);
}

}  // namespace usher::bench

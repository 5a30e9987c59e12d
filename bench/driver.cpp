#include "bench/driver.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>
#include <poll.h>

#include "base/random.hpp"
#include "bench/lane.hpp"

namespace usher::bench {
namespace {

using client::Failure;
using Moment = client::Deadline;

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
      lanes_.emplace_back(requests, pace.in_flight,
                          msg::Hello{kProtocolVersion, server.token, random.uuid()});
    }
    polled_.resize(lanes_.size());
  }

  Result<Tally, Failure> run(const Observer& observer) {
    last_heard_ = Moment::clock::now();
    USHER_TRY(open_lanes());
    tally_.reconnections = 0;
    start_ = last_heard_ = last_opened_ = now_ = Moment::clock::now();
    while (tally_.answered() < limit_) {
      if (script_.is_done() || (pace_.stop != nullptr && *pace_.stop)) limit_ = tally_.sent;
      // With nothing in flight the server owes us no reply, however slow the pace.
      if (tally_.sent == tally_.answered()) last_heard_ = now_;
      if (pace_.rate != 0) send_due();
      for (Lane& lane : lanes_) send_on(lane);
      if (tally_.answered() == limit_) break;
      USHER_TRY(mend_connections());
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

  void send(Lane& lane, Moment started) {
    const Task task = script_.next();
    ++tally_.actions[static_cast<std::size_t>(task.action)];
    ++tally_.sent;
    lane.queue(task, started);
  }

  // Deals the requests whose tick has come over the lanes that have room.
  void send_due() {
    if (now_ > planned(pace_.requests) + kMaxLateness) limit_ = tally_.sent;
    while (can_send() && planned(tally_.sent) <= now_) {
      turn_ = (turn_ + 1) % lanes_.size();
      if (lanes_[turn_].has_room()) send(lanes_[turn_], planned(tally_.sent));
    }
  }

  bool can_send() const {
    return tally_.sent < limit_ &&
           tally_.sent - tally_.answered() < lanes_.size() * pace_.in_flight;
  }

  void send_on(Lane& lane) {
    while (pace_.rate == 0 && tally_.sent < limit_ && lane.has_room() && script_.is_ready(now_)) {
      send(lane, now_);
    }
    lane.flush();
  }

  void receive() {
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
      const client::Connection& connection = lanes_[index].connection();
      polled_[index] = {connection.fd(),
                        static_cast<short>(connection.has_unsent() ? POLLIN | POLLOUT : POLLIN), 0};
    }
    std::chrono::nanoseconds patience = std::chrono::milliseconds(100);
    if (pace_.rate != 0 && can_send()) {
      patience = std::clamp(planned(tally_.sent) - Moment::clock::now(), {}, patience);
    } else if (can_send()) {
      patience = kScriptPatience;
    }
    const timespec timeout{0, patience.count()};
    // An interrupted wait is only a shorter one.
    ::ppoll(polled_.data(), polled_.size(), &timeout, nullptr);
    now_ = Moment::clock::now();
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
      if ((polled_[index].revents & ~POLLOUT) == 0) continue;
      bool timed = false;
      lanes_[index].receive([&](const Lane::Flight& flight, const msg::Reply& reply) {
        // One reading of the clock serves all the replies of one read.
        if (!std::exchange(timed, true)) hear();
        count(flight, reply);
      });
      // At once, so that the server has work while we read the other lanes.
      send_on(lanes_[index]);
    }
  }

  void hear() {
    now_ = Moment::clock::now();
    const auto silence = now_ - std::exchange(last_heard_, now_);
    if (silence < kLeastGap) return;
    ++tally_.gaps;
    tally_.longest_gap = std::max(tally_.longest_gap, std::chrono::floor<Duration>(silence));
  }

  void count(const Lane::Flight& flight, const msg::Reply& reply) {
    const bool changed = script_.answered(flight.task, reply, flight.resent);
    if (reply.status == msg::Status::ok) {
      ++tally_.granted;
    } else {
      ++tally_.refused;
      ++tally_.refusals[reply.status];
    }
    tally_.latency.add(now_ - flight.started);
    const auto second =
        static_cast<std::size_t>((flight.started - start_) / std::chrono::seconds(1));
    if (second >= tally_.seconds.size()) tally_.seconds.resize(second + 1);
    ++tally_.seconds[second].requests;
    tally_.seconds[second].changes += changed ? 1 : 0;
  }

  // Leaves every lane open.
  Result<void, Failure> mend_connections() {
    if (now_ - last_heard_ > server_.timeout) return give_up("the server is silent");
    // A paused server keeps its sockets open, and another may have taken over.
    if (now_ - std::max(last_heard_, last_opened_) > server_.connect_timeout) {
      move_to(address_ + 1);
    } else if (!shard_.empty() && now_ - std::max(last_heard_, last_checked_) > kSuccessorCheck) {
      look_for_successor();
    }
    for (Lane& lane : lanes_) {
      if (lane.overflowed()) {
        return Failure::refused(msg::Status::frame_too_large,
                                {"the plan is larger than the server takes: use fewer seats"});
      }
    }
    return open_lanes();
  }

  // All go to one address. Replies on the others would hide that one is left with a silent leader.
  Result<void, Failure> open_lanes() {
    while (true) {
      const auto closed = std::ranges::find(lanes_, false, &Lane::is_open);
      if (closed == lanes_.end()) return {};
      const std::size_t before = address_;
      USHER_TRY(connect(*closed));
      ++tally_.reconnections;
      last_opened_ = last_checked_ = Moment::clock::now();
      if (address_ == before) continue;
      for (Lane& lane : lanes_) {
        if (&lane != &*closed) lane.close();
      }
    }
  }

  void move_to(std::size_t address) {
    for (Lane& lane : lanes_) lane.close();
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

  Result<void, Failure> connect(Lane& lane) {
    const Moment deadline = last_heard_ + server_.timeout;
    const Duration patience = shard_.empty() ? server_.connect_timeout : kEnginePatience;
    bool waits = pace_.wait_for_server;
    for (std::size_t tried = 0;; address_ = (address_ + 1) % addresses_.size()) {
      auto opened = lane.open(addresses_[address_],
                              std::min(deadline, client::deadline_in(patience)), server_.tls);
      if (opened) return keep_to_shard(lane.connection().welcome().shard);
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
  std::vector<Lane> lanes_;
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

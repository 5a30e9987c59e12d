#include "web/net/streams.hpp"

#include <deque>
#include <memory>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

namespace usher::web {
namespace {

// Over ten seconds of changes. One who is further behind does better to start again.
constexpr std::size_t kMostUnsentEvents = 128;
// Left alone, the kernel would keep megabytes for each watcher that does not read.
constexpr int kSendBufferBytes = 64 << 10;
// Proxies close a connection that stays silent, commonly after a minute.
constexpr std::chrono::seconds kHeartbeatTime{15};
// How long EventSource waits before it comes back.
constexpr std::string_view kRetryField = "retry: 2000\n\n";

}  // namespace

HttpReply kept_retrying(const HttpRequest& request, HttpReply problem) {
  constexpr std::string_view kType = "text/event-stream";
  if (request.method != "GET" || !request.accepts("accept", kType).value_or(false)) return problem;
  return HttpReply::content(kType, fmt::format("{}{}", kRetryField, *problem_event(problem)));
}

class SeatStreams::Watcher final : public OpenSocket, public std::enable_shared_from_this<Watcher> {
 public:
  Watcher(SeatStreams& streams, HttpSocket socket, OpenConnections::Place place,
          std::string showing)
      : OpenSocket(streams.net_, std::move(socket), std::move(place)),
        streams_(streams),
        showing_(std::move(showing)),
        listed_at_(streams.by_age_.insert(streams.by_age_.end(), this)) {
    streams_.watchers_[showing_].insert(this);
    ++streams_.droppable_;
  }

  ~Watcher() override {
    if (place_) {
      streams_.by_age_.erase(listed_at_);
      --streams_.droppable_;
    }
    const auto others = streams_.watchers_.find(showing_);
    others->second.erase(this);
    if (others->second.empty()) streams_.watchers_.erase(others);
    net_.shared.feed.leave(showing_);
  }

  // Gives up its place, and says why if the socket takes that at once.
  void drop() {
    static const SharedText kBusy =
        problem_event(busy("the gateway needs this connection for buyers"));
    streams_.by_age_.erase(listed_at_);
    place_ = nullptr;
    if (std::exchange(is_ending_, true) || !unsent_.empty()) return close();
    send(kBusy);
  }

  void start(std::string head) {
    NetError error;
    error = socket_.set_option(HttpSocket::send_buffer_size(kSendBufferBytes), error);
    send(std::make_shared<const std::string>(std::move(head.append(kRetryField))));
    // A watcher has nothing more to say, so anything to read means that it has gone.
    socket_.async_read_some(asio::buffer(&unexpected_, 1),
                            [self = shared_from_this()](NetError, std::size_t) { self->close(); });
  }

  void deliver(const SeatEvents& events) {
    const SharedText& event = has_map_ ? events.change : events.whole;
    if (!event || is_ending_) return;
    has_map_ = true;
    is_ending_ = events.is_last;
    send(event);
  }

  void check(SteadyClock::time_point now) override {
    static const SharedText kHeartbeat = std::make_shared<const std::string>(":\n\n");
    if (net_.is_stopping ||
        (!unsent_.empty() && now - sent_at_ > 2 * net_.shared.settings.request_timeout)) {
      close();
    } else if (unsent_.empty() && now - sent_at_ > kHeartbeatTime) {
      send(kHeartbeat);
    }
  }

 private:
  void send(const SharedText& event) {
    const std::size_t most = net_.shared.unsent.is_tight() ? 2 : kMostUnsentEvents;
    if (unsent_.size() >= most) {
      is_ending_ = true;
      return close();
    }
    unsent_.push_back(event);
    if (unsent_.size() == 1) write_first();
  }

  void write_first() {
    sent_at_ = SteadyClock::now();
    asio::async_write(socket_, asio::buffer(*unsent_.front()),
                      [self = shared_from_this()](NetError error, std::size_t) {
                        self->unsent_.pop_front();
                        if (error || (self->is_ending_ && self->unsent_.empty())) {
                          self->is_ending_ = true;
                          self->close();
                        } else if (!self->unsent_.empty()) {
                          self->write_first();
                        }
                      });
  }

  SeatStreams& streams_;
  std::string showing_;
  std::list<Watcher*>::iterator listed_at_;
  // The first is being written.
  std::deque<SharedText> unsent_;
  SteadyClock::time_point sent_at_;
  bool has_map_ = false;
  bool is_ending_ = false;
  char unexpected_ = 0;
};

void SeatStreams::add(HttpSocket socket, OpenConnections::Place place, const std::string& showing,
                      std::string head) {
  std::make_shared<Watcher>(*this, std::move(socket), std::move(place), showing)
      ->start(std::move(head));
}

void SeatStreams::publish(const SeatEvents& events) {
  const auto found = watchers_.find(events.showing);
  if (found == watchers_.end()) return;
  for (Watcher* watcher : found->second) watcher->deliver(events);
}

bool SeatStreams::make_room() {
  const auto promises_one = [](SeatStreams& streams) {
    std::ptrdiff_t left = streams.droppable_;
    while (left > 0) {
      if (streams.droppable_.compare_exchange_weak(left, left - 1)) return true;
    }
    return false;
  };
  if (promises_one(*this)) {
    drop_newest();
    return true;
  }
  for (NetThread* other : net_.shared.threads) {
    if (!promises_one(*other->streams)) continue;
    asio::post(other->io, [other] { other->streams->drop_newest(); });
    return true;
  }
  return false;
}

void SeatStreams::drop_newest() {
  if (by_age_.empty()) {
    // The last has left by itself since it was promised, and was counted out then too.
    ++droppable_;
  } else {
    by_age_.back()->drop();
  }
}

}  // namespace usher::web

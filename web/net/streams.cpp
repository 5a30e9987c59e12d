#include "web/net/streams.hpp"

#include <deque>
#include <memory>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

namespace usher::web {
namespace {

// Over ten seconds of changes. One who is further behind does better to start again.
constexpr std::size_t kMostUnsentEvents = 128;
// Left alone, the kernel would keep megabytes for each watcher that does not read.
constexpr int kSendBufferBytes = 64 << 10;
// Proxies close a connection that stays silent, commonly after a minute.
constexpr std::chrono::seconds kHeartbeatTime{15};

}  // namespace

class SeatStreams::Watcher final : public OpenSocket, public std::enable_shared_from_this<Watcher> {
 public:
  Watcher(NetContext& net, HttpSocket socket, const Ip& ip, std::string showing)
      : OpenSocket(net, std::move(socket), ip), showing_(std::move(showing)) {}
  ~Watcher() override { net_.streams.remove(showing_, this); }

  void start(std::string head) {
    NetError error;
    error = socket_.set_option(HttpSocket::send_buffer_size(kSendBufferBytes), error);
    send(std::make_shared<const std::string>(std::move(head) + "retry: 2000\n\n"));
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
        (!unsent_.empty() && now - sent_at_ > 2 * net_.settings.request_timeout)) {
      close();
    } else if (unsent_.empty() && now - sent_at_ > kHeartbeatTime) {
      send(kHeartbeat);
    }
  }

 private:
  void send(const SharedText& event) {
    if (unsent_.size() == kMostUnsentEvents) return close();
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

  std::string showing_;
  // The first is being written.
  std::deque<SharedText> unsent_;
  SteadyClock::time_point sent_at_;
  bool has_map_ = false;
  bool is_ending_ = false;
  char unexpected_ = 0;
};

SeatStreams::SeatStreams(asio::io_context& io, const client::Options& engine)
    : feed_(engine, [this, &io](SeatEvents events) {
        asio::post(io, [this, events = std::move(events)] { publish(events); });
      }) {}

bool SeatStreams::has_room_for(const std::string& showing) const {
  return watchers_.size() < SeatFeed::kMostShowings || watchers_.contains(showing);
}

void SeatStreams::add(NetContext& net, HttpSocket socket, const Ip& ip, const std::string& showing,
                      std::string head) {
  const auto watcher = std::make_shared<Watcher>(net, std::move(socket), ip, showing);
  watchers_[showing].insert(watcher.get());
  feed_.join(showing);
  watcher->start(std::move(head));
}

void SeatStreams::publish(const SeatEvents& events) {
  const auto found = watchers_.find(events.showing);
  if (found == watchers_.end()) return;
  for (Watcher* watcher : found->second) watcher->deliver(events);
}

void SeatStreams::remove(const std::string& showing, Watcher* watcher) {
  const auto found = watchers_.find(showing);
  found->second.erase(watcher);
  if (!found->second.empty()) return;
  watchers_.erase(found);
  feed_.drop(showing);
}

}  // namespace usher::web

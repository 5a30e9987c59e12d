#include "web/net/net_thread.hpp"

#include "web/net/streams.hpp"

namespace usher::web {

NetShared::NetShared(const WebSettings& given, std::vector<IpRange> trusted,
                     std::vector<HttpRoute> routes)
    : settings(given),
      proxies(std::move(trusted)),
      dispatcher(settings, std::move(routes), unsent),
      feed(settings.engine, [this](SeatEvents events) {
        events.change = unsent.hold(std::move(events.change));
        events.whole = unsent.hold(std::move(events.whole));
        const auto for_all = std::make_shared<const SeatEvents>(std::move(events));
        for (NetThread* thread : threads) {
          asio::post(thread->io, [thread, for_all] { thread->streams->publish(*for_all); });
        }
      }) {}

NetThread::NetThread(NetShared& gateway)
    : shared(gateway), streams(std::make_unique<SeatStreams>(*this)) {
  shared.threads.push_back(this);
}

NetThread::~NetThread() = default;

void NetThread::run() {
  client::WaitStrategy::use_on_this_thread(waits);
  io.run();
}

}  // namespace usher::web

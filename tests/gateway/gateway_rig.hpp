#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gateway/gateway.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::gateway {

using msg::Status;
using testing::FakeClient;
using testing::frame_of;
using testing::Outcomes;

inline Outcomes heard(FakeClient& client) { return testing::outcomes_of(client.take_replies()); }

// A gateway with fake clients on one side and, on the other, an engine that answers GetShowing
// with a showing of that name.
class GatewayRig {
 public:
  explicit GatewayRig(const Limits& limits = {}, std::size_t slots = 16)
      : ring_(slots), engine_(ring_, 1), gateway(limits, Uuid{{7}}, clock, ring_) {}

  FakeClient& connect() { return *clients_.emplace_back(FakeClient::connect(gateway)); }

  FakeClient& greeted(const Uuid& session = {}, std::uint32_t attempt = 0) {
    FakeClient& client = connect();
    client.say_hello(session, attempt);
    settle();
    USHER_CHECK(heard(client) == Outcomes({{1, Status::ok}}));
    return client;
  }

  // Runs the gateway, but not the engine, until nothing more happens.
  void settle() {
    for (bool active = true; active;) {
      active = false;
      gateway.take_requests();
      gateway.flush();
      for (const auto& client : clients_) active |= client->pump();
      active |= gateway.has_work();
    }
  }

  // Answers what is in the ring, and returns the names asked for.
  std::vector<std::string> decide() {
    std::vector<std::string> names;
    for (; engine_.available() > 0; engine_.advance()) {
      RequestSlot& slot = engine_[0];
      ByteView reply = slot.frame();
      if (!slot.is_reply) {
        const msg::Request& request = decoder_.decode(slot.frame());
        names.push_back(std::get<msg::GetShowing>(request.body).name);
        reply = encoder_.encode(msg::Reply{request.id, Status::ok, msg::Showing{names.back()}});
      }
      gateway.deliver(slot.connection, reply, 1);
      slot.release();
    }
    engine_.publish();
    return names;
  }

  // Runs both until nothing more happens.
  std::vector<std::string> serve() {
    std::vector<std::string> names;
    for (settle(); waiting() > 0; settle()) {
      for (std::string& name : decide()) names.push_back(std::move(name));
    }
    return names;
  }

  void pass(Duration time) {
    clock.advance(time);
    gateway.check_deadlines();
    settle();
  }

  std::size_t waiting() const { return engine_.available(); }

  testing::FakeClock clock;

 private:
  RequestRing ring_;
  RequestRing::Cursor engine_;
  msg::RequestDecoder decoder_;
  msg::Encoder encoder_;
  std::vector<std::shared_ptr<FakeClient>> clients_;

 public:
  Gateway gateway;
};

}  // namespace usher::gateway

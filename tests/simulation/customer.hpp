#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "tests/simulation/process.hpp"
#include "tests/support/fake_client.hpp"

namespace usher::simulation {

// A client on a bad network. It resends what was not answered, as the client library does.
class Customer {
 public:
  Customer(Machine& machine, std::uint32_t number)
      : machine_(machine), number_(number), session_(machine.random.uuid()) {}

  void ask(msg::Operation operation);
  // Connects if need be, sends some of what is waiting, and reads what has come.
  void exchange(gateway::Gateway& gateway);

  void stall() { stalled_ = true; }
  void resume() { stalled_ = false; }
  // Gives up on the connection, whose bytes may yet reach the server, and makes a new one.
  void reconnect();
  // The connection breaks, and what was not answered is never sent again.
  void vanish(gateway::Gateway& gateway);
  void on_crash();

  std::size_t unanswered() const { return unanswered_.size(); }

 private:
  void connect(gateway::Gateway& gateway);
  void receive(const msg::Reply& reply);

  Machine& machine_;
  std::uint32_t number_;
  Uuid session_;
  std::uint32_t attempt_ = 0;
  std::uint32_t asked_ = 0;
  std::map<std::uint64_t, msg::Operation> unanswered_;
  std::shared_ptr<testing::FakeClient> link_;
  std::shared_ptr<testing::FakeClient> abandoned_link_;
  Bytes in_transit_;
  bool stalled_ = false;
};

}  // namespace usher::simulation

#pragma once

#include <memory>
#include <string>

#include "tests/simulation/process.hpp"
#include "tests/support/fake_client.hpp"

namespace usher::simulation {

// Follows the events with one cursor through all the server's lives.
class Consumer {
 public:
  explicit Consumer(Machine& machine) : machine_(machine) {}

  // Connects if need be, asks for the next page unless it has asked, and reads what has come.
  void exchange(gateway::Gateway& gateway);
  void on_crash();

  // The last decision that it has passed.
  Sequence reached() const;

 private:
  void receive(const msg::Reply& reply);

  Machine& machine_;
  std::shared_ptr<testing::FakeClient> link_;
  std::string cursor_;
  bool has_asked_ = false;
};

}  // namespace usher::simulation

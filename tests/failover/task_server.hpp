#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/stages.hpp"
#include "tests/failover/machine.hpp"
#include "tests/support/fake_client.hpp"

namespace usher::failover {

// A client's end. It may outlive its server, and letting go of it breaks it.
class Connection {
 public:
  Connection(Scheduler& scheduler, gateway::Gateway& gateway, Task& gateway_task);

  // On a task. The reply has the id 0 if it refuses the whole connection. After that, or without a
  // reply, the connection is of no further use.
  std::optional<msg::Reply> ask(std::uint64_t id, msg::Operation request, Time longest);

 private:
  friend class TaskServer;

  Scheduler& scheduler_;
  const std::shared_ptr<testing::FakeClient> link_;
  // Alive for as long as the link is open.
  Task& gateway_task_;
  Task* waiting_ = nullptr;
};

// The real stages, with a task where server.cpp has a thread, and no sockets.
class TaskServer final : public server::Server, private server::Snapshotter {
 public:
  TaskServer(Machine& machine, const server::ServerSettings& settings, persistence::Store store,
             server::Replica& replica);
  ~TaskServer() override;

  std::shared_ptr<Connection> connect();
  // Whether its engine and its disk both end at that decision.
  bool has_just(Sequence last) const { return life_.reached == last && durable_sequence() == last; }
  // Holds its state against the history.
  void check_state() { world_.referee.check_state(life_, stages_.engine.state()); }

  std::uint16_t port() const override { return 0; }
  std::uint16_t metrics_port() const override { return 0; }
  void set_access(const server::Access& access) override {
    stages_.gateway.set_tokens(access.tokens);
  }
  Sequence durable_sequence() const override { return stages_.pipeline.durable_sequence; }
  void wake() override { engine_.ring(); }
  bool settle(Duration patience) override;
  void depose(const std::string& why) override;

 private:
  enum class Phase : std::uint8_t { serving, draining, engine_ends, journal_ends, all_end };

  void enter(Phase phase, const std::function<bool()>& is_over);
  bool pump_connections();
  void run_gateway();
  void run_engine();
  void run_journal();
  void run_chores();
  void run_directory();

  Result<void> start(Sequence durable) override;
  std::optional<Result<msg::Snapshot>> poll() override;
  void cancel() override {}

  Machine& machine_;
  World& world_;
  DriftingClock& clock_;
  server::Replica& replica_;
  persistence::Store store_;
  Referee::Life& life_;
  std::vector<std::shared_ptr<Connection>> connections_;
  Sequence snapshot_up_to_ = 0;
  Phase phase_ = Phase::serving;
  bool engine_wants_room_ = false;
  server::Stages stages_;

  Task gateway_{world_.scheduler, machine_.group_, [this] { run_gateway(); }};
  Task engine_{world_.scheduler, machine_.group_, [this] { run_engine(); }};
  Task journal_{world_.scheduler, machine_.group_, [this] { run_journal(); }};
  Task chores_{world_.scheduler, machine_.group_, [this] { run_chores(); }};
  Task directory_{world_.scheduler, machine_.group_, [this] { run_directory(); }};
};

}  // namespace usher::failover

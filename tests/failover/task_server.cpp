#include "tests/failover/task_server.hpp"

#include "persistence/snapshots/snapshot.hpp"

namespace usher::failover {

using namespace std::chrono_literals;

Connection::Connection(Scheduler& scheduler, gateway::Gateway& gateway, Task& gateway_task)
    : scheduler_(scheduler),
      link_(testing::FakeClient::connect(gateway)),
      gateway_task_(gateway_task) {
  link_->say_hello();
}

std::optional<msg::Reply> Connection::ask(std::uint64_t id, msg::Operation request, Time longest) {
  const Time deadline = scheduler_.now() + longest;
  scheduler_.sleep(scheduler_.up_to(1ms));
  link_->send(id, std::move(request));
  if (!link_->closed()) gateway_task_.ring();
  const auto stop_waiting = [](Task** waiting) { *waiting = nullptr; };
  const std::unique_ptr<Task*, decltype(stop_waiting)> also_if_killed(&waiting_);
  waiting_ = &scheduler_.current();
  while (true) {
    for (msg::Reply& reply : link_->take_replies()) {
      if (reply.id == id || reply.id == 0) return std::move(reply);
    }
    if (link_->closed() || link_->saw_end() || scheduler_.now() >= deadline) return std::nullopt;
    scheduler_.wait(deadline - scheduler_.now());
  }
}

TaskServer::TaskServer(Machine& machine, const server::ServerSettings& settings,
                       persistence::Store store, server::Replica& replica)
    : machine_(machine),
      world_(machine.world_),
      clock_(machine.clock_),
      replica_(replica),
      store_(std::move(store)),
      life_(world_.referee.on_start(machine.address(), machine.folder_, *store_.state)),
      stages_(
          settings, store_, *store_.log, clock_, world_.random, *this, [] { return 0; }, &replica) {
  stages_.engine.set_observer([this](const server::EngineStage::Call& call) {
    world_.referee.on_engine_call(life_, replica_.leads, call, stages_.engine.state());
  });
  machine_.server_ = this;
}

TaskServer::~TaskServer() {
  machine_.server_ = nullptr;
  enter(Phase::draining, [this] { return stages_.gateway.connections() == 0; });
  enter(Phase::engine_ends, [this] { return engine_.has_ended(); });
  enter(Phase::journal_ends, [this] { return journal_.has_ended(); });
  enter(Phase::all_end,
        [this] { return gateway_.has_ended() && chores_.has_ended() && directory_.has_ended(); });
  for (const auto& connection : connections_) {
    if (connection->waiting_ != nullptr) connection->waiting_->ring();
  }
}

void TaskServer::enter(Phase phase, const std::function<bool()>& is_over) {
  phase_ = phase;
  for (Task* task : {&gateway_, &engine_, &journal_, &chores_, &directory_}) task->ring();
  world_.scheduler.await(is_over);
}

std::shared_ptr<Connection> TaskServer::connect() {
  return connections_.emplace_back(
      std::make_shared<Connection>(world_.scheduler, stages_.gateway, gateway_));
}

bool TaskServer::settle(Duration patience) {
  server::HealthCheck check(stages_.pipeline, clock_, patience);
  for (wake(); !replica_.deposed; clock_.sleep_for(1ms)) {
    if (const auto verdict = check.poll()) return verdict->ok();
  }
  return false;
}

void TaskServer::depose(const std::string& why) {
  if (replica_.deposed.exchange(true)) return;
  world_.referee.tell(machine_.address() + " is deposed: " + why);
  ++world_.tally["leaders deposed"];
  gateway_.ring();
}

// Says if the gateway has heard anything.
bool TaskServer::pump_connections() {
  bool has_news = false;
  std::erase_if(connections_, [&](const std::shared_ptr<Connection>& connection) {
    const bool is_dropped = connection.use_count() == 1;
    has_news = connection->link_->pump() || has_news;
    if (is_dropped) stages_.gateway.on_broken(connection->link_->id());
    return is_dropped;
  });
  return has_news;
}

void TaskServer::run_gateway() {
  gateway::Gateway& gateway = stages_.gateway;
  for (bool abandoned = false; phase_ != Phase::all_end;) {
    if (phase_ != Phase::serving) gateway.stop();
    if (replica_.deposed && !std::exchange(abandoned, true)) {
      machine_.server_ = nullptr;
      gateway.abandon(msg::Status::not_leader, {"this engine is no longer the leader"});
    }
    gateway.check_deadlines();
    do {
      if (stages_.replies.take_requests()) engine_.ring();
      if (stages_.replies.step() && std::exchange(engine_wants_room_, false)) engine_.ring();
      gateway.flush();
    } while (pump_connections());
    for (const auto& connection : connections_) {
      if (connection->waiting_ != nullptr) connection->waiting_->ring();
    }
    clock_.wait(gateway.has_work() ? 0ms : gateway::Gateway::kCheckInterval);
  }
}

void TaskServer::run_engine() {
  while (!replica_.deposed && (phase_ < Phase::engine_ends || stages_.engine.has_requests())) {
    const server::EngineStage::Step step = stages_.engine.step();
    if (step.published) journal_.ring();
    if (step.sent_snapshot || step.sent_read) chores_.ring();
    if (step.sent_call) directory_.ring();
    engine_wants_room_ = step.blocked;
    clock_.wait(step.wait);
  }
}

void TaskServer::run_journal() {
  while (phase_ < Phase::journal_ends || !stages_.journal.is_idle()) {
    if (replica_.deposed) return;
    const Result<server::JournalStage::Step> step = stages_.journal.step();
    if (!step) return depose(step.error().message);
    world_.referee.on_durable(life_, durable_sequence());
    if (step->released) gateway_.ring();
    step->pacing ? clock_.sleep_for(step->wait) : clock_.wait(step->wait);
  }
  USHER_CHECK(stages_.journal.seal().ok());
}

// The work of two threads: reading the folder, and maintaining it.
void TaskServer::run_chores() {
  SlowDisk& disk = machine_.disk();
  while (phase_ != Phase::all_end) {
    if (phase_ != Phase::serving) stages_.snapshots.stop();
    while (stages_.reader.step().answered) engine_.ring();
    if (disk.is_syncing()) {
      clock_.wait(20ms);
      continue;
    }
    const auto step = disk.in_no_time([this] { return stages_.maintenance.step(); });
    if (step->answered) engine_.ring();
    clock_.wait(step->wait);
  }
}

void TaskServer::run_directory() {
  while (phase_ < Phase::engine_ends && !replica_.deposed) {
    stages_.directory.step() ? engine_.ring() : clock_.wait(1h);
  }
}

Result<void> TaskServer::start(Sequence durable) {
  snapshot_up_to_ = durable;
  return {};
}

std::optional<Result<msg::Snapshot>> TaskServer::poll() {
  if (!world_.one_in(3)) return std::nullopt;
  const auto report = persistence::take_snapshot(machine_.disk(), clock_, world_.random,
                                                 snapshot_up_to_, world_.snapshots);
  if (!report) {
    world_.referee.fail(machine_.address() + " failed at a snapshot: " + report.error().message);
    return report.error();
  }
  ++world_.tally["snapshots"];
  return msg::Snapshot{.sequence = report->sequence, .bytes = report->bytes};
}

}  // namespace usher::failover

#include "tests/failover/machine.hpp"

#include <csignal>

#include "cluster/shard_process.hpp"
#include "tests/failover/task_server.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::failover {
namespace {

// Mostly as a bad crystal does, and now and then by up to a quarter.
int some_drift(World& world) {
  const std::uint64_t most = world.one_in(4) ? 250 : 2;
  return static_cast<int>(world.random.below(2 * most + 1)) - static_cast<int>(most);
}

}  // namespace

Instant DriftingClock::wall() const {
  return testing::kTestEpoch + std::chrono::floor<Duration>(elapsed()) + wall_error_;
}

void DriftingClock::sleep_for(std::chrono::nanoseconds pause) {
  if (pause.count() > 0) scheduler_.sleep(pause * 1000 / rate_);
}

class Machine::TaskRoutine final : public cluster::Routine {
 public:
  TaskRoutine(Machine& machine, Duration first_pause, Turn turn)
      : scheduler_(machine.world_.scheduler),
        task_(scheduler_, machine.group_, [this, &machine, first_pause, turn = std::move(turn)] {
          for (std::optional pause = first_pause; pause; pause = turn()) {
            machine.clock_.wait(*pause);
            if (is_stopped_) return;
          }
        }) {}

  ~TaskRoutine() override {
    is_stopped_ = true;
    task_.ring();
    scheduler_.await([this] { return task_.has_ended(); });
  }

 private:
  Scheduler& scheduler_;
  bool is_stopped_ = false;
  Task task_;
};

Machine::Machine(World& world, const std::string& name)
    : world_(world),
      settings_(world.cluster),
      clock_{world.scheduler, std::chrono::seconds(1 + world.random.below(100'000)),
             some_drift(world)},
      disk_(world.scheduler),
      folder_(world.referee.add_folder()) {
  settings_.advertise = name;
  world_.machines.push_back(this);
}

void Machine::serve_alone(const std::vector<msg::Operation>& requests) {
  persistence::Store store =
      *persistence::open_store(*disk_, clock_, world_.random, world_.server.store);
  engine::Engine engine(std::move(store.state));
  const engine::Context context{.now = clock_.wall(), .random = world_.random};
  for (const msg::Operation& operation : requests) {
    const Sequence first = engine::summarize(engine.state()).sequence + 1;
    model::Step step(context, {});
    step.request = msg::Request{1, operation};
    step.reply = engine.handle(*step.request, context, step.records);
    const Sequence last = engine::summarize(engine.state()).sequence;
    USHER_CHECK(store.log->begin_append(first, last, step.records).ok());
    while (!*store.log->poll()) continue;
    world_.referee.on_decided_alone(folder_, step, last);
  }
}

void Machine::start() {
  if (is_running()) return;
  signal_ = 0;
  main_.emplace(world_.scheduler, group_, [this] { run(); });
}

void Machine::run() {
  cluster::ShardProcess process(*this, *disk_, settings_, world_.server, nullptr);
  const Result<void> ran = process.run([](const std::string&) {});
  if (!ran) world_.referee.fail(address() + " stopped for no good reason: " + ran.error().message);
}

void Machine::kill() {
  world_.scheduler.kill(group_);
  group_.paused_until = {};
  disk_->restart_process();
}

void Machine::cut_power() {
  kill();
  disk_->lose_power(world_.random);
}

void Machine::ask_to_stop() {
  signal_ = SIGTERM;
  if (is_running()) main_->ring();
}

bool Machine::try_replacing_disk() {
  kill();
  if (!world_.referee.try_losing_folder(folder_)) return false;
  disk_.emplace(world_.scheduler);
  folder_ = world_.referee.add_folder();
  return true;
}

std::unique_ptr<cluster::Etcd> Machine::connect_to_etcd(Duration timeout) {
  return world_.etcd.connect(etcd_route_, timeout);
}

Result<cluster::Peer, client::Failure> Machine::connect_to_peer(const std::string& address,
                                                                const cluster::ShardIdentity&) {
  using client::Failure;
  Machine* other = world_.machine_at(address);
  if (other == nullptr || other->server_ == nullptr) return Failure::not_done("connection refused");
  return cluster::Peer([this, other, connection = other->server_->connect()](
                           msg::Operation request) -> client::Outcome {
    if (std::holds_alternative<msg::ReadJournal>(request)) ++world_.tally["peers: journal reads"];
    if (std::holds_alternative<msg::ReadSnapshot>(request)) ++world_.tally["peers: snapshot reads"];
    if (std::holds_alternative<msg::ReadArchive>(request)) ++world_.tally["peers: archive reads"];
    if (is_cut_from_peers_ || other->is_cut_from_peers_) {
      clock_.sleep_for(kPeerTime);
      return Failure::not_done("no reply in time");
    }
    std::optional<msg::Reply> reply = connection->ask(2, std::move(request), kPeerTime);
    if (!reply) return Failure::not_done("no reply in time");
    if (reply->status != msg::Status::ok) return Failure::refused(*reply);
    return std::move(reply->body);
  });
}

Result<std::unique_ptr<server::Server>> Machine::start_server(
    const server::ServerSettings& settings, persistence::Store store, server::Replica& replica) {
  return std::unique_ptr<server::Server>(
      std::make_unique<TaskServer>(*this, settings, std::move(store), replica));
}

std::unique_ptr<cluster::Routine> Machine::repeat(Duration first_pause, Turn turn) {
  return std::make_unique<TaskRoutine>(*this, first_pause, std::move(turn));
}

int Machine::wait_for_signal(Duration wait) {
  if (signal_ == 0) clock_.wait(wait);
  return std::exchange(signal_, 0);
}

}  // namespace usher::failover

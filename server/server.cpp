// The threads: who sleeps when, who wakes whom, and in what order they stop.
#include "server/server.hpp"

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "base/threads/doorbell.hpp"
#include "gateway/tcp_transport.hpp"
#include "server/logging.hpp"
#include "server/machine.hpp"
#include "server/metrics/metrics_endpoint.hpp"
#include "server/stages.hpp"

namespace usher::server {
namespace {

// The steps of a shutdown, in order.
enum class Phase : std::uint8_t { serving, draining, engine_ends, journal_ends, all_end };

class ThreadedServer final : public Server {
 public:
  ThreadedServer(const ServerSettings& settings, persistence::Store store, Clock& clock,
                 Snapshotter& snapshotter, std::unique_ptr<gateway::TcpTransport> transport,
                 Replica* replica)
      : busy_poll_(settings.busy_poll),
        replica_(replica),
        store_(std::move(store)),
        transport_(std::move(transport)),
        stages_(settings, store_, *store_.log, clock, random_, snapshotter, resident_bytes,
                replica),
        clock_(clock) {
    apply_access(settings.access);
    if (replica && replica->proxy) stages_.gateway.use_proxy(*replica->proxy, *transport_);
  }

  void launch(const Placement& placement) {
    // So that the very first request meets a true account of disk and memory.
    die_if_disk_failed(stages_.maintenance.step());
    transport_->attach(stages_.gateway);
    const auto spawn = [this](const char* name, const Cpus& cpus, void (ThreadedServer::*loop)()) {
      return std::thread([this, name, cpus, loop] {
        settle_thread(name, cpus);
        (this->*loop)();
      });
    };
    gateway_thread_ = spawn("usher-gateway", placement.others, &ThreadedServer::run_gateway);
    engine_thread_ = spawn("usher-engine", placement.engine, &ThreadedServer::run_engine);
    journal_thread_ = spawn("usher-journal", placement.others, &ThreadedServer::run_journal);
    maintenance_thread_ = spawn("usher-chores", placement.others, &ThreadedServer::run_maintenance);
    reader_thread_ = spawn("usher-reader", placement.others, &ThreadedServer::run_reader);
    long_frame_thread_ = spawn("usher-plans", placement.others, &ThreadedServer::run_long_frames);
    if (replica_ == nullptr) return;
    directory_thread_ = spawn("usher-directory", placement.others, &ThreadedServer::run_directory);
  }

  void report_through(std::unique_ptr<MetricsEndpoint> endpoint, const ServerSettings& settings,
                      const Cpus& cpus) {
    const auto begin_check = [this, patience = settings.metrics.health_time] {
      return check_health(patience, replica_);
    };
    endpoint_ = std::move(endpoint);
    endpoint_->start({[this] { return stages_.metrics.text(); }, begin_check}, cpus);
    log_info(fmt::format("metrics are at http://{}/metrics", endpoint_->address()));
  }

  ~ThreadedServer() override {
    // First, so that a server which takes no more clients does not pass for healthy.
    endpoint_.reset();
    enter(Phase::draining);
    drained_.get_future().wait();
    enter(Phase::engine_ends);
    engine_thread_.join();
    enter(Phase::journal_ends);
    journal_thread_.join();
    enter(Phase::all_end);
    gateway_thread_.join();
    maintenance_thread_.join();
    reader_thread_.join();
    long_frame_thread_.join();
    if (directory_thread_.joinable()) directory_thread_.join();
    log_info(fmt::format("stopped at sequence {}", stages_.pipeline.durable_sequence.load()));
  }

  std::uint16_t port() const override { return transport_->port(); }
  std::uint16_t metrics_port() const override { return endpoint_ ? endpoint_->port() : 0; }

  void set_access(const Access& access) override {
    const auto applied = std::make_shared<std::promise<void>>();
    const std::future<void> done = applied->get_future();
    transport_->post([this, access, applied] {
      apply_access(access);
      applied->set_value();
    });
    done.wait();
  }

  Sequence durable_sequence() const override { return stages_.pipeline.durable_sequence; }
  void wake() override { engine_bell_.ring(); }

  bool settle(Duration patience) override {
    HealthCheck check = check_health(patience);
    while (!is_deposed()) {
      if (const auto verdict = check.poll()) return verdict->ok();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
  }

  void depose(const std::string& why) override {
    if (replica_->deposed.exchange(true)) return;
    log_warning(fmt::format("no longer leading shard {}: {}", replica_->shard, why));
    transport_->wake();
  }

 private:
  bool is_deposed() const { return replica_ != nullptr && replica_->deposed; }

  HealthCheck check_health(Duration patience, const Replica* replica = nullptr) {
    const HealthCheck check(stages_.pipeline, clock_, patience, replica);
    wake();
    return check;
  }

  void apply_access(const Access& access) {
    stages_.gateway.set_tokens(access.tokens);
    if (access.tls) transport_->use_tls(*access.tls);
  }

  void enter(Phase phase) {
    phase_ = phase;
    transport_->wake();
    for (Doorbell* bell : {&engine_bell_, &journal_bell_, &maintenance_bell_, &reader_bell_,
                           &long_frame_bell_, &directory_bell_}) {
      bell->ring();
    }
  }

  void run_gateway() {
    bool drained = false;
    bool abandoned = false;
    for (bool last_round = false; !last_round;) {
      transport_->poll(!busy_poll_ && !stages_.gateway.has_work());
      const Phase phase = phase_;
      last_round = phase == Phase::all_end;
      if (phase != Phase::serving) {
        transport_->stop_accepting();
        stages_.gateway.stop();
      }
      if (is_deposed() && !std::exchange(abandoned, true)) {
        transport_->stop_accepting();
        stages_.gateway.abandon(
            msg::Status::not_leader,
            {"this engine is no longer the leader, and the outcome of what it has not "
             "answered is unknown: send it again"});
      }
      // Requests go first, so that the engine works while this thread writes.
      if (stages_.replies.take_requests()) engine_bell_.ring();
      if (stages_.gateway.has_long_frames()) long_frame_bell_.ring();
      if (stages_.replies.step() && engine_wants_room_.exchange(false)) engine_bell_.ring();
      stages_.gateway.flush();
      stages_.pipeline.meters.gateway.connections.set(stages_.gateway.connections());
      if (phase != Phase::serving && stages_.gateway.connections() == 0 &&
          !std::exchange(drained, true)) {
        drained_.set_value();
      }
    }
  }

  void run_engine() {
    constexpr std::chrono::microseconds kSpin{3};
    while (!is_deposed() && (phase_ < Phase::engine_ends || stages_.engine.has_requests())) {
      const EngineStage::Step step = stages_.engine.step();
      if (step.published) journal_bell_.ring();
      if (step.sent_snapshot) maintenance_bell_.ring();
      if (step.sent_read) reader_bell_.ring();
      if (step.sent_call) directory_bell_.ring();
      // Look once more after asking, in case the room was made just before.
      if (step.blocked && !engine_wants_room_.exchange(true)) continue;
      if (step.wait > Duration(0)) engine_bell_.wait(step.wait, busy_poll_ ? step.wait : kSpin);
    }
  }

  void run_journal() {
    while (phase_ < Phase::journal_ends || !stages_.journal.is_idle()) {
      if (is_deposed()) return;
      const Result<JournalStage::Step> step = stages_.journal.step();
      if (!step && replica_ != nullptr) return depose(step.error().message);
      die_if_disk_failed(step);
      if (step->released) transport_->wake();
      if (step->pacing) {
        clock_.sleep_for(step->wait);
      } else if (step->wait.count() > 0) {
        // No spinning by default: on a small machine this thread shares the gateway's core.
        journal_bell_.wait(step->wait, busy_poll_ ? step->wait : std::chrono::nanoseconds(0));
      }
    }
    die_if_disk_failed(stages_.journal.seal());
  }

  void run_maintenance() {
    for (Phase phase = Phase::serving; phase != Phase::all_end;) {
      phase = phase_;
      if (phase != Phase::serving) stages_.snapshots.stop();
      const Result<MaintenanceStage::Step> step = stages_.maintenance.step();
      die_if_disk_failed(step);
      if (step->answered) engine_bell_.ring();
      if (phase != Phase::all_end) maintenance_bell_.wait(step->wait);
    }
  }

  void run_reader() {
    while (phase_ != Phase::all_end) {
      const ReaderStage::Step step = stages_.reader.step();
      if (step.answered) engine_bell_.ring();
      if (step.wait > Duration(0)) reader_bell_.wait(step.wait);
    }
  }

  void run_long_frames() {
    while (phase_ != Phase::all_end) {
      if (stages_.long_frames.step()) {
        transport_->wake();
      } else {
        long_frame_bell_.wait(std::chrono::hours(1));
      }
    }
  }

  void run_directory() {
    while (phase_ < Phase::engine_ends && !is_deposed()) {
      if (stages_.directory.step()) {
        engine_bell_.ring();
      } else {
        directory_bell_.wait(std::chrono::hours(1));
      }
    }
  }

  const bool busy_poll_;
  Replica* const replica_;
  persistence::Store store_;
  std::unique_ptr<gateway::TcpTransport> transport_;
  alignas(kCacheLineBytes) SystemRandom random_;
  Stages stages_;

  Doorbell engine_bell_;
  Doorbell journal_bell_;
  Doorbell maintenance_bell_;
  Doorbell reader_bell_;
  Doorbell long_frame_bell_;
  Doorbell directory_bell_;
  Clock& clock_;
  std::atomic<Phase> phase_ = Phase::serving;
  std::atomic<bool> engine_wants_room_ = false;
  // Set when a stopping server has closed its last connection.
  std::promise<void> drained_;
  std::thread gateway_thread_;
  std::thread engine_thread_;
  std::thread journal_thread_;
  std::thread maintenance_thread_;
  std::thread reader_thread_;
  std::thread long_frame_thread_;
  // Only in a shard.
  std::thread directory_thread_;
  std::unique_ptr<MetricsEndpoint> endpoint_;
};

Result<void> check_start_time(const ServerSettings& settings, Instant wall,
                              Instant last_decided_at) {
  if (last_decided_at - wall > std::chrono::seconds(1)) {
    log_warning(fmt::format(
        "the clock says {}, before the last decision; engine time starts at {}, and moves to the "
        "clock's in {}",
        format_instant(wall), format_instant(last_decided_at),
        format_duration(EngineClock::kPatience)));
  }
  return settings.accept_clock ? Result<void>() : check_clock(wall, last_decided_at);
}

}  // namespace

Result<void> check_exposure(const Access& access, std::string_view host, bool is_loopback) {
  if (is_loopback || !access.tokens.empty()) return {};
  return Error{fmt::format(
      "will not listen on {} without tokens, because anyone who reached it could sell, refund and "
      "change everything. Run `usher token new NAME --role admin`, put the lines that it prints in "
      "a file, and start with --config FILE; or listen on 127.0.0.1",
      host)};
}

Result<std::unique_ptr<Server>> Server::start(ServerSettings settings, persistence::Store store,
                                              Clock& clock, Snapshotter& snapshotter,
                                              Replica* replica) {
  USHER_TRY(
      check_start_time(settings, clock.wall(), engine::summarize(*store.state).last_decided_at));
  USHER_TRY_LET(placement, settings.pin_engine ? place_threads(allowed_cpus(), settings.engine_cpu)
                                               : Placement{});
  USHER_TRY_LET(transport, gateway::TcpTransport::listen(settings.host, settings.port));
  const std::string address = transport->address();
  USHER_TRY(check_exposure(settings.access, settings.host, transport->is_loopback()));
  if (!transport->is_loopback() && !settings.access.tls) {
    log_warning("without TLS, whoever can watch the traffic to " + address +
                " can read the tokens; set tls.certificate and tls.key");
  }
  USHER_TRY_LET(endpoint, settings.metrics.host.empty()
                              ? std::unique_ptr<MetricsEndpoint>()
                              : MetricsEndpoint::listen(settings.metrics));
  settings.metrics.port = endpoint ? endpoint->port() : 0;

  auto server = std::make_unique<ThreadedServer>(settings, std::move(store), clock, snapshotter,
                                                 std::move(transport), replica);
  server->launch(placement);
  if (endpoint) server->report_through(std::move(endpoint), settings, placement.others);
  if (!placement.engine.empty()) {
    log_info(fmt::format("the engine is pinned to processor {}", placement.engine.front()));
  }
  if (!settings.access.tokens.empty() || settings.access.tls) {
    log_info(fmt::format("tokens known: {}; TLS is {}", settings.access.tokens.size(),
                         settings.access.tls ? "required" : "off"));
  }
  log_info("listening on " + address);
  return std::unique_ptr<Server>(std::move(server));
}

}  // namespace usher::server

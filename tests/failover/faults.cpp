#include "tests/failover/faults.hpp"

#include <algorithm>

namespace usher::failover {

using namespace std::chrono_literals;

void Faults::note(const char* what, const Machine* machine) {
  ++world_.tally[std::string("fault: ") + what];
  world_.referee.tell(machine != nullptr ? machine->address() + ": " + what : what);
}

void Faults::after(Time time, std::function<void()> ending) {
  endings_.emplace(world_.scheduler.now() + time, std::move(ending));
}

// Some stay away until etcd has been trimmed of what they need.
void Faults::start_later(Machine& machine) {
  const Time away = world_.one_in(8) ? 8s + some_leases(8) : some_leases(2);
  after(away, [this, &machine] {
    machine.start();
    // While it recovers, or copies the leader's state.
    if (!is_ending_all_ && world_.one_in(5)) strike_soon(machine, 60ms);
  });
}

void Faults::spoil_route(Machine& machine, std::uint64_t rarity,
                         std::optional<EtcdRoute::Mishap> mishap) {
  EtcdRoute& route = machine.etcd_route();
  route.rarity = rarity;
  route.mishap = mishap;
  after(world_.cluster.lease + some_leases(3), [&route] { route.rarity = 0; });
}

void Faults::strike(Machine& machine) {
  using Mishap = EtcdRoute::Mishap;
  const Time now = world_.scheduler.now();
  switch (world_.random.below(16)) {
    case 0:
    case 1:
      note("a kill", &machine);
      machine.kill();
      return start_later(machine);
    case 2:
    case 3:
      note("a power cut", &machine);
      machine.cut_power();
      return start_later(machine);
    case 4:
    case 5:
    case 6:
      note("a stop", &machine);
      machine.ask_to_stop();
      return start_later(machine);
    case 7:
      note(machine.try_replacing_disk() ? "a lost disk" : "a kill", &machine);
      return start_later(machine);
    case 8:
    case 9:
    case 10: {
      note("a pause", &machine);
      const Time pause = world_.cluster.lease + some_leases(3);
      machine.pause_until(now + pause);
      return after(pause, [&machine] { machine.pause_until({}); });
    }
    case 11: {
      note("a stalled disk", &machine);
      const Time stall = some_leases(world_.one_in(3) ? 12 : 2);
      machine.disk().stall_until(now + stall);
      return after(stall, [&machine] { machine.disk().stall_until({}); });
    }
    case 12:
      note("a partition from etcd", &machine);
      return spoil_route(machine, 1, Mishap::lost_request);
    case 13:
      note("a partition from etcd's replies", &machine);
      return spoil_route(machine, 1, Mishap::lost_reply);
    case 14:
      note("every call to etcd is late", &machine);
      return spoil_route(machine, 1, Mishap::late_request);
    default:
      note("every call to etcd has a mishap", &machine);
      return spoil_route(machine, 1, std::nullopt);
  }
}

void Faults::strike_soon(Machine& machine, Time within) {
  after(world_.scheduler.up_to(within), [this, &machine] {
    Machine* leader = world_.machine_at(world_.referee.owner());
    if (!is_ending_all_) strike(leader != nullptr && world_.one_in(3) ? *leader : machine);
  });
}

void Faults::cut_off_founder(Machine& machine) {
  note("a partition while founding", &machine);
  spoil_route(machine, 1, EtcdRoute::Mishap::lost_reply);
}

void Faults::disturb() {
  Machine& machine = *world_.any_of(world_.machines);
  SimulatedEtcd& etcd = world_.etcd;
  switch (world_.random.below(10)) {
    case 0:
      note("etcd has no majority");
      etcd.lose_majority();
      return after(some_leases(3), [this, &etcd] { etcd.regain_majority(!world_.one_in(3)); });
    case 1:
      note("a member of etcd is silent");
      etcd.silence_member(static_cast<int>(world_.random.below(SimulatedEtcd::kMembers)));
      return after(some_leases(8), [&etcd] { etcd.silence_member(-1); });
    case 2:
      return fill_etcd();
    case 3: {
      note("a wall clock is set", &machine);
      const Duration farthest = world_.one_in(2) ? 8h : 1min;
      const Duration error(world_.random.below(2 * farthest.count()));
      return machine.clock().set_wall_error(world_.one_in(3) ? 0s : error - farthest);
    }
    case 4:
      note("a partition from the other engines", &machine);
      machine.cut_off_peers(true);
      return after(some_leases(5), [&machine] { machine.cut_off_peers(false); });
    case 5:
    case 6:
      return strike(machine);
    default:
      return spoil_network();
  }
}

void Faults::spoil_network() {
  note("a bad network");
  const std::uint64_t rarity = std::uint64_t{2} << world_.random.below(4);
  for (Machine* machine : world_.machines) spoil_route(*machine, rarity, std::nullopt);
}

// The operator makes room, and disarms the alarm.
void Faults::fill_etcd() {
  const bool is_full = world_.one_in(2);
  note(is_full ? "etcd is full" : "etcd is half full");
  EtcdStore& store = world_.etcd.store();
  store.set_foreign_bytes(world_.cluster.quota_bytes / (is_full ? 1 : 2));
  after(some_leases(4), [&store] {
    store.set_foreign_bytes(0);
    store.disarm_alarm();
  });
}

bool Faults::run(Time longest, const std::function<bool()>& is_done) {
  Scheduler& scheduler = world_.scheduler;
  const auto is_over = [&] { return world_.referee.failure() || (is_done && is_done()); };
  for (const Time end = scheduler.now() + longest; scheduler.now() < end;) {
    const Time next = endings_.empty() ? end : std::min(end, endings_.begin()->first);
    if (scheduler.run(next - scheduler.now(), is_over)) return true;
    if (next < end) endings_.extract(endings_.begin()).mapped()();
  }
  return false;
}

void Faults::end_all() {
  world_.referee.tell("all faults end");
  is_ending_all_ = true;
  for (const auto& [time, ending] : std::exchange(endings_, {})) ending();
  is_ending_all_ = false;
}

}  // namespace usher::failover

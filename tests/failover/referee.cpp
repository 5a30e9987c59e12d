#include "tests/failover/referee.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/split.hpp"
#include "engine/events/events.hpp"

namespace usher::failover {
namespace {

// Before the records in each value of the log.
constexpr std::size_t kEntryHeaderBytes = 32;

}  // namespace

Referee::Referee(const Scheduler& scheduler, EtcdStore& etcd, cluster::Keys keys, Tally& tally,
                 bool tells_story)
    : scheduler_(scheduler),
      etcd_(etcd.values()),
      keys_(std::move(keys)),
      tally_(tally),
      tells_story_(tells_story),
      laws_(tally) {
  etcd.watch([this] { on_etcd_change(); });
}

void Referee::fail(const std::string& why) {
  if (failure_) return;
  tell(why);
  failure_ = Error{why};
}

void Referee::tell(const std::string& what) const {
  if (!tells_story_) return;
  fmt::print(stderr, "{:9.4f} s, head {}: {}\n",
             std::chrono::duration<double>(scheduler_.now()).count(), head(), what);
}

std::uint64_t Referee::checksum() const { return persistence::checksum(records_); }

std::size_t Referee::add_folder() {
  folders_.emplace_back();
  return folders_.size() - 1;
}

// etcd may yet be trimmed of all that a lost folder has said that it holds.
bool Referee::try_losing_folder(std::size_t number) {
  Sequence needed = trimmed_;
  Sequence kept = 0;
  for (std::size_t at = 0; at < folders_.size(); ++at) {
    if (folders_[at].is_lost) {
      needed = std::max(needed, folders_[at].most_held);
    } else if (at != number) {
      kept = std::max(kept, folders_[at].holds);
    }
  }
  return folders_[number].is_lost = kept >= needed;
}

std::optional<ByteView> Referee::history(Sequence after, Sequence last) const {
  const auto begin = ends_.find(after);
  const auto end = ends_.find(last);
  if (begin == ends_.end() || end == ends_.end()) return std::nullopt;
  return ByteView(records_).subspan(begin->second, end->second - begin->second);
}

void Referee::on_decided_alone(std::size_t folder, const model::Step& step, Sequence last) {
  enter(step, head() + 1);
  append(records_, step.records);
  ends_[last] = records_.size();
  folders_[folder].holds = folders_[folder].most_held = trimmed_ = last;
}

Referee::Life& Referee::on_start(std::string address, std::size_t folder,
                                 const engine::State& state) {
  const Sequence recovered = engine::summarize(state).sequence;
  Life& life = lives_.emplace_back(Life{std::move(address), folder, recovered, recovered});
  tell(fmt::format("{} serves from decision {}", life.address, recovered));
  // One that etcd has left behind may be emptied for a copy.
  if (const Sequence held = folders_[folder].holds; recovered < held && held >= trimmed_) {
    fail(fmt::format("a durable decision is lost: {} had {}, and recovered {}", life.address, held,
                     recovered));
  }
  on_durable(life, recovered);
  // A replay at every start would be a fifth of a run. A state that has gone astray stays so.
  if (lives_.size() % 8 == 0) check_state(life, state);
  return life;
}

void Referee::on_durable(const Life& life, Sequence durable) {
  Folder& folder = folders_[life.folder];
  folder.holds = durable;
  folder.most_held = std::max(folder.most_held, durable);
}

void Referee::check_state(const Life& life, const engine::State& state) {
  const std::optional<ByteView> records = history(0, life.reached);
  const engine::StatePtr replayed = engine::make_state(0);
  if (!records || !engine::replay(*replayed, 1, *records) ||
      engine::state_hash(*replayed) != engine::state_hash(state)) {
    fail(fmt::format("replicas disagree: the state of {} at decision {} is not the history's",
                     life.address, life.reached));
  }
}

void Referee::on_engine_call(Life& life, bool leads, const server::EngineStage::Call& call,
                             const engine::State& state) {
  life.has_led = life.has_led || leads;
  if (failure_ || (call.records.empty() && call.request == nullptr)) return;
  const Sequence before = std::exchange(life.reached, engine::summarize(state).sequence);
  if (!life.has_led) {
    const std::optional<ByteView> records = history(before, life.reached);
    if (!records || !std::ranges::equal(*records, call.records)) {
      fail(fmt::format("replicas disagree: {} followed other decisions after {} than the history's",
                       life.address, before));
    }
    life.agreed = life.reached;
    return;
  }
  model::Step step(call.context, call.records);
  if (call.request != nullptr) {
    step.request = *call.request;
    step.reply = *call.reply;
    unreceived_[call.request->id] = {&life, life.reached, scheduler_.now(), call.reply->status};
    if (&life != owner_) ++tally_["requests decided by a deposed leader"];
  }
  if (&life == owner_ && life.reached == life.agreed) return enter(step, life.reached + 1);
  life.uncommitted.push_back({std::move(step), life.reached});
}

// Reads and refusals count too: the buyer now knows something of all that they saw.
void Referee::on_reply_received(const msg::Reply& reply) {
  const auto found = unreceived_.extract(reply.id);
  if (found.empty() && reply.status != msg::Status::ok) return;
  if (found.empty() || found.mapped().status != reply.status) {
    return fail("a buyer got a reply that no engine made");
  }
  const auto& [life, saw, at, status] = found.mapped();
  if (life->owned_until < at) {
    fail(
        fmt::format("a deposed leader confirmed: {} answered a request that it decided after it "
                    "had lost the shard",
                    life->address));
  } else if (saw > life->agreed) {
    fail(fmt::format("a confirmed decision may be lost: {} confirmed {}, and etcd has only its {}",
                     life->address, saw, life->agreed));
  }
}

void Referee::on_etcd_change() {
  if (failure_) return;
  const auto owner = etcd_.find(keys_.owner());
  note_owner(owner == etcd_.end() ? nullptr : &owner->second);
  const auto stored = etcd_.find(keys_.head());
  if (stored == etcd_.end()) return;
  const Sequence last = cluster::number_in(stored->second.text);
  if (last < head()) {
    return fail(fmt::format("a confirmed decision is lost: the head went back to {}", last));
  }
  if (last > head()) note_commit(last);
  check_trimming();
}

void Referee::note_owner(const EtcdStore::Value* owner) {
  const std::int64_t created_in = owner != nullptr ? owner->created_in : 0;
  if (std::exchange(owner_created_in_, created_in) == created_in) return;
  if (owner_ != nullptr) std::exchange(owner_, nullptr)->owned_until = scheduler_.now();
  if (owner == nullptr) return tell("nobody owns the shard");
  const std::string address = cluster::address_in(owner->text);
  owner_ = &*std::ranges::find(lives_.rbegin(), lives_.rend(), address, &Life::address);
  owner_->owned_until = Time::max();
  tell(address + " owns the shard");
}

void Referee::note_commit(Sequence last) {
  if (owner_ == nullptr || owner_->agreed != head() || owner_->reached < last) {
    return fail(fmt::format("a deposed leader committed: decision {} is not the owner's", last));
  }
  Bytes stored;
  const auto end = etcd_.lower_bound(keys_.entry(last + 1));
  std::size_t parts = 0;
  for (auto part = etcd_.lower_bound(keys_.entry(head() + 1)); part != end; ++part, ++parts) {
    append(stored, bytes_of(part->second.text).subspan(kEntryHeaderBytes));
  }
  if (parts > 1) ++tally_["commits in several parts"];

  const std::size_t begin = records_.size();
  auto& steps = owner_->uncommitted;
  for (; !steps.empty() && steps.front().reached <= last; steps.pop_front()) {
    append(records_, steps.front().step.records);
    enter(steps.front().step, std::exchange(owner_->agreed, steps.front().reached) + 1);
  }
  if (owner_->agreed != last || !std::ranges::equal(ByteView(records_).subspan(begin), stored)) {
    fail(fmt::format("etcd's log up to decision {} is not what the owner decided", last));
  }
  ends_[last] = records_.size();
  const Life* before = std::exchange(last_to_commit_, owner_);
  if (before != nullptr && before != owner_) ++failovers_;
}

void Referee::check_trimming() {
  const std::string log = keys_.log();
  const auto oldest = etcd_.lower_bound(log);
  Sequence trimmed = head();
  if (oldest != etcd_.end() && oldest->first.starts_with(log)) {
    const std::string_view name = std::string_view(oldest->first).substr(log.size());
    const Sequence last = parse_number<Sequence>(name.substr(0, name.find('.'))).value_or(1);
    trimmed = std::prev(ends_.lower_bound(last))->first;
  }
  if (std::exchange(trimmed_, trimmed) >= trimmed) return;
  ++tally_["trimmings of the log"];
  tell(fmt::format("etcd no longer has decision {}", trimmed));
  const auto has_had_it = [&](const Folder& folder) { return folder.most_held >= trimmed; };
  if (std::ranges::count_if(folders_, has_had_it) < 2) {
    fail(fmt::format("a confirmed decision may be lost: {} left etcd before two disks had it",
                     trimmed));
  }
}

// Shows the money laws a step that has become history.
void Referee::enter(const model::Step& step, Sequence first) {
  std::vector<msg::Event> events;
  Sequence next = first;
  for (engine::EventReader reader(step.records); reader.unread_bytes() > 0; ++next) {
    USHER_CHECK(reader.next());
    if (std::optional<msg::Event> event = reader.event()) {
      events.emplace_back(*std::move(event)).sequence = next;
    }
  }
  if (failure_) return;
  if (const auto kept = laws_.follow(step, std::move(events), next - 1); !kept) {
    fail(kept.error().message);
  }
}

}  // namespace usher::failover

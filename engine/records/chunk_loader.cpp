#include "engine/records/chunk_loader.hpp"

#include <fmt/format.h>

#include "engine/format1/format1.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/orders/order_loader.hpp"
#include "engine/plan_changes/plan_change.hpp"
#include "engine/records/encoding.hpp"
#include "engine/records/sections.hpp"
#include "engine/records/state_io.hpp"
#include "engine/showings/showing_changes.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

Result<void> restore(State& state, const SavedHeader& saved) {
  state.last = {saved.sequence, saved.at};
  state.secret = saved.secret;
  state.clock = saved.clock;
  return {};
}

Result<void> restore(State& state, SavedPlan saved) {
  return state.plans.add(saved.id, saved.name, std::move(saved.layout), std::move(saved.venues),
                         saved.filed);
}

Result<void> restore(State& state, const SavedShowing& saved) {
  USHER_TRY(state.showings.add(state.plans, saved.added, saved.map_version,
                               !saved.closure.is_cancelled()));
  StoredShowing& showing = state.showings[state.showings.find(saved.added.showing.name)];
  USHER_TRY(restore_plan_changes(showing, saved.plan_changes));
  USHER_TRY(restore_history(state.plans, saved.history, showing));
  USHER_TRY(showing.door.restore(saved.gates));
  for (const Place seat : saved.plan_changes.to_block)
    state.freed_to_block.emplace(showing.details.name, seat);
  state.showings.schedule_allocation_ends(showing);
  state.weight += weight_of(showing);
  return restore_closure(state, showing.details.name, saved.closure);
}

Result<void> restore(State& state, SavedPayment saved) {
  USHER_TRY(repack_order<Reader>(saved.archived_order));
  USHER_TRY(state.ledger.add_payment(saved));
  return {};
}

Result<void> restore(State& state, const StoredRefund& saved) {
  return state.ledger.add_refund(saved);
}

Result<void> restore(State& state, FormerOrder saved) {
  return state.ledger.keep_former_order(std::move(saved));
}

Result<void> restore(State& state, const StoredFiling& saved) {
  return state.filings.restore(saved);
}
Result<void> restore(State& state, const SavedFiledKeys& saved) {
  return state.filings.restore(saved);
}

Result<void> restore(State& state, const BanAdded& saved) {
  state.bans.put(saved);
  return {};
}

Result<void> restore(State& state, const Offender& saved) {
  if (saved.buyer.size() > Name::kCapacity) return Error{"a buyer's name is too long"};
  for (const Strike& strike : saved.strikes) state.strikes.put(saved.buyer, strike);
  return {};
}

Result<void> restore(State& state, const SavedQueue& saved) {
  auto& rooms = state.queues.rooms;
  if (!saved.line.is_sound() || (!rooms.empty() && saved.name <= rooms.rbegin()->first)) {
    return Error{"a waiting room is out of order"};
  }
  state.weight +=
      weight_of(rooms.try_emplace(saved.name, state.hash_seed, saved.line).first->second);
  return {};
}

Result<void> restore(State& state, const SavedQueueMember& saved) {
  if (state.queues.rooms.empty()) return Error{"a buyer has a place in no waiting room"};
  WaitingRoom& room = state.queues.rooms.rbegin()->second;
  state.weight -= weight_of(room);
  USHER_TRY(room.restore(saved.buyer, saved.place, saved.is_yet_to_order));
  state.weight += weight_of(room);
  return {};
}

Result<void> restore(State& state, const SavedVouchers& saved) {
  return state.vouchers.restore(saved);
}
Result<void> restore(State& state, const SavedVoucherUses& saved) {
  return state.vouchers.restore(saved);
}
Result<void> restore(State& state, const SeasonAdded& saved) { return add_season(state, saved); }
Result<void> restore(State& state, const WaitlistJoined& saved) {
  return add_waitlist_entry(state, saved);
}

Result<void> restore(State& state, const StoredProduction& saved) {
  return state.productions.put(saved);
}
Result<void> restore(State& state, const PriceListPut& saved) {
  return state.price_lists.put(saved);
}
Result<void> restore(State& state, const ChangeSetProgress& saved) {
  state.change_sets.put(saved);
  return {};
}
Result<void> restore(State& state, const SavedChange& saved) {
  return hold_change(state, saved.set, saved.change);
}

Result<void> restore(State& state, const StoredAttempt& saved) { return state.attempts.put(saved); }
Result<void> restore(State& state, const StoredAlert& saved) { return state.alerts.add(saved); }

template <class Entry>
Result<void> restore_all(State& state, ByteView entries) {
  Reader reader(entries);
  while (!reader.at_end()) {
    auto entry = reader.read<Entry>();
    if (reader.failed()) return reader.error("an entry");
    USHER_TRY(restore(state, std::move(entry)));
  }
  return {};
}

}  // namespace

bool holds_orders(ByteView chunk) {
  Reader reader(chunk);
  const auto section =
      format1::begins(chunk) ? reader.read<Section>() : reader.read_block<Section>().first;
  return section == Section::orders;
}

struct ChunkLoader::Work {
  Bytes converted;
  Section section{};
  ByteView entries;
  OrderLoader orders;
};

ChunkLoader::ChunkLoader(State& state) : state_(state), work_(std::make_unique<Work>()) {}
ChunkLoader::~ChunkLoader() = default;

Result<void> ChunkLoader::prepare(ByteView chunk) {
  if (format1::begins(chunk)) {
    USHER_TRY(format1::convert_chunk(chunk, work_->converted));
    chunk = work_->converted;
  }
  Reader outer(chunk);
  std::tie(work_->section, work_->entries) = outer.read_block<Section>();
  if (outer.failed() || !outer.at_end()) return Error{"a chunk is not as long as it says"};
  if (work_->section != Section::orders) return {};
  return work_->orders.prepare(state_, work_->entries);
}

Result<void> ChunkLoader::add() {
  constexpr std::size_t kSections = boost::mp11::mp_size<SectionEntries>::value;
  const auto number = static_cast<std::size_t>(work_->section);
  if (number == 0 || number > kSections)
    return from_later_release(fmt::format("section {}", number));
  return boost::mp11::mp_with_index<kSections>(number - 1, [&](auto index) {
    using Entry = boost::mp11::mp_at<SectionEntries, decltype(index)>;
    if constexpr (std::is_same_v<Entry, SavedOrder>) {
      return work_->orders.add(state_);
    } else {
      return restore_all<Entry>(state_, work_->entries);
    }
  });
}

Result<void> ChunkLoader::finish() { return work_->orders.finish(state_); }

Result<void> load_state_chunk(State& state, ByteView chunk) {
  ChunkLoader loader(state);
  USHER_TRY(loader.prepare(chunk));
  USHER_TRY(loader.add());
  return loader.finish();
}

}  // namespace usher::engine

// Snapshots of the state. A chunk holds entries of one section.

#include "engine/records/state_io.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "engine/format1/format1.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/orders/saved_order.hpp"
#include "engine/records/encoding.hpp"
#include "engine/records/sections.hpp"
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
  return state.plans.add(saved.id, saved.name, std::move(saved.layout), saved.filed);
}

Result<void> restore(State& state, const SavedShowing& saved) {
  USHER_TRY(state.showings.add(state.plans, saved.added, saved.map_version,
                               !saved.closure.is_cancelled()));
  StoredShowing& showing = state.showings[state.showings.find(saved.added.showing.name)];
  USHER_TRY(restore_plan_changes(showing, saved.plan_changes));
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

Result<void> restore(State& state, const StoredFiling& saved) {
  return state.filings.restore(saved);
}
Result<void> restore(State& state, const SavedFiledKeys& saved) {
  return state.filings.restore(saved);
}

Result<void> restore(State& state, const SavedOrder& saved) {
  USHER_TRY_LET(added, restore_order(state, saved));
  state.weight += weight_of(state, state.orders[added]);
  return {};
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

// Few enough to stay in the cache on their way from one thread to another.
constexpr std::size_t kMostEntries = 256;

template <class Entry>
Result<void> restore_all(State& state, std::span<Entry> saved) {
  for (Entry& entry : saved) USHER_TRY(restore(state, std::move(entry)));
  return {};
}

// An order follows a chain of cache misses: index entries, its buyer, the buyer's last order. Each
// link is prefetched a round before it is needed, and for several orders at once, because a
// prefetch that misses the TLB stalls, and only those that are issued together stall together.
Result<void> restore_all(State& state, std::span<SavedOrder> saved) {
  constexpr std::size_t kGroup = 8;
  constexpr std::size_t kLinks = 3;
  struct Ahead {
    std::uint64_t order_hash = 0;
    std::uint64_t buyer_hash = 0;
    const Buyer* buyer = nullptr;
  };
  std::array<Ahead, kMostEntries> ahead;
  const auto& orders = state.orders.table();
  const auto& buyers = state.orders.buyers();
  for (std::size_t at = 0; at < saved.size(); ++at) {
    ahead[at] = {orders.hash_of(saved[at].id.uuid.bytes),
                 buyers.hash_of(bytes_of(saved[at].buyer))};
  }
  for (std::size_t front = 0; front < saved.size() + kLinks * kGroup; front += kGroup) {
    const auto group = [&]<class T>(std::span<T> all, std::size_t rounds_behind) {
      const std::size_t first = front - rounds_behind * kGroup;  // wraps around before the start
      if (first >= saved.size()) return std::span<T>();
      return all.subspan(first, std::min(kGroup, saved.size() - first));
    };
    for (const Ahead& one : group(std::span<Ahead>(ahead), 0)) {
      orders.prefetch(one.order_hash);
      buyers.prefetch(one.buyer_hash);
    }
    for (Ahead& one : group(std::span<Ahead>(ahead), 1)) {
      if (const auto buyer = buyers.guess(one.buyer_hash)) one.buyer = &buyers[buyer];
    }
    for (const Ahead& one : group(std::span<Ahead>(ahead), 1)) {
      if (one.buyer != nullptr) __builtin_prefetch(&one.buyer->orders);
    }
    for (const Ahead& one : group(std::span<Ahead>(ahead), 2)) {
      if (one.buyer != nullptr) __builtin_prefetch(&orders[one.buyer->orders.last].among_all);
    }
    for (const SavedOrder& order : group(saved, kLinks)) USHER_TRY(restore(state, order));
  }
  return {};
}

template <class Entry>
class EntriesOf final : public DecodedEntries {
 public:
  Result<void> fill(Reader& reader) {
    for (count_ = 0; count_ < kMostEntries && !reader.at_end(); ++count_) {
      reader.read(count_ < entries_.size() ? entries_[count_] : entries_.emplace_back());
      if (reader.failed()) return reader.error("an entry");
    }
    return {};
  }

  Result<void> move_into(State& state) override {
    return restore_all(state, std::span(entries_).first(count_));
  }

 private:
  // Those past the count are kept for their buffers.
  std::vector<Entry> entries_;
  std::size_t count_ = 0;
};

template <class Entry>
Result<void> decode_all(Reader& reader, const UseEntries& use) {
  DecodedEntriesPtr entries;
  while (!reader.at_end()) {
    if (dynamic_cast<EntriesOf<Entry>*>(entries.get()) == nullptr) {
      entries = std::make_unique<EntriesOf<Entry>>();
    }
    USHER_TRY(static_cast<EntriesOf<Entry>&>(*entries).fill(reader));
    USHER_TRY(use(entries));
  }
  return {};
}

using WriteChunk = std::function<Result<void>(ByteView)>;

Result<void> save_section(Section section, const auto& sources, auto&& entry_of,
                          const WriteChunk& write) {
  constexpr std::size_t kChunkBytes = 1 << 20;
  Bytes entries;
  for (const auto& source : sources) {
    Writer(entries).write(entry_of(source));
    if (entries.size() < kChunkBytes) continue;
    USHER_TRY(write(make_chunk(section, entries)));
    entries.clear();
  }
  return entries.empty() ? Result<void>() : write(make_chunk(section, entries));
}

// The table's records in an order that does not depend on where they happen to lie.
template <class T>
auto sorted_by(const HashTable<T>& table, auto&& key_of) {
  std::vector<std::pair<decltype(key_of(std::declval<T>())), const T*>> records;
  records.reserve(table.size());
  for (const Handle<T> handle : table.handles()) {
    records.emplace_back(key_of(table[handle]), &table[handle]);
  }
  std::ranges::sort(records);
  return records;
}

// What was filed is saved by its keys alone, even while it is still in the ledger.
Result<void> save_money(const State& state, const WriteChunk& write) {
  const Ledger& ledger = state.ledger;
  auto payments = sorted_by(ledger.payments(),
                            [](const StoredPayment& payment) { return payment.reference.view(); });
  std::erase_if(payments, [&](const auto& entry) { return ledger.is_filed(*entry.second); });
  const auto payment_entry = [&](const auto& entry) { return ledger.saved(*entry.second); };
  USHER_TRY(save_section(Section::payments, payments, payment_entry, write));

  std::vector<const StoredRefund*> refunds;
  for (const auto& [sequence, refund] : ledger.refunds()) {
    if (!ledger.is_filed(refund)) refunds.push_back(&refund);
  }
  const auto refund_entry = [](const StoredRefund* refund) -> const StoredRefund& {
    return *refund;
  };
  USHER_TRY(save_section(Section::refunds, refunds, refund_entry, write));

  USHER_TRY(save_section(Section::filings, state.filings.all(), std::identity(), write));
  return save_section(Section::filed_keys, state.filings.all_keys(ledger).save(), std::identity(),
                      write);
}

Result<void> save_fairness(const State& state, const WriteChunk& write) {
  const auto value = [](const auto& entry) -> const auto& { return entry.second; };
  USHER_TRY(save_section(Section::bans, state.bans.all(), value, write));

  const auto record = [](const auto& entry) -> const auto& { return *entry.second; };
  const auto offenders = sorted_by(state.strikes.table(), [](const Offender& offender) {
    return std::string_view(offender.buyer);
  });
  USHER_TRY(save_section(Section::offenders, offenders, record, write));

  for (const auto& [name, room] : state.queues.rooms) {
    const auto member_entry = [&of = room](const auto& entry) {
      return SavedQueueMember{Name(text_of(entry.second->key())), entry.first,
                              of.is_yet_to_order(entry.first)};
    };
    const std::array queue{SavedQueue{name, room.line()}};
    USHER_TRY(save_section(Section::queues, queue, std::identity(), write));
    const auto members =
        sorted_by(room.members(), [](const WaitingRoom::Member& member) { return member.place; });
    USHER_TRY(save_section(Section::queue_members, members, member_entry, write));
  }
  return {};
}

}  // namespace

void StateDeleter::operator()(State* state) const { delete state; }

StatePtr make_state(std::uint64_t hash_seed) { return StatePtr(new State(hash_seed)); }

StateSummary summarize(const State& state) {
  return {.sequence = state.last.sequence,
          .last_decided_at = state.last.at,
          .showings = state.showings.schedule().size(),
          .orders = state.orders.table().size(),
          .refunds_due = state.ledger.refunds_due().size(),
          .last_filing = state.filings.all().empty() ? 0 : state.filings.all().back().archive,
          .clock_moved = state.clock.total()};
}

Result<void> save_state(const State& state, const WriteChunk& write) {
  const std::array header{
      SavedHeader{state.last.sequence, state.last.at, state.secret, state.clock}};
  USHER_TRY(save_section(Section::header, header, std::identity(), write));

  const auto plan_entry = [](const StoredPlan& plan) {
    return SavedPlan{plan.id(), plan.name(), plan.layout(), plan.filed_seats()};
  };
  USHER_TRY(save_section(Section::plans, state.plans.all(), plan_entry, write));

  const auto showing_entry = [&](const auto& scheduled) {
    const StoredShowing& showing = state.showings[scheduled.second];
    return SavedShowing{{showing.details, settings_of(showing.policy), showing.fingerprint},
                        showing.stock.version(),
                        plan_changes_of(showing),
                        showing.closure};
  };
  USHER_TRY(save_section(Section::showings, state.showings.schedule(), showing_entry, write));

  USHER_TRY(save_money(state, write));

  // Oldest first, which restores the order of every buyer's and showing's list.
  const auto orders = sorted_by(state.orders.table(),
                                [](const StoredOrder& order) { return order.created.sequence; });
  const auto order_entry = [&](const auto& entry) { return saved_order(state, *entry.second); };
  USHER_TRY(save_section(Section::orders, orders, order_entry, write));
  return save_fairness(state, write);
}

Bytes make_chunk(Section section, ByteView entries) {
  Bytes chunk;
  Writer(chunk).write_block(static_cast<std::uint32_t>(section),
                            [&](Writer& writer) { writer.write_bytes(entries); });
  return chunk;
}

Result<void> load_state_chunk(State& state, ByteView chunk) {
  return decode_state_chunk(chunk,
                            [&](DecodedEntriesPtr& entries) { return entries->move_into(state); });
}

Result<void> decode_state_chunk(ByteView chunk, const UseEntries& use) {
  Bytes converted;
  if (format1::begins(chunk)) {
    USHER_TRY(format1::convert_chunk(chunk, converted));
    chunk = converted;
  }
  Reader outer(chunk);
  const auto [section, entries] = outer.read_block<Section>();
  if (outer.failed() || !outer.at_end()) return Error{"a chunk is not as long as it says"};
  Reader reader(entries);
  constexpr std::size_t kSections = boost::mp11::mp_size<SectionEntries>::value;
  const auto number = static_cast<std::size_t>(section);
  if (number == 0 || number > kSections)
    return from_later_release(fmt::format("section {}", number));
  return boost::mp11::mp_with_index<kSections>(number - 1, [&](auto index) {
    return decode_all<boost::mp11::mp_at<SectionEntries, decltype(index)>>(reader, use);
  });
}

std::uint64_t state_hash(const State& state) {
  std::uint64_t hash = 0;
  const auto saved = save_state(state, [&](ByteView chunk) {
    hash = hash_bytes(chunk, hash);
    return Result<void>();
  });
  USHER_CHECK(saved.ok());
  return hash;
}

}  // namespace usher::engine

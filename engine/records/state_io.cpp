// Saves the state. A chunk holds entries of one section, and chunk_loader.cpp reads it.

#include "engine/records/state_io.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/orders/saved_order.hpp"
#include "engine/records/encoding.hpp"
#include "engine/records/sections.hpp"
#include "engine/showings/showing_changes.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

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

  std::vector<FormerOrder> former;
  for (const auto& [refund, packed] : ledger.former_orders()) {
    if (!ledger.is_filed(ledger.refunds().at(refund))) former.push_back({refund, packed});
  }
  USHER_TRY(save_section(Section::former_orders, former, std::identity(), write));

  const auto value = [](const auto& entry) -> const auto& { return entry.second; };
  USHER_TRY(save_section(Section::attempts, state.attempts.all(), value, write));
  USHER_TRY(save_section(Section::alerts, state.alerts.all(), value, write));

  USHER_TRY(save_section(Section::filings, state.filings.all(), std::identity(), write));
  return save_section(Section::filed_keys, state.filings.all_keys(ledger).save(), std::identity(),
                      write);
}

Result<void> save_box_office(const State& state, const WriteChunk& write) {
  const Vouchers& vouchers = state.vouchers;
  const auto batch_entry = [&](const StoredBatch& batch) { return vouchers.save(batch); };
  USHER_TRY(save_section(Section::vouchers, vouchers.batches(), batch_entry, write));
  USHER_TRY(save_section(Section::voucher_uses, vouchers.save_uses(), std::identity(), write));
  const auto season_entry = [](const auto& entry) -> const SeasonAdded& { return entry.second; };
  USHER_TRY(save_section(Section::seasons, state.seasons, season_entry, write));
  for (const auto& [showing, list] : state.waitlists.all()) {
    const auto list_entry = [&](const auto& entry) {
      return WaitlistJoined{showing, entry.second};
    };
    USHER_TRY(save_section(Section::waitlists, list.entries(), list_entry, write));
  }
  return {};
}

Result<void> save_programme(const State& state, const WriteChunk& write) {
  const auto value = [](const auto& entry) -> const auto& { return entry.second; };
  USHER_TRY(save_section(Section::productions, state.productions.all(), value, write));
  USHER_TRY(save_section(Section::price_lists, state.price_lists.all(), value, write));
  const auto set_entry = [](const auto& entry) { return entry.second.progress; };
  USHER_TRY(save_section(Section::change_sets, state.change_sets.all(), set_entry, write));
  for (const auto& [id, set] : state.change_sets.all()) {
    const auto change_entry = [&of = id](const HeldChange& held) {
      return SavedChange{of, held.unpack()};
    };
    USHER_TRY(save_section(Section::staged_changes, set.changes, change_entry, write));
  }
  return {};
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
          .open_attempts = state.attempts.open().size(),
          .alerts = state.alerts.all().size(),
          .last_filing = state.filings.all().empty() ? 0 : state.filings.all().back().archive,
          .clock_moved = state.clock.total()};
}

Result<void> save_state(const State& state, const WriteChunk& write) {
  const std::array header{
      SavedHeader{state.last.sequence, state.last.at, state.secret, state.clock}};
  USHER_TRY(save_section(Section::header, header, std::identity(), write));

  const auto plan_entry = [](const StoredPlan& plan) {
    return SavedPlan{plan.id(), plan.name(), plan.layout(), plan.filed_seats(), plan.venues()};
  };
  USHER_TRY(save_section(Section::plans, state.plans.all(), plan_entry, write));

  const auto showing_entry = [&](const auto& scheduled) {
    const StoredShowing& showing = state.showings[scheduled.second];
    return SavedShowing{{showing.details, settings_of(showing.policy), showing.fingerprint},
                        showing.stock.version(),
                        plan_changes_of(showing),
                        showing.closure,
                        showing.history,
                        showing.door.gate_names()};
  };
  USHER_TRY(save_section(Section::showings, state.showings.schedule(), showing_entry, write));

  USHER_TRY(save_programme(state, write));
  USHER_TRY(save_money(state, write));
  USHER_TRY(save_box_office(state, write));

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

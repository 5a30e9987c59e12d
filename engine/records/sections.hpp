// The sections of a snapshot, and the entries that only a snapshot has.
#pragma once

#include <cstdint>
#include <optional>

#include <boost/mp11/list.hpp>

#include "engine/change_sets/change_sets.hpp"
#include "engine/clock/clock_moves.hpp"
#include "engine/closing/closure.hpp"
#include "engine/orders/saved_order.hpp"
#include "engine/paying/alerts.hpp"
#include "engine/paying/attempts.hpp"
#include "engine/plans/plan.hpp"
#include "engine/pricing/price_lists.hpp"
#include "engine/productions/productions.hpp"
#include "engine/queues/waiting_room.hpp"
#include "engine/secret.hpp"
#include "engine/showings/showing_changes.hpp"

namespace usher::engine {

// Entries refer only to those of the sections written before. A number is never used again.
enum class Section : std::uint8_t {
  header = 1,
  plans = 2,
  showings = 3,
  payments = 4,
  refunds = 5,
  orders = 6,
  bans = 7,
  offenders = 8,
  queues = 9,
  queue_members = 10,
  filings = 11,
  filed_keys = 12,
  vouchers = 13,
  voucher_uses = 14,
  seasons = 15,
  waitlists = 16,
  productions = 17,
  price_lists = 18,
  change_sets = 19,
  staged_changes = 20,
  attempts = 21,
  alerts = 22,
  former_orders = 23
};

struct SavedHeader {
  Sequence sequence = 0;
  Instant at;
  std::optional<Secret> secret;
  ClockMoves clock;
};
BOOST_DESCRIBE_STRUCT(SavedHeader, (), (sequence, at, secret, clock))

struct SavedPlan {
  PlanId id{};
  Name name;
  Layout layout;
  FiledSeats filed;
  std::vector<Name> venues;
};
BOOST_DESCRIBE_STRUCT(SavedPlan, (), (id, name, layout, filed, venues))

struct SavedShowing {
  ShowingAdded added;
  Sequence map_version = 0;
  PlanChanges plan_changes;
  Closure closure;
  PlanHistory history;
  std::vector<std::string> gates;
};
BOOST_DESCRIBE_STRUCT(SavedShowing, (), (added, map_version, plan_changes, closure, history, gates))

struct SavedQueue {
  QueueName name;
  QueueProgress line;
};
BOOST_DESCRIBE_STRUCT(SavedQueue, (), (name, line))

// It belongs to the queue that was loaded last.
struct SavedQueueMember {
  Name buyer;
  std::uint32_t place = 0;
  bool is_yet_to_order = false;  // since being admitted
};
BOOST_DESCRIBE_STRUCT(SavedQueueMember, (), (buyer, place, is_yet_to_order))

// The entry of each section, by its number from 1.
using SectionEntries =
    boost::mp11::mp_list<SavedHeader, SavedPlan, SavedShowing, SavedPayment, StoredRefund,
                         SavedOrder, BanAdded, Offender, SavedQueue, SavedQueueMember, StoredFiling,
                         SavedFiledKeys, SavedVouchers, SavedVoucherUses, SeasonAdded,
                         WaitlistJoined, StoredProduction, PriceListPut, ChangeSetProgress,
                         SavedChange, StoredAttempt, StoredAlert, FormerOrder>;

// A chunk of a snapshot, from some encoded entries of one section.
Bytes make_chunk(Section section, ByteView entries);

}  // namespace usher::engine

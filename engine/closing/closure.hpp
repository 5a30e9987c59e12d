// How far a showing has gone toward its end.
//
//   cancelled ─ orders released and refunded ─▶ wound up ─┐
//                                                  ended ─┴▶ frozen ─▶ filed ─▶ archived
//
// A frozen showing's orders no longer change. It is filed once its archive file is durable, and
// archived once those orders have left memory. An order over several showings goes with the last
// of them to be frozen, and until then lives on as any other.
#pragma once

#include <map>
#include <set>

#include <boost/describe/class.hpp>

#include "engine/containers/slab.hpp"
#include "engine/ids.hpp"

namespace usher::engine {

struct StoredOrder;

struct Closure {
  Instant cancelled_at;
  // The decision that froze it, which is also the number of its archive.
  Sequence frozen_by = 0;
  Instant wound_up_at;
  Instant filed_at;
  Instant archived_at;
  // It is archived and no order is left in it, so its stock is gone.
  bool emptied = false;
  Name cancelled_by;

  // The last order that the sweep has passed. Not durable: a sweep that starts over does no harm.
  Handle<StoredOrder> swept;

  bool is_cancelled() const { return cancelled_at != Instant(); }
  bool is_winding_up() const { return is_cancelled() && wound_up_at == Instant(); }
  bool is_frozen() const { return frozen_by != 0; }
  bool is_filed() const { return filed_at != Instant(); }
  bool is_archived() const { return archived_at != Instant(); }
  bool stops_sales() const { return is_cancelled() || is_frozen(); }
};
BOOST_DESCRIBE_STRUCT(Closure, (),
                      (cancelled_at, frozen_by, wound_up_at, filed_at, archived_at, emptied,
                       cancelled_by))

// The showings with work in hand. It is derived from their closures.
struct ClosingWork {
  // Those that are being wound up, or whose orders are leaving memory.
  std::set<Name> sweeps;
  // Those that wait for their file, by Closure::frozen_by.
  std::map<Sequence, Name> unfiled;
};

}  // namespace usher::engine

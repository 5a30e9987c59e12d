// What can be saved from a folder that will not start, and what cannot.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/format.hpp"

namespace usher::persistence {

struct SequenceRange {
  Sequence first = 0;
  Sequence last = 0;

  bool operator==(const SequenceRange&) const = default;
};

struct RepairPlan {
  // Why a server refuses the folder. If it is empty the folder starts, and the rest is unset.
  std::string problem;
  StoreIdentity store;
  // The latest that a good snapshot and an unbroken run of decisions can give.
  engine::StatePtr state;
  Sequence sequence = 0;

  // The later decisions that are still readable, counted by kind.
  std::map<std::string, std::uint64_t> dropped;
  // Those of them that sell, or move money, as lines of JSON.
  std::vector<std::string> dropped_sales;
  // The later decisions that were made and cannot be read.
  std::vector<SequenceRange> unreadable;
  // The journal's end is damaged or missing, so there may have been still more.
  bool end_is_unknown = false;

  bool loses_nothing() const { return dropped.empty() && unreadable.empty() && !end_is_unknown; }
};

// Changes nothing. An error means that the folder needs another remedy, which it names: a file is
// of another store or version, or cannot be opened.
Result<RepairPlan> plan_repair(Disk& disk, Random& random);

}  // namespace usher::persistence

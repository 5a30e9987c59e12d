// Remembers where readers of the journal stopped, since finding a decision otherwise means reading
// its segment from the start. Only the reader stage's thread uses these.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <list>
#include <map>

#include "base/clock.hpp"
#include "persistence/journal/journal_reader.hpp"

namespace usher::server {

// Reads the journal for clients that each ask for a little at a time. It keeps the last few open.
class JournalRuns {
 public:
  // Each holds a descriptor, a megabyte and its last run.
  static constexpr std::size_t kPlaces = 8;
  static constexpr Duration kIdleTime = std::chrono::seconds(30);

  // The disk and the clock must outlive it.
  JournalRuns(persistence::Disk& disk, const persistence::StoreIdentity& store,
              std::size_t run_bytes, const Clock& clock)
      : disk_(disk), store_(store), run_bytes_(run_bytes), clock_(clock) {}

  // Joins whole appends, from the one that holds `first`, until they have `run_bytes` or reach
  // `last`. That must be durable, and not before `first`. The bytes last until the next call.
  Result<persistence::Append> read(Sequence first, Sequence last);

  // Forgets the places that nobody came back to, since an open segment keeps its disk space.
  void close_idle();

 private:
  struct Place {
    persistence::JournalReader reader;
    Sequence asked_first = 0;
    Sequence asked_last = 0;
    Sequence run_first = 0;
    Bytes records;
    std::chrono::nanoseconds used_at{0};

    Sequence next() const { return reader.position().next_sequence; }
  };

  Result<void> read_run(Place& place, Sequence first, Sequence last) const;

  persistence::Disk& disk_;
  const persistence::StoreIdentity store_;
  const std::size_t run_bytes_;
  const Clock& clock_;
  // The most recently used first.
  std::list<Place> places_;
};

// Where in the journal recent pages of events ended. A bookmark is a few words and holds no file
// open, so there can be one for each of many consumers.
class Bookmarks {
 public:
  static constexpr std::size_t kMost = 4096;

  // Forgets the oldest if there are too many.
  void add(const persistence::JournalPosition& position);
  // A position from which the decision is reached after little reading, or null.
  const persistence::JournalPosition* before(Sequence sequence) const;

 private:
  std::map<Sequence, persistence::JournalPosition> positions_;
  std::deque<Sequence> oldest_first_;
};

}  // namespace usher::server

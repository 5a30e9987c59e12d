#pragma once

#include <cstddef>
#include <deque>
#include <map>

#include "persistence/journal/journal_reader.hpp"

namespace usher::server {

// Where in the journal recent pages of events ended. Without such a bookmark, finding a decision
// means reading its segment from the start. A bookmark is a few words and holds no file open, so
// there can be one for each of many consumers.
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

// Reads whatever is readable in a damaged journal. Unlike JournalReader it steps over damage and
// missing segments, so what it finds may have gaps.
#pragma once

#include <functional>

#include "persistence/journal/journal_reader.hpp"

namespace usher::persistence {

struct Salvaged {
  Append decisions;
  // A frame since the last append did not chain to its neighbour: the files come from different
  // copies of the store.
  bool diverges = false;
};

struct SalvageEnd {
  // The journal certainly went this far.
  Sequence reached = 0;
  // Only zeros follow the last good frame, and nothing says that there were more.
  bool is_clean = false;
};

// Gives `use` every whole append, in the order of the files, and changes nothing. A block that the
// device cannot read counts as damage. It is an error if a file cannot be opened, or is sound but
// of another store or version.
Result<SalvageEnd> salvage_journal(Disk& disk, const StoreIdentity& store,
                                   const std::function<void(const Salvaged&)>& use);

}  // namespace usher::persistence

// What goes into an archive file. These walk whole showings, so never call them on a live state.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/sequence.hpp"
#include "schemas/messages.hpp"

namespace usher::engine {

struct State;

using WriteArchivePage = std::function<Result<void>(msg::ArchivePage)>;

struct FrozenShowing {
  std::string name;
  Sequence archive = 0;
  // Its file was durable, so its orders may be gone.
  bool filed = false;
};

std::vector<FrozenShowing> frozen_showings(const State& state);

// Gives `write` the pages of a showing that is frozen and not filed, and stops at its first error.
Result<void> save_archive(const State& state, const FrozenShowing& showing,
                          const WriteArchivePage& write);

//  The filings whose files alone hold their payments and seats, those
// that wait for their files, and the pages of one that waits.
std::vector<Sequence> written_filings(const State& state);
std::vector<Sequence> unwritten_filings(const State& state);
Result<void> save_filing(const State& state, Sequence archive, const WriteArchivePage& write);

}  // namespace usher::engine

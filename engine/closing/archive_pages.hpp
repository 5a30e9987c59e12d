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

struct FrozenShowing {
  std::string name;
  Sequence archive = 0;
  // Its file was durable, so its orders may be gone.
  bool filed = false;
};

std::vector<FrozenShowing> frozen_showings(const State& state);

// Gives `write` the pages of a showing that is frozen and not filed, and stops at its first error.
Result<void> save_archive(const State& state, const FrozenShowing& showing,
                          const std::function<Result<void>(msg::ArchivePage)>& write);

}  // namespace usher::engine

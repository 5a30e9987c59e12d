// When each hall is in use, to find a clash without a walk over its showings.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "engine/types.hpp"

namespace usher::engine {

// One showing's use of a hall. It ends after it starts.
struct HallUse {
  Name venue;
  Name hall;
  Name showing;
  Instant starts_at;
  Instant ends_at;
  std::optional<Duration> turnaround;
};

class HallSchedule {
 public:
  using IsIgnored = std::function<bool(const Name& showing)>;
  void add(const HallUse& use);
  // Takes what was added. Does nothing if that has been removed.
  void remove(const HallUse& use);
  // Another showing that is nearer to this one than the turnaround of either, if there is any.
  const Name* find_clash(const HallUse& use, const IsIgnored& is_ignored = {}) const;
  // Gives `use` the latest showing of each hall from that venue and hall on, until it says false.
  void for_each_latest(const std::pair<Name, Name>& first,
                       const std::function<bool(const Name& showing)>& use) const;

 private:
  // Named half-open spans of time, which may overlap one another.
  class Spans {
   public:
    void add(const Name& name, Instant from, Instant to);
    void remove(const Name& name, Instant from, Instant to);
    const Name* find_overlap(const IsIgnored& is_ignored, Instant from, Instant to) const;
    // By start and then by name. There must be one.
    const Name& latest() const;
    bool empty() const { return by_length_.empty(); }

   private:
    using Edges = std::set<std::pair<Instant, Name>>;
    struct Alike {
      Edges starts;
      Edges ends;
    };
    // By length, rounded down to a power of two: fewer than 64 entries.
    std::map<Duration, Alike> by_length_;
  };

  struct Hall {
    Spans showings;
    Spans kept_clear;  // showings that have a turnaround, widened by it
  };

  std::map<std::pair<Name, Name>, Hall> halls_;
};

}  // namespace usher::engine

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// The directory as the engine's thread sees it. A call that has no answer yet refuses the request,
// which changes nothing. The request is kept while the directory stage makes the call, and is then
// decided again from the start, against the state of that time. Later requests of its line are kept
// behind it, and all other lines go on.
//
// A late answer is as good as a prompt one: a claim is for good, and the shards are counted after
// the request came. An answer serves only the request that asked.
class DeferredRequests final : public ShardDirectory {
 public:
  // The pipeline must outlive it.
  explicit DeferredRequests(Pipeline& pipeline);

  engine::Checked<void> claim(std::string_view venue,
                              std::span<const engine::Name> showings) override;
  engine::Checked<std::vector<std::string>> claim_names(
      engine::NameKind kind, std::span<const std::string> names) override;
  engine::Checked<void> check_nowhere_else(std::uint32_t shards_asked) override;
  engine::Checked<msg::ShardMap> place_venue(const msg::PlaceVenue& request) override;

  // The request that was just run lacked an answer, so its refusal must not be sent.
  bool has_question() const { return question_.has_value(); }
  // Whether a slot from the ring has an earlier request of its line to wait for.
  bool is_behind(const gateway::RequestSlot& slot) const {
    return !lines_.empty() && line_of(slot).has_value();
  }
  // Moves a slot from the ring for which either of those holds. False if there is no room.
  bool keep(gateway::RequestSlot& slot);
  // Why keep() failed.
  msg::Refusal refusal() const;

  bool can_resume() const { return !ready_.empty() || answered_.available() > 0; }
  // Gives one kept slot to `run`. Lines take turns.
  void resume(auto&& run) {
    run(begin_turn());
    end_turn();
  }

  // Hands over the calls. True if the directory stage should be woken.
  bool publish() { return placed_.publish(); }

 private:
  // It is in `ready_`, or else has one call in the ring.
  struct Line {
    std::deque<gateway::RequestSlot> slots;
    // For the first slot.
    std::vector<DirectoryCall> answered;
  };

  template <class Call>
  std::invoke_result_t<Call, ShardDirectory&> ask(std::vector<std::string> question, Call call);
  void place_question(std::uint16_t line);
  std::optional<std::uint16_t> line_of(const gateway::RequestSlot& slot) const;
  const gateway::RequestSlot& begin_turn();
  void end_turn();

  const PipelineLimits& limits_;
  DirectoryRing::Cursor placed_;
  DirectoryRing::Cursor answered_;
  std::map<std::uint16_t, Line> lines_;
  std::deque<std::uint16_t> ready_;
  // Of the slots in all lines.
  std::size_t bytes_ = 0;
  // Set during a turn.
  Line* running_ = nullptr;
  std::optional<DirectoryCall> question_;
};

}  // namespace usher::server

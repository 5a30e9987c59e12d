#include "server/pipeline/deferred_requests.hpp"

#include <algorithm>
#include <utility>

namespace usher::server {
namespace {

// A notice has no frame.
std::size_t kept_bytes_of(const gateway::RequestSlot& slot) {
  const bool is_notice = slot.kind == gateway::RequestSlot::Kind::hang_up;
  return sizeof slot + (is_notice ? 0 : slot.frame().size());
}

}  // namespace

DeferredRequests::DeferredRequests(Pipeline& pipeline)
    : limits_(pipeline.limits),
      placed_(pipeline.directory_calls, 0),
      answered_(pipeline.directory_calls, 2) {}

template <class Call>
std::invoke_result_t<Call, ShardDirectory&> DeferredRequests::ask(std::vector<std::string> question,
                                                                  Call call) {
  if (running_ != nullptr) {
    const auto known = std::ranges::find(running_->answered, question, &DirectoryCall::question);
    if (known != running_->answered.end()) {
      return std::get<std::invoke_result_t<Call, ShardDirectory&>>(known->answer);
    }
  }
  DirectoryCall& asked = question_.emplace();
  asked.question = std::move(question);
  asked.make = std::move(call);
  return engine::Refused(msg::Status::busy);
}

engine::Checked<void> DeferredRequests::claim(std::string_view venue,
                                              std::span<const engine::Name> showings) {
  std::vector<std::string> question{"claim", std::string(venue)};
  for (const engine::Name& showing : showings) question.emplace_back(showing.view());
  return ask(std::move(question),
             [venue = std::string(venue),
              names = std::vector<engine::Name>(showings.begin(), showings.end())](
                 ShardDirectory& directory) { return directory.claim(venue, names); });
}

engine::Checked<std::vector<std::string>> DeferredRequests::claim_names(
    engine::NameKind kind, std::span<const std::string> names) {
  std::vector<std::string> question{"claim_names", std::to_string(static_cast<int>(kind))};
  question.insert(question.end(), names.begin(), names.end());
  return ask(std::move(question),
             [kind, own = std::vector<std::string>(names.begin(), names.end())](
                 ShardDirectory& directory) { return directory.claim_names(kind, own); });
}

engine::Checked<void> DeferredRequests::check_nowhere_else(std::uint32_t shards_asked) {
  return ask({"check_nowhere_else", std::to_string(shards_asked)},
             [=](ShardDirectory& directory) { return directory.check_nowhere_else(shards_asked); });
}

engine::Checked<msg::ShardMap> DeferredRequests::place_venue(const msg::PlaceVenue& request) {
  return ask({"place_venue", request.venue, request.shard},
             [request](ShardDirectory& directory) { return directory.place_venue(request); });
}

std::optional<std::uint16_t> DeferredRequests::line_of(const gateway::RequestSlot& slot) const {
  if (slot.kind != gateway::RequestSlot::Kind::hang_up) {
    return lines_.contains(slot.line) ? std::optional(slot.line) : std::nullopt;
  }
  // A notice names only its connection.
  for (const auto& [number, line] : lines_) {
    if (std::ranges::count(line.slots, slot.connection, &gateway::RequestSlot::connection) > 0)
      return number;
  }
  return std::nullopt;
}

bool DeferredRequests::keep(gateway::RequestSlot& slot) {
  const bool is_full = bytes_ >= limits_.deferred_bytes ||
                       (has_question() && lines_.size() == limits_.directory_calls);
  // A notice cannot be refused, and there is at most one for each request.
  if (is_full && slot.kind != gateway::RequestSlot::Kind::hang_up) {
    question_.reset();
    return false;
  }
  const std::uint16_t line = line_of(slot).value_or(slot.line);
  bytes_ += kept_bytes_of(slot);
  lines_[line].slots.push_back(std::move(slot));
  if (has_question()) place_question(line);
  return true;
}

msg::Refusal DeferredRequests::refusal() const {
  const bool by_bytes = bytes_ >= limits_.deferred_bytes;
  return {.message = "too many requests are waiting for etcd",
          .limit = by_bytes ? "deferred_bytes" : "directory_calls",
          .allowed = by_bytes ? limits_.deferred_bytes : limits_.directory_calls};
}

void DeferredRequests::place_question(std::uint16_t line) {
  USHER_CHECK(question_.has_value() && placed_.available() > 0);
  placed_[0] = *std::exchange(question_, std::nullopt);
  placed_[0].line = line;
  placed_.advance();
}

const gateway::RequestSlot& DeferredRequests::begin_turn() {
  for (; answered_.available() > 0; answered_.advance()) {
    ready_.push_back(answered_[0].line);
    lines_.at(ready_.back()).answered.push_back(std::exchange(answered_[0], {}));
  }
  answered_.publish();
  running_ = &lines_.at(ready_.front());
  return running_->slots.front();
}

void DeferredRequests::end_turn() {
  Line& line = *std::exchange(running_, nullptr);
  const std::uint16_t number = ready_.front();
  ready_.pop_front();
  if (has_question()) return place_question(number);
  bytes_ -= kept_bytes_of(line.slots.front());
  line.slots.pop_front();
  line.answered.clear();
  if (line.slots.empty()) {
    lines_.erase(number);
  } else {
    ready_.push_back(number);
  }
}

}  // namespace usher::server

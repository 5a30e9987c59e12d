#include "tests/simulation/consumer.hpp"

#include "schemas/cpp/event_cursor.hpp"

namespace usher::simulation {
namespace {

constexpr std::uint64_t kPageRequest = 2;

Sequence sequence_in(const std::string& cursor) {
  return msg::parse_event_cursor(cursor).value_or(msg::EventCursor{}).sequence;
}

}  // namespace

Sequence Consumer::reached() const { return sequence_in(cursor_); }

void Consumer::exchange(gateway::Gateway& gateway) {
  if (link_ && (link_->closed() || link_->saw_end() || machine_.one_in(200))) {
    gateway.on_broken(std::exchange(link_, nullptr)->id());
  }
  if (!link_) {
    link_ = testing::FakeClient::connect(gateway);
    link_->say_hello();
    has_asked_ = false;
  }
  if (!std::exchange(has_asked_, true)) {
    link_->send(kPageRequest,
                msg::ReadEvents{.after = cursor_,
                                .limit = static_cast<std::uint32_t>(machine_.random.below(5)),
                                .wait_ms = machine_.one_in(2) ? 1000 : 0});
  }
  link_->pump();
  for (const msg::Reply& reply : link_->take_replies()) receive(reply);
}

void Consumer::on_crash() {
  if (!link_) return;
  for (const msg::Reply& reply : std::exchange(link_, nullptr)->take_replies()) receive(reply);
}

void Consumer::receive(const msg::Reply& reply) {
  if (reply.id != kPageRequest) return;
  has_asked_ = false;
  if (const auto* page = std::get_if<msg::EventPage>(&reply.body)) {
    // With no cursor, it starts wherever the kept history does.
    const Sequence last = sequence_in(page->next);
    const Sequence start = page->events.empty() ? last : page->events.front().sequence - 1;
    machine_.referee.on_events_read(cursor_.empty() ? start : reached(), last, page->events);
    machine_.tally["events read"] += page->events.size();
    cursor_ = page->next;
  } else if (reply.status == msg::Status::history_gone) {
    ++machine_.tally["cursors outlived by the history"];
    cursor_.clear();
  } else {
    machine_.referee.fail(
        {"a consumer was refused: " + std::get<msg::Refusal>(reply.body).message});
  }
}

}  // namespace usher::simulation

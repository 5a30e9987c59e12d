#include "engine/events/events.hpp"

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine {

struct EventReader::Record {
  Reader reader;
  Decision decision;
  Instant at;
};

EventReader::EventReader(ByteView records)
    : record_(std::make_unique<Record>(Record{Reader(records)})) {}
EventReader::~EventReader() = default;

Result<Instant> EventReader::next() {
  Result<Instant> at = read_record(record_->reader, record_->decision);
  if (at) record_->at = *at;
  return at;
}

std::optional<msg::Event> EventReader::event() const {
  const auto complete = [&](const auto& decision) {
    std::optional<msg::Event> event = event_of(decision);
    if (!event) return event;
    event->decided_at = to_ms(record_->at);
    if constexpr (requires { decision.by; }) event->by = decision.by.view();
    return event;
  };
  return std::visit(complete, record_->decision);
}

std::size_t EventReader::unread_bytes() const { return record_->reader.unread().size(); }

}  // namespace usher::engine

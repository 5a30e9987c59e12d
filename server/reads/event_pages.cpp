// Pages of events, read from the journal.

#include <algorithm>

#include <fmt/format.h>

#include "engine/access/filters.hpp"
#include "engine/events/events.hpp"
#include "schemas/cpp/event_cursor.hpp"
#include "server/feeds/event_polls.hpp"
#include "server/reads/reader_stage.hpp"

namespace usher::server {
namespace {

using persistence::JournalReader;

ReadRefusal start_afresh(msg::Status status, std::string_view why) {
  return {status, fmt::format("{}; `usher report orders` exports the orders as they now stand, "
                              "with a cursor to go on from",
                              why)};
}

ReadRefusal rewound(Sequence sequence) {
  return start_afresh(msg::Status::history_rewound,
                      fmt::format("the cursor stands for a decision {} that this store does not "
                                  "have: its folder went back to an earlier copy, which has undone "
                                  "events that were read",
                                  sequence));
}

Read<msg::EventCursor> check_cursor(const Folder& folder, std::string_view text, Sequence durable) {
  const std::optional<msg::EventCursor> cursor = msg::parse_event_cursor(text);
  if (!cursor) {
    return ReadRefusal(msg::Status::invalid_request,
                       "that is not an event cursor: give an event's whole `cursor`, or a page's "
                       "`next`");
  }
  if (!cursor->is_of(folder.store.id)) {
    return start_afresh(
        msg::Status::foreign_cursor,
        "the cursor comes from another store: check the server's address, unless its "
        "folder was restored from a backup or repaired, which makes a new store");
  }
  if (cursor->sequence > durable) return rewound(cursor->sequence);
  return *cursor;
}

// A page in the making. It begins with the cursor's own decision, to see that it is still the same.
class EventPageReader {
 public:
  EventPageReader(Folder& folder, const FolderScope& scope, const msg::EventCursor& after,
                  std::size_t limit, Sequence durable)
      : folder_(folder),
        scope_(scope),
        after_(after),
        reached_(after),
        limit_(limit),
        durable_(durable) {}

  Read<msg::EventPage> read(JournalReader& journal) && {
    std::optional<persistence::JournalPosition> bookmark;
    while (!is_full()) {
      USHER_TRY_LET(append, journal.next(durable_));
      if (!append) break;
      bookmark = journal.before_append();
      USHER_TRY(take(*append));
    }
    if (bookmark) folder_.bookmarks.add(*bookmark);
    page_.next = msg::event_cursor(folder_.store.id, reached_.sequence, reached_.made_by);
    page_.behind = durable_ - std::min(durable_, reached_.sequence);
    return std::move(page_);
  }

 private:
  // An event takes a few times the bytes of its record.
  bool is_full() const {
    return page_.events.size() >= limit_ || record_bytes_ > folder_.answer_bytes / 2;
  }

  bool confine(msg::Event& event) const {
    return engine::confine_event(scope_.venues, event, [this](std::string_view showing) {
      return scope_.showings->venue_of(showing);
    });
  }

  Read<void> take(const persistence::Append& append) {
    engine::EventReader records(append.records);
    const Sequence last = std::min(append.last, durable_);
    for (Sequence sequence = append.first; sequence <= last && !is_full(); ++sequence) {
      const std::size_t unread_bytes = records.unread_bytes();
      const Result<Instant> at = records.next();
      if (!at) return Error{fmt::format("decision {}: {}", sequence, at.error().message)};
      if (sequence == after_.sequence && *at > after_.made_by) return rewound(sequence);
      if (sequence < after_.sequence) continue;
      reached_ = {.sequence = sequence, .made_by = *at};
      if (sequence == after_.sequence) continue;

      record_bytes_ += unread_bytes - records.unread_bytes();
      if (std::optional<msg::Event> event = records.event(); event && confine(*event)) {
        event->sequence = sequence;
        event->cursor = msg::event_cursor(folder_.store.id, sequence, *at);
        page_.events.push_back(*std::move(event));
      }
    }
    return {};
  }

  Folder& folder_;
  const FolderScope& scope_;
  const msg::EventCursor after_;
  msg::EventCursor reached_;
  const std::size_t limit_;
  const Sequence durable_;
  std::size_t record_bytes_ = 0;
  msg::EventPage page_;
};

}  // namespace

Read<msg::EventPage> read_folder(Folder& folder, const msg::ReadEvents& request,
                                 const FolderScope& scope) {
  const Sequence durable = std::min<Sequence>(
      folder.durable, scope.venues.is_limited() ? scope.known_through : UINT64_MAX);
  msg::EventCursor after;
  if (!request.after.empty()) {
    USHER_TRY_LET(cursor, check_cursor(folder, request.after, durable));
    after = cursor;
  }
  const auto read_from = [&](Result<JournalReader> journal) -> Read<msg::EventPage> {
    USHER_TRY(journal);
    return EventPageReader(folder, scope, after, page_limit(request), durable).read(*journal);
  };
  const auto failed = [](const Read<msg::EventPage>& page) {
    return !page && page.error().status == msg::Status::internal_error;
  };

  if (const persistence::JournalPosition* bookmark = folder.bookmarks.before(after.sequence)) {
    auto page =
        read_from(JournalReader::resume(folder.disk, folder.store, *bookmark, after.sequence));
    // The bookmark may lie in a segment that has since been removed.
    if (!failed(page)) return page;
  }
  USHER_TRY_LET(oldest, persistence::oldest_decision(folder.disk, folder.store));
  const auto is_gone = [&](Sequence kept) {
    return !request.after.empty() && after.sequence + 1 < kept;
  };
  const auto gone = [&](Sequence kept) {
    return start_afresh(msg::Status::history_gone,
                        fmt::format("the cursor stands for decision {}, and the kept history "
                                    "begins with {}",
                                    after.sequence, kept));
  };
  if (is_gone(oldest)) return gone(oldest);
  if (request.after.empty()) after = {.sequence = oldest - 1, .made_by = kMaxInstant};
  auto page =
      read_from(JournalReader::open(folder.disk, folder.store, std::max(after.sequence, oldest)));
  if (!failed(page)) return page;
  // Segments were perhaps removed during the read.
  const auto kept = persistence::oldest_decision(folder.disk, folder.store);
  if (!kept || *kept == oldest) return page;
  if (is_gone(*kept)) return gone(*kept);
  return ReadRefusal(msg::Status::busy, "old history was removed during the read; ask again");
}

}  // namespace usher::server

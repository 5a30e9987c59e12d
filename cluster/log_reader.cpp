#include "cluster/log_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usher::cluster {

void LogReader::skip_to(Sequence last) {
  last_ = last;
  partial_ = {};
  next_part_ = 0;
}

KeyStep LogReader::next_page() const {
  return KeyStep::get(
      next_part_ == 0 ? keys_.entry(last_ + 1) : keys_.entry(partial_.last, next_part_),
      end_of(keys_.log()), page_entries_);
}

void LogReader::fit_pages(bool was_read) {
  page_entries_ = std::clamp<std::int64_t>(was_read ? page_entries_ + 1 : page_entries_ / 2, 1,
                                           kMostPageEntries);
}

Result<bool> LogReader::take(const std::vector<StoredKey>& page, Sequence head,
                             std::deque<server::CommittedRun>& runs) {
  constexpr std::size_t kRunBytes = std::size_t{128} << 10;
  bool took_any = false;
  for (const StoredKey& stored : page) {
    const std::optional<LogEntry> entry = decode_entry(stored.value);
    if (!entry || stored.key != keys_.entry(entry->last, entry->part) || entry->first <= last_) {
      return Error{
          fmt::format("{} in etcd is damaged, or does not follow decision {}", stored.key, last_)};
    }
    if (entry->last > head || entry->first != last_ + 1 || entry->part != next_part_) break;
    took_any = true;
    partial_.first = entry->first;
    partial_.last = entry->last;
    append(partial_.records, entry->records);
    if (++next_part_ < entry->parts) continue;
    if (runs.empty() || runs.back().records.size() >= kRunBytes) {
      runs.push_back(std::move(partial_));
    } else {
      runs.back().last = partial_.last;
      append(runs.back().records, partial_.records);
    }
    skip_to(entry->last);
  }
  return took_any || last_ == head;
}

}  // namespace usher::cluster

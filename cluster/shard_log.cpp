#include "cluster/shard_log.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "server/logging.hpp"

namespace usher::cluster {
namespace {

constexpr const char* kOwnerIsAnother = "its lease has ended, or another engine has the shard";

// One value of the log. A commit that is too large for one request has several.
struct LogEntry {
  Sequence first = 0;
  Sequence last = 0;
  std::uint32_t part = 0;
  std::uint32_t parts = 1;
  ByteView records;
};

struct EntryHeader {
  Sequence first;
  Sequence last;
  std::uint32_t part;
  std::uint32_t parts;
  std::uint64_t checksum;  // of the fields before it, seeded with that of the records
};

std::string encode_entry(const LogEntry& entry) {
  EntryHeader header{entry.first, entry.last, entry.part, entry.parts};
  header.checksum = persistence::header_checksum(header, persistence::checksum(entry.records));
  return std::string(text_of(persistence::raw_bytes(header))).append(text_of(entry.records));
}

// The result points into the value. Empty if that is damaged.
std::optional<LogEntry> decode_entry(std::string_view value) {
  const auto header = persistence::from_raw_bytes<EntryHeader>(bytes_of(value));
  if (!header) return std::nullopt;
  const ByteView records = bytes_of(value).subspan(sizeof *header);
  if (header->checksum != persistence::header_checksum(*header, persistence::checksum(records))) {
    return std::nullopt;
  }
  return LogEntry{header->first, header->last, header->part, header->parts, records};
}

}  // namespace

SharedLog::SharedLog(std::unique_ptr<persistence::Log> local, std::unique_ptr<Etcd> etcd, Keys keys,
                     const ClusterSettings& settings, server::Replica& replica, Clock& clock)
    : local_(std::move(local)),
      etcd_(std::move(etcd)),
      keys_(std::move(keys)),
      patience_(settings.patience()),
      part_bytes_(settings.part_bytes),
      replica_(replica),
      clock_(clock) {}

auto SharedLog::on_disk(auto&& call) {
  on_disk_since_ = clock_.boot();
  auto result = call();
  on_disk_since_ = std::chrono::nanoseconds(0);
  server::die_if_disk_failed(result);
  return result;
}

std::chrono::nanoseconds SharedLog::disk_stall() const {
  const std::chrono::nanoseconds since = on_disk_since_;
  return since.count() == 0 ? since : clock_.boot() - since;
}

Result<void> SharedLog::begin_append(Sequence first, Sequence last, ByteView records) {
  if (const std::string owner = owner_.get(); !owner.empty()) {
    USHER_TRY(replicate(owner, first, last, records));
  }
  return on_disk([&] { return local_->begin_append(first, last, records); });
}

Result<bool> SharedLog::poll() {
  return on_disk([&] { return local_->poll(); });
}

Result<void> SharedLog::seal() {
  return on_disk([&] { return local_->seal(); });
}

Result<void> SharedLog::confirm() {
  const std::string owner = owner_.get();
  if (owner.empty()) return {};
  USHER_TRY_LET(done,
                insist({.expect = {{keys_.owner(), owner}}, .then = {KeyStep::get(keys_.head())}}));
  // An engine that has just handed over owes only refusals that send its clients elsewhere.
  if (done.held || owner_.get().empty()) return {};
  return Error{kOwnerIsAnother};
}

// Parts count for nothing until the last has moved the head, and the next owner erases them.
Result<void> SharedLog::replicate(const std::string& owner, Sequence first, Sequence last,
                                  ByteView records) {
  const std::string new_head = std::to_string(last);
  LogEntry entry{first, last};
  entry.parts = static_cast<std::uint32_t>((records.size() + part_bytes_ - 1) / part_bytes_);
  for (; entry.part < entry.parts; ++entry.part) {
    const ByteView rest = records.subspan(entry.part * part_bytes_);
    entry.records = rest.first(std::min(rest.size(), part_bytes_));
    Transaction append{
        .expect = {{keys_.owner(), owner}, {keys_.head(), std::to_string(first - 1)}},
        .otherwise = {KeyStep::get(keys_.owner()), KeyStep::get(keys_.head())}};
    append.then.push_back(KeyStep::put(keys_.entry(entry.last, entry.part), encode_entry(entry)));
    if (entry.part + 1 == entry.parts) append.then.push_back(KeyStep::put(keys_.head(), new_head));
    USHER_TRY_LET(done, insist(append));
    // Only the owner moves the head, so an attempt that seemed to fail has been committed.
    if (!done.held && (done.value(0) != owner || done.value(1) != new_head)) {
      return Error{kOwnerIsAnother};
    }
  }
  return {};
}

Result<Transacted> SharedLog::insist(const Transaction& transaction) {
  constexpr Duration kPause{20};
  const auto give_up_at = clock_.boot() + patience_;
  while (true) {
    auto done = etcd_->transact(transaction);
    if (done || replica_.deposed || clock_.boot() >= give_up_at) return done;
    clock_.sleep_for(kPause);
  }
}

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

// So that a third engine, a little behind the other two, need not turn to a peer.
Sequence Trimmer::old_enough(Sequence durable, std::chrono::nanoseconds now) {
  recent_.emplace_back(now, durable);
  for (; now - recent_.front().first >= std::chrono::seconds(5); recent_.pop_front()) {
    aged_ = recent_.front().second;
  }
  return aged_;
}

Result<void> Trimmer::step(Etcd& etcd, const std::string& owner, Sequence durable,
                           std::chrono::nanoseconds now) {
  constexpr std::size_t kEnginesListed = 16;
  USHER_TRY_LET(listed, etcd.transact({.then = {get_all(keys_.engines())}}));
  std::vector<std::pair<Sequence, std::string>> engines;
  for (const StoredKey& engine : listed.found[0]) {
    engines.emplace_back(number_in(engine.value), engine.key);
  }
  std::ranges::sort(engines, std::greater());
  const Sequence floor =
      std::min(old_enough(durable, now), engines.size() < 2 ? 0 : engines[1].first);

  // Each word of the leader's time leaves a revision behind, so an idle shard compacts too.
  if (floor > trimmed_ || now - compacted_at_ >= std::chrono::minutes(1)) {
    Transaction trim{.expect = {{keys_.owner(), owner}},
                     .then = {KeyStep::erase(keys_.log(), keys_.entry(floor + 1))}};
    // Folders that were thrown away leave their keys behind.
    if (engines.size() > kEnginesListed) trim.then.push_back(KeyStep::erase(engines.back().second));
    USHER_TRY_LET(done, etcd.transact(trim));
    USHER_TRY(etcd.compact(done.revision));
    trimmed_ = floor;
    compacted_at_ = now;
  }
  return {};
}

}  // namespace usher::cluster

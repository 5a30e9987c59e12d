#pragma once

#include <deque>
#include <vector>

#include "cluster/etcd/transaction.hpp"
#include "cluster/keys.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// Turns the entries of a shard's log, a page at a time, into runs of whole commits.
class LogReader {
 public:
  // `last` is the last decision that the engine has.
  LogReader(Keys keys, Sequence last) : keys_(std::move(keys)), last_(last) {}

  Sequence last() const { return last_; }
  // Goes on after decisions that came another way.
  void skip_to(Sequence last);

  // Read it in one transaction with the head.
  KeyStep next_page() const;
  // On a slow link a large page would time out for ever.
  void fit_pages(bool was_read);

  // Adds to `runs`. False if what comes next has been trimmed. An error is damage.
  Result<bool> take(const std::vector<StoredKey>& page, Sequence head,
                    std::deque<server::CommittedRun>& runs);

 private:
  static constexpr std::int64_t kMostPageEntries = 64;

  Keys keys_;
  std::int64_t page_entries_ = kMostPageEntries;
  Sequence last_;
  // The parts so far of a commit that has more.
  server::CommittedRun partial_;
  std::uint32_t next_part_ = 0;
};

}  // namespace usher::cluster

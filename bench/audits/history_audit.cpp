#include "bench/audits/history_audit.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include <fmt/format.h>

namespace usher::bench {
namespace {

class HistoryAudit {
 public:
  HistoryAudit(const ReplyLog& ledger, Instant end_of_run, Violations& violations)
      : ledger_(ledger),
        sale_(ledger.sale()),
        entries_(ledger.entries()),
        end_of_run_(end_of_run),
        violations_(violations) {}

  void run() {
    group_grants_by_pair();
    for (Pair pair = 0; pair < sale_.pairs(); ++pair) check_holders(pair);
    for (OrderNumber order = 0; order < entries_.size(); ++order) check_answers(order);
  }

 private:
  // A counting sort, since there are millions.
  void group_grants_by_pair() {
    starts_.assign(sale_.pairs() + 1, 0);
    for (const Entry& entry : entries_) starts_[entry.pair] += entry.granted() ? 1 : 0;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    grants_.resize(starts_.back());
    for (auto order = static_cast<OrderNumber>(entries_.size()); order-- > 0;) {
      if (entries_[order].granted()) grants_[--starts_[entries_[order].pair]] = order;
    }
  }

  std::span<OrderNumber> grants_of(Pair pair) {
    return std::span(grants_).subspan(starts_[pair], starts_[pair + 1] - starts_[pair]);
  }

  void check_holders(Pair pair) {
    const std::span<OrderNumber> orders = grants_of(pair);
    // Within a millisecond a pair changes hands only by a release, which follows the lock's reply.
    std::sort(orders.begin(), orders.end(), [&](OrderNumber left, OrderNumber right) {
      return std::tie(entries_[left].created_at, entries_[left].answered) <
             std::tie(entries_[right].created_at, entries_[right].answered);
    });
    const OrderNumber* sold = nullptr;
    for (std::size_t at = 0; at < orders.size(); ++at) {
      const Entry& entry = entries_[orders[at]];
      if (at > 0 && !could_have_ended(entries_[orders[at - 1]], entry.answered, entry.created_at)) {
        report_double(orders[at - 1], orders[at], "locked by");
      } else if (sold != nullptr && !could_precede_sale(entry, entries_[*sold])) {
        report_double(*sold, orders[at], "sold to");
      }
      if (sold == nullptr && entry.is(msg::OrderState::sold)) sold = &orders[at];
    }
  }

  static bool could_have_ended(const Entry& lock, Step step, Instant time) {
    return lock.release_sent < step || lock.expires_at <= time;
  }

  // A late payment takes its seats again, so a younger lock may have come and gone before it.
  bool could_precede_sale(const Entry& lock, const Entry& sale) const {
    return !lock.is(msg::OrderState::sold) && lock.sent < sale.closed &&
           could_have_ended(lock, sale.closed, ledger_.latest_time(sale.closed, end_of_run_));
  }

  void report_double(OrderNumber first, OrderNumber second, std::string_view how) {
    violations_.add([&] {
      return fmt::format("{} were granted to order {} at {}, while {} order {}",
                         sale_.describe(entries_[second].pair), to_string(sale_.order_id(second)),
                         format_instant(entries_[second].created_at), how,
                         to_string(sale_.order_id(first)));
    });
  }

  void check_answers(OrderNumber order) {
    const Entry& entry = entries_[order];
    const auto report = [&](std::string_view what) {
      violations_.add([&] {
        return fmt::format("order {} for {} {}", to_string(sale_.order_id(order)),
                           sale_.describe(entry.pair), what);
      });
    };
    if (entry.misdescribed) report("was answered with another id, buyer, seat or price");
    if (entry.status == msg::Status::seat_taken && !could_have_been_taken(entry)) {
      report("was refused as seat_taken while they were free");
    }
    if ((entry.denied || entry.is(msg::OrderState::expired)) &&
        entry.expires_at > ledger_.latest_time(entry.closed, end_of_run_)) {
      report("was treated as over before its deadline");
    }
    if (entry.is(msg::OrderState::released) && entry.release_sent == kNever) {
      report("was released without being asked");
    }
  }

  bool could_have_been_taken(const Entry& refusal) {
    const Instant not_before = ledger_.earliest_time(refusal.sent);
    const std::span<OrderNumber> orders = grants_of(refusal.pair);
    return std::any_of(orders.rbegin(), orders.rend(), [&](OrderNumber order) {
      const Entry& lock = entries_[order];
      if (lock.sent > refusal.answered) return false;
      if (lock.is(msg::OrderState::sold)) return true;
      return lock.closed > refusal.sent && (lock.deadline_unsure || lock.expires_at >= not_before);
    });
  }

  const ReplyLog& ledger_;
  const Sale& sale_;
  const std::vector<Entry>& entries_;
  Instant end_of_run_;
  Violations& violations_;
  // The granted orders of a pair are grants_[starts_[pair], starts_[pair + 1]).
  std::vector<std::uint32_t> starts_;
  std::vector<OrderNumber> grants_;
};

}  // namespace

void audit_history(const ReplyLog& ledger, Instant end_of_run, Violations& violations) {
  HistoryAudit(ledger, end_of_run, violations).run();
}

}  // namespace usher::bench

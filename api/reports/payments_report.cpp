#include <array>
#include <map>
#include <tuple>

#include "api/reports/report.hpp"
#include "api/requests.hpp"
#include "api/zoned_time.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

enum class MovementKind : std::uint8_t { payment, refund_made, refund_settled };
constexpr std::array<std::string_view, 3> kMovementNames{"payment", "refund_made",
                                                         "refund_settled"};

struct Movement {
  Uuid order;
  Amount amount;
  std::string currency;
  std::string_view reason;
  // The first three are the payment's, and empty for a refund.
  std::string method;
  std::string provider;
  std::string till;
  std::string by;
  std::string settled_by;
  std::string venue;
};

// What happened to money in one day. A fact that is both in memory and in an archive counts once.
class DayBook {
 public:
  explicit DayBook(const Day& day) : day_(day) {}

  void add(const msg::Payment& payment) {
    note({payment.received_at, MovementKind::payment, payment.payment, {}},
         {payment.order,
          {payment.amount},
          payment.currency,
          payment.accepted ? "" : "unmatched",
          payment.method,
          payment.provider,
          payment.till,
          payment.by,
          {},
          payment.venue});
    for (const msg::Refund& refund : payment.refunds) add(refund);
  }

  void add(const msg::Refund& refund) {
    if (refund.amount == 0) return;
    Movement movement{.order = refund.order,
                      .amount = {refund.amount},
                      .currency = refund.currency,
                      .reason = msg::name_of(refund.reason),
                      .by = refund.by,
                      .venue = refund.venue};
    note({refund.created_at, MovementKind::refund_made, refund.payment, refund.refund}, movement);
    // Only here, or settling would change the report of the day on which the refund was made.
    movement.settled_by = refund.settled_by;
    note({refund.settled_at, MovementKind::refund_settled, refund.payment, refund.refund},
         movement);
  }

  // Drops what is of other venues or tills. An empty name keeps all.
  Walked keep_only(client::Client& client, std::string_view venue, std::string_view till) {
    std::map<std::string, bool> is_tills;
    for (auto entry = movements_.begin(); entry != movements_.end();) {
      const auto& [at, kind, reference, refund] = entry->first;
      const Movement& movement = entry->second;
      bool stays = venue.empty() || movement.venue == venue;
      if (stays && !till.empty()) {
        const auto [known, is_new] = is_tills.try_emplace(reference, movement.till == till);
        // The refund of a payment from an earlier day.
        if (is_new && kind != MovementKind::payment) {
          USHER_TRY_LET(payment, client.call(msg::GetPayment{reference}));
          known->second = payment.till == till;
        }
        stays = known->second;
      }
      entry = stays ? std::next(entry) : movements_.erase(entry);
    }
    return {};
  }

  // Returns the totals.
  json::array write(ReportLines& lines, std::string_view zone) const {
    std::map<std::string, std::array<Amount, kMovementNames.size()>> sums;
    for (const auto& [key, movement] : movements_) {
      const auto& [at, kind, payment, refund] = key;
      sums[movement.currency].at(static_cast<std::size_t>(kind)) += movement.amount;
      const Instant time = instant_from_ms(at);
      lines.add(
          {{"occurred_at", lines.is_csv() ? format_zoned_time(time, zone) : format_instant(time)},
           {"kind", kMovementNames.at(static_cast<std::size_t>(kind))},
           {"amount", format_amount(movement.amount, movement.currency)},
           {"currency", movement.currency},
           {"payment", payment},
           {"order", to_string(movement.order)},
           {"refund", refund.is_nil() ? "" : to_string(refund)},
           {"reason", movement.reason},
           {"method", movement.method},
           {"provider", movement.provider},
           {"till", movement.till},
           {"by", movement.by},
           {"settled_by", movement.settled_by}});
    }
    json::array totals;
    for (const auto& [currency, by_kind] : sums) {
      const auto& [received, made, settled] = by_kind;
      totals.push_back(json::object{{"currency", currency},
                                    {"payments", format_amount(received, currency)},
                                    {"refunds_made", format_amount(made, currency)},
                                    {"refunds_settled", format_amount(settled, currency)},
                                    {"net", format_amount(received - settled, currency)}});
    }
    return totals;
  }

  // What each till or provider should have taken.
  json::array totals_by_method() const {
    using Source = std::tuple<std::string, std::string, std::string, std::string>;
    std::map<Source, std::pair<std::uint64_t, Amount>> sums;
    for (const auto& [key, one] : movements_) {
      if (std::get<MovementKind>(key) != MovementKind::payment) continue;
      auto& [count, amount] = sums[{one.currency, one.method, one.provider, one.till}];
      ++count;
      amount += one.amount;
    }
    json::array totals;
    for (const auto& [source, sum] : sums) {
      const auto& [currency, method, provider, till] = source;
      totals.push_back(json::object{{"method", method},
                                    {"provider", provider},
                                    {"till", till},
                                    {"count", sum.first},
                                    {"payments", format_amount(sum.second, currency)},
                                    {"currency", currency}});
    }
    return totals;
  }

 private:
  // A time, a kind, a payment's reference and a refund's id.
  using Key = std::tuple<std::int64_t, MovementKind, std::string, Uuid>;

  void note(Key key, const Movement& movement) {
    const Instant at = instant_from_ms(std::get<0>(key));
    if (at >= day_.starts_at && at < day_.ends_at) movements_.emplace(std::move(key), movement);
  }

  Day day_;
  std::map<Key, Movement> movements_;
};

}  // namespace

Response run_report_payments(client::Client& client, const Input& input) {
  const std::string zone = input.text("zone");
  USHER_TRY_LET(day, parse_day(input.text("date"), zone));
  DayBook book(day);
  const auto add_payments = [&](const auto& page) -> Walked {
    for (const msg::Payment& payment : page.payments) book.add(payment);
    return {};
  };
  USHER_TRY(for_each_page(client, msg::ListPayments{to_ms(day.starts_at), to_ms(day.ends_at)},
                          add_payments));
  USHER_TRY(for_each_page(client, msg::ListRefunds{.include_settled = true},
                          [&](const msg::RefundPage& page) {
                            for (const msg::Refund& refund : page.refunds) book.add(refund);
                          }));
  // After what is in memory, so that whatever left it meanwhile is found here.
  const auto add_filings = [&](const msg::FilingPage& page) -> Walked {
    for (const msg::Filing& filing : page.filings) {
      USHER_TRY(filing.archive == 0
                    ? add_payments(filing)
                    : for_each_page(client, msg::ReadArchive{filing.archive}, add_payments));
    }
    return {};
  };
  USHER_TRY(for_each_page(client, msg::ListFilings{to_ms(day.starts_at), to_ms(day.ends_at)},
                          add_filings));
  USHER_TRY(for_each_archive_page(
      client,
      [&](const msg::Showing& showing) { return showing.archived_at >= to_ms(day.starts_at); },
      add_payments));

  USHER_TRY(book.keep_only(client, input.view("venue"), input.view("till")));

  json::object report{{"date", input.text("date")}, {"zone", zone}};
  ReportLines lines(input, {"occurred_at", "kind", "amount", "currency", "payment", "order",
                            "refund", "reason", "method", "provider", "till", "by", "settled_by"});
  json::array totals = book.write(lines, zone);
  std::move(lines).finish("lines", report);
  report["totals"] = std::move(totals);
  report["methods"] = book.totals_by_method();
  return report;
}

}  // namespace usher::api

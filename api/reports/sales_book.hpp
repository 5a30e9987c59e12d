// The arithmetic of the sales report. For one thread.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "api/reports/report.hpp"
#include "base/money.hpp"

namespace usher::api {

// A showing's lines add up to what was paid for its tickets, less what was refunded or went on to
// tickets for another showing.
enum class SalesKind : std::uint8_t {
  tickets,
  vouchers,
  fees,
  adjustments,
  given_back,
  refund_differences
};

struct SalesKey {
  std::string showing;
  SalesKind kind{};
  // These two are set only for tickets.
  std::string category;
  std::string type;
  std::string currency;

  auto operator<=>(const SalesKey&) const = default;
};

struct SalesSums {
  std::uint64_t sold = 0;
  std::uint64_t unpaid = 0;  // of those sold
  std::uint64_t returned = 0;
  std::uint64_t handed_over = 0;
  std::uint64_t given_back = 0;
  Amount takings;

  void add(const SalesSums& other);
};

// Give it each order once, in any order. It fetches plans through the client, which must outlive
// it.
class SalesBook {
 public:
  using Lines = std::map<SalesKey, SalesSums>;

  explicit SalesBook(client::Client& client) : client_(client) {}

  Walked add(const msg::Order& order);
  Result<Lines, Problem> finish() &&;

 private:
  struct Entry;
  // An order, and a ticket of it by its showing, price and adjustments.
  using TicketKey = std::tuple<Uuid, std::string, Amount, Amount>;

  Walked enter(const msg::Order& order);
  Result<std::vector<Entry>, Problem> entries_of(const msg::Order& order);
  void find_discounts(const msg::Order& order, std::vector<Entry>& entries);
  void post(const msg::Order& order, const Entry& entry);

  client::Client& client_;
  Lines lines_;
  // A transfer's order does not say that its tickets had a voucher. So such orders wait until their
  // givers have been entered, which leave the discounts of the tickets that are gone.
  std::vector<msg::Order> received_;
  std::map<TicketKey, Amount> gone_discounts_;
};

}  // namespace usher::api

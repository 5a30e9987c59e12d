// What goes into the file of a filing.

#include <algorithm>
#include <span>
#include <utility>

#include "engine/closing/archive_pages.hpp"
#include "engine/records/encoding.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

// The engine's thread reads a whole page to find one payment.
constexpr std::size_t kPaymentPageBytes = 4096;

Result<void> save_payments(const Ledger& ledger, const Ledger::Arrivals& payments,
                           const WriteArchivePage& write) {
  msg::ArchivePage page;
  for (const auto& [received_at, reference] : payments) {
    const StoredPayment& payment = *ledger.find_payment(reference);
    FiledPayment filed{payment};
    for (const Sequence refund : payment.refunds) {
      filed.refunds.push_back(ledger.refunds().at(refund));
    }
    Writer(page.records).write(filed);
    for (const std::uint64_t key : filed_keys_of(ledger, payment)) page.keys.push_back(key);
    if (!payment.refunds.empty()) page.payments.push_back(ledger.describe(payment));
    if (page.records.size() >= kPaymentPageBytes) USHER_TRY(write(std::exchange(page, {})));
  }
  return page.keys.empty() ? Result<void>() : write(std::move(page));
}

Result<void> save_seats(PlanId plan, std::span<const PlanSeat> seats,
                        const WriteArchivePage& write) {
  for (std::uint32_t number = 0; !seats.empty(); ++number) {
    const std::size_t count = std::min<std::size_t>(seats.size(), kSeatsPerFiledPage);
    msg::ArchivePage page{.keys = {key_of_seats(plan, number)}};
    Writer(page.records).write(seats.first(count));
    USHER_TRY(write(std::move(page)));
    seats = seats.subspan(count);
  }
  return {};
}

}  // namespace

Result<void> save_filing(const State& state, Sequence archive, const WriteArchivePage& write) {
  const Leaving* leaving = state.filings.find_leaving(archive);
  USHER_CHECK(leaving != nullptr && leaving->position >= state.filings.written());
  USHER_TRY(save_payments(state.ledger, leaving->payments, write));
  for (const auto& [plan, seats] : leaving->seats) USHER_TRY(save_seats(plan, seats, write));
  return {};
}

std::vector<Sequence> written_filings(const State& state) {
  std::vector<Sequence> archives;
  for (const StoredFiling& filing : std::span(state.filings.all()).first(state.filings.written())) {
    archives.push_back(filing.archive);
  }
  return archives;
}

std::vector<Sequence> unwritten_filings(const State& state) {
  std::vector<Sequence> archives;
  for (const StoredFiling& filing :
       std::span(state.filings.all()).subspan(state.filings.written())) {
    archives.push_back(filing.archive);
  }
  return archives;
}

}  // namespace usher::engine

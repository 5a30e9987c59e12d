#include "engine/filing/filed_lookup.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "engine/records/encoding.hpp"

namespace usher::engine {
namespace {

Refused refuse_unreadable(const Error& error) {
  return refuse(Status::internal_error, "nothing was done: " + error.message);
}

Checked<std::vector<Bytes>> read_filed(FiledPages* pages, Sequence archive, std::uint64_t key) {
  USHER_CHECK(pages != nullptr);
  auto records = pages->find(archive, key);
  if (!records) return refuse_unreadable(records.error());
  return *std::move(records);
}

Refused refuse_mismatch(Sequence archive) {
  return refuse_unreadable({fmt::format("archive {} does not fit this store", archive)});
}

}  // namespace

Checked<void> FiledLookup::fetch(std::uint64_t key, auto&& is_wanted) {
  const Filings& filings = state_.filings;
  for (const std::size_t position : filings.keys().find(key, filings.written())) {
    const Sequence archive = filings.all()[position].archive;
    USHER_TRY_LET(pages, read_filed(pages_, archive, key));
    for (const Bytes& records : pages) {
      for (Reader reader(records); !reader.at_end();) {
        const auto filed = reader.read<FiledPayment>();
        if (reader.failed()) {
          return refuse_unreadable(reader.error(fmt::format("a payment in archive {}", archive)));
        }
        if (!is_wanted(filed)) continue;
        payment_ = state_.ledger.reload(filed.payment, filed.refunds);
        if (payment_ == nullptr) return refuse_mismatch(archive);
        return {};
      }
    }
  }
  return {};
}

Checked<void> FiledLookup::fetch_payment(std::string_view reference) {
  if (reference.empty() || state_.ledger.find_payment(reference) != nullptr) return {};
  return fetch(key_of_payment(reference), [&](const FiledPayment& filed) {
    return filed.payment.reference.view() == reference;
  });
}

Checked<void> FiledLookup::fetch_refund(const RefundId& id) {
  if (state_.ledger.find_refund(id) != nullptr) return {};
  return fetch(key_of_refund(id), [&](const FiledPayment& filed) {
    return std::ranges::count(filed.refunds, id, &StoredRefund::id) > 0;
  });
}

Checked<void> add_filed_seats(const State& state, const msg::GetPlan& request, FiledPages* pages,
                              msg::Plan& out) {
  const StoredPlan& plan = *state.plans.find(static_cast<PlanId>(out.plan_id));
  if (!plan.is_filed() || request.first_seat >= plan.seat_count()) return {};
  const std::uint32_t page = request.first_seat / kSeatsPerFiledPage;
  const std::uint32_t start = page * kSeatsPerFiledPage;
  const std::size_t count = std::min(kSeatsPerFiledPage, plan.seat_count() - start);

  std::vector<PlanSeat> read;
  std::span<const PlanSeat> seats;
  const UnfreedFiling* unfreed = state.filings.find_unfreed(plan.archive());
  if (unfreed != nullptr && unfreed->seats.contains(plan.id())) {
    seats = std::span(unfreed->seats.at(plan.id())).subspan(start, count);
  } else {
    USHER_TRY_LET(found, read_filed(pages, plan.archive(), key_of_seats(plan.id(), page)));
    if (found.size() != 1) return refuse_mismatch(plan.archive());
    Reader reader(found.front());
    reader.read(read);
    if (reader.failed() || read.size() != count) return refuse_mismatch(plan.archive());
    seats = read;
  }
  for (const PlanSeat& seat : seats.subspan(request.first_seat - start)) {
    if (seat.category >= plan.layout().categories.size()) return refuse_mismatch(plan.archive());
    out.seats.push_back(describe_seat(plan.layout(), seat));
  }
  return {};
}

}  // namespace usher::engine

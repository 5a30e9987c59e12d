// Answering for what was filed, on the engine's thread.
#pragma once

#include <string_view>

#include "engine/filing/filed_pages.hpp"
#include "engine/requests/refusals.hpp"
#include "engine/state.hpp"

namespace usher::engine {

// Puts the filed payment that a request names, if any, back in the ledger for as long as it lives.
// So decide() and answer() treat it as any other, and a resend gets its answer by the same code.
// Nothing can change such a payment, since it is done with.
class FiledLookup {
 public:
  FiledLookup(State& state, FiledPages* pages) : state_(state), pages_(pages) {}
  FiledLookup(const FiledLookup&) = delete;
  FiledLookup& operator=(const FiledLookup&) = delete;
  ~FiledLookup() {
    if (payment_ != nullptr) state_.ledger.drop_filed(*payment_);
  }

  // Refuses if a file cannot be read: to go on might refund a payment that bought tickets.
  Checked<void> fetch_for(const auto& request) {
    if (state_.filings.keys().empty()) return {};
    if constexpr (requires { request.counter; }) {
      if (request.counter && request.payment.empty()) {
        return fetch_payment(counter_reference(request.order));
      }
    }
    if constexpr (requires { request.payment; }) return fetch_payment(request.payment);
    if constexpr (requires { request.refund; }) return fetch_refund({request.refund});
    return {};
  }

 private:
  Checked<void> fetch_payment(std::string_view reference);
  Checked<void> fetch_refund(const RefundId& id);
  Checked<void> fetch(std::uint64_t key, auto&& is_wanted);

  State& state_;
  FiledPages* const pages_;
  const StoredPayment* payment_ = nullptr;
};

// Adds the seats to the answer for a plan, if they were filed.
Checked<void> add_filed_seats(const State& state, const msg::GetPlan& request, FiledPages* pages,
                              msg::Plan& out);

}  // namespace usher::engine

// One check for each kind of thing that a request can name. The generated check_names() calls them.
#pragma once

#include <string_view>

#include "engine/engine.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// An empty name names nothing, and passes.
class NameCheck {
 public:
  // Both must outlive it.
  NameCheck(const State& state, const Context& context) : state_(state), context_(context) {}

  // It must be one of the caller's, whether or not it has any showings.
  Checked<void> venue(std::string_view name) const;
  Checked<void> venue_or_main(std::string_view name) const;

  // It must exist in one of the caller's venues. One refusal serves for all that do not.
  Checked<void> showing(std::string_view name) const;
  Checked<void> order(const Uuid& id) const;
  // This one may also have left memory.
  Checked<void> known_order(const Uuid& id) const;
  Checked<void> ticket(std::string_view code) const;
  Checked<void> payment(std::string_view reference) const;
  Checked<void> refund(const Uuid& id) const;
  Checked<void> season(std::string_view name) const;
  Checked<void> own_voucher(std::string_view code) const;
  Checked<void> attempt(const Uuid& id) const;
  Checked<void> alert(const Uuid& id) const;
  // This one may also be for all venues: it is only redeemed.
  Checked<void> voucher(std::string_view code) const;

  // The request makes it, so it must be free or, for a resend, of the caller's venues. The refusal
  // says that it is in use, and no more.
  Checked<void> new_showing(std::string_view name) const;
  Checked<void> new_order(const Uuid& id) const;
  Checked<void> new_payment(std::string_view reference) const;
  Checked<void> new_refund(const Uuid& id) const;
  Checked<void> new_season(std::string_view name) const;
  Checked<void> new_voucher(std::string_view code) const;
  Checked<void> new_batch(const Uuid& id) const;
  Checked<void> new_attempt(const Uuid& id) const;
  Checked<void> new_alert(const Uuid& id) const;

 private:
  bool has(std::string_view venue) const { return context_.venues.has(venue); }
  Checked<void> check_room_of(std::string_view showing) const;

  const State& state_;
  const Context& context_;
  // The last that the request adds. The same change may block seats of it.
  mutable std::string_view added_;
};

}  // namespace usher::engine

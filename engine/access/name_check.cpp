#include "engine/access/name_check.hpp"

#include <fmt/format.h>

#include "engine/access/ownership.hpp"
#include "engine/access/shared_names.hpp"
#include "engine/history/former_orders.hpp"
#include "engine/requests/refusals.hpp"
#include "engine/requests/validation.hpp"
#include "engine/tickets/tickets.hpp"

namespace usher::engine {

Checked<void> NameCheck::venue(std::string_view name) const {
  if (name.empty() || has(name)) return {};
  if (!is_name(name)) return invalid(name_rule("the venue"));
  return refuse(Status::unauthorized,
                fmt::format("the token '{}' is not for the venue {}, but for {}", context_.caller,
                            name, fmt::join(context_.venues.names(), ", ")));
}

Checked<void> NameCheck::venue_or_main(std::string_view name) const {
  return venue(name.empty() ? "main" : name);
}

Checked<void> NameCheck::showing(std::string_view name) const {
  const ShowingHandle found = state_.showings.find(name);
  if (found ? has(state_.showings[found].details.venue) : name.empty() || name == added_) return {};
  return refuse_unknown(Status::unknown_showing, "showing", name);
}

Checked<void> NameCheck::order(const Uuid& id) const {
  const OrderHandle found = state_.orders.find({id});
  if (found && has(venue_of(state_, state_.orders[found]))) return {};
  return refuse_unknown(Status::unknown_order, "order", to_string(id));
}

Checked<void> NameCheck::known_order(const Uuid& id) const {
  const std::optional<KnownOrder> found = find_known_order(state_, {id});
  if (found && has(venue_of(state_, found->order()))) return {};
  return refuse_unknown(Status::unknown_order, "order", to_string(id));
}

Checked<void> NameCheck::ticket(std::string_view code) const {
  const Checked<CodedTicket> found = find_coded(state_, code);
  if (found && has(venue_of(state_, *found->order))) return {};
  return refuse_unknown_ticket();
}

Checked<void> NameCheck::payment(std::string_view reference) const {
  const StoredPayment* found = state_.ledger.find_payment(reference);
  if (reference.empty() || (found != nullptr && has(venue_of(state_, *found)))) return {};
  return refuse_unknown_payment(reference);
}

Checked<void> NameCheck::refund(const Uuid& id) const {
  const StoredRefund* found = state_.ledger.find_refund({id});
  if (found != nullptr && has(venue_of(state_, *found))) return {};
  return refuse_unknown(Status::unknown_refund, "refund", to_string(id));
}

Checked<void> NameCheck::season(std::string_view name) const {
  const auto found = state_.seasons.find(name);
  if (name.empty() || (found != state_.seasons.end() && has(found->second.venue))) return {};
  return refuse_unknown(Status::unknown_season, "season", name);
}

Checked<void> NameCheck::own_voucher(std::string_view code) const {
  const StoredVoucher* found = state_.vouchers.find(code);
  if (found != nullptr && has(found->terms().venue)) return {};
  return refuse_unknown(Status::unknown_voucher, "voucher", code);
}

Checked<void> NameCheck::voucher(std::string_view code) const {
  if (code.empty()) return {};
  const StoredVoucher* found = state_.vouchers.find(code);
  if (found != nullptr && (found->terms().venue.empty() || has(found->terms().venue))) return {};
  return refuse(Status::unknown_voucher, "no voucher has this code");
}

Checked<void> NameCheck::new_showing(std::string_view name) const {
  const ShowingHandle found = state_.showings.find(name);
  added_ = name;
  if (!found) return check_room_of(name);
  if (has(state_.showings[found].details.venue)) return {};
  return refuse_taken(Status::showing_exists, "the showing's name", name);
}

// By its name alone, a new showing could join another venue's room.
Checked<void> NameCheck::check_room_of(std::string_view showing) const {
  const std::size_t slash = showing.find('/');
  if (slash == std::string_view::npos || !is_name(showing)) return {};
  const std::string_view room = showing.substr(0, slash);
  const StoredShowing* slot = first_slot_of(state_, room);
  if (slot == nullptr || has(slot->details.venue)) return {};
  return refuse_taken(NameKind::room, room);
}

Checked<void> NameCheck::new_order(const Uuid& id) const {
  const OrderHandle found = state_.orders.find({id});
  if (!found || has(venue_of(state_, state_.orders[found]))) return {};
  return refuse_taken(Status::order_id_reused, "the order id", to_string(id));
}

Checked<void> NameCheck::new_payment(std::string_view reference) const {
  const StoredPayment* found = state_.ledger.find_payment(reference);
  if (found == nullptr || has(venue_of(state_, *found))) return {};
  return refuse_taken(Status::payment_reused, "the payment's reference", reference);
}

Checked<void> NameCheck::new_refund(const Uuid& id) const {
  const StoredRefund* found = state_.ledger.find_refund({id});
  if (found == nullptr || has(venue_of(state_, *found))) return {};
  return refuse_taken(Status::refund_id_reused, "the refund id", to_string(id));
}

Checked<void> NameCheck::new_season(std::string_view name) const {
  const auto found = state_.seasons.find(name);
  if (found == state_.seasons.end() || has(found->second.venue)) return {};
  return refuse_taken(NameKind::season, name);
}

Checked<void> NameCheck::new_voucher(std::string_view code) const {
  const StoredVoucher* found = is_name(code) ? state_.vouchers.find(code) : nullptr;
  if (found == nullptr || has(found->terms().venue)) return {};
  return refuse_taken(NameKind::voucher, code);
}

Checked<void> NameCheck::new_batch(const Uuid& id) const {
  const StoredBatch* found = id.is_nil() ? nullptr : state_.vouchers.find_batch({id});
  if (found == nullptr || has(found->terms.venue)) return {};
  return refuse_taken(Status::name_in_use, "the batch id", to_string(id));
}

Checked<void> NameCheck::attempt(const Uuid& id) const {
  const StoredAttempt* found = state_.attempts.find({id});
  if (found != nullptr && has(found->venue)) return {};
  return refuse_unknown_attempt(id);
}

Checked<void> NameCheck::alert(const Uuid& id) const {
  const StoredAlert* found = state_.alerts.find({id});
  if (found != nullptr && has(found->venue)) return {};
  return refuse_unknown_alert(id);
}

Checked<void> NameCheck::new_attempt(const Uuid& id) const {
  if (state_.attempts.find({id}) == nullptr || attempt(id)) return {};
  return refuse_taken(Status::change_id_reused, "the attempt id", to_string(id));
}

Checked<void> NameCheck::new_alert(const Uuid& id) const {
  if (state_.alerts.find({id}) == nullptr || alert(id)) return {};
  return refuse_taken(Status::change_id_reused, "the alert id", to_string(id));
}

}  // namespace usher::engine

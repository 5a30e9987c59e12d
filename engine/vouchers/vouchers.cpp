#include "engine/vouchers/vouchers.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/names.hpp"
#include "engine/containers/heap_bytes.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

std::string key_of_uses(VoucherNumber number, std::string_view buyer) {
  std::string key(sizeof number, 0);
  std::memcpy(key.data(), &number, sizeof number);
  return key.append(buyer);
}

}  // namespace

std::string key_of_code(std::string_view code) {
  std::string key = folded(code);
  std::erase(key, '_');
  return key;
}

std::string StoredVoucher::ending() const {
  std::string ending(code.view().substr(ending_at));
  for (char& letter : ending) {
    if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
  }
  return ending;
}

msg::Voucher describe_terms(VoucherNumber number, const VoucherTerms& terms) {
  return {.number = number,
          .venue = std::string(terms.venue),
          .showings = {terms.showings.begin(), terms.showings.end()},
          .off_share = terms.off_share,
          .off_amount = terms.off_amount.minor,
          .currency = std::string(terms.currency),
          .presale = terms.presale,
          .uses = terms.uses,
          .uses_per_buyer = terms.uses_per_buyer,
          .from_at = to_ms(terms.from.value_or(Instant())),
          .until_at = to_ms(terms.until.value_or(Instant()))};
}

const StoredVoucher* Vouchers::find(std::string_view code) const {
  // Spaces and hyphens may lengthen it, but not without bound.
  return code.size() > 4 * kMaxNameBytes ? nullptr : table_.get(bytes_of(key_of_code(code)));
}

const StoredBatch* Vouchers::find_batch(const BatchId& id) const {
  const auto found = batch_ids_.find(id);
  return found == batch_ids_.end() ? nullptr : found->second;
}

VoucherNumber Vouchers::end_of(const StoredBatch& batch) const {
  const auto next = std::ranges::upper_bound(batches_, batch.first, {}, &StoredBatch::first);
  return next == batches_.end() ? static_cast<VoucherNumber>(size() + 1) : next->first;
}

std::uint32_t Vouchers::used_by(VoucherNumber number, std::string_view buyer) const {
  const BuyerUses* uses = by_buyer_.get(bytes_of(key_of_uses(number, buyer)));
  return uses == nullptr ? 0 : uses->used;
}

Result<void> Vouchers::add(const VouchersAdded& added) {
  const VoucherTerms& terms = added.batch.terms;
  if (added.batch.first != size() + 1 || added.endings.empty() ||
      added.batch.prefix.size() > kMaxNameBytes || terms.off_share > VoucherTerms::kWhole ||
      !is_payable(terms.off_amount) || terms.allocation.size() > kMaxNameBytes) {
    return Error{"a batch of vouchers is out of order or out of range"};
  }
  const StoredBatch& batch = batches_.emplace_back(added.batch);
  if (!batch.id.uuid.is_nil() && !batch_ids_.emplace(batch.id, &batch).second) {
    return Error{"two batches of vouchers have one id"};
  }
  bytes_ += 2 * sizeof batch + terms.showings.size() * sizeof(Name);
  const std::string prefix = key_of_code(batch.prefix);
  for (const std::string& ending : added.endings) {
    if (ending.size() > kMaxNameBytes) return Error{"a voucher's code is too long"};
    const std::string key = prefix + key_of_code(ending);
    const auto [handle, is_new] = table_.find_or_insert(bytes_of(key), [&] {
      return StoredVoucher{.code = decltype(StoredVoucher::code)(key),
                           .batch = &batch,
                           .number = static_cast<VoucherNumber>(size() + 1),
                           .ending_at = static_cast<std::uint16_t>(prefix.size())};
    });
    if (!is_new) return Error{"a voucher's code is already in use"};
    by_number_.push_back(handle);
    bytes_ += decltype(table_)::kRecordBytes + sizeof handle + table_[handle].code.heap_bytes();
  }
  return {};
}

Result<void> Vouchers::revoke(VoucherNumber number) {
  if (!has(number)) return Error{"the voucher to revoke is unknown"};
  at(number).revoked = true;
  return {};
}

std::int64_t Vouchers::count_for_buyer(VoucherNumber number, std::string_view buyer,
                                       std::int64_t tickets) {
  constexpr std::size_t kEntryBytes = decltype(by_buyer_)::kRecordBytes + heap_bytes(kMaxNameBytes);
  const std::string key = key_of_uses(number, buyer);
  const auto [handle, is_new] =
      by_buyer_.find_or_insert(bytes_of(key), [&] { return BuyerUses{key}; });
  if (is_new) bytes_ += kEntryBytes;
  const std::int64_t used = by_buyer_[handle].used + tickets;
  by_buyer_[handle].used = static_cast<std::uint32_t>(used);
  if (used == 0) {
    by_buyer_.erase(handle);
    bytes_ -= kEntryBytes;
  }
  return used;
}

Result<void> Vouchers::use(VoucherNumber number, std::string_view buyer, int tickets) {
  if (!has(number)) return Error{"an order's voucher is unknown"};
  StoredVoucher& voucher = at(number);
  const VoucherTerms& terms = voucher.terms();
  const auto is_within = [](std::int64_t used, std::uint32_t limit) {
    return used >= 0 && used <= (limit == 0 ? UINT32_MAX : limit);
  };
  if (!is_within(std::int64_t{voucher.used} + tickets, terms.uses) ||
      (terms.uses_per_buyer != 0 &&
       !is_within(count_for_buyer(number, buyer, tickets), terms.uses_per_buyer))) {
    return Error{"a voucher would be used past its limit, or less than never"};
  }
  voucher.used += tickets;
  return {};
}

SavedVouchers Vouchers::save(const StoredBatch& batch) const {
  SavedVouchers saved{{batch}};
  for (VoucherNumber number = batch.first, end = end_of(batch); number < end; ++number) {
    const StoredVoucher& voucher = (*this)[number];
    saved.added.endings.push_back(voucher.ending());
    saved.used.push_back(voucher.used);
    if (voucher.revoked) saved.revoked.push_back(number);
  }
  return saved;
}

std::vector<SavedVoucherUses> Vouchers::save_uses() const {
  std::vector<SavedVoucherUses> all;
  for (const Handle<BuyerUses> handle : by_buyer_.handles()) {
    const BuyerUses& uses = by_buyer_[handle];
    SavedVoucherUses& saved = all.emplace_back();
    std::memcpy(&saved.voucher, uses.of.data(), sizeof saved.voucher);
    saved.buyer = Name(std::string_view(uses.of).substr(sizeof saved.voucher));
    saved.used = uses.used;
  }
  std::ranges::sort(
      all, {}, [](const SavedVoucherUses& each) { return std::tie(each.voucher, each.buyer); });
  return all;
}

Result<void> Vouchers::restore(const SavedVouchers& saved) {
  USHER_TRY(add(saved.added));
  if (saved.used.size() != saved.added.endings.size()) return Error{"a voucher has no count"};
  VoucherNumber number = saved.added.batch.first;
  const std::uint32_t limit = saved.added.batch.terms.uses;
  for (const std::uint32_t used : saved.used) {
    if (limit != 0 && used > limit) return Error{"a voucher is used past its limit"};
    at(number++).used = used;
  }
  for (const VoucherNumber revoked : saved.revoked) USHER_TRY(revoke(revoked));
  return {};
}

Result<void> Vouchers::restore(const SavedVoucherUses& saved) {
  if (!has(saved.voucher)) return Error{"a buyer has used a voucher that is unknown"};
  if (saved.used == 0 || saved.used > at(saved.voucher).terms().uses_per_buyer ||
      count_for_buyer(saved.voucher, saved.buyer, saved.used) != saved.used) {
    return Error{"a buyer's uses of a voucher are out of range or repeated"};
  }
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const VouchersAdded& decision) {
  return state.vouchers.add(decision);
}

std::optional<msg::Event> event_of(const VouchersAdded& added) {
  msg::Voucher first = describe_terms(added.batch.first, added.batch.terms);
  first.created_at = to_ms(added.batch.created_at);
  return msg::Event{.type = EventType::vouchers_added,
                    .vouchers = {{first, static_cast<std::uint32_t>(added.endings.size())}}};
}

Result<void> apply(State& state, Stamp /*stamp*/, const VoucherRevoked& decision) {
  return state.vouchers.revoke(decision.number);
}

std::optional<msg::Event> event_of(const VoucherRevoked& revoked) {
  msg::Voucher voucher = describe_terms(revoked.number, revoked.terms);
  voucher.revoked = true;
  return msg::Event{.type = EventType::voucher_revoked, .vouchers = {{voucher, 1}}};
}

}  // namespace usher::engine

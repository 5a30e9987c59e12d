// The state's vouchers. None is ever removed, so a pointer to one lasts as long as the state.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/containers/compact_name.hpp"
#include "engine/containers/table.hpp"
#include "engine/types.hpp"

namespace usher::engine {

// Counts from 1 in the order of making. Events and orders know a voucher by it.
using VoucherNumber = std::uint32_t;
using BatchId = Id<struct BatchTag>;

struct VoucherTerms {
  static constexpr std::uint32_t kWhole = 10'000;

  Name venue;                  // empty for any
  std::vector<Name> showings;  // sorted; empty for any
  std::uint32_t off_share = 0;
  Amount off_amount;
  Currency currency;
  std::string allocation;
  bool presale = false;
  // Zero is no limit.
  std::uint32_t uses = 0;
  std::uint32_t uses_per_buyer = 0;
  std::optional<Instant> from;
  std::optional<Instant> until;
};
BOOST_DESCRIBE_STRUCT(VoucherTerms, (),
                      (venue, showings, off_share, off_amount, currency, allocation, presale, uses,
                       uses_per_buyer, from, until))

// Vouchers that were made together. A code is the prefix and an ending.
struct StoredBatch {
  BatchId id;  // nil for a voucher that was made alone, whose prefix is its code
  Fingerprint fingerprint{};
  VoucherTerms terms;
  std::string prefix;
  VoucherNumber first = 0;
  Instant created_at;
};
BOOST_DESCRIBE_STRUCT(StoredBatch, (), (id, fingerprint, terms, prefix, first, created_at))

struct StoredVoucher {
  CompactName<22> code;  // as key_of_code() gives it
  const StoredBatch* batch = nullptr;
  VoucherNumber number = 0;
  std::uint32_t used = 0;
  std::uint16_t ending_at = 0;  // in the code
  bool revoked = false;

  ByteView key() const { return bytes_of(code); }
  const VoucherTerms& terms() const { return batch->terms; }
  // In capitals.
  std::string ending() const;
  std::string spelling() const { return batch->prefix + ending(); }
};

struct VouchersAdded {
  static constexpr DecisionType kType{130, "vouchers_added"};
  StoredBatch batch;
  std::vector<std::string> endings;  // one for each voucher
  Name by;
};
USHER_DECISION(VouchersAdded, (batch, endings, by))

struct VoucherRevoked {
  static constexpr DecisionType kType{131, "voucher_revoked"};
  VoucherNumber number = 0;
  VoucherTerms terms;
  Name by;
};
USHER_DECISION(VoucherRevoked, (number, terms, by))

// Uses are stored, and not counted from the orders, because they outlast those that are archived.
struct SavedVouchers {
  VouchersAdded added;
  std::vector<std::uint32_t> used;  // one for each voucher
  std::vector<VoucherNumber> revoked;
};
BOOST_DESCRIBE_STRUCT(SavedVouchers, (), (added, used, revoked))

struct SavedVoucherUses {
  VoucherNumber voucher = 0;
  Name buyer;
  std::uint32_t used = 0;
};
BOOST_DESCRIBE_STRUCT(SavedVoucherUses, (), (voucher, buyer, used))

// What all the ways of typing a code have in common.
std::string key_of_code(std::string_view code);

// All but what differs within a batch, and what an event must not have.
msg::Voucher describe_terms(VoucherNumber number, const VoucherTerms& terms);

// After an error from any change, the state must be thrown away.
class Vouchers {
 public:
  explicit Vouchers(std::uint64_t hash_seed) : table_(hash_seed), by_buyer_(hash_seed) {}

  std::size_t size() const { return by_number_.size(); }
  bool has(VoucherNumber number) const { return number >= 1 && number <= size(); }
  const StoredVoucher& operator[](VoucherNumber number) const {
    return table_[by_number_.at(number - 1)];
  }
  // These two return null for none.
  const StoredVoucher* find(std::string_view code) const;
  const StoredBatch* find_batch(const BatchId& id) const;
  const std::deque<StoredBatch>& batches() const { return batches_; }
  // One more than the batch's last number.
  VoucherNumber end_of(const StoredBatch& batch) const;
  // It is counted only for a voucher that has uses_per_buyer.
  std::uint32_t used_by(VoucherNumber number, std::string_view buyer) const;
  std::size_t bytes() const { return bytes_; }

  Result<void> add(const VouchersAdded& added);
  Result<void> revoke(VoucherNumber number);
  // Takes so many uses, or gives them back. It fails past either limit.
  Result<void> use(VoucherNumber number, std::string_view buyer, int tickets);

  SavedVouchers save(const StoredBatch& batch) const;
  // By voucher and buyer.
  std::vector<SavedVoucherUses> save_uses() const;
  Result<void> restore(const SavedVouchers& saved);
  Result<void> restore(const SavedVoucherUses& saved);

 private:
  struct BuyerUses {
    std::string of;  // the voucher's number, and then the buyer
    std::uint32_t used = 0;

    ByteView key() const { return bytes_of(of); }
  };

  StoredVoucher& at(VoucherNumber number) { return table_[by_number_.at(number - 1)]; }
  // Returns the new count.
  std::int64_t count_for_buyer(VoucherNumber number, std::string_view buyer, std::int64_t tickets);

  HashTable<StoredVoucher> table_;
  std::deque<Handle<StoredVoucher>> by_number_;
  std::deque<StoredBatch> batches_;
  std::map<BatchId, const StoredBatch*> batch_ids_;
  HashTable<BuyerUses> by_buyer_;
  std::size_t bytes_ = 0;
};

}  // namespace usher::engine

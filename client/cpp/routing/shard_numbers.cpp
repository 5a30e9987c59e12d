#include "client/cpp/routing/shard_numbers.hpp"

#include <type_traits>

#include "schemas/cpp/attributes.hpp"

namespace usher::client {
namespace {

constexpr unsigned kPlanBits = 24;
static_assert(kMostShards == 1U << (32 - kPlanBits));
constexpr unsigned kVoucherBits = kPlanBits;
// So that with any position the number is below 2^53, and exact in JSON.
constexpr unsigned kArchiveBits = 44;

template <class Number>
void put_position(Number& number, unsigned bits, std::size_t position) {
  if (number != 0) number |= static_cast<Number>(position) << bits;
}

template <class Part>
void put_positions(Part& part, std::size_t position) {
  if constexpr (msg::TableField<Part>) {
    if constexpr (requires { part.plan_id; }) put_position(part.plan_id, kPlanBits, position);
    if constexpr (requires { part.archive; }) put_position(part.archive, kArchiveBits, position);
    if constexpr (std::is_same_v<Part, msg::Voucher>)
      put_position(part.number, kVoucherBits, position);
    if constexpr (std::is_same_v<Part, msg::EventOrder>) {
      if (part.voucher) put_position(*part.voucher, kVoucherBits, position);
    }
    Part::fields(part, [&](const msg::FieldInfo&, auto& field) { put_positions(field, position); });
  } else if constexpr (msg::OptionalField<Part>) {
    if (part) put_positions(*part, position);
  } else if constexpr (msg::VectorField<Part>) {
    if constexpr (msg::TableField<typename Part::value_type>) {
      for (auto& element : part) put_positions(element, position);
    }
  }
}

}  // namespace

void make_numbers_unique(Outcome& outcome, std::size_t position) {
  if (position == 0) return;
  if (outcome) return std::visit([&](auto& answer) { put_positions(answer, position); }, *outcome);
  Failure failure = outcome.error();
  put_positions(failure.facts, position);
  outcome = std::move(failure);
}

std::optional<std::size_t> position_in(const msg::Operation& operation) {
  if (const auto* read = std::get_if<msg::ReadArchive>(&operation))
    return read->archive >> kArchiveBits;
  const auto* get = std::get_if<msg::GetPlan>(&operation);
  if (get == nullptr || get->plan_id == 0) return std::nullopt;
  return get->plan_id >> kPlanBits;
}

std::optional<std::size_t> take_position(msg::Operation& operation, std::size_t shards) {
  const std::optional<std::size_t> position = position_in(operation);
  if (!position) return std::nullopt;
  if (*position >= shards) return 0;
  if (auto* read = std::get_if<msg::ReadArchive>(&operation)) read->archive %= 1ULL << kArchiveBits;
  if (auto* get = std::get_if<msg::GetPlan>(&operation)) get->plan_id %= 1U << kPlanBits;
  return position;
}

}  // namespace usher::client

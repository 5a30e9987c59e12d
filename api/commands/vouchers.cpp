// Making vouchers, one by its code or many with random ones.

#include "api/catalogue.hpp"
#include "api/requests.hpp"
#include "base/crypto.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

constexpr std::uint32_t kMostGenerated = 1'000'000;
// What the engine makes in one decision. The ids of a batch's parts depend on it, so it must stay.
constexpr std::uint32_t kGeneratedAtOnce = 2000;

// "12.5%" is 1250.
Result<std::uint32_t> parse_percentage(std::string_view text) {
  const std::string_view number = text.substr(0, text.size() - 1);
  const std::size_t point = std::min(number.find('.'), number.size());
  std::string decimals(number.substr(std::min(point + 1, number.size())));
  if (decimals.size() < 2) decimals.resize(2, '0');
  const auto whole = parse_number<std::uint32_t>(number.substr(0, point));
  const auto hundredths = parse_number<std::uint32_t>(decimals);
  if (whole && hundredths && decimals.size() == 2 && *whole <= 100) {
    const std::uint32_t share = *whole * 100 + *hundredths;
    if (share > 0 && share <= 10'000) return share;
  }
  return Error{fmt::format("off: '{}' is not a share from 0.01% to 100%", text)};
}

// Times and an amount are read as the first showing has them, unless the arguments say otherwise.
Result<Units, Problem> voucher_units(client::Client& client, const Input& input) {
  USHER_TRY_LET(given, given_units(input));
  if (!input.has("showings")) return std::move(given);
  const std::vector<std::string> names = input.texts("showings");
  // An empty list, as from an unset shell variable, must not make a voucher for everything.
  if (names.empty()) return Error{"showings: name at least one, or leave it out"};
  USHER_TRY_LET(first, client.call(msg::GetShowing{names.front()}));
  USHER_TRY_LET(units, units_of(input, first));
  if (!given.currency.empty()) units.currency = given.currency;
  return std::move(units);
}

template <class Op>
Result<Op, Problem> read_voucher(client::Client& client, const Input& input) {
  USHER_TRY_LET(units, voucher_units(client, input));
  USHER_TRY_LET(request, read_request<Op>(client, input, units));
  for (const char* limit : {"uses", "uses_per_buyer"}) {
    // On the wire 0 is no limit, which is the opposite of what it says.
    if (input.has(limit) && input.count(limit) == 0) {
      return Error{fmt::format("{}: give at least 1, or leave it out", limit)};
    }
  }
  const std::string_view off = input.view("off");
  if (off.ends_with('%')) {
    USHER_TRY_LET(share, parse_percentage(off));
    request.off_share = share;
  } else if (!off.empty()) {
    if (units.currency.empty()) {
      return Error{"off: give a share like 10%, or an amount with its currency"};
    }
    USHER_TRY_LET(amount, read_amount(off, units.currency));
    request.off_amount = amount;
    request.currency = units.currency;
  }
  return std::move(request);
}

}  // namespace

Response run_add_voucher(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_voucher<msg::AddVoucher>(client, input));
  return answer(client, input, std::move(request));
}

Response run_generate_vouchers(client::Client& client, const Input& input) {
  USHER_TRY_LET(part, read_voucher<msg::GenerateVouchers>(client, input));
  const std::uint32_t count = part.count;
  if (count == 0 || count > kMostGenerated) {
    return client::Failure::refused(msg::Status::invalid_quantity,
                                    {fmt::format("count: give from 1 to {}", kMostGenerated)});
  }
  msg::VoucherBatch all{.batch = part.batch};
  const std::string id = to_string(all.batch);
  for (std::uint32_t done = 0; done < count; done += part.count) {
    if (done > 0) part.batch = derived_id("usher vouchers", fmt::format("{} {}", id, done));
    part.count = std::min(count - done, kGeneratedAtOnce);
    auto made = client.call(part);
    if (!made && done > 0) {
      return unfinished(fmt::format("{} vouchers of batch {} are made", done, id), made.error());
    }
    USHER_TRY(made);
    std::ranges::move(made->codes, std::back_inserter(all.codes));
  }
  return respond(client, input, all);
}

}  // namespace usher::api

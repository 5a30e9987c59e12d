// Vouchers. The model learns generated codes from the reply, and counts uses from the orders.

#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

constexpr std::uint32_t kWholePrice = 10'000;  // in hundredths of a percent

std::string bare_code(const std::string& typed) {
  std::string code = in_lower_case(typed);
  std::erase_if(code, [](char each) { return each == ' ' || each == '-' || each == '_'; });
  return code;
}

auto* voucher_coded(auto& world, const std::string& code) {
  return find_by(world.vouchers, bare_code(code),
                 [](const IssuedVoucher& each) { return bare_code(each.details.code); });
}

// Of one buyer, or of all.
std::uint32_t uses_of(const World& world, std::uint32_t voucher, const std::string& buyer = "") {
  std::uint32_t count = 0;
  for (const auto& [user, uses] : world.vouchers[voucher - 1].archived_uses) {
    if (buyer.empty() || user == buyer) count += uses;
  }
  for (const Order& order : world.orders) {
    if (order.voucher == voucher && (buyer.empty() || order.voucher_user == buyer)) {
      count += uses_held_by(order);
    }
  }
  return count;
}

msg::Voucher with_uses(const World& world, const IssuedVoucher& voucher) {
  msg::Voucher out = voucher.details;
  out.used = uses_of(world, out.number);
  return out;
}

void object_to_terms(const msg::Voucher& terms, Time now, Objections& objections) {
  if (terms.off_share > kWholePrice || terms.off_amount < 0) {
    objections.push_back({Status::invalid_amount});
  }
  const bool takes_off = terms.off_share != 0 || terms.off_amount != 0;
  if ((terms.off_amount != 0 && (terms.off_share != 0 || terms.currency.empty())) ||
      (!takes_off && terms.allocation.empty() && !terms.presale) ||
      (terms.until_at != 0 && terms.until_at <= std::max(terms.from_at, now))) {
    objections.push_back({Status::invalid_request});
  }
}

// All but its code and number.
msg::Voucher terms_asked(const World& world, const auto& request, const Call& call,
                         Objections& objections) {
  msg::Voucher terms{.venue = request.venue,
                     .off_share = request.off_share,
                     .off_amount = request.off_amount,
                     .currency = request.currency,
                     .allocation = request.allocation,
                     .presale = request.presale,
                     .uses = request.uses,
                     .uses_per_buyer = request.uses_per_buyer,
                     .from_at = request.from_at,
                     .until_at = request.until_at,
                     .created_at = call.now};
  object_to_terms(terms, call.now, objections);
  for (const std::string& name : std::set(request.showings.begin(), request.showings.end())) {
    const Showing* showing = world.showing(name);
    if (showing == nullptr) {
      objections.push_back({Status::unknown_showing});
      continue;
    }
    if (terms.venue.empty()) terms.venue = showing->details.venue;
    if (terms.venue != showing->details.venue ||
        (terms.off_amount != 0 && terms.currency != showing->details.currency)) {
      objections.push_back({Status::invalid_request});
    }
    terms.showings.push_back(name);
  }
  if (call.at_capacity) objections.push_back({Status::at_capacity, *call.at_capacity});
  return terms;
}

void issue(World& world, msg::Voucher terms, const std::string& code, msg::Operation request) {
  terms.code = code;
  terms.number = world.vouchers.size() + 1;
  world.vouchers.push_back({std::move(terms), std::move(request)});
}

// The engine's choice, if it is a new code with the prefix and enough after it.
std::string generated_code(const World& world, const std::string& prefix, std::size_t at,
                           const Call& call) {
  const auto* made = std::get_if<msg::VoucherBatch>(&call.reply.body);
  const std::string code = made != nullptr && at < made->codes.size() ? made->codes[at] : "";
  const bool is_new = code.starts_with(prefix) && code.size() >= prefix.size() + 12 &&
                      voucher_coded(world, code) == nullptr;
  return is_new ? code : "a new code";
}

bool is_valid_in(const msg::Voucher& voucher, const Showing& showing) {
  const msg::Showing& details = showing.details;
  return (voucher.venue.empty() || voucher.venue == details.venue) &&
         (voucher.showings.empty() || std::ranges::count(voucher.showings, details.name) > 0) &&
         (voucher.off_amount == 0 || voucher.currency == details.currency) &&
         (voucher.allocation.empty() || showing.allocations.contains(voucher.allocation));
}

}  // namespace

Expected expect(World& world, const msg::AddVoucher& request, const Call& call) {
  if (bare_code(request.code).empty()) return only(Status::invalid_request);
  if (const IssuedVoucher* known = voucher_coded(world, request.code)) {
    if (known->request != msg::Operation(request)) return only(Status::name_in_use);
    return with_uses(world, *known);
  }
  Objections objections;
  const msg::Voucher terms = terms_asked(world, request, call, objections);
  if (!objections.empty()) return objections;
  issue(world, terms, request.code, request);
  return world.vouchers.back().details;
}

Expected expect(World& world, const msg::GenerateVouchers& request, const Call& call) {
  if (request.batch.is_nil()) return only(Status::invalid_request);
  msg::VoucherBatch out{request.batch};
  for (const IssuedVoucher& voucher : world.vouchers) {
    const auto* earlier = std::get_if<msg::GenerateVouchers>(&voucher.request);
    if (earlier == nullptr || earlier->batch != request.batch) continue;
    if (*earlier != request) return only(Status::name_in_use);
    out.codes.push_back(voucher.details.code);
  }
  if (!out.codes.empty()) return out;
  Objections objections;
  if (request.count == 0) objections.push_back({Status::invalid_quantity});
  if (request.count > engine::kMaxVouchersPerBatch) {
    objections.push_back(
        {Status::limit_exceeded,
         {.limit = "vouchers_per_batch", .allowed = engine::kMaxVouchersPerBatch}});
  }
  msg::Voucher terms = terms_asked(world, request, call, objections);
  if (!objections.empty()) return objections;
  if (terms.uses == 0) terms.uses = 1;
  for (std::size_t at = 0; at < request.count; ++at) {
    issue(world, terms, out.codes.emplace_back(generated_code(world, request.prefix, at, call)),
          request);
  }
  return out;
}

Expected expect(World& world, const msg::GetVoucher& request, const Call& /*call*/) {
  const IssuedVoucher* voucher = voucher_coded(world, request.code);
  if (voucher == nullptr) return only(Status::unknown_voucher);
  return with_uses(world, *voucher);
}

Expected expect(World& world, const msg::ListVouchers& request, const Call& call) {
  std::vector<msg::Voucher> all;
  for (const IssuedVoucher& voucher : world.vouchers) {
    if (bare_code(voucher.details.code).starts_with(bare_code(request.prefix))) {
      all.push_back(with_uses(world, voucher));
    }
  }
  return first_page(&msg::VoucherPage::vouchers, std::move(all), request.limit, call);
}

Expected expect(World& world, const msg::RevokeVoucher& request, const Call& call) {
  if (IssuedVoucher* voucher = voucher_coded(world, request.code)) voucher->details.revoked = true;
  return expect(world, msg::GetVoucher{request.code}, call);
}

// So many wrong codes are allowed in ten minutes, and each is forgiven after its part of those.
Objections count_guess(World& world, const std::string& code, const std::string& buyer,
                       const std::string& address, Time now) {
  constexpr Time kPeriod = 10 * kMinute;
  if (code.empty()) return {};
  std::vector<std::pair<std::uint32_t, std::string>> guessers{{10, buyer}};
  if (!address.empty()) guessers.emplace_back(100, address);
  Objections objections;
  for (const auto& guesser : guessers) {
    if (!world.guessers.contains(guesser)) continue;
    const Time wait = world.guessers.at(guesser) + kPeriod / guesser.first - kPeriod - now;
    if (wait <= 0) continue;
    objections.push_back(
        {Status::rate_limited,
         {.limit = "voucher_guesses", .allowed = guesser.first, .retry_after_ms = wait}});
  }
  if (!objections.empty() || voucher_coded(world, code) != nullptr) return objections;
  for (const auto& guesser : guessers) {
    Time& forgiven_at = world.guessers[guesser];
    forgiven_at = std::max(forgiven_at, now) + kPeriod / guesser.first;
  }
  return {};
}

Objections present_code(const World& world, const std::string& code,
                        const std::vector<msg::Item>& items, Time now, Order& order,
                        Objections& objections) {
  const IssuedVoucher* found = voucher_coded(world, code);
  if (found == nullptr) return only(Status::unknown_voucher);
  const msg::Voucher& voucher = found->details;
  if (voucher.revoked || (voucher.until_at != 0 && voucher.until_at <= now)) {
    return only(Status::unknown_voucher);
  }
  if (now < voucher.from_at) {
    return {{Status::unknown_voucher, {.retry_after_ms = voucher.from_at - now}}};
  }
  if (!order.season.empty() && voucher.off_amount != 0) return only(Status::unknown_voucher);
  for (const msg::Item& item : items) {
    for (const std::string& name : showings_named_by(item)) {
      const Showing& showing = *world.showing(name);
      if (!is_valid_in(voucher, showing)) return {refusal_in(showing, Status::unknown_voucher)};
    }
  }
  if (order.allocation.empty()) order.allocation = voucher.allocation;
  if (!voucher.allocation.empty() && order.allocation != voucher.allocation) {
    objections.push_back({Status::invalid_request});
  }
  order.voucher = voucher.number;
  order.voucher_user = order.buyer;
  return {};
}

std::int64_t discount_of(const World& world, const Order& order) {
  if (order.voucher == 0) return 0;
  const msg::Voucher& voucher = world.vouchers[order.voucher - 1].details;
  const std::int64_t exact = total_of(order.tickets, &Ticket::price) * voucher.off_share;
  return exact / kWholePrice + (exact % kWholePrice * 2 >= kWholePrice) +
         total_of(order.tickets,
                  [&](const Ticket& each) { return std::min(each.price, voucher.off_amount); });
}

// A ticket that is given back keeps its use, so that it can be reclaimed.
std::uint32_t uses_held_by(const Order& order) {
  if (order.is_abandoned() || order.is_given_up()) return 0;
  return std::ranges::count_if(order.tickets, &Ticket::is_owned);
}

void object_to_spent_voucher(const World& world, const Order& order, Time now,
                             Objections& objections) {
  if (order.voucher == 0) return;
  const bool some_will_return = std::ranges::any_of(world.orders, [&](const Order& other) {
    return other.voucher == order.voucher && other.is_unpaid() && other.is_overdue(now);
  });
  const auto check = [&](const char* limit, std::uint32_t allowed, std::uint32_t used) {
    if (allowed == 0 || used + order.tickets.size() <= allowed) return;
    objections.push_back(
        some_will_return
            ? Refused{Status::busy}
            : Refused{Status::voucher_used_up,
                      {.limit = limit, .allowed = allowed, .available = allowed - used}});
  };
  const msg::Voucher& voucher = world.vouchers[order.voucher - 1].details;
  check("uses", voucher.uses, uses_of(world, order.voucher));
  check("uses_per_buyer", voucher.uses_per_buyer, uses_of(world, order.voucher, order.buyer));
}

Time early_opening(const World& world, const Order& order) {
  if (order.voucher != 0 && world.vouchers[order.voucher - 1].details.presale) return 0;
  const Time given = order.season.empty() ? 0 : world.seasons.at(order.season).details.opens_at;
  return given != 0 ? given : INT64_MAX;
}

}  // namespace usher::model

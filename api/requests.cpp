#include "api/requests.hpp"

#include <cctype>
#include <thread>

#include "api/zoned_time.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

Result<std::int64_t, Problem> minor_units(std::string_view text, const Result<Amount>& amount) {
  if (amount) return amount->minor;
  const bool is_number = text.find_first_not_of("+-.0123456789") == std::string_view::npos;
  if (!is_number) return amount.error();
  return client::Failure::refused(msg::Status::invalid_amount, {amount.error().message});
}

Result<std::string> read_currency(const Input& input) {
  if (!input.has("currency")) return std::string();
  std::string code = input.text("currency");
  for (char& letter : code)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (is_currency_code(code)) return code;
  return Error{fmt::format("'{}' is not a currency: give a code like CNY or EUR", code)};
}

// A date counts to its end.
Result<Instant> parse_deadline(std::string_view text, std::string_view zone) {
  if (!parse_date(text)) return parse_time(text, zone);
  return parse_time(fmt::format("{}T24:00", text), zone);
}

template <class T>
ArgumentReader::Done keep(Result<T, Problem> value, T& field) {
  USHER_TRY(value);
  field = *std::move(value);
  return {};
}

}  // namespace

ArgumentReader::Done ArgumentReader::read(std::string& text) const {
  return keep<std::string>(unit == msg::Unit::currency ? units.currency : input.text(name), text);
}
ArgumentReader::Done ArgumentReader::read(Uuid& id) const { return keep<Uuid>(input.id(name), id); }
ArgumentReader::Done ArgumentReader::read(bool& flag) const {
  return keep<bool>(input.boolean(name), flag);
}
ArgumentReader::Done ArgumentReader::read(std::uint32_t& count) const {
  return keep<std::uint32_t>(input.count(name), count);
}
ArgumentReader::Done ArgumentReader::read(std::vector<std::string>& names) const {
  return keep<std::vector<std::string>>(input.texts(name), names);
}
ArgumentReader::Done ArgumentReader::read(std::vector<std::uint32_t>& seats) const {
  return keep(read_seats(client, units.plan_id, input.texts(name)), seats);
}

ArgumentReader::Done ArgumentReader::read(std::int64_t& number) const {
  if (unit == msg::Unit::money) return keep(read_amount(input.view(name), units.currency), number);
  if (unit == msg::Unit::duration) return keep<std::int64_t>(input.duration(name).count(), number);
  USHER_TRY_LET(instant, parse_time(input.view(name), units.zone));
  return keep<std::int64_t>(to_ms(instant), number);
}

ArgumentReader::Done ArgumentReader::read(std::vector<msg::Setting>& settings) const {
  for (auto& [key, value] : input.map(name)) {
    if (name == "settings" && key == "refund_until" && value != "none") {
      const Result<Instant> last = parse_deadline(value, units.zone);
      if (!last) return Error{fmt::format("{}: {}", key, last.error().message)};
      value = format_instant(*last);
    }
    settings.push_back({std::move(key), std::move(value)});
  }
  return {};
}

Result<Units> given_units(const Input& input) {
  USHER_TRY_LET(currency, read_currency(input));
  if (input.has("zone")) USHER_TRY(check_zone(input.view("zone")));
  return Units{input.text("zone"), currency};
}

Result<Units> units_of(const Input& input, const msg::Showing& showing) {
  USHER_TRY_LET(given, given_units(input));
  const bool is_own = given.zone.empty() && showing.zone != "UTC";
  return Units{is_own ? showing.zone : given.zone, showing.currency, showing.plan_id};
}

Result<Units, Problem> units_of(const Input& input, const msg::Order& order) {
  USHER_TRY_LET(currency, read_currency(input));
  if (currency.empty() || currency == order.currency) return Units{.currency = order.currency};
  return client::Failure::refused(
      msg::Status::invalid_amount,
      {fmt::format("the order is in {}, not {}", order.currency, currency)});
}

Result<std::int64_t, Problem> read_amount(std::string_view text, std::string_view currency) {
  return minor_units(text, parse_typed_amount(text, currency));
}

Result<std::int64_t, Problem> read_paid_amount(std::string_view text, std::string_view currency,
                                               std::string& reported) {
  constexpr auto kNowhere = std::string_view::npos;
  const std::size_t point = text.find('.');
  if (point != kNowhere && text.find_first_not_of("0123456789", point + 1) == kNowhere) {
    const auto decimals = static_cast<std::size_t>(currency_decimals(currency));
    if (text.find_first_not_of('0', point + 1 + decimals) != kNowhere) {
      reported = text.substr(0, text.find_last_not_of('0') + 1);
      text = text.substr(0, decimals == 0 ? point : point + 1 + decimals);
    }
  }
  return minor_units(text, parse_amount(text, currency));
}

Result<std::vector<std::uint32_t>, Problem> read_seats(client::Client& client,
                                                       std::uint32_t plan_id,
                                                       const std::vector<std::string>& ids) {
  USHER_TRY_LET(plan, client.plan(plan_id));
  USHER_TRY_LET(seats, plan->indexes(ids));
  return std::move(seats);
}

Result<std::vector<msg::Showing>, Problem> get_showings(client::Client& client,
                                                        const std::vector<std::string>& names) {
  std::vector<msg::Operation> requests;
  requests.reserve(names.size());
  for (const std::string& name : names) requests.emplace_back(msg::GetShowing{name});
  std::vector<msg::Showing> showings;
  for (client::Client::Outcome& outcome : client.call_all(std::move(requests))) {
    USHER_TRY_LET(showing, client::expect<msg::Showing>(std::move(outcome)));
    showings.push_back(std::move(showing));
  }
  return showings;
}

Result<msg::Showing, Problem> await_showing(client::Client& client, const std::string& name,
                                            bool (*is_done)(const msg::Showing&)) {
  constexpr Duration kPause{20};
  constexpr Duration kLongestClosing = std::chrono::minutes(30);
  for (Duration waited{0}; waited < kLongestClosing; waited += kPause) {
    USHER_TRY_LET(showing, client.call(msg::GetShowing{name}));
    if (is_done(showing)) return std::move(showing);
    std::this_thread::sleep_for(kPause);
  }
  return Problem(client::Failure::not_done("the server is still at work"));
}

bool is_wound_up(const msg::Showing& showing) {
  return showing.wound_up_at != 0 || showing.cancelled_at == 0;
}

Result<Instant, Problem> server_now(client::Client& client) {
  USHER_TRY_LET(status, client.call(msg::GetStatus{}));
  return instant_from_ms(status.now_at);
}

}  // namespace usher::api

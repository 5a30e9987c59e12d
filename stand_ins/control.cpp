#include "stand_ins/control.hpp"

#include <limits>

#include <fmt/format.h>

#include "stand_ins/ids.hpp"

namespace usher::stand_ins {
namespace {

constexpr std::int64_t kMostSetting = 1'000'000'000;

StandInReply control_done(boost::json::object fields = {}) {
  fields["status"] = "ok";
  return StandInReply::json(200, fields);
}

StandInReply control_refusal(unsigned code, std::string_view status, std::string_view message) {
  return StandInReply::json(code, {{"status", status}, {"message", message}});
}

StandInReply bad_field(const FieldFault& fault) {
  return control_refusal(400, "bad_request", fault.message);
}

void read_conditions(FieldReader& fields, Conditions& to) {
  const auto choose = [&](std::string_view name, std::string& place,
                          std::initializer_list<std::string_view> choices) {
    if (fields.has(name)) place = fields.one_of(name, choices);
  };
  const auto time = [&](std::string_view name, Duration& place) {
    place = Duration(fields.whole(name, 0, kMostSetting, place.count()));
  };
  const auto rate = [&](std::string_view name, std::int64_t& place) {
    place = fields.whole(name, 0, kMostSetting, place);
  };
  choose("notifications", to.notifications, {"on_time", "held", "never"});
  choose("refunds", to.refunds, {"succeed", "pending", "fail"});
  time("delay_ms", to.longest_delay);
  time("silence_ms", to.silence);
  time("retry_ms", to.first_retry);
  time("wechat_refund_gap_ms", to.wechat_refund_gap);
  rate("stripe_per_second", to.stripe_per_second);
  rate("stripe_endpoint_per_second", to.stripe_endpoint_per_second);
  rate("wechat_per_second", to.wechat_per_second);
  if (fields.has("seed")) {
    to.dice = SeededRandom(fields.whole("seed", 0, std::numeric_limits<std::int64_t>::max()));
  }
  if (fields.has_any("faults")) {
    for (std::size_t index = 0; index < kMishapNames.size(); ++index) {
      to.chances[index] = fields.probability(fmt::format("faults.{}", kMishapNames[index]));
    }
    // An empty object.
    if (!fields.has_any("faults.")) fields.take_all("faults");
  }
  if (fields.has("stripe_name")) {
    to.stripe_name = fields.text("stripe_name", 64);
    if (to.stripe_name.find_first_not_of(fmt::format("{}_-.", kLettersAndDigits)) !=
        std::string::npos) {
      fields.refuse("stripe_name", "must be an account's name");
    }
  }
  if (fields.has("shop")) {
    const Result<api::HttpUrl> shop = parse_shop_url(fields.text("shop", 255));
    if (shop && api::is_loopback_host(shop->address.host)) {
      to.shop = *shop;
    } else {
      fields.refuse("shop", "must be an http:// URL on loopback");
    }
  }
}

}  // namespace

Result<api::HttpUrl> parse_shop_url(std::string_view text) {
  USHER_TRY_LET(url, api::parse_url(text));
  if (url.is_https || text.find_first_of("?#") != std::string_view::npos) {
    return Error{"give the http:// address at which `usher web` listens, without a query"};
  }
  while (url.target.ends_with('/')) url.target.pop_back();
  return url;
}

StandInReply ControlRoutes::serve(const StandInRequest& request) {
  if (request.is("GET /_stand-in/ledger")) return ledger();
  if (request.is("GET /_stand-in/counts")) return counts();
  // A page of another site can send only forms and plain text.
  if (request.method == "POST" && !request.has_content_type("application/json")) {
    return control_refusal(415, "bad_request", "send Content-Type: application/json");
  }
  FieldReader fields = FieldReader::of_json(request.body);
  if (request.is("POST /_stand-in/settings")) return change_settings(fields);
  if (request.is("POST /_stand-in/buyer")) return play_buyer(fields);
  if (request.is("POST /_stand-in/dashboard-refund")) return refund_in_dashboard(fields);
  if (request.is("POST /_stand-in/end-refund")) return end_refund(fields);
  if (request.is("POST /_stand-in/release")) {
    around_.notifier.release_held();
    return control_done();
  }
  if (request.is("POST /_stand-in/forget-keys")) {
    stripe_.forget_keys();
    return control_done();
  }
  if (request.is("POST /_stand-in/probe")) {
    const Result<unsigned> answer = wechat_.probe();
    return answer ? control_done({{"answer", *answer}})
                  : control_refusal(502, "unreachable", answer.error().message);
  }
  return control_refusal(404, "not_found", "there is no such control route");
}

StandInReply ControlRoutes::change_settings(FieldReader& fields) {
  Conditions changed = around_.conditions;
  read_conditions(fields, changed);
  if (const auto fault = fields.fault()) return bad_field(*fault);
  around_.conditions = std::move(changed);
  return control_done();
}

Trade* ControlRoutes::read_trade(FieldReader& fields, std::string_view name) const {
  fields.require({name});
  const std::string id = fields.text(name, 1024);
  Trade* trade = stripe_.trades().find(id);
  if (trade == nullptr) trade = wechat_.trades().find(id);
  if (trade == nullptr) fields.refuse(name, "is not known to either stand-in");
  return trade;
}

StandInReply ControlRoutes::play_buyer(FieldReader& fields) {
  using enum BuyerAction;
  static const std::map<std::string_view, BuyerAction> actions{
      {"pay", pay}, {"decline", decline}, {"delay", delay}, {"succeed", succeed}, {"fail", fail}};
  fields.require({"action"});
  Trade* const trade = read_trade(fields, "given");
  const std::string name = fields.one_of("action", {"pay", "decline", "delay", "succeed", "fail"});
  const boost::json::object parameters = fields.take_all("parameters.");
  const std::int64_t coupon = fields.whole("coupon", 0, trade == nullptr ? 0 : trade->amount);
  const std::int64_t after_ms = fields.whole("after_ms", 0, kMostSetting, -1);
  const bool succeeds = fields.truth("succeeds", true);
  if (const auto fault = fields.fault()) return bad_field(*fault);

  if (const Result<void> checked = wechat_.check_parameters(*trade, parameters); !checked) {
    return control_refusal(400, "bad_parameters", checked.error().message);
  }
  const BuyerAction action = actions.at(name);
  if (Imitation::is_payable(*trade)) trade->coupon = coupon;
  if (const Result<void> acted = trade->provider->act(*trade, action); !acted) {
    return control_refusal(409, "not_payable", acted.error().message);
  }
  if (action == delay && after_ms >= 0) {
    trade->provider->act_later(Duration(after_ms), *trade, succeeds ? succeed : fail);
  }
  return control_done(ledger_line(*trade));
}

StandInReply ControlRoutes::refund_in_dashboard(FieldReader& fields) {
  Trade* const trade = read_trade(fields, "payment");
  const std::int64_t amount = fields.whole("amount", 1, std::numeric_limits<std::int64_t>::max());
  if (const auto fault = fields.fault()) return bad_field(*fault);
  const Result<Payback*> made = trade->provider->refund_in_dashboard(*trade, amount);
  return made ? control_done(ledger_line(**made))
              : control_refusal(409, "not_refundable", made.error().message);
}

StandInReply ControlRoutes::end_refund(FieldReader& fields) {
  using enum Payback::State;
  fields.require({"handle", "state"});
  const std::string handle = fields.text("handle", 255);
  const std::string state = fields.one_of("state", {"succeeded", "failed", "closed"});
  Payback* payback = stripe_.paybacks().find(handle);
  if (payback == nullptr) payback = wechat_.paybacks().find(handle);
  if (payback == nullptr) fields.refuse("handle", "is not known to either stand-in");
  if (const auto fault = fields.fault()) return bad_field(*fault);
  const Payback::State unpaid = state == "failed" ? failed : closed;
  const Result<void> ended =
      payback->trade->provider->end_refund(*payback, state == "succeeded" ? succeeded : unpaid);
  return ended ? control_done(ledger_line(*payback))
               : control_refusal(409, "wrong_state", ended.error().message);
}

StandInReply ControlRoutes::ledger() const {
  boost::json::object books;
  boost::json::array payments;
  boost::json::array refunds;
  for (const Imitation* provider : std::initializer_list<const Imitation*>{&stripe_, &wechat_}) {
    for (const Trade& trade : provider->trades().all()) payments.push_back(ledger_line(trade));
    for (const Payback& back : provider->paybacks().all()) refunds.push_back(ledger_line(back));
  }
  books["payments"] = std::move(payments);
  books["refunds"] = std::move(refunds);
  return control_done(std::move(books));
}

StandInReply ControlRoutes::counts() const {
  boost::json::object faults;
  for (std::size_t index = 0; index < kMishapNames.size(); ++index) {
    faults[kMishapNames[index]] = around_.conditions.struck[index];
  }
  return control_done(
      {{"stripe", stripe_.counts()},
       {"wechat", wechat_.counts()},
       {"notifications", around_.notifier.counts()},
       {"timers", around_.timers},
       {"faults", faults},
       {"refusals", boost::json::array(around_.refusals.begin(), around_.refusals.end())}});
}

}  // namespace usher::stand_ins

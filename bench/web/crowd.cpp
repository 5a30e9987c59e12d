#include "bench/web/crowd.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <utility>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/crypto.hpp"
#include "bench/web/browsers.hpp"

namespace usher::bench {
namespace {

namespace json = boost::json;
using client::Deadline;

constexpr std::uint64_t kArrivalsPerSecond = 4000;
// The shortest pause of the shop's own page.
constexpr Duration kPlacePause{1000};
// What the gateway tells an EventSource to wait.
constexpr Duration kWatchPause{2000};
constexpr Duration kHealthPause{100};
// Reading every watcher's events would make the generator the slowest part.
constexpr std::size_t kWatchersPerSample = 50;
constexpr int kHttpOk = 200;

std::string buyer_token(const CrowdShape& shape, const std::string& buyer) {
  const auto expiry = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now() +
                                                               std::chrono::days(1));
  const json::object claims{
      {"sub", buyer}, {"device", "phone-" + buyer}, {"exp", expiry.time_since_epoch().count()}};
  const std::string signed_part =
      to_base64url(R"({"alg":"HS256","typ":"JWT"})") + '.' + to_base64url(json::serialize(claims));
  return signed_part + '.' + to_base64url(hmac_sha256(shape.jwt_secret, signed_part));
}

// The address is of 198.18.0.0/15, which is set aside for benchmarks.
std::string caller_headers(std::size_t address, std::string_view token) {
  std::string headers = fmt::format("Host: usher\r\nX-Forwarded-For: 198.{}.{}.{}\r\n",
                                    18 + (address >> 16 & 1), address >> 8 & 255, address & 255);
  if (!token.empty()) headers += fmt::format("Authorization: Bearer {}\r\n", token);
  return headers;
}

std::string http_get(std::string_view path, std::string_view headers) {
  return fmt::format("GET {} HTTP/1.1\r\n{}\r\n", path, headers);
}

std::string http_post(std::string_view path, std::string_view headers, const json::object& fields) {
  const std::string body = json::serialize(fields);
  return fmt::format(
      "POST {} HTTP/1.1\r\n{}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}", path,
      headers, body.size(), body);
}

// Null unless it is JSON.
json::value parse_body(std::string_view body) {
  json::error_code error;
  return json::parse(body, error);
}

// Empty unless there is a string at that JSON pointer.
std::string string_at(const json::value& document, std::string_view pointer) {
  json::error_code error;
  const json::value* found = document.find_pointer(pointer, error);
  return found != nullptr && found->is_string() ? std::string(found->get_string()) : "";
}

class OneReply final : public Browsers::Listener {
 public:
  void on_reply(std::size_t, int, std::string_view text) override { body = parse_body(text); }
  void on_stream(std::size_t, std::string_view) override {}
  void on_broken(std::size_t) override { body.emplace(); }

  std::optional<json::value> body;
};

class Crowd final : public Browsers::Listener {
 public:
  Crowd(const Shape& shape, const Sale& sale, const std::string& staff_token,
        Violations& violations)
      : shape_(shape.crowd),
        seats_(shape.seats),
        sale_(sale),
        showing_path_(fmt::format("/v1/showings/{}%2F0", sale.name())),
        buyers_(buyers_in(shape_)),
        people_(buyers_ + shape_.watchers + kCheckers),
        shop_headers_(caller_headers(people_.size(), staff_token)),
        violations_(violations) {
    report_.receipts.resize(buyers_);
  }

  Result<CrowdReport, client::Failure> run(const Observer& observer) {
    USHER_TRY_LET(opened, Browsers::open(shape_.web, people_.size(), *this));
    browsers_ = std::move(opened);
    const Deadline start = now_ = Deadline::clock::now();
    end_ = start + arrival_time(shape_) + shape_.duration;
    plan_arrivals(start);
    // Purchases that are under way at the end are finished.
    for (Deadline looked_at = start; now_ < end_ || unanswered_ > 0 || !schedule_.empty();) {
      for (; !schedule_.empty() && schedule_.top().first <= now_; schedule_.pop()) {
        send(schedule_.top().second, schedule_.top().first);
      }
      USHER_TRY(browsers_->poll(Duration(1)));
      now_ = Deadline::clock::now();
      if (now_ - looked_at > kCrowdPatience / 20) give_up_on_late(looked_at = now_);
      report_.tally.elapsed = now_ - start;
      if (observer) observer(report_.tally);
    }
    return std::move(report_);
  }

 private:
  // They take turns, and are enough for each to be free again when its turn comes.
  static constexpr std::size_t kCheckers = 2 * kCrowdPatience / kHealthPause;

  // Buyers come first, then watchers, then health checkers. Each has a request unanswered, or a
  // stream, or an entry in the schedule, or has left.
  struct Person {
    CallKind kind = CallKind::join;
    bool is_unanswered = false;
    Deadline planned;
    Deadline sent;
    std::string headers;
    // Of a buyer's order.
    std::string total;
    // Of a watcher in the sample: the part of an event that has come, and the locks seen so far.
    std::string event;
    std::optional<std::size_t> locks_seen;
  };

  void plan_arrivals(Deadline start) {
    const std::chrono::microseconds arrival = arrival_time(shape_);
    const std::chrono::microseconds second = std::chrono::seconds(1);
    std::size_t number = 0;
    const auto spread = [&](CallKind kind, std::size_t count, Deadline from, auto gap) {
      for (std::size_t index = 0; index < count; ++index, ++number) {
        people_[number].kind = kind;
        plan(number, from + gap * index);
      }
    };
    spread(CallKind::join, shape_.waiting, start, arrival / shape_.waiting);
    spread(CallKind::join, buyers_ - shape_.waiting, start + arrival,
           second / admit_per_second(shape_));
    spread(CallKind::watch, shape_.watchers, start,
           arrival / std::max<std::uint64_t>(shape_.watchers, 1));
    spread(CallKind::health, kCheckers, start, kHealthPause);
    for (number = 0; number < people_.size(); ++number) {
      std::string token;
      if (number < buyers_) {
        report_.receipts[number].buyer = fmt::format("{}-fan-{}", sale_.name(), number);
        token = buyer_token(shape_, report_.receipts[number].buyer);
      }
      people_[number].headers = caller_headers(number, token);
    }
  }

  void plan(std::size_t number, Deadline at) {
    if (at < end_ && now_ < end_) schedule_.emplace(at, number);
  }

  std::string request_of(std::size_t number) const {
    const Person& person = people_[number];
    switch (person.kind) {
      case CallKind::watch:
        return http_get(showing_path_ + "/stream", person.headers);
      case CallKind::join:
        return http_post(showing_path_ + "/queue/place", person.headers, {});
      case CallKind::place:
        return http_get(showing_path_ + "/queue/place", person.headers);
      case CallKind::lock:
        return http_post(
            "/v1/orders", person.headers + "Idempotency-Key: basket\r\n",
            {{"showings", json::array(1, json::value(sale_.showings().front()))}, {"best", 2}});
      case CallKind::checkout:
        return http_post(order_path(number) + "/checkout", person.headers, {});
      case CallKind::payment:
        return http_post(order_path(number) + "/payments", shop_headers_,
                         {{"payment", report_.receipts[number].payment}, {"amount", person.total}});
      case CallKind::health:
        break;
    }
    return http_get("/healthz", person.headers);
  }

  std::string order_path(std::size_t buyer) const {
    return "/v1/orders/" + report_.receipts[buyer].order;
  }

  void send(std::size_t number, Deadline planned) {
    Person& person = people_[number];
    person.planned = planned;
    person.sent = now_;
    person.is_unanswered = true;
    ++unanswered_;
    ++report_.tally.sent;
    browsers_->send(number, request_of(number));
  }

  void go_on(std::size_t buyer, CallKind kind) {
    people_[buyer].kind = kind;
    send(buyer, now_);
  }

  CallCounts& settle(std::size_t number) {
    now_ = Deadline::clock::now();
    people_[number].is_unanswered = false;
    --unanswered_;
    return report_.calls[static_cast<std::size_t>(people_[number].kind)];
  }

  void on_reply(std::size_t number, int status, std::string_view body) override {
    CallCounts& counts = settle(number);
    const auto latency = now_ - people_[number].planned;
    report_.tally.latency.add(latency);
    if (status == kHttpOk) {
      ++counts.answered;
      ++report_.tally.granted;
      counts.latency.add(latency);
      return on_answer(number, body);
    }
    std::string code = string_at(parse_body(body), "/code");
    if (code.empty()) code = std::to_string(status);
    ++counts.refused;
    ++counts.refusals[code];
    ++report_.tally.refused;
    on_failure(number, "was refused as " + code, code == "outcome_unknown");
  }

  void on_broken(std::size_t number) override {
    if (people_[number].is_unanswered) {
      ++settle(number).no_reply;
      return on_failure(number, "got no reply", true);
    }
    --report_.watching;
    ++report_.dropped;
    plan(number, now_ + kWatchPause);
  }

  void give_up_on_late(Deadline now) {
    for (std::size_t number = 0; number < people_.size(); ++number) {
      if (!people_[number].is_unanswered || now - people_[number].sent < kCrowdPatience) continue;
      browsers_->close(number);
      on_broken(number);
    }
  }

  void on_answer(std::size_t number, std::string_view body) {
    Person& person = people_[number];
    switch (person.kind) {
      case CallKind::watch:
        ++report_.watching;
        person.event.clear();
        person.locks_seen.reset();
        return;
      case CallKind::join:
      case CallKind::place:
        person.kind = CallKind::place;
        if (now_ < end_ && string_at(parse_body(body), "/state") == "admitted") {
          return go_on(number, CallKind::lock);
        }
        return ask_again(number);
      case CallKind::lock:
        note_lock(number, parse_body(body));
        return go_on(number, CallKind::checkout);
      case CallKind::checkout:
        browsers_->close(number);
        report_.receipts[number].payment = sale_.payment(static_cast<OrderNumber>(number));
        return go_on(number, CallKind::payment);
      case CallKind::payment:
        report_.receipts[number].stage = Receipt::Stage::paid;
        return browsers_->close(number);
      case CallKind::health:
        return check_again(number);
    }
  }

  void on_failure(std::size_t number, std::string_view how, bool may_have_counted) {
    const CallKind kind = people_[number].kind;
    if (kind == CallKind::join || kind == CallKind::place) return ask_again(number);
    browsers_->close(number);
    if (kind == CallKind::watch) return plan(number, now_ + kWatchPause);
    if (kind == CallKind::health) {
      violations_.add("a health check {}", how);
      return check_again(number);
    }
    Receipt& receipt = report_.receipts[number];
    if (kind == CallKind::lock && may_have_counted) receipt.stage = Receipt::Stage::unknown;
    violations_.add("{} was admitted, but their {} {}", receipt.buyer,
                    kCallKindNames[static_cast<std::size_t>(kind)], how);
  }

  void ask_again(std::size_t buyer) {
    plan(buyer, std::max(people_[buyer].planned + kPlacePause, now_));
  }

  void check_again(std::size_t checker) {
    browsers_->close(checker);
    plan(checker, people_[checker].planned + kHealthPause * kCheckers);
  }

  void note_lock(std::size_t buyer, const json::value& order) {
    Receipt& receipt = report_.receipts[buyer];
    receipt.stage = Receipt::Stage::locked;
    receipt.order = string_at(order, "/order");
    receipt.seats = {string_at(order, "/items/0/seats/0"), string_at(order, "/items/0/seats/1")};
    people_[buyer].total = string_at(order, "/total");
    locked_at_.push_back(now_);
  }

  // An event's lag counts from the oldest lock that it is the first to show.
  void on_stream(std::size_t number, std::string_view text) override {
    if ((number - buyers_) % kWatchersPerSample != 0) return;
    Person& watcher = people_[number];
    watcher.event += text;
    for (std::size_t end = 0; (end = watcher.event.find("\n\n")) != std::string::npos;
         watcher.event.erase(0, end + 2)) {
      const std::size_t free =
          number_after(R"("free":)", std::string_view(watcher.event).substr(0, end));
      if (free == 0) continue;
      const std::size_t locks = (seats_ - free) / 2;
      const std::size_t before = std::exchange(watcher.locks_seen, locks).value_or(locks);
      if (before >= locks) continue;
      // An event can overtake the reply to its lock.
      const Deadline now = Deadline::clock::now();
      report_.lag.add(now - (before < locked_at_.size() ? locked_at_[before] : now));
    }
  }

  const CrowdShape& shape_;
  std::uint64_t seats_;
  const Sale& sale_;
  std::string showing_path_;
  std::size_t buyers_;
  std::vector<Person> people_;
  std::string shop_headers_;
  Violations& violations_;
  std::unique_ptr<Browsers> browsers_;
  using Due = std::pair<Deadline, std::size_t>;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> schedule_;
  // When each lock was confirmed.
  std::vector<Deadline> locked_at_;
  std::size_t unanswered_ = 0;
  Deadline now_;
  Deadline end_;
  CrowdReport report_;
};

}  // namespace

Duration arrival_time(const CrowdShape& shape) {
  return Duration(
      std::max<std::uint64_t>(250, 1000 * (shape.watchers + shape.waiting) / kArrivalsPerSecond));
}

// A minute in the queue.
std::uint64_t admit_per_second(const CrowdShape& shape) {
  return std::max<std::uint64_t>(10, shape.waiting / 60);
}

std::uint64_t buyers_in(const CrowdShape& shape) {
  return shape.waiting + admit_per_second(shape) * shape.duration.count() / 1000;
}

Result<void, client::Failure> check_gateway(const CrowdShape& shape,
                                            const std::string& staff_token) {
  OneReply reply;
  USHER_TRY_LET(browser, Browsers::open(shape.web, 1, reply));
  const auto sign_in = [&](std::string_view kind, std::string_view token,
                           std::string_view advice) -> Result<void, client::Failure> {
    reply.body.reset();
    browser->send(0, http_get("/v1/session", caller_headers(0, token)));
    const Deadline deadline = client::deadline_in(kCrowdPatience);
    while (!reply.body && Deadline::clock::now() < deadline) USHER_TRY(browser->poll(kHealthPause));
    const json::value session = reply.body.value_or(nullptr);
    if (string_at(session, "/kind") == kind) return {};
    if (string_at(session, "/code") != "unauthorized") {
      return client::Failure::not_done(to_string(shape.web) + " does not answer like usher web");
    }
    return client::Failure::refused(
        msg::Status::unauthorized,
        {.message = fmt::format("{}: {}", advice, string_at(session, "/detail"))});
  };
  USHER_TRY(sign_in("buyer", buyer_token(shape, "load"), "give the gateway's JWT secret"));
  return sign_in("staff", staff_token, "give a token that the gateway takes from staff");
}

Result<CrowdReport, client::Failure> send_crowd(const Shape& shape, const Sale& sale,
                                                const std::string& staff_token,
                                                const Observer& observer, Violations& violations) {
  return Crowd(shape, sale, staff_token, violations).run(observer);
}

}  // namespace usher::bench

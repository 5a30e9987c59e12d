#include "tests/failover/buyers.hpp"

#include "schemas/cpp/enums.hpp"
#include "tests/failover/task_server.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::failover {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kHallSeats = 12;
constexpr std::int64_t kSeatPrice = 4500;

msg::ImportPlan small_hall() {
  msg::ImportPlan plan{.name = "hall", .areas = {{.name = "floor", .capacity = 1000}}};
  for (std::uint32_t seat = 0; seat < kHallSeats; ++seat) {
    plan.seats.push_back({.id = std::to_string(seat),
                          .row = "A",
                          .x = static_cast<float>(seat),
                          .joins_next = seat + 1 < kHallSeats});
  }
  return plan;
}

msg::AddShowing showing_named(const std::string& name) {
  return msg::AddShowing{.name = name,
                         .plan = "hall",
                         .starts_at = to_ms(testing::kTestEpoch + std::chrono::days(30)),
                         .venue = "arena",
                         .hall = name,
                         .prices = {{"", kSeatPrice}},
                         .currency = "EUR"};
}

}  // namespace

Buyers::Buyers(World& world) : world_(world) {
  for (std::uint64_t left = 2 + world.random.below(2); left > 0; --left) {
    tasks_.emplace_back(world.scheduler, group_, [this] { shop(); });
  }
}

std::vector<msg::Operation> Buyers::first_sale() {
  return {small_hall(), showing_named("opening"),
          msg::Book{.order = Uuid{{1}},
                    .buyer = "buyer",
                    .items = {{.showing = "opening", .seats = {0}}},
                    .payment = "payment",
                    .amount = kSeatPrice,
                    .currency = "EUR"}};
}

void Buyers::shop() {
  Client client{world_.any_of(world_.machines)};
  while (true) {
    // Now and then all wake at once, so that commits queue up behind each other.
    const Time now = world_.scheduler.now();
    world_.scheduler.sleep(world_.one_in(2) ? 400ms - now % 400ms : world_.scheduler.up_to(500ms));
    const Time begun_at = world_.scheduler.now();
    const bool is_repeat = earlier_request_ && world_.one_in(12);
    const msg::Operation request = is_repeat ? *earlier_request_ : next_request();
    const msg::Reply reply = insist(client, request);
    ++world_.tally["reply " + std::string(msg::name_of(reply.status))];
    if (is_repeat || reply.status != msg::Status::ok) continue;
    hear(request, reply);
    if (std::holds_alternative<msg::Book>(request) || std::holds_alternative<msg::Sell>(request)) {
      last_sale_begun_at_ = std::max(last_sale_begun_at_, begun_at);
    }
    if (world_.one_in(4)) earlier_request_ = request;
  }
}

msg::Reply Buyers::insist(Client& client, const msg::Operation& request) {
  while (true) {
    std::optional<msg::Reply> reply = ask_once(client, request);
    if (reply && reply->status != msg::Status::not_leader &&
        reply->status != msg::Status::no_quorum) {
      return *std::move(reply);
    }
    const auto* refusal = reply ? std::get_if<msg::Refusal>(&reply->body) : nullptr;
    Machine* leader = refusal != nullptr ? world_.machine_at(refusal->leader) : nullptr;
    client.asks = leader != nullptr ? leader : world_.any_of(world_.machines);
    world_.scheduler.sleep(world_.scheduler.up_to(250ms));
  }
}

std::optional<msg::Reply> Buyers::ask_once(Client& client, const msg::Operation& request) {
  std::shared_ptr<Connection>& connection = client.connections[client.asks];
  if (!connection && client.asks->server() != nullptr) {
    connection = client.asks->server()->connect();
  }
  if (!connection) return std::nullopt;
  // Some wait long enough to hear what a leader says after a pause.
  const Time patience = world_.cluster.lease * (world_.one_in(3) ? 5 : 1);
  std::optional<msg::Reply> reply = connection->ask(++last_id_, request, patience);
  if (!reply || reply->id == 0) {
    ++world_.tally["unknown outcomes"];
    connection.reset();
    return std::nullopt;
  }
  world_.referee.on_reply_received(*reply);
  return reply;
}

void Buyers::hear(const msg::Operation& request, const msg::Reply& reply) {
  constexpr std::size_t kRecentOrders = 6;
  has_plan_ = true;
  if (const auto* added = std::get_if<msg::AddShowing>(&request)) {
    showings_.push_back(added->name);
  } else if (const auto* cancel = std::get_if<msg::CancelShowing>(&request)) {
    cancelled_.push_back(cancel->showing);
  } else if (const auto* order = std::get_if<msg::Order>(&reply.body)) {
    std::erase_if(recent_orders_, [&](const msg::Order& old) { return old.order == order->order; });
    recent_orders_.push_back(*order);
    if (recent_orders_.size() > kRecentOrders) recent_orders_.pop_front();
  } else if (const auto* refund = std::get_if<msg::Refund>(&reply.body)) {
    if (refund->settled_at == 0) refunds_due_.push_back(refund->refund);
  }
}

msg::Operation Buyers::next_request() {
  const auto take_last = [](auto& list) {
    auto last = std::move(list.back());
    list.pop_back();
    return last;
  };
  if (!has_plan_) return small_hall();
  if (showings_.empty() || world_.one_in(50)) return showing_named(new_name("night-"));
  if (showings_.size() > 2) {
    std::swap(showings_.front(), showings_.back());
    return msg::CancelShowing{take_last(showings_)};
  }
  if (!cancelled_.empty() && world_.one_in(4)) return msg::ArchiveShowing{take_last(cancelled_)};
  if (!refunds_due_.empty() && world_.one_in(3)) {
    return msg::SettleRefund{take_last(refunds_due_), world_.random.uuid()};
  }
  if (recent_orders_.empty() || world_.one_in(2)) return new_order();
  return go_on_with(world_.any_of(recent_orders_));
}

msg::Operation Buyers::new_order() {
  msg::Item item{.showing = world_.any_of(showings_)};
  if (world_.one_in(2)) {
    item.seats = {static_cast<std::uint32_t>(world_.random.below(kHallSeats))};
  } else {
    item.area = "floor";
    item.quantity = 1;
  }
  const Uuid order = world_.random.uuid();
  const std::string buyer = new_name("buyer-");
  if (world_.one_in(2)) {
    const auto duration_ms = static_cast<std::int64_t>(1000 + world_.random.below(9000));
    return msg::Lock{.order = order, .buyer = buyer, .items = {item}, .duration_ms = duration_ms};
  }
  return msg::Book{.order = order,
                   .buyer = buyer,
                   .items = {item},
                   .payment = new_name("payment-"),
                   .amount = kSeatPrice,
                   .currency = "EUR"};
}

msg::Operation Buyers::go_on_with(const msg::Order& order) {
  if (world_.one_in(2)) return msg::GetOrder{order.order};
  if (order.state == msg::OrderState::sold) {
    return msg::RefundOrder{.refund = world_.random.uuid(), .order = order.order, .all = true};
  }
  if (world_.one_in(5)) return msg::Release{order.order, order.buyer};
  return msg::Sell{order.order, new_name("payment-"), order.total, "EUR"};
}

}  // namespace usher::failover

#include "bench/workloads/buyers.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

namespace usher::bench {
namespace {

using namespace std::chrono_literals;

// The lock of a buyer who will leave without a word.
constexpr Duration kLeftLockTime = 2s;
// Faster than the concert policy's two locks a second.
constexpr Duration kHammerGap = 300ms;
constexpr std::uint32_t kScriptTries = 400;
// One who gives up keeps a turn from the next in line, until their time is over.
constexpr std::uint32_t kHonestTries = 15;

}  // namespace

SimulatedBuyers::SimulatedBuyers(Options options)
    : options_(std::move(options)),
      random_(options_.seed),
      accounts_(options_.honest + std::size_t{options_.scripts} * kAccountsPerScript),
      wish_gone_until_(options_.wishes.size()),
      now_(Moment::clock::now()),
      last_free_at_(now_) {
  counts_.honest.people = counts_.honest.accounts = options_.honest;
  counts_.scripts.people = options_.scripts;
  counts_.scripts.accounts = accounts_.size() - options_.honest;
  // Scripts join first.
  for (std::uint32_t account = options_.honest; account < accounts_.size(); ++account) {
    plan(account, Action::join_queue);
  }
}

bool SimulatedBuyers::arrive() {
  if (honest_arrived_ == options_.honest || counts_.waiting >= options_.longest_queue) return false;
  Account& newcomer = accounts_[honest_arrived_];
  newcomer.party = 1 + static_cast<std::uint32_t>(random_.below(kLargestParty));
  const std::uint64_t lot = random_.below(20);
  if (lot < 2) newcomer.intent = lot == 0 ? Intent::release : Intent::leave;
  ++counts_.waiting;
  plan(honest_arrived_++, Action::join_queue);
  return true;
}

void SimulatedBuyers::plan(std::uint32_t account, Action action, Duration wait) {
  accounts_[account].next = action;
  schedule_.emplace(now_ + wait, account);
}

void SimulatedBuyers::plan_lock(std::uint32_t account, Duration wait) {
  Account& buyer = accounts_[account];
  if (buyer.tries >= (is_script(account) ? kScriptTries : kHonestTries)) return;
  if (is_script(account)) buyer.party = kLargestParty + (random_.below(4) == 0 ? 2 : 0);
  // The draws are many enough to find the last wish that is left, nearly always.
  for (std::size_t draw = 0; draw < 4 * wish_gone_until_.size(); ++draw) {
    buyer.wish = static_cast<std::uint32_t>(random_.below(wish_gone_until_.size()));
    if (wish_gone_until_[buyer.wish] <= now_) break;
  }
  plan(account, Action::lock, wait);
}

bool SimulatedBuyers::is_ready(Moment now) {
  now_ = now;
  if (winding_down_) {
    while (!schedule_.empty() && !accounts_[schedule_.top().second].holding) schedule_.pop();
    return !schedule_.empty();
  }
  return look_at_ <= now_ || arrive() || (!schedule_.empty() && schedule_.top().first <= now_);
}

bool SimulatedBuyers::is_done() const {
  return in_flight_ == 0 &&
         (winding_down_ ? holders_ == 0 : schedule_.empty() && honest_arrived_ == options_.honest);
}

Task SimulatedBuyers::next() {
  ++in_flight_;
  if (!winding_down_ && look_at_ <= now_) {
    look_at_ = now_ + 250ms;
    return {Action::get_showing};
  }
  const std::uint32_t account = schedule_.top().second;
  schedule_.pop();
  ++(is_script(account) ? counts_.scripts : counts_.honest).requests;
  return {accounts_[account].next, account};
}

std::uint32_t SimulatedBuyers::device_of(std::uint32_t account) const {
  return is_script(account) ? account - (account - options_.honest) % kAccountsPerScript : account;
}

Uuid SimulatedBuyers::order_id(std::uint32_t account, std::uint32_t attempt) const {
  SeededRandom bits(options_.run + (std::uint64_t{attempt} << 32 | account));
  return std::bit_cast<Uuid>(std::array{bits.next(), bits.next()});
}

msg::Operation SimulatedBuyers::request_of(const Task& task) const {
  if (task.action == Action::get_showing) return msg::GetShowing{options_.showing};
  const Account& account = accounts_[task.order];
  const auto run = static_cast<std::uint32_t>(options_.run);
  const std::string buyer = fmt::format("fan-{:04x}-{:07}", run & 0xffff, task.order);
  if (task.action == Action::join_queue) return msg::JoinQueue{options_.showing, buyer};
  if (task.action == Action::queue_place) return msg::GetQueuePlace{options_.showing, buyer};
  if (task.action != Action::lock) {
    const Uuid order = order_id(task.order, account.tries - 1);
    if (task.action == Action::release) return msg::Release{order, buyer};
    return msg::Sell{order, fmt::format("crowd-{:08x}-{}", run, account.order), account.total};
  }
  msg::Item item = options_.wishes[account.wish];
  item.showing = options_.showing;
  (item.best ? item.best->count : item.quantity) = account.party;
  if (item.best) item.best->allow_split = true;
  if (item.best && item.best->accessible != 0) item.best->accessible = account.party;
  return msg::Lock{.order = order_id(task.order, account.tries),
                   .buyer = buyer,
                   .items = {std::move(item)},
                   .duration_ms = account.intent == Intent::leave ? kLeftLockTime.count() : 0,
                   .device = fmt::format("device-{:08x}-{}", run, device_of(task.order))};
}

ByteView SimulatedBuyers::frame(const Task& task, std::uint64_t id) {
  return encoder_.encode(msg::Request{id, request_of(task)});
}

bool SimulatedBuyers::answered(const Task& task, msg::ReplyView reply, bool) {
  --in_flight_;
  const bool granted = reply.status() == msg::Status::ok;
  const auto refusal = answer_in<msg::Refusal>(reply);
  if (refusal && !refusal->limit().empty()) ++counts_.limits[std::string(refusal->limit())];
  switch (task.action) {
    case Action::get_showing:
      on_showing(answer_in<msg::Showing>(reply));
      return false;
    case Action::join_queue:
      ++join_answers_;
      counts_.joined += granted ? 1 : 0;
      [[fallthrough]];
    case Action::queue_place:
      on_place(task.order, answer_in<msg::QueuePlace>(reply));
      return granted && task.action == Action::join_queue;
    case Action::lock:
      ++accounts_[task.order].tries;
      if (const auto order = answer_in<msg::Order>(reply)) {
        on_grant(task.order, *order);
      } else {
        on_refusal(task.order, reply);
      }
      return granted;
    default:
      on_settled(task.order, granted && task.action == Action::sell);
      return granted;
  }
}

void SimulatedBuyers::on_place(std::uint32_t account, std::optional<msg::QueuePlaceView> place) {
  Account& buyer = accounts_[account];
  if (place) buyer.admitted_until = instant_from_ms(place->expires_at());
  if (place && place->state() == msg::QueueState::sold_out) {
    counts_.sold_out = true;
    wind_down();
  }
  if (buyer.holding) {
    // Only for the audit: this script has just been granted seats.
    orders_[buyer.order].place = place ? place->state() : msg::QueueState::waiting;
    orders_[buyer.order].admitted_until = buyer.admitted_until;
    plan(account, Action::sell);
  } else if (is_script(account)) {
    plan_lock(account, Duration(random_.below(kHammerGap.count())));
  } else if (place && place->state() == msg::QueueState::waiting) {
    // Before the draw any place may turn out to be the first.
    const Duration wait = place->drawn() ? Duration(place->estimated_wait_ms()) : 1s;
    plan(account, Action::queue_place,
         std::clamp<Duration>(wait, 50ms, 3s) + Duration(random_.below(100)));
  } else {
    --counts_.waiting;
    if (place && place->state() == msg::QueueState::admitted) plan_lock(account, {});
  }
}

void SimulatedBuyers::on_grant(std::uint32_t account, msg::OrderView order) {
  Account& buyer = accounts_[account];
  BuyerOrder noted{.account = account,
                   .device = device_of(account),
                   .created_at = instant_from_ms(order.created_at()),
                   .admitted_until = buyer.admitted_until};
  for (std::size_t index = 0; index < order.items().size(); ++index) {
    const msg::OrderItemView item = order.items()[index];
    noted.seats.insert(noted.seats.end(), item.seats().begin(), item.seats().end());
    noted.tickets += item.quantity();
  }
  buyer.order = static_cast<std::uint32_t>(orders_.size());
  buyer.total = order.total();
  orders_.push_back(std::move(noted));
  ++counts_.orders;
  if (buyer.intent == Intent::leave) {
    ++counts_.abandoned;
    return;
  }
  buyer.holding = true;
  ++holders_;
  if (is_script(account)) {
    plan(account, Action::queue_place);
  } else {
    plan(account, buyer.intent == Intent::pay ? Action::sell : Action::release,
         500ms + Duration(random_.below(1500)));
  }
}

void SimulatedBuyers::on_refusal(std::uint32_t account, msg::ReplyView reply) {
  Account& buyer = accounts_[account];
  const auto refusal = answer_in<msg::Refusal>(reply);
  if (reply.status() == msg::Status::sold_out && refusal) {
    if (refusal->available() == 0) {
      wish_gone_until_[buyer.wish] = now_ + kLeftLockTime;
    } else {
      buyer.party = std::min(buyer.party, refusal->available());
    }
  }
  plan_lock(account, is_script(account) ? kHammerGap : 600ms);
}

void SimulatedBuyers::on_settled(std::uint32_t account, bool paid) {
  Account& buyer = accounts_[account];
  buyer.holding = false;
  --holders_;
  ++(paid ? counts_.paid : counts_.abandoned);
  BuyerOrder& order = orders_[buyer.order];
  order.paid = paid;
  if (paid) (is_script(account) ? counts_.scripts : counts_.honest).tickets += order.tickets;
  if (is_script(account)) plan_lock(account, kHammerGap);
}

void SimulatedBuyers::on_showing(std::optional<msg::ShowingView> showing) {
  using enum msg::ShowingState;
  const auto seats = showing ? showing->counts() : std::nullopt;
  if (!showing || !seats) return wind_down();
  if (showing->state() == selling || showing->state() == upcoming || showing->state() == paused) {
    last_free_at_ = now_;
  } else if (showing->state() != sold_out) {
    wind_down();
  } else if (seats->locked() == 0 || now_ - last_free_at_ > 2 * kLeftLockTime) {
    // Locks that last longer are somebody else's, and may go on for minutes.
    counts_.sold_out = true;
    wind_down();
  }
}

}  // namespace usher::bench

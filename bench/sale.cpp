#include "bench/sale.hpp"

#include <bit>

#include <fmt/format.h>

#include "base/random.hpp"

namespace usher::bench {
namespace {

constexpr std::uint32_t kSeatsPerRow = 200;

}  // namespace

Sale::Sale(std::uint64_t run, std::uint64_t seed, std::uint32_t seats, std::uint32_t showings)
    : run_(run),
      seed_(SeededRandom(seed).next()),
      pairs_per_showing_(seats / 2),
      name_(fmt::format("load-{:08x}", static_cast<std::uint32_t>(run))) {
  for (std::uint32_t index = 0; index < showings; ++index) {
    showings_.push_back(fmt::format("{}/{}", name_, index));
  }
}

msg::ImportPlan Sale::plan() const {
  msg::ImportPlan hall{.name = name_};
  hall.seats.resize(std::size_t{2} * pairs_per_showing_);
  for (std::uint32_t index = 0; index < hall.seats.size(); ++index) {
    const std::uint32_t row = index / kSeatsPerRow;
    const std::uint32_t column = index % kSeatsPerRow;
    msg::Seat& seat = hall.seats[index];
    seat.row = std::to_string(row + 1);
    seat.number = std::to_string(column + 1);
    seat.id = seat.row + "-" + seat.number;
    seat.x = static_cast<float>(column);
    seat.y = static_cast<float>(row);
    seat.joins_next = column + 1 < kSeatsPerRow && index + 1 < hall.seats.size();
  }
  return hall;
}

template <class Op>
Op& Sale::prepare(const Task& task) {
  msg::Operation& body = requests_[static_cast<std::size_t>(task.action)].body;
  Op* const reused = std::get_if<Op>(&body);
  Op& operation = reused != nullptr ? *reused : body.emplace<Op>();
  if constexpr (requires { operation.order; }) operation.order = order_id(task.order);
  if constexpr (requires { operation.buyer; }) {
    const Buyer letters =
        requires { operation.order; } ? buyer(task.order) : numbered_buyer(task.order);
    if (operation.buyer.empty()) operation.buyer.resize(letters.size());
    std::copy(letters.begin(), letters.end(), operation.buyer.begin());
  }
  return operation;
}

const msg::Request& Sale::request(const Task& task, std::uint64_t id) {
  switch (task.action) {
    case Action::get_status:
      prepare<msg::GetStatus>(task);
      break;
    case Action::import_plan:
      prepare<msg::ImportPlan>(task) = plan();
      break;
    case Action::add_showing:
      prepare<msg::AddShowing>(task) = {.name = showing_of(task.pair),
                                        .plan = name_,
                                        .starts_at = to_ms(starts_at_),
                                        .venue = name_,
                                        .prices = {{.amount = kSeatPrice}},
                                        .preset = preset_};
      break;
    case Action::lock:
    case Action::short_lock: {
      auto& lock = prepare<msg::Lock>(task);
      if (lock.items.empty()) lock.items = {{.seats = {0, 0}}};
      msg::Item& item = lock.items[0];
      if (item.showing != showing_of(task.pair)) item.showing = showing_of(task.pair);
      item.seats[0] = first_seat(task.pair);
      item.seats[1] = item.seats[0] + 1;
      lock.duration_ms =
          task.action == Action::short_lock ? kShortLockTime.count() : task.duration_ms;
      break;
    }
    case Action::renew:
      prepare<msg::Renew>(task);
      break;
    case Action::release:
      prepare<msg::Release>(task);
      break;
    case Action::sell: {
      auto& sell = prepare<msg::Sell>(task);
      sell.payment = payment(task.order);
      sell.amount = 2 * kSeatPrice;
      break;
    }
    case Action::seat_map:
      prepare<msg::GetSeatMap>(task).showing = showing_of(task.pair);
      break;
    case Action::get_showing:
      prepare<msg::GetShowing>(task).showing = showing_of(task.pair);
      break;
    case Action::get_order:
      prepare<msg::GetOrder>(task);
      break;
    case Action::join_queue:
      prepare<msg::JoinQueue>(task).showing = showings_.front();
      break;
    case Action::queue_place:
      prepare<msg::GetQueuePlace>(task).showing = showings_.front();
      break;
  }
  msg::Request& built = requests_[static_cast<std::size_t>(task.action)];
  built.id = id;
  return built;
}

ByteView Sale::frame(const Task& task, std::uint64_t id) {
  if (task.action == Action::join_queue) {
    if (!join_frame_) join_frame_.emplace(std::get<msg::JoinQueue>(request(task, id).body));
    const Buyer letters = numbered_buyer(task.order);
    return join_frame_->with(id, {letters.data(), letters.size()});
  }
  if (task.action != Action::lock || task.duration_ms != 0)
    return encoder_.encode(request(task, id));
  const std::size_t showing = task.pair / pairs_per_showing_;
  if (!lock_frame_ || showing != lock_frame_showing_) {
    lock_frame_.emplace(std::get<msg::Lock>(request(task, id).body));
    lock_frame_showing_ = showing;
  }
  const Buyer letters = buyer(task.order);
  return lock_frame_->with(id, order_id(task.order), {letters.data(), letters.size()},
                           first_seat(task.pair));
}

Uuid Sale::order_id(OrderNumber order) const {
  // The generator's first output is one-to-one in its seed, so a run's ids cannot collide.
  SeededRandom bits(run_ + order);
  return std::bit_cast<Uuid>(std::array{bits.next(), bits.next()});
}

Sale::Buyer Sale::numbered_buyer(std::uint64_t number) {
  Buyer letters{'b', 'u', 'y', 'e', 'r', '-', '0', '0', '0', '0', '0', '0', '0', '0', '0', '0'};
  for (std::size_t at = letters.size(); number != 0; number /= 10) {
    letters[--at] = static_cast<char>('0' + number % 10);
  }
  return letters;
}

Sale::Buyer Sale::buyer(OrderNumber order) const {
  return numbered_buyer(SeededRandom(seed_ + order).next() % kBuyers);
}

std::string Sale::buyer_name(OrderNumber order) const {
  const Buyer letters = buyer(order);
  return {letters.begin(), letters.end()};
}

std::string Sale::payment(OrderNumber order) const { return fmt::format("{}#{}", name_, order); }

bool Sale::matches(const msg::Order& seen, OrderNumber order, Pair pair) const {
  if (seen.order != order_id(order) || seen.items.size() != 1) return false;
  const Buyer letters = buyer(order);
  const msg::OrderItem& item = seen.items[0];
  return seen.buyer == std::string_view(letters.data(), letters.size()) &&
         seen.total == 2 * kSeatPrice && item.showing == showing_of(pair) &&
         item.seats.size() == 2 && item.seats[0] == first_seat(pair) &&
         item.seats[1] == item.seats[0] + 1;
}

std::string Sale::describe(Pair pair) const {
  return fmt::format("seats {} and {} of {}", first_seat(pair), first_seat(pair) + 1,
                     showing_of(pair));
}

}  // namespace usher::bench

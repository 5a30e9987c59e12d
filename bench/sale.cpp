#include "bench/sale.hpp"

#include <bit>

#include <fmt/format.h>

#include "base/random.hpp"
#include "schemas/views.hpp"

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
  if constexpr (requires { operation.showing; }) operation.showing = showing_of(task.pair);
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
      prepare<msg::GetSeatMap>(task);
      break;
    case Action::get_showing:
      prepare<msg::GetShowing>(task);
      break;
    case Action::get_order:
      prepare<msg::GetOrder>(task);
      break;
    case Action::join_queue:
      prepare<msg::JoinQueue>(task);
      break;
    case Action::queue_place:
      prepare<msg::GetQueuePlace>(task);
      break;
  }
  msg::Request& built = requests_[static_cast<std::size_t>(task.action)];
  built.id = id;
  return built;
}

void Sale::make_pattern(const Task& task) {
  constexpr msg::VtableSlot kFirstField = 4;
  pattern_ = {task.action, task.pair / pairs_per_showing_};
  append(pattern_.frame, encoder_.encode(request(task, 1)));
  const auto offset = [&](const void* field) {
    return static_cast<const std::uint8_t*>(field) - pattern_.frame.data();
  };
  const auto root = msg::root_of<msg::RequestView>(pattern_.frame);
  pattern_.id = offset(root.find(kFirstField));
  if (task.action == Action::join_queue) {
    pattern_.buyer = offset(root.body_as<msg::JoinQueue>().buyer().data());
    return;
  }
  const auto lock = root.body_as<msg::Lock>();
  pattern_.order = offset(lock.find(kFirstField));
  pattern_.buyer = offset(lock.buyer().data());
  pattern_.seats = offset(lock.items()[0].seats().data());
}

// Locks and joins come in millions, from cores that the generator shares with the server. So their
// fields are overwritten in place, which takes a fraction of the instructions of a new frame.
ByteView Sale::frame(const Task& task, std::uint64_t id) {
  const bool is_lock = task.action == Action::lock && task.duration_ms == 0;
  if (!is_lock && task.action != Action::join_queue) return encoder_.encode(request(task, id));
  if (task.action != pattern_.action || task.pair / pairs_per_showing_ != pattern_.showing)
    make_pattern(task);
  const auto put = [&](std::ptrdiff_t offset, const auto& value) {
    std::memcpy(pattern_.frame.data() + offset, &value, sizeof value);
  };
  put(pattern_.id, id);
  put(pattern_.buyer, is_lock ? buyer(task.order) : numbered_buyer(task.order));
  if (is_lock) {
    put(pattern_.order, order_id(task.order));
    put(pattern_.seats, std::array{first_seat(task.pair), first_seat(task.pair) + 1});
  }
  return pattern_.frame;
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

std::string Sale::describe(OrderNumber order, Pair pair) const {
  return fmt::format("order {} for {}", to_string(order_id(order)), describe(pair));
}

}  // namespace usher::bench

// Locks of the best seats beside locks of two named seats, in one engine, in alternating batches.
// After each batch its orders are released, so the hall stays as full as it was. `ratio` is of the
// two median batches; `first_us` is the first request, which builds the index.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "engine/engine.hpp"

namespace usher::bench {
namespace {

constexpr std::uint32_t kArenaRows = 250;
constexpr std::uint32_t kArenaWidth = 400;
constexpr std::uint32_t kArenaSeats = kArenaRows * kArenaWidth;
constexpr std::uint32_t kPickBatch = 50;

enum class Fill : std::uint8_t { empty, half_packed, half_random, fragmented, full };

// An aisle after every 40 seats, 50 sections, 5 categories from front to back, and 1% accessible.
msg::ImportPlan arena_plan() {
  msg::ImportPlan plan{.name = "arena", .focus = msg::Point{199.5, 0}};
  for (std::uint32_t row = 0; row < kArenaRows; ++row) {
    for (std::uint32_t number = 0; number < kArenaWidth; ++number) {
      plan.seats.push_back({.id = fmt::format("{}-{}", row, number),
                            .section = fmt::format("s{}{}", row / 50, number / 40),
                            .category = fmt::format("c{}", row / 50),
                            .kind = row % 5 == 4 && number % 40 < 2 ? msg::SeatKind::accessible
                                                                    : msg::SeatKind::standard,
                            .x = static_cast<float>(number),
                            .y = static_cast<float>(row),
                            .joins_next = number % 40 != 39});
    }
  }
  return plan;
}

class Arena {
 public:
  explicit Arena(Fill fill) {
    const msg::ImportPlan plan = arena_plan();
    core_.advance(context_, records_);
    send(plan);
    for (const char* name : {"named", "best", "also"}) {
      send(msg::AddShowing{
          .name = name,
          .plan = plan.name,
          .starts_at = to_ms(context_.now + std::chrono::days(1)),
          .prices = {{"c0", 500}, {"c1", 400}, {"c2", 300}, {"c3", 200}, {"", 100}}});
    }
    for (const char* name : {"best", "also"}) {
      const std::vector<bool> taken = taken_seats(plan, fill);
      for (std::uint32_t seat = 0; seat < kArenaSeats; ++seat) {
        if (taken[seat]) send(lock_of({name, {seat}}));
      }
    }
  }

  // Nanoseconds for each lock.
  double time_locks(const std::vector<msg::Item>& items, msg::Status status) {
    std::vector<msg::Request> requests;
    requests.reserve(items.size());
    for (const msg::Item& item : items) requests.push_back({1, lock_of(item)});
    records_.clear();
    const auto start = std::chrono::steady_clock::now();
    for (const msg::Request& request : requests) {
      USHER_CHECK(core_.respond(request, context_, records_).status == status);
    }
    const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
    for (const msg::Request& request : requests) {
      const auto& lock = std::get<msg::Lock>(request.body);
      if (status == msg::Status::ok) send(msg::Release{lock.order, lock.buyer});
    }
    return spent.count() / static_cast<double>(items.size());
  }

 private:
  std::vector<bool> taken_seats(const msg::ImportPlan& plan, Fill fill) {
    std::vector<bool> taken(kArenaSeats, fill == Fill::fragmented || fill == Fill::full);
    if (fill == Fill::half_random) {
      for (auto&& seat : taken) seat = random_.below(2) == 0;
    } else if (fill == Fill::half_packed) {
      std::vector<std::uint32_t> seats(kArenaSeats);
      std::iota(seats.begin(), seats.end(), 0);
      std::ranges::sort(seats, {}, [&](std::uint32_t seat) {
        return std::hypot(plan.seats[seat].x - plan.focus->x, plan.seats[seat].y);
      });
      for (std::uint32_t at = 0; at < kArenaSeats / 2; ++at) taken[seats[at]] = true;
    } else if (fill == Fill::fragmented) {
      // One gap of one to three seats in every 200.
      for (std::uint32_t first = 0; first < kArenaSeats; first += 200) {
        const auto gap = static_cast<std::ptrdiff_t>(first + random_.below(196));
        std::fill_n(taken.begin() + gap, 1 + random_.below(3), false);
      }
    }
    return taken;
  }

  msg::Lock lock_of(const msg::Item& item) {
    return {.order = random_.uuid(),
            .buyer = fmt::format("buyer-{:010}", random_.below(1'000'000)),
            .items = {item}};
  }

  void send(msg::Operation operation) {
    records_.clear();
    USHER_CHECK(core_.respond({1, std::move(operation)}, context_, records_).status ==
                msg::Status::ok);
  }

  SeededRandom random_{1};
  engine::Context context_{.now = instant_from_ms(1'800'000'000'000), .random = random_};
  engine::Engine core_{engine::make_state(1)};
  Bytes records_;
};

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The requests of a batch take turns among `asked`.
void best_seats(benchmark::State& state, Fill fill, const std::vector<msg::BestSeats>& asked,
                msg::Status status) {
  Arena arena(fill);
  std::vector<msg::Item> best;
  std::vector<msg::Item> named;
  for (std::uint32_t at = 0; at < kPickBatch; ++at) {
    best.push_back({.showing = "best", .best = asked[at % asked.size()]});
    named.push_back({"named", {2 * at, 2 * at + 1}});
  }
  state.counters["first_us"] = arena.time_locks({best[0]}, status) / 1000;
  std::vector<double> best_ns;
  std::vector<double> named_ns;
  for ([[maybe_unused]] auto turn : state) {
    named_ns.push_back(arena.time_locks(named, msg::Status::ok));
    best_ns.push_back(arena.time_locks(best, status));
    state.SetIterationTime(best_ns.back() / 1e9);
  }
  state.counters["best_ns"] = median_of(best_ns);
  state.counters["named_ns"] = median_of(named_ns);
  state.counters["ratio"] = median_of(best_ns) / median_of(named_ns);
}

void add_picker_case(std::string_view hall, std::string_view request, Fill fill,
                     const std::vector<msg::BestSeats>& asked,
                     msg::Status status = msg::Status::ok) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers
  benchmark::RegisterBenchmark(fmt::format("best_seats/{}/{}", hall, request).c_str(), best_seats,
                               fill, asked, status)
      ->Iterations(1000)
      ->UseManualTime();
}

bool add_picker_cases() {
  using enum msg::Status;
  const std::pair<const char*, Fill> roomy[] = {{"empty", Fill::empty},
                                                {"half_packed", Fill::half_packed},
                                                {"half_random", Fill::half_random}};
  for (const auto& [hall, fill] : roomy) {
    add_picker_case(hall, "2", fill, {{2}});
    add_picker_case(hall, "1_to_6", fill, {{1}, {2}, {3}, {4}, {5}, {6}});
    add_picker_case(hall, "category", fill, {{.count = 2, .category = "c3"}});
    add_picker_case(hall, "section", fill, {{.count = 2, .section = "s38"}});
    add_picker_case(hall, "price", fill, {{.count = 2, .max_price = 300}});
    add_picker_case(hall, "accessible", fill, {{.count = 2, .accessible = 1}});
    add_picker_case(hall, "two_showings", fill, {{.count = 2, .also_in = {"also"}}});
  }
  const auto fragmented = [](std::string_view request, const msg::BestSeats& asked,
                             msg::Status status) {
    add_picker_case("fragmented", request, Fill::fragmented, {asked}, status);
  };
  fragmented("2", {2}, ok);
  fragmented("price", {.count = 2, .max_price = 300}, ok);
  fragmented("refused_4", {4}, no_seats_together);
  fragmented("refused_category", {.count = 4, .category = "c3"}, no_seats_together);
  fragmented("refused_two_showings", {.count = 4, .also_in = {"also"}}, no_seats_together);
  fragmented("split_4", {.count = 4, .allow_split = true}, ok);
  fragmented("split_6", {.count = 6, .allow_split = true}, ok);
  fragmented("split_10", {.count = 10, .allow_split = true}, ok);
  add_picker_case("full", "refused_2", Fill::full, {{2}}, sold_out);
  return true;
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): as the BENCHMARK macro does.
[[maybe_unused]] const bool kPickerCasesAdded = add_picker_cases();

}  // namespace
}  // namespace usher::bench

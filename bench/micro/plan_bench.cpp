// Reading a plan file, from its bytes to the message. Each case is a shape that invites quadratic
// work.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "api/plans/plan_file.hpp"

namespace usher::bench {
namespace {

using SeatText = std::string (*)(std::int64_t seat, std::int64_t seats);

void plan_read(benchmark::State& state, const char* head, SeatText seat_text, const char* tail) {
  std::string file = head;
  for (std::int64_t seat = 0; seat < state.range(); ++seat) file += seat_text(seat, state.range());
  file += tail;
  for ([[maybe_unused]] auto turn : state) {
    const Result<api::PlanFile> read = api::read_plan_file(file);
    USHER_CHECK(read && std::ssize(read->plan.seats) == state.range());
  }
  state.SetItemsProcessed(state.iterations() * state.range());
  state.SetComplexityN(state.range());
}

std::string stadium_seat(std::int64_t seat, std::int64_t /*seats*/) {
  return fmt::format("Block {},{},{},tier {}\n", seat / 2000, seat / 50 % 40 + 1, seat % 50 + 1,
                     seat / 50 % 3);
}

std::string placed_seat(std::int64_t seat, std::int64_t /*seats*/) {
  return fmt::format("{},{},{}.5,{}\n", seat / 200, seat % 200, seat % 200 + seat % 200 / 20,
                     seat / 200);
}

std::string shuffled_seat_of_one_row(std::int64_t seat, std::int64_t seats) {
  return fmt::format("A,{0},{0},0\n", seat * 7919 % seats);
}

std::string seat_in_its_own_section(std::int64_t seat, std::int64_t /*seats*/) {
  return fmt::format("Box {},A,1,standard\n", seat);
}

std::string piece_with_the_same_guid(std::int64_t seat, std::int64_t /*seats*/) {
  return fmt::format(
      R"({{"row_number":"A","seats":[{{"seat_guid":"s","seat_number":"{0}","position":{{"x":{0}}}}}]}},)",
      seat);
}

void plan_sizes(benchmark::internal::Benchmark* benchmark) {
  for (const int seats : {12'500, 25'000, 50'000, 100'000, 200'000}) benchmark->Arg(seats);
  benchmark->Unit(benchmark::kMillisecond)->Complexity(benchmark::oN);
}

constexpr const char* kNumberedHeader = "section,row,seat,category\n";
constexpr const char* kPlacedHeader = "row,seat,x,y\n";

BENCHMARK_CAPTURE(plan_read, stadium, kNumberedHeader, stadium_seat, "")->Apply(plan_sizes);
BENCHMARK_CAPTURE(plan_read, positions, kPlacedHeader, placed_seat, "")->Apply(plan_sizes);
BENCHMARK_CAPTURE(plan_read, one_row, kPlacedHeader, shuffled_seat_of_one_row, "")
    ->Apply(plan_sizes);
BENCHMARK_CAPTURE(plan_read, many_sections, kNumberedHeader, seat_in_its_own_section, "")
    ->Apply(plan_sizes);
BENCHMARK_CAPTURE(plan_read, equal_guids, R"({"zones":[{"rows":[)", piece_with_the_same_guid,
                  "{}]}]}")
    ->Apply(plan_sizes);

}  // namespace
}  // namespace usher::bench

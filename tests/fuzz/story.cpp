#include "tests/fuzz/story.hpp"

#include <algorithm>

#include "tests/fuzz/script.hpp"
#include "tests/model/crowd/crowd.hpp"
#include "tests/model/model.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/filings_in_memory.hpp"

namespace usher::fuzz {
namespace {

testing::FilingsInMemory& story_files() {
  static testing::FilingsInMemory files;
  return files;
}

std::vector<Moment> make_story() {
  SeededRandom random(1);
  model::Crowd crowd(random);
  model::Model model;
  engine::Engine engine(engine::make_state(1));
  engine::Context context{
      .now = testing::kTestEpoch, .random = random, .filed_pages = &story_files()};
  msg::Encoder encoder;
  std::vector<Moment> moments;
  const auto follow = [&](const model::Step& step) {
    const Result<void> agreed = model.follow(step);
    if (!agreed) check_failed(agreed.error().message.c_str(), __FILE__, __LINE__);
  };
  const auto run_timers = [&](Duration pause) {
    context.now += pause;
    story_files().write_unwritten(engine.state());
    context.filed_through = model.sequence();
    model::Step timers(context, {});
    if (pause < Duration(0)) engine.move_clock(context.now - pause, context.now, timers.records);
    engine.advance(context, timers.records);
    follow(timers);
    moments.push_back({.at = context.now, .records = timers.records});
  };
  const auto run_request = [&](msg::Operation request) {
    model::Step step(context, {});
    step.request = {.id = 7, .body = std::move(request)};
    step.reply = engine.handle(*step.request, context, step.records);
    follow(step);
    crowd.hear(step.reply);

    Moment& moment = moments.back();
    moment.sequence = model.sequence();
    append(moment.records, step.records);
    append(moment.request, encoder.encode(*step.request));
    append(moment.reply, encoder.encode(step.reply));
    return step.reply.body;
  };
  play_script([&](Duration pause, msg::Operation request) {
    run_timers(pause);
    moments.back().is_scripted = true;
    return run_request(std::move(request));
  });
  while (moments.size() < 2 * kMidway) {
    // After midway time stands still, as it does for the requests of one input.
    run_timers(moments.size() <= kMidway ? crowd.some_pause() : Duration(0));
    run_request(crowd.next(model.world(), context.now));
  }
  return moments;
}

engine::StatePtr state_of(const std::vector<Bytes>& chunks) {
  engine::StatePtr state = engine::make_state(1);
  for (const Bytes& chunk : chunks) USHER_CHECK(engine::load_state_chunk(*state, chunk).ok());
  return state;
}

}  // namespace

const std::vector<Moment>& story() {
  static const std::vector<Moment> moments = make_story();
  return moments;
}

engine::FiledPages* filed_pages() { return &story_files(); }

engine::StatePtr state_before(std::size_t moment) {
  Bytes records;
  for (const Moment& earlier : std::span(story()).first(moment)) append(records, earlier.records);
  engine::StatePtr state = engine::make_state(1);
  USHER_CHECK(engine::replay(*state, 1, records).ok());
  return state;
}

engine::StatePtr state_after_script() {
  return state_before(std::ranges::count_if(story(), &Moment::is_scripted));
}

engine::StatePtr midway_state() {
  static const std::vector<Bytes> chunks = chunks_of(*state_before(kMidway));
  return state_of(chunks);
}

std::vector<Bytes> chunks_of(const engine::State& state) {
  std::vector<Bytes> chunks;
  const auto keep = [&](ByteView chunk) {
    chunks.emplace_back(chunk.begin(), chunk.end());
    return Result<void>();
  };
  USHER_CHECK(engine::save_state(state, keep).ok());
  return chunks;
}

bool exercise(const engine::State& state) {
  const std::vector<Bytes> chunks = chunks_of(state);
  if (!engine::check_invariants(state)) return false;
  USHER_CHECK(chunks_of(*state_of(chunks)) == chunks);
  return true;
}

}  // namespace usher::fuzz

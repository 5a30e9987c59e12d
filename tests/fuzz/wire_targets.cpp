#include "engine/engine.hpp"
#include "schemas/usher_generated.h"
#include "tests/fuzz/story.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::fuzz {
namespace {

// The judge of our own verifier.
template <class Wire>
bool library_accepts(ByteView frame) {
  return flatbuffers::Verifier(frame.data(), frame.size()).VerifySizePrefixedBuffer<Wire>(nullptr);
}

// One connection to a gateway and an engine.
class Counter {
 public:
  void receive(ByteView bytes) {
    client_->send_bytes(bytes);
    for (bool active = true; active;) {
      active = gateway_.take_requests();
      for (; slots_.available() > 0; slots_.advance()) answer(slots_[0]);
      slots_.publish();
      gateway_.flush();
      active |= client_->pump() || gateway_.has_work();
    }
  }

  // Whatever was sent, the replies must decode, and the decisions must be sound and replayable.
  bool check() {
    const bool answered = client_->take_replies().size() > 1 && !client_->saw_end();
    if (!engine_ || records_.empty()) return answered;
    USHER_CHECK(exercise(engine_->state()));
    const engine::StatePtr replayed = midway_state();
    USHER_CHECK(engine::replay(*replayed, story()[kMidway - 1].sequence + 1, records_).ok());
    USHER_CHECK(engine::state_hash(*replayed) == engine::state_hash(engine_->state()));
    return answered;
  }

 private:
  void answer(gateway::RequestSlot& slot) {
    ByteView reply = slot.frame();
    if (slot.is_request()) {
      USHER_CHECK(library_accepts<wire::Request>(slot.frame()));
      // Most inputs never get this far, and a state is slow to build.
      if (!engine_) engine_.emplace(midway_state());
      engine_->prefetch(slot.frame());
      const engine::Context context{
          .now = story()[kMidway].at, .random = random_, .filed_pages = filed_pages()};
      reply = engine_->respond(decoder_.decode(slot.frame()), context, records_).frame;
    }
    gateway_.deliver(slot.connection, reply, 1);
    slot.release();
  }

  testing::FakeClock clock_;
  SeededRandom random_{1};
  gateway::RequestRing ring_{4};
  gateway::RequestRing::Cursor slots_{ring_, 1};
  gateway::Gateway gateway_{{.frame_bytes = 1 << 16, .large_frame_bytes = 512}, {}, clock_, ring_};
  std::shared_ptr<testing::FakeClient> client_ = testing::FakeClient::connect(gateway_);
  std::optional<engine::Engine> engine_;
  msg::RequestDecoder decoder_;
  Bytes records_;
};

// The first byte says in what pieces the rest arrives.
bool run_requests(ByteView input) {
  if (input.empty()) return false;
  const std::size_t piece_bytes = 1 + 7 * std::size_t{input[0]};
  Counter counter;
  for (ByteView rest = input.subspan(1); !rest.empty();) {
    const ByteView piece = rest.first(std::min(piece_bytes, rest.size()));
    counter.receive(piece);
    rest = rest.subspan(piece.size());
  }
  return counter.check();
}

std::vector<Bytes> request_seeds() {
  constexpr std::size_t kRequestsPerSeed = 4;
  std::vector<Bytes> seeds;
  for (std::size_t at = 0; at < story().size(); ++at) {
    if (at % kRequestsPerSeed == 0) {
      seeds.push_back({static_cast<std::uint8_t>(at)});
      append(seeds.back(), testing::frame_of(1, msg::Hello{kProtocolVersion}));
    }
    append(seeds.back(), story()[at].request);
  }
  return seeds;
}

bool run_replies(ByteView input) {
  msg::Reply reply;
  // The copy is aligned, and has the sanitizer's guards at both ends.
  const Bytes frame(input.begin(), input.end());
  if (!msg::decode_reply(frame, reply)) return false;
  USHER_CHECK(library_accepts<wire::Reply>(frame));
  msg::Encoder().encode(reply);
  return true;
}

std::vector<Bytes> reply_seeds() {
  std::vector<Bytes> seeds;
  for (const Moment& moment : story()) seeds.push_back(moment.reply);
  return seeds;
}

}  // namespace

Target requests_target() { return {"requests", run_requests, request_seeds}; }
Target replies_target() { return {"replies", run_replies, reply_seeds}; }

}  // namespace usher::fuzz

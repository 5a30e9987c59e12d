#include "schemas/cpp/codec.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "schemas/cpp/attributes.hpp"
#include "schemas/usher_generated.h"
#include "schemas/views.hpp"
#include "schemas/writers.hpp"

namespace usher::msg {
namespace {

using ::testing::HasSubstr;

Bytes copy_of(ByteView frame) { return {frame.begin(), frame.end()}; }

template <class T>
void scramble(T& field, Random& random) {
  if constexpr (std::is_enum_v<T>) {
    field = static_cast<T>(random.below(names_of(T{}).size()));
  } else if constexpr (ScalarField<T>) {
    field = static_cast<T>(random.below(3) * random.below(100));
  } else if constexpr (std::is_same_v<T, std::string>) {
    field.assign(random.below(3) * 9, static_cast<char>('a' + random.below(26)));
  } else if constexpr (std::is_same_v<T, Uuid>) {
    field = random.below(4) == 0 ? Uuid{} : random.uuid();
  } else if constexpr (VectorField<T>) {
    field.resize(random.below(3));
    for (auto& element : field) scramble(element, random);
  } else if constexpr (OptionalField<T>) {
    if (random.below(2) == 0) scramble(field.emplace(), random);
  } else if constexpr (TableField<T>) {
    T::fields(field, [&](const FieldInfo&, auto& member) { scramble(member, random); });
  }
}

template <class Union, std::size_t Type = 1>
void for_each_member(Random& random, auto&& use) {
  if constexpr (Type < std::variant_size_v<Union>) {
    for (int round = 0; round < 20; ++round) {
      Union body;
      scramble(body.template emplace<Type>(), random);
      use(std::move(body));
    }
    for_each_member<Union, Type + 1>(random, use);
  }
}

Bytes finish(flatbuffers::FlatBufferBuilder& builder, wire::Operation type,
             flatbuffers::Offset<void> body) {
  builder.FinishSizePrefixed(wire::CreateRequest(builder, 7, type, body));
  return copy_of({builder.GetBufferPointer(), builder.GetSize()});
}

TEST(Codec, EveryOperationSurvivesAReusedDecoder) {
  SeededRandom random(1);
  Encoder encoder;
  RequestDecoder decoder;
  for_each_member<Operation>(random, [&](Operation body) {
    const Request request{.id = 9, .body = std::move(body)};
    const Bytes frame = copy_of(encoder.encode(request));
    const auto header = verify_request(frame);
    ASSERT_TRUE(header) << header.error().message;
    EXPECT_EQ(header->type, request.body.index());
    EXPECT_EQ(frame.size() % kFrameAlignment, 0U);
    EXPECT_TRUE(decoder.decode(frame) == request) << operation_info(header->type).name;
  });
}

TEST(Codec, EveryAnswerSurvivesAReusedReply) {
  SeededRandom random(2);
  Encoder encoder;
  Reply decoded;
  for_each_member<Answer>(random, [&](Answer body) {
    const Reply reply{.id = 9, .status = Status::busy, .body = std::move(body)};
    ASSERT_TRUE(decode_reply(copy_of(encoder.encode(reply)), decoded));
    EXPECT_TRUE(decoded == reply) << reply.body.index();
  });
}

TEST(Codec, AgreesWithTheCodeThatFlatcGenerates) {
  const Lock lock{.order = *parse_uuid("01000000-0000-0000-0200-000000000000"),
                  .buyer = "li",
                  .items = {{.showing = "gala", .seats = {4, 5}}},
                  .duration_ms = 90'000};
  const Bytes frame = copy_of(Encoder().encode(Request{.id = 3, .body = lock}));
  const auto* read = flatbuffers::GetSizePrefixedRoot<wire::Request>(frame.data())->body_as_Lock();
  ASSERT_NE(read, nullptr);
  EXPECT_EQ(read->order()->first_half(), 1U);
  EXPECT_EQ(read->order()->second_half(), 2U);
  EXPECT_EQ(read->buyer()->str(), "li");
  EXPECT_EQ(read->items()->Get(0)->seats()->Get(1), 5U);
  EXPECT_EQ(read->duration_ms(), 90'000);
}

TEST(Codec, WritersTakeFieldsInAnyOrderAndFramesFollowOneAnother) {
  FrameBuffer buffer;
  for (const std::string showing : {"gala", "a matinee"}) {
    auto request = buffer.begin_frame<RequestWriter>();
    LockWriter lock = request.body_as<Lock>();
    ListWriter<ItemWriter> items = lock.items(2);
    ItemWriter first = items.add();
    items.add().best().max_price(0);
    lock.buyer("li");
    first.showing(showing);
    request.id(3);

    const ByteView frame = buffer.end_frame();
    ASSERT_TRUE(verify_request(frame));
    const Lock expected{.buyer = "li", .items = {{showing}, {.best = BestSeats{.max_price = 0}}}};
    EXPECT_EQ(RequestDecoder().decode(frame), (Request{3, expected}));
  }
}

TEST(Codec, AViewReadsTheLibrarysFrameInPlace) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector<std::uint32_t> seats{4, 5};
  const std::vector items{wire::CreateItemDirect(builder, "gala", &seats)};
  const auto body = wire::CreateLockDirect(builder, nullptr, "li", &items).Union();
  const Bytes frame = finish(builder, wire::Operation::Lock, body);

  const LockView lock = root_of<RequestView>(frame).body_as<Lock>();
  EXPECT_EQ(lock.buyer(), "li");
  EXPECT_LT(static_cast<std::size_t>(bytes_of(lock.buyer()).data() - frame.data()), frame.size());
  EXPECT_EQ(lock.items()[0].seats()[1], 5U);
  EXPECT_FALSE(lock.items()[0].best());
  // Past the end of its vtable.
  EXPECT_EQ(lock.address(), "");
  EXPECT_TRUE(lock.order().is_nil());
}

TEST(Codec, RefusesAMissingBody) {
  flatbuffers::FlatBufferBuilder builder;
  EXPECT_THAT(verify_request(finish(builder, wire::Operation::Lock, 0)).error().message,
              HasSubstr("no body"));
}

TEST(Codec, ReportsAnOperationOfALaterRelease) {
  flatbuffers::FlatBufferBuilder builder;
  const auto body = wire::CreateGetStatus(builder).Union();
  EXPECT_EQ(verify_request(finish(builder, static_cast<wire::Operation>(250), body))->type, 250U);
}

TEST(Codec, RefusesBadUtf8) {
  const Request request{.id = 1, .body = Lock{.items = {{.showing = "gal\xe0"}}}};
  EXPECT_THAT(verify_request(copy_of(Encoder().encode(request))).error().message,
              HasSubstr("UTF-8"));
}

TEST(Codec, RefusesAFrameThatUnfoldsToFarMoreThanItsSize) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector<std::uint32_t> seats(1000);
  const std::vector items(1000, wire::CreateItemDirect(builder, "gala", &seats));
  const auto body = wire::CreateLockDirect(builder, nullptr, "li", &items).Union();
  EXPECT_THAT(verify_request(finish(builder, wire::Operation::Lock, body)).error().message,
              HasSubstr("unfolds"));
}

// Changes each byte of the frame in several ways. The library's verifier is the judge of its form.
template <class Wire>
void expect_no_laxer_than_the_library(Bytes frame, auto&& verify) {
  for (std::uint8_t& byte : frame) {
    const std::uint8_t original = byte;
    for (const int changed : {0, 0xff, original ^ 1, original ^ 2, original + 4, original - 8}) {
      byte = static_cast<std::uint8_t>(changed);
      const bool is_well_formed =
          flatbuffers::Verifier(frame.data(), frame.size()).VerifySizePrefixedBuffer<Wire>(nullptr);
      if (!is_well_formed) ASSERT_FALSE(verify(frame)) << "at " << &byte - frame.data();
    }
    byte = original;
  }
}

TEST(Codec, RefusesEveryDamagedFrameThatTheLibraryDoes) {
  constexpr int kOneIn = 7;
  SeededRandom random(3);
  Encoder encoder;
  int seen = 0;
  for_each_member<Operation>(random, [&](Operation body) {
    if (++seen % kOneIn != 0) return;
    const Bytes frame = copy_of(encoder.encode(Request{.id = 9, .body = std::move(body)}));
    expect_no_laxer_than_the_library<wire::Request>(frame, verify_request);
  });
  for_each_member<Answer>(random, [&](Answer body) {
    if (++seen % kOneIn != 0) return;
    const Bytes frame = copy_of(encoder.encode(Reply{.id = 9, .body = std::move(body)}));
    expect_no_laxer_than_the_library<wire::Reply>(frame, verify_reply);
  });
}

TEST(Codec, FindsABadByteAnywhereInAText) {
  for (std::size_t length = 1; length <= 17; ++length) {
    for (std::size_t bad = 0; bad < length; ++bad) {
      std::string name(length, 'a');
      name[bad] = '\x80';
      EXPECT_FALSE(verify_request(copy_of(Encoder().encode(Request{1, GetShowing{name}}))));
    }
  }
  EXPECT_TRUE(verify_request(copy_of(Encoder().encode(Request{1, GetShowing{"Zoë"}}))));
}

TEST(Codec, RefusesEveryTruncation) {
  const Bytes frame = copy_of(Encoder().encode(Request{.id = 1, .body = GetShowing{"gala"}}));
  for (std::size_t size = 0; size < frame.size(); ++size) {
    EXPECT_FALSE(verify_request(ByteView(frame).first(size))) << size;
  }
}

}  // namespace
}  // namespace usher::msg

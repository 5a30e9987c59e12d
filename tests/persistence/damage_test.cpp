#include <algorithm>

#include "persistence/repair/repair_plan.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

class Damage : public ShopOnDisk {
 protected:
  // Spoils an unconfirmed frame of two sectors from each offset on. Then: recover, write, crash,
  // recover.
  void tear_at_every_offset(const std::function<void(Bytes&, std::size_t)>& tear) {
    shop.options.segment_bytes = kMiB;
    ASSERT_TRUE(succeeds(shop.serve(4)));
    const FramePlace tail = shop.end();
    ASSERT_TRUE(succeeds(shop.begin_commit()));
    const Bytes whole = disk.contents(segment_name(tail.segment));
    ASSERT_EQ(whole.size(), tail.offset + 2 * kBlock);

    for (std::size_t offset = tail.offset; offset < whole.size(); ++offset) {
      MemoryDisk torn(disk);
      Bytes bytes = whole;
      tear(bytes, offset);
      torn.put(segment_name(tail.segment), bytes);
      Shop again(torn, shop.options);
      again.confirmed = 4;
      ASSERT_TRUE(succeeds(again.start())) << offset;
      ASSERT_EQ(again.confirmed, bytes == whole ? 5 : 4) << offset;
      const bool left_no_trace = bytes.size() == tail.offset || bytes[tail.offset] == 0;
      ASSERT_THAT(again.warnings(), SizeIs(bytes == whole || left_no_trace ? 0 : 1)) << offset;
      ASSERT_TRUE(succeeds(again.commit())) << offset;
      torn.lose_power(shop.random);
      ASSERT_TRUE(succeeds(again.start())) << offset;
      ASSERT_THAT(again.warnings(), IsEmpty()) << offset;
    }
  }

  void edit(const std::string& name, const std::function<void(Bytes&)>& change) {
    Bytes bytes = disk.contents(name);
    change(bytes);
    disk.put(name, bytes);
  }

  // Writes a frame with sound checksums where the next belongs.
  void forge_frame(const std::function<void(FrameHeader&)>& change, ByteView records = {}) {
    const StoreIdentity store = *read_identity(disk);
    auto reader = JournalReader::open(disk, store, shop.sequence() + 1);
    ASSERT_FALSE(reader->next_if_valid()->has_value());
    const JournalPosition& end = reader->position();
    FrameHeader header{
        .kind = FrameKind::kSeal, .first = end.next_sequence, .previous = end.previous_checksum};
    change(header);
    const auto segment = Segment::open(disk, store, end.next.segment, OpenMode::kWrite);
    Bytes frame(frame_size(store, records.size()));
    segment->encode_frame(end.next.offset, header, records, frame);
    ASSERT_TRUE(succeeds(segment->file().write(end.next.offset, frame)));
  }
};

TEST_F(Damage, ATailCutAtAnyOffsetIsRepaired) {
  tear_at_every_offset([](Bytes& bytes, std::size_t offset) { bytes.resize(offset); });
}

TEST_F(Damage, ATailZeroedFromAnyOffsetIsRepaired) {
  tear_at_every_offset([](Bytes& bytes, std::size_t offset) {
    std::ranges::fill(std::span(bytes).subspan(offset), 0);
  });
}

TEST_F(Damage, ATailGarbledAtAnyOffsetIsRepaired) {
  tear_at_every_offset([](Bytes& bytes, std::size_t offset) { bytes[offset] ^= 0x5a; });
}

TEST_F(Damage, ATornTailIsSavedAsideAndReported) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  const FramePlace end = shop.end();
  const Bytes rubbish(100, 0xee);
  edit(segment_name(end.segment), [&](Bytes& bytes) { append(bytes, rubbish); });

  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_THAT(shop.warnings(),
              ElementsAre(AllOf(HasSubstr(segment_name(end.segment)),
                                HasSubstr("offset " + std::to_string(end.offset)))));
  EXPECT_THAT(disk.files(), Contains(::testing::Pair(::testing::StartsWith("torn-"), rubbish)));
}

TEST_F(Damage, AnyFlippedByteBeforeTheLastSealStopsTheStart) {
  shop.options.segment_bytes = 8 * kBlock;
  ASSERT_TRUE(succeeds(shop.serve(3)));
  const FramePlace end = shop.end();
  ASSERT_GT(end.segment, 1);
  for (const auto& [name, bytes] : disk.files()) {
    const bool last = name == segment_name(end.segment);
    for (std::size_t offset = 0; offset < (last ? end.offset - kBlock : bytes.size()); ++offset) {
      flip(name, offset);
      const std::string message = refusal();
      const std::string place = name + " is damaged at offset ";
      const std::size_t at = message.find(place);
      ASSERT_NE(at, std::string::npos) << offset << ": " << message;
      ASSERT_LT(offset - std::stoull(message.substr(at + place.size())), kTiny.frame_bytes);
      flip(name, offset);
    }
  }
  EXPECT_TRUE(succeeds(shop.start()));
}

TEST_F(Damage, AFlippedSealLosesNothing) {
  ASSERT_TRUE(succeeds(shop.serve(3)));
  flip(segment_name(shop.end().segment), shop.end().offset - kBlock + 30);
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_THAT(shop.warnings(), SizeIs(1));
}

TEST_F(Damage, AZeroedSectorIsNotTakenForTheEnd) {
  ASSERT_TRUE(succeeds(shop.serve(10)));
  const FramePlace end = shop.end();
  for (const std::uint64_t number : shop.numbers(FileKind::kSegment)) {
    const std::string name = segment_name(number);
    const Bytes whole = disk.contents(name);
    const std::size_t used = number == end.segment ? end.offset - kBlock : whole.size();
    for (std::size_t offset = 0; offset < used; offset += kBlock) {
      edit(name, [&](Bytes& bytes) { std::fill_n(&bytes[offset], kBlock, 0); });
      if (disk.contents(name) != whole) {
        EXPECT_THAT(refusal(), HasSubstr(name)) << offset;
      }
      disk.put(name, whole);
    }
  }
}

TEST_F(Damage, AnOlderSegmentThatIsCutShortStopsTheStart) {
  ASSERT_TRUE(succeeds(shop.serve(10)));
  while (!disk.contents(segment_name(1)).empty()) {
    edit(segment_name(1), [](Bytes& bytes) { bytes.resize(bytes.size() - kBlock / 2); });
    EXPECT_THAT(refusal(), HasSubstr(segment_name(1) + " is damaged"));
  }
}

TEST_F(Damage, MoreRubbishThanOneFrameIsNotATear) {
  ASSERT_TRUE(succeeds(shop.serve(3)));
  edit(segment_name(shop.end().segment),
       [](Bytes& bytes) { std::ranges::fill(std::span(bytes).last(3 * kBlock), 0xee); });
  EXPECT_THAT(refusal(), HasSubstr("more than one write can tear"));
}

TEST_F(Damage, BytesThatImitateAFrameAreOnlyATear) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  // The best imitation there is: a real frame, in the second sector of a frame that lost its first.
  edit(segment_name(shop.end().segment), [](Bytes& bytes) {
    const Bytes seal(bytes.end() - kBlock, bytes.end());
    bytes.resize(bytes.size() + kBlock);
    append(bytes, seal);
  });
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_THAT(shop.warnings(), ElementsAre(HasSubstr("torn tail")));
}

TEST_F(Damage, AnyMissingSegmentStopsTheStart) {
  ASSERT_TRUE(succeeds(shop.serve(sale().size())));
  const auto numbers = shop.numbers(FileKind::kSegment);
  ASSERT_GE(numbers.size(), 3);
  for (const std::uint64_t number : numbers) {
    const Bytes bytes = disk.contents(segment_name(number));
    disk.erase(segment_name(number));
    EXPECT_THAT(refusal(), HasSubstr(segment_name(number) + " is missing"));
    disk.put(segment_name(number), bytes);
  }
  for (const std::uint64_t number : numbers) disk.erase(segment_name(number));
  EXPECT_THAT(refusal(), HasSubstr("every journal segment is missing"));
}

TEST_F(Damage, AMissingStoreFileNeverMeansANewStore) {
  ASSERT_TRUE(succeeds(shop.serve(1)));
  disk.erase("usher.store");
  EXPECT_THAT(refusal(), HasSubstr("no usher.store"));
}

TEST_F(Damage, ASegmentOfAnotherStoreIsRefused) {
  ASSERT_TRUE(succeeds(shop.serve(10)));
  MemoryDisk other_disk;
  Shop other(other_disk);
  other.random = SeededRandom(8);
  ASSERT_TRUE(succeeds(other.serve(10)));
  disk.put(segment_name(2), other_disk.contents(segment_name(2)));
  EXPECT_THAT(refusal(), HasSubstr(segment_name(2) + " belongs to store"));
}

TEST_F(Damage, ARenamedSegmentIsRefused) {
  ASSERT_TRUE(succeeds(shop.serve(10)));
  disk.put(segment_name(2), disk.contents(segment_name(1)));
  EXPECT_THAT(refusal(), HasSubstr("was written as " + segment_name(1)));
}

TEST_F(Damage, AFrameOfAnotherHistoryIsRefused) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  forge_frame([](FrameHeader& header) { ++header.previous; });
  EXPECT_THAT(refusal(), HasSubstr("does not follow"));
}

TEST_F(Damage, AFileOfAnUnknownVersionIsAnError) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  ASSERT_TRUE(succeeds(shop.snapshot()));
  for (const auto& [name, whole] : disk.files()) {
    FileHeader header = *from_raw_bytes<FileHeader>(whole);
    header.version = 3;
    edit(name, [&](Bytes& bytes) { std::ranges::copy(encode(header), bytes.begin()); });
    EXPECT_THAT(refusal(), HasSubstr(name + " has format version 3"));
    disk.put(name, whole);
  }
}

TEST_F(Damage, ALastFrameOfAnUnknownVersionIsNotATear) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  forge_frame([](FrameHeader& header) { header.version = 3; });
  EXPECT_THAT(refusal(), HasSubstr("a frame of version 3"));
}

TEST_F(Damage, AnUnknownRecordIsAnErrorThatNoRepairDrops) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  forge_frame(
      [](FrameHeader& header) {
        header.kind = FrameKind::kRecords;
        header.count = 1;
      },
      Bytes{0, 127, 0});
  EXPECT_THAT(refusal(), AllOf(HasSubstr("cannot be replayed"), HasSubstr("a later release"),
                               ::testing::Not(HasSubstr("usher repair"))));
  EXPECT_THAT(error_of(plan_repair(disk, shop.random)), HasSubstr("a later release"));
}

TEST_F(Damage, AJournalThatEndsBeforeItsSnapshotStopsTheStart) {
  ASSERT_TRUE(succeeds(shop.serve(3)));
  ASSERT_TRUE(succeeds(shop.snapshot()));
  edit(segment_name(shop.end().segment),
       [](Bytes& bytes) { bytes.resize(bytes.size() - 2 * kBlock); });
  EXPECT_THAT(refusal(), HasSubstr("shows that it went further"));
  flip(snapshot_name(shop.sequence()), 100);
  EXPECT_THAT(refusal(), HasSubstr("shows that it went further"));
}

}  // namespace
}  // namespace usher::persistence

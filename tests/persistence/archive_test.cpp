#include "engine/engine.hpp"
#include "persistence/repair/audit.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

constexpr std::size_t kArchivedOrders = 4;

// Does what a server does, as far as archiving goes. Every run takes up the job where it stands.
class Archivist {
 public:
  explicit Archivist(Disk& disk) : disk_(disk) {}

  Result<void> start() {
    store_.reset();
    USHER_TRY_LET(opened, open_store(disk_, clock_, random_, kTiny));
    store_ = std::move(opened);
    context_.filed_through = store_->report.snapshot_sequence;
    engine_.emplace(std::move(store_->state));
    return run({});
  }

  Result<void> sell_and_cancel() {
    USHER_TRY(start());
    std::vector<msg::Operation> requests{
        msg::ImportPlan{.name = "hall", .areas = {{.name = "floor", .capacity = 10}}},
        msg::AddShowing{.name = "gala", .plan = "hall", .starts_at = to_ms(context_.now)}};
    for (std::size_t order = 0; order < kArchivedOrders; ++order) {
      requests.emplace_back(
          msg::Book{.order = random_.uuid(),
                    .buyer = "li",
                    .items = {{.showing = "gala", .area = "floor", .quantity = 1}},
                    .payment = std::to_string(order)});
    }
    requests.emplace_back(msg::CancelShowing{"gala"});
    return run(requests);
  }

  Result<void> archive() {
    USHER_TRY(start());
    USHER_TRY(run({msg::ArchiveShowing{"gala"}}));
    USHER_TRY(snapshot());
    return run({});
  }

  Result<void> snapshot() {
    USHER_TRY_LET(taken, take_snapshot(disk_, clock_, random_, summary().sequence, kNoHistory));
    context_.filed_through = taken.sequence;
    return {};
  }

  // The payments were of nothing, so they are done with once the showing is archived.
  Result<void> file_payments() {
    context_.limits.filing_bytes = 1;
    USHER_TRY(start());
    USHER_TRY(snapshot());
    return run({});
  }

  // For requests that change nothing.
  const msg::Reply& ask(const msg::Operation& request) {
    Bytes records;
    const msg::Reply& reply = engine_->handle({1, request}, context_, records);
    USHER_CHECK(records.empty());
    return reply;
  }

  engine::StateSummary summary() const { return engine::summarize(engine_->state()); }

 private:
  // Then lets the engine finish its work, two steps to a commit.
  Result<void> run(const std::vector<msg::Operation>& requests) {
    Bytes records;
    Sequence first = summary().sequence + 1;
    for (const msg::Operation& request : requests) {
      USHER_CHECK(engine_->handle({1, request}, context_, records).status == msg::Status::ok);
    }
    for (bool more = true; more; first = summary().sequence + 1, records.clear()) {
      more = engine_->advance(context_, records) == context_.now;
      if (records.empty()) continue;
      USHER_TRY(store_->log->begin_append(first, summary().sequence, records));
      for (Result<bool> durable = false; !*durable;) {
        durable = store_->log->poll();
        USHER_TRY(durable);
      }
    }
    return {};
  }

  Disk& disk_;
  testing::FakeClock clock_;
  SeededRandom random_{5};
  FilingsOnDisk filings_{disk_};
  engine::Context context_{.now = testing::kTestEpoch,
                           .random = random_,
                           .limits = {.timers_per_step = 2},
                           .filed_pages = &filings_};
  std::optional<Store> store_;
  std::optional<engine::Engine> engine_;
};

std::size_t orders_in_archive(Disk& disk) {
  const auto numbers = *list_numbers(disk, FileKind::kArchive);
  if (numbers.size() != 1 || !verify_archive(disk, numbers[0])) return 0;
  return read_archive_page(disk, numbers[0], kFirstArchivePage)->page.orders.size();
}

TEST(Archive, ACrashOrAnErrorAtAnyOperationLosesNoOrderAndTheJobCanBeFinished) {
  MemoryDisk before;
  ASSERT_TRUE(succeeds(Archivist(before).sell_and_cancel()));
  for (const auto fault : {MemoryDisk::Fault::kCrash, MemoryDisk::Fault::kError}) {
    std::uint64_t operation = 0;
    for (;; ++operation) {
      SCOPED_TRACE("operation " + std::to_string(operation));
      MemoryDisk disk(before);
      Archivist archivist(disk);
      disk.fail_after(operation, fault);
      const Result<void> done = archivist.archive();
      if (!disk.struck()) break;
      EXPECT_FALSE(done) << "the failure was swallowed";
      SeededRandom random(operation);
      disk.lose_power(random);
      ASSERT_TRUE(succeeds(archivist.start()));
      ASSERT_TRUE(archivist.summary().orders == kArchivedOrders ||
                  orders_in_archive(disk) == kArchivedOrders);
      ASSERT_TRUE(succeeds(archivist.archive()));
      disk.lose_power(random);
      ASSERT_EQ(orders_in_archive(disk), kArchivedOrders);
      const AuditReport audit = *audit_store(disk, random);
      ASSERT_THAT(audit.problems, IsEmpty());
      ASSERT_EQ(audit.summary.orders, 0);
    }
    EXPECT_GT(operation, 20);
  }
}

class ArchiveOnDisk : public ShopOnDisk {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(archivist.sell_and_cancel()));
    ASSERT_TRUE(succeeds(archivist.archive()));
    number = shop.numbers(FileKind::kArchive).at(0);
    name = file_name(FileKind::kArchive, number);
  }

  Archivist archivist{disk};
  Sequence number = 0;
  std::string name;
};

TEST_F(ArchiveOnDisk, AnyFlippedByteOrLostEndIsNoticed) {
  const Bytes whole = disk.contents(name);
  for (std::size_t offset = 0; offset < whole.size(); ++offset) {
    flip(name, offset);
    ASSERT_THAT(error_of(verify_archive(disk, number)), HasSubstr(name + " is damaged")) << offset;
    disk.put(name, Bytes(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(offset)));
    ASSERT_THAT(error_of(verify_archive(disk, number)), HasSubstr(name + " is damaged")) << offset;
    disk.put(name, whole);
  }
}

TEST_F(ArchiveOnDisk, ACrashAtAnyOperationOfAFilingLosesNoPayment) {
  for (std::uint64_t operation = 0;; ++operation) {
    SCOPED_TRACE("operation " + std::to_string(operation));
    MemoryDisk copy(disk);
    Archivist clerk(copy);
    copy.fail_after(operation, MemoryDisk::Fault::kCrash);
    if (clerk.file_payments()) break;
    SeededRandom random(operation);
    copy.lose_power(random);
    ASSERT_TRUE(succeeds(clerk.file_payments()));
    copy.lose_power(random);
    ASSERT_TRUE(succeeds(clerk.start()));
    ASSERT_THAT(audit_store(copy, random)->problems, IsEmpty());
    ASSERT_THAT(*list_numbers(copy, FileKind::kArchive), SizeIs(2));
    for (std::size_t payment = 0; payment < kArchivedOrders; ++payment) {
      ASSERT_EQ(clerk.ask(msg::GetPayment{std::to_string(payment)}).status, msg::Status::ok);
    }
  }
}

TEST_F(ArchiveOnDisk, DamageToAFilingIsNoticedAndNeverHidesAPayment) {
  ASSERT_TRUE(succeeds(archivist.file_payments()));
  const Sequence filing = shop.numbers(FileKind::kArchive).at(1);
  const std::string file = file_name(FileKind::kArchive, filing);
  const Bytes whole = disk.contents(file);
  const auto is_safe = [&] {
    return !verify_archive(disk, filing) &&
           archivist.ask(msg::GetPayment{"2"}).status != msg::Status::unknown_payment;
  };
  for (std::size_t offset = 0; offset < whole.size(); ++offset) {
    flip(file, offset);
    ASSERT_TRUE(is_safe()) << offset;
    disk.put(file, Bytes(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(offset)));
    ASSERT_TRUE(is_safe()) << offset;
    disk.put(file, whole);
  }
  disk.erase(file);
  EXPECT_THAT(audit_store(disk, shop.random)->problems, ElementsAre(HasSubstr(file)));
}

TEST_F(ArchiveOnDisk, LaterSnapshotsLeaveItAloneAndAnAuditMissesIt) {
  const Bytes written = disk.contents(name);
  ASSERT_TRUE(succeeds(archivist.snapshot()));
  EXPECT_EQ(disk.contents(name), written);
  disk.erase(name);
  EXPECT_THAT(audit_store(disk, shop.random)->problems, ElementsAre(HasSubstr(name)));
}

}  // namespace
}  // namespace usher::persistence

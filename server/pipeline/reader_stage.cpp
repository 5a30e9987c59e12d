#include "server/pipeline/reader_stage.hpp"

namespace usher::server {

ReaderStage::ReaderStage(Pipeline& pipeline, persistence::Disk& disk,
                         const persistence::StoreIdentity& store, const Clock& clock)
    : errands_(pipeline.folder_reads, 1),
      folder_{disk,
              store,
              pipeline.durable_sequence,
              pipeline.snapshot_sequence,
              pipeline.snapshot_wanted_at,
              pipeline.limits.folder_read_bytes,
              JournalRuns(disk, store, pipeline.limits.folder_read_bytes / 2, clock)} {}

ReaderStage::Step ReaderStage::step() {
  folder_.journal.close_idle();
  if (errands_.available() == 0) return {.wait = JournalRuns::kIdleTime};

  Errand& errand = errands_[0];
  const auto answer = [&]<class Op>(const Op& operation) {
    if constexpr (FolderRead<Op>) {
      auto read = read_folder(folder_, operation);
      if (read) return errand.answer(encoder_, msg::Status::ok, *std::move(read));
      errand.answer(encoder_, read.error().status, msg::Refusal{.message = read.error().message});
    }
  };
  std::visit(answer, errand.request.body);
  USHER_CHECK(!errand.reply.empty());
  errands_.advance();
  return {.answered = errands_.publish()};
}

}  // namespace usher::server

#pragma once

#include "server/pipeline/pipeline.hpp"
#include "server/reads/folder_reads.hpp"

namespace usher::server {

// Answers the requests that read the data folder and not the state, in order.
class ReaderStage {
 public:
  struct Step {
    // There is a new answer for the engine stage.
    bool answered = false;
    // The next step is due after this, or as soon as a read is ordered.
    Duration wait{0};
  };

  // The pipeline, the disk and the clock must outlive it.
  ReaderStage(Pipeline& pipeline, persistence::Disk& disk, const persistence::StoreIdentity& store,
              const Clock& clock);

  // Answers at most one request, and blocks for as long as its reads take. A failed read is
  // answered with a refusal, and harms nothing else.
  Step step();

 private:
  ErrandRing::Cursor errands_;
  Folder folder_;
  msg::Encoder encoder_;
};

}  // namespace usher::server

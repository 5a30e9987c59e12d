#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "persistence/snapshots/archive_file.hpp"
#include "persistence/store.hpp"
#include "server/housekeeper.hpp"
#include "server/pipeline/engine_stage.hpp"
#include "server/pipeline/journal_stage.hpp"
#include "server/pipeline/reader_stage.hpp"
#include "server/pipeline/reply_stage.hpp"

namespace usher::testing {

// A server's stages on a store, without their threads. It takes the store's state, and the other
// arguments must outlive it.
struct Stages {
  Stages(const server::ServerSettings& settings, persistence::Store& store, persistence::Log& log,
         Clock& clock, Random& random, server::Snapshotter& snapshotter,
         std::function<std::uint64_t()> resident_bytes)
      : pipeline(settings.pipeline),
        gateway(settings.gateway, store.report.store_id, clock, pipeline.requests),
        replies(pipeline, gateway),
        filings(*store.disk),
        engine(pipeline, std::move(store.state), settings.engine, store.report.store_id, clock,
               random, &filings),
        journal(pipeline, log, store.report.sequence, settings.journal, clock),
        snapshots(pipeline, store.report.snapshot_sequence, store.report.replayed_bytes,
                  settings.snapshots, snapshotter, clock),
        housekeeper(pipeline, store, settings.store, snapshots, std::move(resident_bytes), clock),
        reader(pipeline, *store.disk, store.identity, clock) {}

  server::Pipeline pipeline;
  gateway::Gateway gateway;
  server::ReplyStage replies;
  persistence::FilingsOnDisk filings;
  server::EngineStage engine;
  server::JournalStage journal;
  server::SnapshotScheduler snapshots;
  server::Housekeeper housekeeper;
  server::ReaderStage reader;
};

}  // namespace usher::testing

#pragma once

#include <utility>

#include "persistence/snapshots/archive_file.hpp"
#include "server/maintenance/maintenance_stage.hpp"
#include "server/pipeline/engine_stage.hpp"
#include "server/pipeline/journal_stage.hpp"
#include "server/pipeline/prepared_import.hpp"
#include "server/pipeline/reply_stage.hpp"
#include "server/reads/reader_stage.hpp"

namespace usher::server {

// A server's stages, wired to each other and to a store. Server gives them threads; tests and the
// simulator step them on one.
struct Stages {
  // It takes the store's state. The other arguments must outlive it, but the settings.
  Stages(
      const ServerSettings& settings, persistence::Store& store, persistence::Log& log,
      const Clock& clock, Random& random, Snapshotter& snapshotter,
      MaintenanceStage::MemoryProbe resident_bytes = [] { return 0; }, Replica* replica = nullptr)
      : pipeline(settings),
        gateway(settings.gateway, store.identity.id, clock, pipeline.requests,
                replica ? replica->shard : ""),
        replies(pipeline, gateway, clock),
        metrics{pipeline,
                gateway.counts(),
                clock,
                store.identity.id,
                settings.gateway.connections,
                settings.metrics.port,
                replica},
        filings(*store.disk),
        engine(pipeline, std::move(store.state), settings.engine, store.identity.id, clock, random,
               filings, metrics, replica),
        journal(pipeline, log, store.report.sequence, settings.journal, clock),
        snapshots(pipeline, store.report.snapshot_sequence, store.report.replayed_bytes,
                  settings.snapshots, snapshotter, clock),
        maintenance(pipeline, store, settings.store, snapshots, std::move(resident_bytes), clock),
        reader(pipeline, *store.disk, store.identity, clock),
        directory(pipeline.directory_calls, replica),
        long_frames(gateway.long_frames(), [limits = settings.engine](gateway::HeapBytes& frame) {
          return prepare_import(frame, limits);
        }) {
    if (replica != nullptr && lacks_an_archive(*store.disk, engine.state())) {
      pipeline.snapshot_wanted_at = store.report.sequence;
    }
  }

  Pipeline pipeline;
  // Grouped by thread, so that no two threads write to one cache line.
  alignas(kCacheLineBytes) gateway::Gateway gateway;
  ReplyStage replies;
  alignas(kCacheLineBytes) const MetricsReporter metrics;
  persistence::FilingsOnDisk filings;
  EngineStage engine;
  alignas(kCacheLineBytes) JournalStage journal;
  alignas(kCacheLineBytes) SnapshotScheduler snapshots;
  MaintenanceStage maintenance;
  alignas(kCacheLineBytes) ReaderStage reader;
  alignas(kCacheLineBytes) DirectoryStage directory;
  alignas(kCacheLineBytes) gateway::LongFrameStage long_frames;
};

}  // namespace usher::server

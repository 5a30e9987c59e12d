// One archive, of a showing or of a filing: a header, pages that can each be checked alone, an end
// mark, and an index if the pages have keys.
//
// Nothing ever deletes one. It outlives its store's id, which a backup or a repair changes, so
// reading accepts a header of any store.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "engine/filing/filed_pages.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/format.hpp"
#include "persistence/options.hpp"
#include "schemas/messages.hpp"

namespace usher::persistence {

using WritePage = std::function<Result<void>(msg::ArchivePage)>;

// Makes the pages that `fill` gives durable under the archive's name, and reads them back. The
// version is that of the release which made the pages, since it says what they lack.
Result<void> write_archive(Disk& disk, Clock& clock, Random& random, const StoreIdentity& store,
                           Sequence number, const SnapshotOptions& options,
                           const std::function<Result<void>(const WritePage&)>& fill,
                           std::uint16_t version = kFormatVersion);

// Writes the archive of each showing that is frozen and not yet filed, and of each filing that
// waits for it. Any file of that name is replaced: it is from an attempt that was cut short, or
// from a history that a repair dropped.
Result<void> write_pending_archives(Disk& disk, Clock& clock, Random& random,
                                    const StoreIdentity& store, const engine::State& state,
                                    const SnapshotOptions& options);

// Whether a showing is filed whose archive is not in the folder.
bool lacks_an_archive(Disk& disk, const engine::State& state);

inline constexpr std::uint64_t kFirstArchivePage = sizeof(FileHeader);

struct PageRead {
  // At the end mark the page is empty and there is no next.
  msg::ArchivePage page;
  std::optional<std::uint64_t> next_offset;
};

Result<PageRead> read_archive_page(Disk& disk, Sequence number, std::uint64_t offset);

// Checks every byte as it is on the device.
Result<void> verify_archive(Disk& disk, Sequence number);

// For the engine's thread. The disk must outlive it.
class FilingsOnDisk final : public engine::FiledPages {
 public:
  explicit FilingsOnDisk(Disk& disk) : disk_(disk) {}

  Result<std::vector<Bytes>> find(Sequence archive, std::uint64_t key) override;

 private:
  Disk& disk_;
};

}  // namespace usher::persistence

#include "persistence/repair/repair.hpp"

#include <algorithm>

#include "persistence/disk/disk.hpp"
#include "persistence/store_draft.hpp"

namespace usher::persistence {
namespace {

constexpr const char* kDroppedFile = "dropped.jsonl";

// The files of a folder whose names have kRepairPrefix, as a folder of their own.
class Staging final : public Disk {
 public:
  explicit Staging(Disk& disk) : disk_(disk) {}

  static std::string staged(const std::string& name) { return std::string(kRepairPrefix) + name; }

  const std::string& folder() const override { return disk_.folder(); }
  Result<std::vector<std::string>> list() override {
    USHER_TRY_LET(all, disk_.list());
    std::vector<std::string> names;
    for (const std::string& name : all) {
      if (name.starts_with(kRepairPrefix)) names.push_back(name.substr(kRepairPrefix.size()));
    }
    // An operator's own repair-notes.txt is none of ours.
    std::erase_if(names, [](const std::string& name) {
      return !has_own_prefix(name) && !name.starts_with(kDroppedFile);
    });
    return names;
  }
  Result<std::unique_ptr<File>> open(const std::string& name, OpenMode mode) override {
    return disk_.open(staged(name), mode);
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return disk_.rename(staged(from), staged(to));
  }
  Result<void> remove(const std::string& name) override { return disk_.remove(staged(name)); }
  Result<void> sync_folder() override { return disk_.sync_folder(); }
  Result<std::uint64_t> free_bytes() override { return disk_.free_bytes(); }

 private:
  Disk& disk_;
};

// Synced one by one, since a power cut may keep a later change to a folder and undo an earlier.
Result<void> rename_durably(Disk& disk, const std::string& from, const std::string& to) {
  USHER_TRY(disk.rename(from, to));
  return disk.sync_folder();
}

Result<void> discard_staged(Staging& staging) {
  USHER_TRY_LET(names, staging.list());
  // The store file vouches for the others, so it goes first.
  std::ranges::partition(names, [](auto& name) { return name == file_name(FileKind::kStore); });
  for (const std::string& name : names) {
    USHER_TRY(staging.remove(name));
    USHER_TRY(staging.sync_folder());
  }
  return {};
}

// Renames the files of that kind, but for any that an interrupted repair has already moved in.
Result<void> save_aside(Disk& disk, FileKind kind, const StoreIdentity& new_store,
                        const std::string& suffix) {
  USHER_TRY_LET(numbers, list_numbers(disk, kind));
  for (const std::uint64_t number : numbers) {
    const std::string name = file_name(kind, number);
    USHER_TRY_LET(file, disk.open(name, OpenMode::kRead));
    if (read_header(disk, *file, kind, number, &new_store)) continue;
    USHER_TRY(rename_durably(disk, name, name + suffix));
  }
  return {};
}

}  // namespace

Result<Repaired> apply_repair(Disk& disk, Clock& clock, Random& random, RepairPlan& plan) {
  USHER_CHECK(plan.state != nullptr);
  Staging staging(disk);
  USHER_TRY(discard_staged(staging));
  Bytes dropped;
  for (const std::string& line : plan.dropped_sales) append(dropped, bytes_of(line + '\n'));
  USHER_TRY(publish_file(staging, kDroppedFile, dropped));

  StoreDraft draft(staging, clock, random, plan.store);
  USHER_TRY(draft.begin_with(*plan.state));
  // The audit builds a state of its own.
  plan.state.reset();
  USHER_TRY(draft.finish());
  return finish_repair(disk);
}

Result<bool> is_repair_unfinished(Disk& disk) {
  Staging staging(disk);
  USHER_TRY_LET(staged, has_file(staging, file_name(FileKind::kStore)));
  USHER_TRY_LET(old, has_file(disk, file_name(FileKind::kStore)));
  return staged && !old;
}

Result<Repaired> finish_repair(Disk& disk) {
  Staging staging(disk);
  USHER_TRY_LET(store, read_identity(staging));
  const std::string tag = to_string(store.id).substr(0, 8);
  const Repaired repaired{store.id, ".saved-" + tag, "dropped-" + tag + ".jsonl"};
  // The last attempt may have died with a name in the page cache only.
  USHER_TRY(disk.sync_folder());

  const std::string store_file = file_name(FileKind::kStore);
  USHER_TRY_LET(has_old, has_file(disk, store_file));
  if (has_old) USHER_TRY(rename_durably(disk, store_file, store_file + repaired.saved_suffix));
  for (const FileKind kind : {FileKind::kSegment, FileKind::kSnapshot}) {
    USHER_TRY(save_aside(disk, kind, store, repaired.saved_suffix));
  }

  USHER_TRY_LET(names, staging.list());
  for (const std::string& name : names) {
    if (name == store_file) continue;
    USHER_TRY(rename_durably(disk, Staging::staged(name),
                             name == kDroppedFile ? repaired.dropped_file : name));
  }
  USHER_TRY(rename_durably(disk, Staging::staged(store_file), store_file));
  return repaired;
}

}  // namespace usher::persistence

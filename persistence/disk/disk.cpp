#include "persistence/disk/disk.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace usher::persistence {
namespace {

constexpr const char* kDraftSuffix = ".tmp";
constexpr std::array<std::string_view, 5> kOwnPrefixes{"usher.store", "journal-", "snapshot-",
                                                       "torn-", "archive-"};

}  // namespace

Result<bool> has_file(Disk& disk, const std::string& name) {
  USHER_TRY_LET(names, disk.list());
  return std::ranges::binary_search(names, name);
}

Result<void> publish_file(Disk& disk, const std::string& draft, const std::string& name,
                          const std::function<Result<void>(File&)>& fill) {
  const std::string draft_name = draft + kDraftSuffix;
  USHER_TRY_LET(file, disk.open(draft_name, OpenMode::kCreate));
  Result<void> done = fill(*file);
  if (done) done = file->sync();
  if (done) done = disk.rename(draft_name, name);
  if (done) return disk.sync_folder();
  std::ignore = disk.remove(draft_name);
  return done;
}

Result<void> publish_file(Disk& disk, const std::string& name, ByteView content) {
  return publish_file(disk, name, name, [&](File& file) { return file.write(0, content); });
}

bool has_own_prefix(std::string_view name) {
  return std::ranges::any_of(kOwnPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool is_draft(std::string_view name) {
  return name.ends_with(kDraftSuffix) && (has_own_prefix(name) || name.starts_with("usher.shard"));
}

Result<void> remove_drafts(Disk& disk, std::string_view prefix) {
  USHER_TRY_LET(names, disk.list());
  for (const std::string& name : names) {
    if (is_draft(name) && name.starts_with(prefix)) USHER_TRY(disk.remove(name));
  }
  return {};
}

}  // namespace usher::persistence

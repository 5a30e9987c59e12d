#include "tests/support/memory_disk.hpp"

#include <algorithm>
#include <cstring>

#include "persistence/options.hpp"

namespace usher::testing {

using persistence::kSectorBytes;
using persistence::OpenMode;

namespace {

constexpr const char* kCrashed = "the machine has crashed";
constexpr const char* kNoSuchFile = "No such file or directory";
constexpr const char* kNoSpace = "No space left on device";

// Copies what both hold of that sector.
void copy_sector(const Bytes& from, Bytes& to, std::uint64_t sector) {
  const std::uint64_t begin = sector * kSectorBytes;
  const std::uint64_t end = std::min({begin + kSectorBytes, from.size(), to.size()});
  if (begin < end) std::memcpy(to.data() + begin, from.data() + begin, end - begin);
}

}  // namespace

class MemoryDisk::OpenFile final : public persistence::File {
 public:
  OpenFile(MemoryDisk& disk, std::string name, OpenMode mode)
      : disk_(disk),
        name_(std::move(name)),
        content_(disk.names_.at(name_)),
        writable_(mode != OpenMode::kRead),
        restarts_(disk.restarts_) {}

  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    USHER_TRY(check_open());
    const Bytes& bytes = content_->cached;
    if (offset >= bytes.size() || into.empty()) return std::size_t{0};
    const std::size_t count = std::min(into.size(), bytes.size() - offset);
    std::memcpy(into.data(), bytes.data() + offset, count);
    return count;
  }

  Result<void> write(std::uint64_t offset, ByteView bytes) override {
    USHER_CHECK(writable_);
    USHER_TRY(check_open());
    Result<void> result = disk_.begin_operation(name_);
    if (disk_.crashed_) return result;
    if (!result) bytes = bytes.first(bytes.size() / 2);
    Bytes& cached = content_->cached;
    if (offset + bytes.size() > cached.size()) {
      const std::uint64_t limit = cached.size() + *disk_.free_bytes();
      if (offset + bytes.size() > limit) {
        bytes = bytes.first(limit > offset ? limit - offset : 0);
        result = disk_.failure(name_, kNoSpace);
      }
    }
    if (bytes.empty()) return result;
    const std::uint64_t end = offset + bytes.size();
    if (end > cached.size()) cached.resize(end);
    std::memcpy(cached.data() + offset, bytes.data(), bytes.size());
    for (std::uint64_t sector = offset / kSectorBytes; sector * kSectorBytes < end; ++sector) {
      content_->dirty_sectors.insert(sector);
    }
    return result;
  }

  Result<void> sync() override {
    USHER_TRY(check_open());
    Result<void> result = disk_.begin_operation(name_);
    if (disk_.crashed_) return result;
    if (result) {
      content_->durable.resize(content_->cached.size());
      for (const std::uint64_t sector : content_->dirty_sectors) {
        copy_sector(content_->cached, content_->durable, sector);
      }
    }
    content_->dirty_sectors.clear();
    return result;
  }

  Result<std::uint64_t> size() override {
    USHER_TRY(check_open());
    return content_->cached.size();
  }

  void drop_cache() override {}

 private:
  Result<void> check_open() const {
    if (disk_.crashed_ || restarts_ != disk_.restarts_) return disk_.failure(name_, kCrashed);
    return {};
  }

  MemoryDisk& disk_;
  std::string name_;
  std::shared_ptr<Content> content_;
  bool writable_;
  std::uint64_t restarts_;
};

void MemoryDisk::NameChange::apply(Names& names) const {
  // The name may stand for another file, if a power cut undid an earlier change.
  if (const auto old = names.find(from); old != names.end() && old->second == content) {
    names.erase(old);
  }
  if (!to.empty()) names[to] = content;
}

MemoryDisk::MemoryDisk(const MemoryDisk& other)
    : names_(other.names_),
      durable_names_(other.durable_names_),
      unsynced_changes_(other.unsynced_changes_),
      capacity_bytes_(other.capacity_bytes_) {
  std::map<const Content*, std::shared_ptr<Content>> copies;
  const auto unshare = [&](std::shared_ptr<Content>& content) {
    std::shared_ptr<Content>& copy = copies[content.get()];
    if (!copy) copy = std::make_shared<Content>(*content);
    content = copy;
  };
  for (auto& [name, content] : names_) unshare(content);
  for (auto& [name, content] : durable_names_) unshare(content);
  for (NameChange& change : unsynced_changes_) unshare(change.content);
}

Result<std::vector<std::string>> MemoryDisk::list() {
  if (crashed_) return failure("", kCrashed);
  std::vector<std::string> names;
  names.reserve(names_.size());
  for (const auto& [name, content] : names_) names.push_back(name);
  return names;
}

Result<std::unique_ptr<persistence::File>> MemoryDisk::open(const std::string& name,
                                                            OpenMode mode) {
  if (crashed_) return failure(name, kCrashed);
  if (mode == OpenMode::kCreate) {
    if (names_.contains(name)) return failure(name, "File exists");
    if (*free_bytes() == 0) return failure(name, kNoSpace);
    USHER_TRY(change_name("", name));
  }
  if (!names_.contains(name)) return failure(name, kNoSuchFile);
  return std::unique_ptr<persistence::File>(std::make_unique<OpenFile>(*this, name, mode));
}

Result<void> MemoryDisk::rename(const std::string& from, const std::string& to) {
  return change_name(from, to);
}

Result<void> MemoryDisk::remove(const std::string& name) { return change_name(name, ""); }

Result<void> MemoryDisk::change_name(const std::string& from, const std::string& to) {
  USHER_TRY(begin_operation(from.empty() ? to : from));
  if (!from.empty() && !names_.contains(from)) return failure(from, kNoSuchFile);
  unsynced_changes_.push_back(
      {from, to, from.empty() ? std::make_shared<Content>() : names_.at(from)});
  unsynced_changes_.back().apply(names_);
  return {};
}

Result<void> MemoryDisk::sync_folder() {
  USHER_TRY(begin_operation(""));
  for (const NameChange& change : unsynced_changes_) change.apply(durable_names_);
  unsynced_changes_.clear();
  return {};
}

Result<std::uint64_t> MemoryDisk::free_bytes() {
  if (crashed_) return failure("", kCrashed);
  return capacity_bytes_ - std::min(capacity_bytes_, used_bytes());
}

std::uint64_t MemoryDisk::used_bytes() const {
  std::uint64_t used = 0;
  for (const auto& [name, content] : names_) used += content->cached.size();
  return used;
}

void MemoryDisk::fail_after(std::uint64_t operations, Fault fault) {
  fault_at_ = operations_ + operations;
  fault_ = fault;
}

Result<void> MemoryDisk::begin_operation(const std::string& name) {
  if (crashed_) return failure(name, kCrashed);
  if (fault_at_ != operations_++) return {};
  struck_ = true;
  crashed_ = fault_ == Fault::kCrash;
  return failure(name, crashed_ ? kCrashed : "Input/output error");
}

Error MemoryDisk::failure(const std::string& name, const char* cause) const {
  return {"cannot use " + path(name) + ": " + cause};
}

void MemoryDisk::restart_process() {
  ++restarts_;
  fault_at_.reset();
  struck_ = false;
  crashed_ = false;
}

void MemoryDisk::lose_power(Random& random) {
  restart_process();
  // Out of four. Keeping none and keeping all are common in life, and rare by tossing coins.
  const std::uint64_t chance = random.below(5);
  const auto survives = [&] { return random.below(4) < chance; };
  for (const NameChange& change : unsynced_changes_) {
    if (survives()) change.apply(durable_names_);
  }
  unsynced_changes_.clear();
  for (auto& [name, content] : durable_names_) {
    if (const std::uint64_t growth = content->cached.size() - content->durable.size(); growth > 0) {
      const std::uint64_t kept =
          survives() ? growth : random.below(growth) / kSectorBytes * kSectorBytes;
      content->durable.resize(content->durable.size() + kept);
    }
    for (const std::uint64_t sector : content->dirty_sectors) {
      if (survives()) copy_sector(content->cached, content->durable, sector);
    }
    content->dirty_sectors.clear();
    content->cached = content->durable;
  }
  names_ = durable_names_;
}

Bytes MemoryDisk::contents(const std::string& name) const { return names_.at(name)->cached; }

void MemoryDisk::put(const std::string& name, Bytes bytes) {
  if (!names_.contains(name)) names_[name] = durable_names_[name] = std::make_shared<Content>();
  *names_[name] = {bytes, std::move(bytes), {}};
}

void MemoryDisk::erase(const std::string& name) {
  names_.erase(name);
  durable_names_.erase(name);
  std::erase_if(unsynced_changes_, [&](const NameChange& change) { return change.to == name; });
}

std::map<std::string, Bytes> MemoryDisk::files() const {
  std::map<std::string, Bytes> files;
  for (const auto& [name, content] : names_) files[name] = content->cached;
  return files;
}

}  // namespace usher::testing

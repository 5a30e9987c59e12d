#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "engine/closing/archive_pages.hpp"
#include "engine/filing/filed_pages.hpp"

namespace usher::testing {

// The files of filings, for an engine that has no data folder or must not write to it.
class FilingsInMemory final : public engine::FiledPages {
 public:
  // What it does not have is looked for in `others`.
  explicit FilingsInMemory(engine::FiledPages* others = nullptr) : others_(others) {}

  // As a snapshot of the state does.
  void write_unwritten(const engine::State& state) {
    for (const Sequence archive : engine::unwritten_filings(state)) {
      std::vector<msg::ArchivePage>& pages = files[archive] = {};
      const auto saved = engine::save_filing(state, archive, [&](msg::ArchivePage page) {
        pages.push_back(std::move(page));
        return Result<void>();
      });
      USHER_CHECK(saved.ok());
    }
  }

  Result<std::vector<Bytes>> find(Sequence archive, std::uint64_t key) override {
    ++reads;
    if (!files.contains(archive)) {
      if (others_ != nullptr) return others_->find(archive, key);
      return Error{"the archive is missing"};
    }
    std::vector<Bytes> found;
    for (const msg::ArchivePage& page : files.at(archive)) {
      if (std::ranges::count(page.keys, key) > 0) found.push_back(page.records);
    }
    return found;
  }

  std::map<Sequence, std::vector<msg::ArchivePage>> files;
  int reads = 0;

 private:
  engine::FiledPages* const others_;
};

}  // namespace usher::testing

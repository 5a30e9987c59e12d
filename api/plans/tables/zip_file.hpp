#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

struct zip;

namespace usher::api {

// A zip archive in bytes that outlive it. It unpacks no more than kMaxPlanFileBytes in all.
class ZipFile {
 public:
  static Result<ZipFile> open(std::string_view bytes);

  bool has(const std::string& name) const;
  Result<std::string> read(const std::string& name);

 private:
  explicit ZipFile(::zip* archive);

  std::unique_ptr<::zip, void (*)(::zip*)> archive_;
  std::size_t unpacked_ = 0;
};

// For a workbook that cannot be read.
Error damaged_workbook(std::string_view cause);

}  // namespace usher::api

#include "api/plans/tables/zip_file.hpp"

#include <fmt/format.h>
#include <zip.h>

#include "api/plans/limits.hpp"

namespace usher::api {

ZipFile::ZipFile(::zip* archive) : archive_(archive, zip_discard) {}

Result<ZipFile> ZipFile::open(std::string_view bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  USHER_CHECK(source != nullptr);
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> owner(&error, zip_error_fini);
  if (::zip* archive = zip_open_from_source(source, ZIP_RDONLY, &error)) return ZipFile(archive);
  zip_source_free(source);
  return damaged_workbook(zip_error_strerror(&error));
}

bool ZipFile::has(const std::string& name) const {
  return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

Result<std::string> ZipFile::read(const std::string& name) {
  zip_stat_t entry{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!file || zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &entry) != 0) {
    return damaged_workbook(fmt::format("{:.80}: {}", name, zip_strerror(archive_.get())));
  }
  if (entry.size > kMaxPlanFileBytes - unpacked_) {
    return Error{fmt::format("unpacks to more than the limit of {} MiB", kMaxPlanFileBytes >> 20)};
  }
  unpacked_ += entry.size;
  // Asking for a byte more reaches the end, where the checksum is checked.
  std::string content(entry.size + 1, '\0');
  if (zip_fread(file.get(), content.data(), content.size()) !=
          static_cast<zip_int64_t>(entry.size) ||
      zip_fread(file.get(), &content.back(), 1) != 0) {
    return damaged_workbook(fmt::format("{:.80} does not match its size or checksum", name));
  }
  content.pop_back();
  return content;
}

Error damaged_workbook(std::string_view cause) {
  return {fmt::format("is a workbook that cannot be read ({}): save it again, or as CSV", cause)};
}

}  // namespace usher::api

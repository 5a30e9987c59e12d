#include "api/json_text.hpp"

#include <new>

#include <boost/json/parser.hpp>
#include <fmt/format.h>

#include "api/json_sink.hpp"

namespace usher::api {
namespace {

class BoundedMemory : public boost::json::memory_resource {
 public:
  explicit BoundedMemory(std::size_t most_bytes) : left_bytes_(most_bytes) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    if (bytes > left_bytes_) throw std::bad_alloc();
    left_bytes_ -= bytes;
    return ::operator new(bytes);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) override {
    left_bytes_ += bytes;
    ::operator delete(block);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t left_bytes_;
};

}  // namespace

std::string json_text(const boost::json::value& value) {
  JsonText text;
  text.value(value);
  return std::move(text).finish();
}

std::string json_text(const boost::json::object& fields) {
  JsonText text;
  text.open_object();
  text.members(fields);
  text.close_object();
  return std::move(text).finish();
}

Result<boost::json::value, JsonError> parse_json(std::string_view text,
                                                 const boost::json::parse_options& options,
                                                 std::size_t most_bytes) {
  // A short text cannot reach the bound, so it is spared the counting.
  constexpr std::size_t kMostGrowth = 128;
  const bool counts = text.size() > most_bytes / kMostGrowth;
  const boost::json::storage_ptr memory =
      counts ? boost::json::make_shared_resource<BoundedMemory>(most_bytes)
             : boost::json::storage_ptr();
  try {
    boost::json::parser parser(memory, options);
    parser.reset(memory);
    boost::json::error_code error;
    const std::size_t parsed = parser.write(text, error);
    if (error) return JsonError{error.message(), parsed};
    return parser.release();
  } catch (const std::bad_alloc&) {
    return JsonError{.message = fmt::format("the JSON takes more than the limit of {} MiB to read",
                                            most_bytes >> 20),
                     .too_large = true};
  }
}

}  // namespace usher::api

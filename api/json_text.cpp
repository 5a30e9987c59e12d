#include "api/json_text.hpp"

#include <cmath>
#include <new>

#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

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

void append_json(const boost::json::value& value, std::string& text);

void append_json(const boost::json::object& fields, std::string& text) {
  text += '{';
  for (const auto& field : fields) {
    if (&field != fields.begin()) text += ',';
    text += boost::json::serialize(field.key());
    text += ':';
    append_json(field.value(), text);
  }
  text += '}';
}

void append_json(const boost::json::value& value, std::string& text) {
  if (value.is_object()) {
    append_json(value.get_object(), text);
  } else if (const boost::json::array* elements = value.if_array()) {
    text += '[';
    for (const boost::json::value& element : *elements) {
      if (&element != elements->begin()) text += ',';
      append_json(element, text);
    }
    text += ']';
  } else if (value.is_double()) {
    text += std::isfinite(value.get_double()) ? fmt::to_string(value.get_double()) : "null";
  } else {
    text += boost::json::serialize(value);
  }
}

}  // namespace

std::string json_text(const boost::json::value& value) {
  std::string text;
  append_json(value, text);
  return text;
}

std::string json_text(const boost::json::object& fields) {
  std::string text;
  append_json(fields, text);
  return text;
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

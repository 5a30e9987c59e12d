// Where JSON is written, piece by piece: into text, or into a tree. A sink is for one thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

namespace usher::api {

// In an object, each value follows its key, and no key comes twice.
class JsonSink {
 public:
  virtual ~JsonSink() = default;

  virtual void open_object() = 0;
  virtual void close_object() = 0;
  virtual void open_array() = 0;
  virtual void close_array() = 0;
  virtual void key(std::string_view name) = 0;
  virtual void string(std::string_view text) = 0;
  virtual void value(const boost::json::value& any) = 0;

  // A key that needs no escapes, as the schema's names do not.
  virtual void field(std::string_view name) { key(name); }
  // As `value` would write them.
  virtual void count(std::uint32_t number) { value(number); }
  virtual void boolean(bool flag) { value(flag); }
  virtual void null() { value(nullptr); }
};

class JsonTree final : public JsonSink {
 public:
  // What is written goes into the object, which must outlive it.
  explicit JsonTree(boost::json::object& root) : root_(root) {}

  void open_object() override { open_.push_back(&(place() = boost::json::object())); }
  void close_object() override { open_.pop_back(); }
  void open_array() override { open_.push_back(&(place() = boost::json::array())); }
  void close_array() override { open_.pop_back(); }
  void key(std::string_view name) override;
  void string(std::string_view text) override { place() = text; }
  void value(const boost::json::value& any) override { place() = any; }

 private:
  boost::json::value& place();

  boost::json::object& root_;
  // Innermost last. Only that one grows, so the others stay where they are.
  std::vector<boost::json::value*> open_;
  // The member whose key came last, until it is given its value.
  boost::json::value* member_ = nullptr;
};

// Writes one line, as Boost.JSON would, but with 550 and 0.63 where that writes 5.5E2 and 6.3E-1.
// A number that is not finite becomes null.
class JsonText final : public JsonSink {
 public:
  // Takes the next part of a long text. False if nobody wants the rest.
  using Drain = std::function<bool(std::string)>;

  explicit JsonText(Drain drain = {}) : drain_(std::move(drain)) {}

  void open_object() override { open('{'); }
  void close_object() override { close('}'); }
  void open_array() override { open('['); }
  void close_array() override { close(']'); }
  void key(std::string_view name) override;
  void string(std::string_view text) override;
  void value(const boost::json::value& any) override;
  void field(std::string_view name) override;
  void count(std::uint32_t number) override;
  void boolean(bool flag) override { literal(flag ? "true" : "false"); }
  void null() override { literal("null"); }

  // Opens the object of a command's answer, which begins with "status": "ok".
  void open_answer();
  void members(const boost::json::object& fields);
  // For a string that comes in parts.
  void open_string() { open('"'); }
  void extend_string(std::string_view text);
  void close_string() { close('"'); }

  // Hands the text so far to the drain, if there is one and the text is long. Gives its answer.
  bool drain();
  bool is_begun() const { return is_begun_; }
  // What has not been drained.
  std::string finish() && { return take_text(); }

 private:
  // A piece is written through a pointer, so that its room is checked once and not for each byte.
  char* room_for(std::size_t bytes) {
    if (text_.size() - written_ < bytes) grow(bytes);
    return text_.data() + written_;
  }
  void grow(std::size_t bytes);
  void written_to(const char* end) { written_ = end - text_.data(); }
  // The same room, after the comma that may be due.
  char* next_value(std::size_t bytes);
  void literal(std::string_view text);
  std::string take_text();
  void open(char mark);
  void close(char mark);

  Drain drain_;
  // Beyond `written_` it is only room.
  std::string text_;
  std::size_t written_ = 0;
  bool follows_value_ = false;
  bool is_begun_ = false;
};

}  // namespace usher::api

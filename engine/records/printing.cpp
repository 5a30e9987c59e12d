// Decisions as JSON, for people who inspect a journal.

#include <iterator>

#include <fmt/format.h>

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"
#include "engine/records/state_io.hpp"

namespace usher::engine {
namespace {

class JsonPrinter {
 public:
  std::string record(Sequence sequence, Instant at, const auto& decision) {
    text_ = fmt::format(R"({{"sequence":{},"at":"{}","type":"{}")", sequence, format_instant(at),
                        decision.kType.name);
    print_fields(decision, ",");
    return text_ + '}';
  }

 private:
  void print_fields(const auto& record, const char* separator) {
    for_each_field(record, [&](const char* name, const auto& field) {
      fmt::format_to(std::back_inserter(text_), R"({}"{}":)", std::exchange(separator, ","), name);
      print(field);
    });
  }

  void print_text(std::string_view text) {
    const bool utf8 = is_utf8(text);
    text_ += '"';
    for (const char character : text) {
      const auto byte = static_cast<std::uint8_t>(character);
      if (byte < 0x20 || character == '"' || character == '\\' || (byte >= 0x7f && !utf8)) {
        fmt::format_to(std::back_inserter(text_), "\\u{:04x}", byte);
      } else {
        text_ += character;
      }
    }
    text_ += '"';
  }

  template <class T>
  void print(const T& value) {
    if constexpr (NamedEnum<T>) {
      print_text(msg::name_of(value));
    } else if constexpr (std::is_enum_v<T>) {
      print(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      text_ += fmt::to_string(value);
    } else if constexpr (std::is_same_v<T, Amount>) {
      print(value.minor);
    } else if constexpr (std::is_same_v<T, Instant>) {
      print_text(format_instant(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
      print_text(format_duration(value));
    } else if constexpr (std::is_same_v<T, Place>) {
      text_ += fmt::format(R"({{"{}":{}}})", value.is_seat() ? "seat" : "area", value.index());
    } else if constexpr (std::is_same_v<T, Secret>) {
      print_text("hidden");
    } else if constexpr (UuidId<T>) {
      print_text(to_string(value.uuid));
    } else if constexpr (Text<T>) {
      print_text(value);
    } else if constexpr (Described<T>) {
      text_ += '{';
      print_fields(value, "");
      text_ += '}';
    } else if constexpr (msg::OptionalField<T>) {
      if (value) return print(*value);
      text_ += "null";
    } else {
      text_ += '[';
      const char* separator = "";
      for (const auto& element : value) {
        text_ += std::exchange(separator, ",");
        print(element);
      }
      text_ += ']';
    }
  }

  std::string text_;
};

}  // namespace

Result<void> print_records(Sequence first, ByteView records,
                           const std::function<void(Sequence, const std::string&)>& use) {
  Reader reader(records);
  Decision decision;
  for (Sequence sequence = first; !reader.at_end(); ++sequence) {
    const auto at = read_record(reader, decision);
    if (!at) return Error{fmt::format("decision {}: {}", sequence, at.error().message)};
    std::visit([&](const auto& kind) { use(sequence, JsonPrinter().record(sequence, *at, kind)); },
               decision);
  }
  return {};
}

}  // namespace usher::engine

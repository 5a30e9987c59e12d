// Checks frames that come from outside, in one walk. It refuses all that the FlatBuffers library's
// verifier does, and the tests hold it to that.

#include "base/check.hpp"
#include "base/text.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/views.hpp"

namespace usher::msg {
namespace {

constexpr const char* kNotAFlatBuffer = "the frame is not a valid FlatBuffer of Usher's schema";

// Only the types of its fields are used.
template <TableField T>
const T kShapeOf{};

// Positions count from the start of the frame, which is under 2 GiB. They have 64 bits, so no sum
// of one and a 32-bit offset or length wraps around. No table holds its own kind, so the schema
// bounds the depth.
class FrameCheck {
 public:
  explicit FrameCheck(ByteView frame)
      : start_(frame.data()),
        size_(frame.size()),
        bytes_left_(kMaxGrowth * frame.size()),
        tables_left_(frame.size() / kOffsetBytes) {}

  const char* problem() const { return problem_; }

  template <TableField Root>
  bool check_root() {
    return holds(0, 2 * kOffsetBytes, 1) && frame_bytes(start_) == size_ &&
           check_child<Root>(kSizePrefixBytes);
  }

 private:
  using Position = std::uint64_t;
  static constexpr Position kOffsetBytes = 4;
  // Many fields may point at one string, vector or table, and each would be decoded to a copy.
  static constexpr std::size_t kMaxGrowth = 4;

  // A table whose vtable lies within the frame.
  struct CheckedTable {
    Position start = 0;
    const std::uint8_t* vtable = nullptr;
    VtableSlot vtable_bytes = 0;

    // The field's distance from the start, or 0 if it is absent.
    Position place(VtableSlot slot) const {
      return slot < vtable_bytes ? load<VtableSlot>(vtable + slot) : 0;
    }
  };

  bool holds(Position at, Position bytes, Position alignment) const {
    return at % alignment == 0 && at + bytes <= size_;
  }

  bool fail(const char* problem) {
    problem_ = problem;
    return false;
  }

  bool spend(std::size_t bytes) {
    return !__builtin_sub_overflow(bytes_left_, bytes, &bytes_left_) ||
           fail("the frame unfolds to many times its size");
  }

  template <TableField T>
  bool check_table(Position at) {
    const auto vtable = at - static_cast<Position>(std::int64_t{load<std::int32_t>(start_ + at)});
    // One that lies before the frame has wrapped around.
    if (vtable > size_ - sizeof(VtableSlot) || vtable % sizeof(VtableSlot) != 0) return false;
    if (tables_left_-- == 0) return false;
    const CheckedTable table{at, start_ + vtable, load<VtableSlot>(start_ + vtable)};
    bool is_sound = table.vtable_bytes % sizeof(VtableSlot) == 0 &&
                    vtable + table.vtable_bytes <= size_ && spend(sizeof(T) / 8);
    const auto check_next = [&]<class Field>(const FieldInfo& info, const Field&)
                                __attribute__((always_inline)) {
                                  is_sound = is_sound && this->check_field<Field>(table, info.slot);
                                };
    T::fields(kShapeOf<T>, check_next);
    return is_sound;
  }

  // Inlined, so that an absent field costs two comparisons.
  template <class T>
  [[gnu::always_inline]] bool check_field(const CheckedTable& table, VtableSlot slot) {
    const Position place = table.place(slot);
    const Position at = table.start + place;
    if constexpr (OptionalField<T>) {
      return check_field<typename T::value_type>(table, slot);
    } else if constexpr (UnionField<T>) {
      const auto type_slot = static_cast<VtableSlot>(slot - sizeof slot);
      if (!check_field<std::uint8_t>(table, type_slot)) return false;
      const Position type_place = table.place(type_slot);
      const std::size_t type = type_place == 0 ? 0 : start_[table.start + type_place];
      if (place == 0 || type == 0) return fail("the frame has no body");
      return holds(at, kOffsetBytes, kOffsetBytes) &&
             check_member(std::type_identity<typename T::Variant>(), type, at);
    } else if constexpr (ScalarField<T> || std::is_same_v<T, Uuid>) {
      return place == 0 || holds(at, sizeof(T), std::min(sizeof(T), kFrameAlignment));
    } else {
      return place == 0 || (holds(at, kOffsetBytes, kOffsetBytes) && check_child<T>(at));
    }
  }

  template <class... Members>
  bool check_member(std::type_identity<std::variant<std::monostate, Members...>> /*members*/,
                    std::size_t type, Position offset_at) {
    static constexpr std::array kChecks{&FrameCheck::check_child<Members>...};
    if (type <= kChecks.size()) return (this->*kChecks[type - 1])(offset_at);
    // A member that only a later release knows is not looked at.
    const Position offset = load<std::uint32_t>(start_ + offset_at);
    return offset != 0 && holds(offset_at + offset, 1, 1);
  }

  // Follows an offset, which is itself within the frame.
  template <class T>
  bool check_child(Position offset_at) {
    const Position at = offset_at + load<std::uint32_t>(start_ + offset_at);
    if (at == offset_at || !holds(at, kOffsetBytes, kOffsetBytes)) return false;
    if constexpr (TableField<T>) {
      return check_table<T>(at);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return check_text(at + kOffsetBytes, load<std::uint32_t>(start_ + at));
    } else {
      return check_elements<typename T::value_type>(at + kOffsetBytes,
                                                    load<std::uint32_t>(start_ + at));
    }
  }

  bool check_text(Position at, Position length) {
    if (!holds(at, length + 1, 1) || start_[at + length] != 0 || !spend(length)) return false;
    // Nearly all text is ASCII. It is aligned, so the word with its last bytes begins within the
    // frame; that word can be read if it also ends there.
    constexpr Position kWordBytes = sizeof(std::uint32_t);
    const Position last_word = at + length / kWordBytes * kWordBytes;
    if (holds(last_word, kWordBytes, 1)) {
      std::uint32_t bits = 0;
#pragma clang loop vectorize(disable) unroll(disable)
      for (Position word = at; word <= last_word; word += kWordBytes) {
        bits |= load<std::uint32_t>(start_ + word);
      }
      if ((bits & 0x80808080) == 0) return true;
    }
    return is_utf8(text_of({start_ + at, length})) || fail("a string is not UTF-8");
  }

  template <class Element>
  bool check_elements(Position at, Position count) {
    constexpr Position kEachBytes = ScalarField<Element> ? sizeof(Element) : kOffsetBytes;
    const Position bytes = count * kEachBytes;
    if (!holds(at, bytes, 1) || !spend(bytes)) return false;
    if constexpr (ScalarField<Element>) {
      return count == 0 || at % kEachBytes == 0 || fail("a vector is not aligned");
    } else {
      for (const Position end = at + bytes; at < end; at += kOffsetBytes) {
        if (!check_child<Element>(at)) return false;
      }
      return true;
    }
  }

  const std::uint8_t* const start_;
  const Position size_;
  std::size_t bytes_left_;
  std::size_t tables_left_;
  const char* problem_ = kNotAFlatBuffer;
};

// Null if nothing is wrong.
template <class Message>
const char* frame_problem(ByteView frame) {
  USHER_CHECK(reinterpret_cast<std::uintptr_t>(frame.data()) % kFrameAlignment == 0);
  if (frame.size() >= INT32_MAX) return kNotAFlatBuffer;
  FrameCheck check(frame);
  return check.check_root<Message>() ? nullptr : check.problem();
}

}  // namespace

Result<RequestHeader> verify_request(ByteView frame) {
  if (const char* problem = frame_problem<Request>(frame)) return Error{problem};
  const auto request = root_of<RequestView>(frame);
  return RequestHeader{request.id(), request.body_type()};
}

Result<void> verify_reply(ByteView frame) {
  if (const char* problem = frame_problem<Reply>(frame)) return Error{problem};
  return {};
}

}  // namespace usher::msg

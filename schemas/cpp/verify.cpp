// Checks frames that come from outside: first with the FlatBuffers library, then what it lets pass.

#include "base/check.hpp"
#include "base/text.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/usher_generated.h"
#include "schemas/views.hpp"

namespace usher::msg {
namespace {

class ContentCheck {
 public:
  // Many fields may point at one string or vector, and each would be decoded to a copy.
  explicit ContentCheck(std::size_t frame_size) : bytes_left_(kMaxGrowth * frame_size) {}

  const char* problem() const { return problem_; }

  template <TableField T>
  void check_table(TableView table) {
    static const T kShape;
    spend(sizeof(T) / 8);
    T::fields(kShape, [&]<class Field>(const FieldInfo& info, const Field&) {
      if (problem_ == nullptr) check_field<Field>(table, info.slot);
    });
  }

 private:
  static constexpr std::size_t kMaxGrowth = 4;

  void spend(std::size_t bytes) {
    if (bytes > bytes_left_) problem_ = "the frame unfolds to many times its size";
    bytes_left_ -= std::min(bytes, bytes_left_);
  }

  template <class T>
  void check_field(TableView table, VtableSlot slot) {
    const std::uint8_t* const offset = table.find(slot);
    if constexpr (UnionField<T>) {
      const std::uint8_t* const type = table.find(slot - sizeof slot);
      if (offset == nullptr || type == nullptr || *type == 0) {
        problem_ = "the frame has no body";
      } else {
        check_member(std::type_identity<T>(), *type, follow(offset));
      }
    } else if constexpr (OptionalField<T>) {
      check_field<typename T::value_type>(table, slot);
    } else if constexpr (!ScalarField<T> && !std::is_same_v<T, Uuid>) {
      if (offset != nullptr) check_child<T>(follow(offset));
    }
  }

  // A member that only a later release knows is not looked at.
  template <class... Members>
  void check_member(std::type_identity<std::variant<std::monostate, Members...>> /*members*/,
                    std::size_t type, const std::uint8_t* at) {
    static constexpr std::array kChecks{&ContentCheck::check_child<Members>...};
    if (type <= kChecks.size()) (this->*kChecks[type - 1])(at);
  }

  template <class T>
  void check_child(const std::uint8_t* at) {
    if constexpr (TableField<T>) {
      check_table<T>(TableView(at));
    } else if constexpr (std::is_same_v<T, std::string>) {
      const ByteView text = elements_at<std::uint8_t>(at);
      spend(text.size());
      if (!is_utf8(text_of(text))) problem_ = "a string is not UTF-8";
    } else if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      using Element = typename T::value_type;
      const std::size_t count = load<std::uint32_t>(at);
      spend(count * sizeof(Element));
      if (count > 0 && reinterpret_cast<std::uintptr_t>(at + 4) % sizeof(Element) != 0) {
        problem_ = "a vector is not aligned";
      }
    } else {
      const std::size_t count = load<std::uint32_t>(at);
      spend(count * 4);
      for (std::size_t done = 0; done < count && problem_ == nullptr; ++done) {
        check_child<typename T::value_type>(follow(at += 4));
      }
    }
  }

  std::size_t bytes_left_;
  const char* problem_ = nullptr;
};

template <class Wire, class Message>
Result<void> verify_frame(ByteView frame) {
  USHER_CHECK(reinterpret_cast<std::uintptr_t>(frame.data()) % kFrameAlignment == 0);
  constexpr flatbuffers::uoffset_t kMaxDepth = 16;
  if (frame.size() < 2 * kSizePrefixBytes || frame.size() >= FLATBUFFERS_MAX_BUFFER_SIZE ||
      !flatbuffers::Verifier(frame.data(), frame.size(), kMaxDepth, frame.size() / 4)
           .VerifySizePrefixedBuffer<Wire>(nullptr)) {
    return Error{"the frame is not a valid FlatBuffer of Usher's schema"};
  }
  ContentCheck check(frame.size());
  check.check_table<Message>(root_of<TableView>(frame));
  if (check.problem() != nullptr) return Error{check.problem()};
  return {};
}

}  // namespace

Result<RequestHeader> verify_request(ByteView frame) {
  USHER_TRY(verify_frame<wire::Request, Request>(frame));
  const auto request = root_of<RequestView>(frame);
  return RequestHeader{request.id(), request.body_type()};
}

Result<void> verify_reply(ByteView frame) { return verify_frame<wire::Reply, Reply>(frame); }

}  // namespace usher::msg

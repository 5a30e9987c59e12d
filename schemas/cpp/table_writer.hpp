// What the generated writers of writers.hpp stand on. A writer puts a table straight into a buffer.
//
// The library's builder works back to front and tracks each field at run time, which was nearly
// half of the engine's work for a lock. Here a table has a fixed layout, and its children follow
// it. The library verifies and reads all that this writes.
//
// A writer owns nothing, and is good until its frame ends. Its fields may be set in any order, each
// at most once; the rest are zero or absent. Not thread-safe.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "base/bytes.hpp"
#include "schemas/messages.hpp"

namespace usher::msg {

inline constexpr std::size_t kSizePrefixBytes = 4;
inline constexpr std::size_t kFrameAlignment = 8;

using VtableSlot = std::uint16_t;

// Frames, one after another. Views of it last until it is next changed.
class FrameBuffer {
 public:
  static constexpr std::size_t kOffsetBytes = 4;

  // Takes RequestWriter or ReplyWriter.
  template <class Writer>
  Writer begin_frame() {
    frame_ = claim(kSizePrefixBytes + kOffsetBytes, kFrameAlignment, 0);
    const Writer root(*this);
    point(frame_ + kSizePrefixBytes, root.position());
    return root;
  }
  // Gives the frame, whose size is a multiple of kFrameAlignment.
  ByteView end_frame() {
    claim(0, kFrameAlignment, 0);
    put(frame_, static_cast<std::uint32_t>(size_ - frame_ - kSizePrefixBytes));
    return {bytes_.data() + frame_, size_ - frame_};
  }
  void clear() {
    // One large plan must not pin its memory for ever.
    constexpr std::size_t kKeptBytes = 1 << 20;
    if (bytes_.size() > kKeptBytes) bytes_ = Bytes();
    std::fill_n(bytes_.begin(), std::min(size_, bytes_.size()), 0);
    size_ = 0;
  }

  // The rest is for the writers. This adds zeros, of which those after the first `lead` are
  // aligned.
  std::size_t claim(std::size_t bytes, std::size_t alignment, std::size_t lead) {
    const std::size_t start = ((size_ + lead + alignment - 1) & ~(alignment - 1)) - lead;
    size_ = start + bytes;
    if (size_ > bytes_.size()) [[unlikely]] {
      bytes_.resize(std::max(size_, 2 * bytes_.size()));
    }
    return start;
  }
  void put(std::size_t at, const auto& value) { std::memcpy(&bytes_[at], &value, sizeof value); }
  void point(std::size_t from, std::size_t to) { put(from, static_cast<std::uint32_t>(to - from)); }
  // Adds a vector with room for its elements, and `spare` zeros after them.
  std::size_t add_vector(std::size_t count, std::size_t element_bytes, std::size_t spare = 0) {
    const std::size_t start = claim(kOffsetBytes + count * element_bytes + spare,
                                    std::max(element_bytes, kOffsetBytes), kOffsetBytes);
    put(start, static_cast<std::uint32_t>(count));
    return start;
  }
  template <class T>
  std::size_t add_copy(std::span<const T> values, std::size_t spare = 0) {
    const std::size_t start = add_vector(values.size(), sizeof(T), spare);
    copy_bytes(bytes_.data() + start + kOffsetBytes, values.data(), values.size_bytes());
    return start;
  }

 private:
  // All of it past size_ is zero, so padding and absent fields need no writing.
  Bytes bytes_;
  std::size_t size_ = 0;
  std::size_t frame_ = 0;
};

// add() must be called exactly as often as the list was said to be long.
template <class Writer>
class ListWriter {
 public:
  ListWriter(FrameBuffer& buffer, std::size_t vector) : buffer_(&buffer), last_(vector) {}

  Writer add() {
    const Writer element(*buffer_);
    buffer_->point(last_ += FrameBuffer::kOffsetBytes, element.position());
    return element;
  }

 private:
  FrameBuffer* buffer_;
  std::size_t last_;
};

// `slot` is a field's offset in the vtable, and `place` its offset in the table.
class TableWriter {
 public:
  std::size_t position() const { return table_; }

 protected:
  template <std::size_t Slots>
  TableWriter(FrameBuffer& buffer, const std::array<VtableSlot, Slots>& vtable)
      : buffer_(&buffer),
        vtable_(buffer.claim(sizeof vtable + vtable[1], kFrameAlignment,
                             sizeof vtable + FrameBuffer::kOffsetBytes)),
        table_(vtable_ + sizeof vtable) {
    buffer.put(vtable_, vtable);
    buffer.put(table_, static_cast<std::int32_t>(sizeof vtable));
  }

  void put(VtableSlot place, const auto& value) { buffer_->put(table_ + place, value); }
  void put_optional(VtableSlot slot, VtableSlot place, const auto& value) {
    buffer_->put(vtable_ + slot, place);
    put(place, value);
  }
  void put_string(VtableSlot slot, VtableSlot place, std::string_view text) {
    if (!text.empty()) put_child(slot, place, buffer_->add_copy(bytes_of(text), 1));
  }
  template <class T>
  void put_numbers(VtableSlot slot, VtableSlot place, std::span<const T> values) {
    if (!values.empty()) put_child(slot, place, buffer_->add_copy(values));
  }
  void put_strings(VtableSlot slot, VtableSlot place, std::span<const std::string> texts) {
    std::size_t at = put_offsets(slot, place, texts.size());
    for (const std::string& text : texts) {
      buffer_->point(at += FrameBuffer::kOffsetBytes, buffer_->add_copy(bytes_of(text), 1));
    }
  }
  template <class Writer>
  ListWriter<Writer> put_list(VtableSlot slot, VtableSlot place, std::size_t count) {
    return {*buffer_, put_offsets(slot, place, count)};
  }
  template <class Writer>
  Writer put_table(VtableSlot slot, VtableSlot place) {
    const Writer child(*buffer_);
    put_child(slot, place, child.position());
    return child;
  }

 private:
  void put_child(VtableSlot slot, VtableSlot place, std::size_t child) {
    put_optional(slot, place, static_cast<std::uint32_t>(child - table_ - place));
  }
  std::size_t put_offsets(VtableSlot slot, VtableSlot place, std::size_t count) {
    if (count == 0) return 0;
    const std::size_t vector = buffer_->add_vector(count, FrameBuffer::kOffsetBytes);
    put_child(slot, place, vector);
    return vector;
  }

  FrameBuffer* buffer_;
  std::size_t vtable_;
  std::size_t table_;
};

}  // namespace usher::msg

// What the generated copies.hpp needs to copy a view into a struct, and a struct into a writer.
// Reading keeps the struct's buffers, so a steady stream of messages allocates nothing.
#pragma once

#include "base/text.hpp"
#include "schemas/views.hpp"
#include "schemas/writers.hpp"

namespace usher::msg {

template <class T>
void read(const T& value, T& out) {
  out = value;
}

inline void read(std::string_view text, std::string& out) {
  // Most are absent, and were so in the message before.
  if (!text.empty() || !out.empty()) copy_text(out, text);
}

template <class T>
void read(std::span<const T> values, std::vector<T>& out) {
  out.assign(values.begin(), values.end());
}

template <class View, class T>
void read(ListView<View> list, std::vector<T>& out) {
  if (list.size() == 0 && out.empty()) return;
  out.resize(list.size());
  for (std::size_t at = 0; at < list.size(); ++at) read(list[at], out[at]);
}

template <TableField T>
void read(const std::optional<typename T::View>& table, std::optional<T>& out) {
  if (!table) return out.reset();
  read(*table, out ? *out : out.emplace());
}

template <class T, UnionField Union>
T& reuse(Union& body) {
  T* held = std::get_if<T>(&body);
  return held != nullptr ? *held : body.template emplace<T>();
}

template <class T, class Writer>
void write(const std::vector<T>& tables, ListWriter<Writer> out) {
  for (const T& table : tables) write(table, out.add());
}

}  // namespace usher::msg

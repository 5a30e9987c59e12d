// Reads fields of a Protocol Buffers message by number. What is absent or malformed reads as empty.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace usher::cluster {

// Returns false if the message is malformed.
bool visit_fields(std::string_view message, std::uint32_t number, protozero::pbf_wire_type type,
                  auto&& use) {
  try {
    protozero::pbf_reader reader(message.data(), message.size());
    while (reader.next(number, type)) use(reader);
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

inline std::vector<std::string_view> bytes_fields(std::string_view message, std::uint32_t number) {
  std::vector<std::string_view> all;
  const auto keep = [&](protozero::pbf_reader& reader) {
    const protozero::data_view view = reader.get_view();
    all.emplace_back(view.data(), view.size());
  };
  if (!visit_fields(message, number, protozero::pbf_wire_type::length_delimited, keep)) all.clear();
  return all;
}

inline std::string_view bytes_field(std::string_view message, std::uint32_t number) {
  const std::vector<std::string_view> all = bytes_fields(message, number);
  return all.empty() ? std::string_view() : all.back();
}

inline std::int64_t number_field(std::string_view message, std::uint32_t number) {
  std::int64_t value = 0;
  const auto keep = [&](protozero::pbf_reader& reader) { value = reader.get_int64(); };
  return visit_fields(message, number, protozero::pbf_wire_type::varint, keep) ? value : 0;
}

}  // namespace usher::cluster

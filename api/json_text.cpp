#include "api/json_text.hpp"

#include <cmath>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

namespace usher::api {
namespace {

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

}  // namespace usher::api

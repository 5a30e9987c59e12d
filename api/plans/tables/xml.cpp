#include "api/plans/tables/xml.hpp"

#include <exception>

#include <orcus/sax_parser.hpp>

#include "api/plans/tables/zip_file.hpp"
#include "base/text.hpp"

namespace usher::api {
namespace {

// liborcus's parser can be stopped only by an exception.
struct WalkStopped : std::exception {
  explicit WalkStopped(Error cause) : error(std::move(cause)) {}
  Error error;
};

class SaxHandler : public orcus::sax_handler {
 public:
  explicit SaxHandler(const XmlVisitor& visitor) : visitor_(visitor) {}

  // An element's attributes come before it.
  void attribute(const orcus::sax::parser_attribute& given) {
    constexpr std::size_t kMostAttributes = 256;
    if (element_.attributes.size() == kMostAttributes) return;
    element_.attributes.emplace_back(given.name, given.value);
  }
  void end_declaration(std::string_view /*name*/) { element_.attributes.clear(); }
  void start_element(const orcus::sax::parser_element& given) {
    element_.name = given.name;
    stop_unless(visitor_.open(element_));
    element_.attributes.clear();
  }
  void characters(std::string_view text, bool /*transient*/) const {
    if (visitor_.text) visitor_.text(text);
  }
  void end_element(const orcus::sax::parser_element& given) const {
    if (visitor_.close) stop_unless(visitor_.close(given.name));
  }

 private:
  static void stop_unless(const Result<void>& visited) {
    if (!visited) throw WalkStopped(visited.error());
  }

  const XmlVisitor& visitor_;
  XmlElement element_;
};

}  // namespace

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute) return value;
  }
  return {};
}

Result<void> walk_xml(const std::string& xml, const XmlVisitor& visitor) {
  if (!is_utf8(xml)) return damaged_workbook("its XML is not UTF-8");
  SaxHandler handler(visitor);
  try {
    orcus::sax_parser<SaxHandler>(xml.data(), xml.size(), handler).parse();
  } catch (const WalkStopped& stopped) {
    return stopped.error;
  } catch (const orcus::general_error& error) {
    return damaged_workbook(error.what());
  }
  return {};
}

}  // namespace usher::api

#include <iterator>

#include <fmt/format.h>
#include <qrcodegen.hpp>

#include "web/routes/groups.hpp"

namespace usher::web {
namespace {

constexpr std::string_view kSvgType = "image/svg+xml";

std::string qr_svg(const std::string& text) {
  // Scanners need this much white around the symbol.
  constexpr int kMargin = 4;
  using qrcodegen::QrCode;
  const QrCode code = QrCode::encodeText(text.c_str(), QrCode::Ecc::MEDIUM);
  std::string squares;
  for (int y = 0; y < code.getSize(); ++y) {
    for (int x = 0; x < code.getSize(); ++x) {
      if (code.getModule(x, y))
        fmt::format_to(std::back_inserter(squares), "M{} {}h1v1h-1z", x + kMargin, y + kMargin);
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" shape-rendering="crispEdges">)"
      R"(<rect width="{0}" height="{0}" fill="#fff"/><path d="{1}"/></svg>)",
      code.getSize() + 2 * kMargin, squares);
}

HttpReply draw_ticket(Call& call) {
  const auto order = call.engine.call(msg::GetTickets{call.input().id("order"), call.caller.buyer});
  USHER_TRY(order);
  const std::uint32_t index = call.input().count("index");
  if (index >= order->tickets.size()) {
    return HttpReply::problem(
        404, "unknown_ticket",
        fmt::format("the order has {} tickets, counted from 0", order->tickets.size()));
  }
  return HttpReply::content(kSvgType, qr_svg(order->tickets[index].code));
}

}  // namespace

std::vector<HttpRoute> ticket_routes() { return {{api::endpoints::kTicketQr, draw_ticket}}; }

}  // namespace usher::web

#pragma once

#include <string>
#include <string_view>

#include <boost/describe/class.hpp>

#include "base/uuid.hpp"

namespace usher::engine {

// Where a payment came from. There is one for every paid order, and most parts are empty or short,
// so they share one string: line feeds part them, which no name can hold.
struct PaymentSource {
  std::string parts;  // empty if they all are

  static PaymentSource of(std::string_view provider, std::string_view method, std::string_view till,
                          std::string_view by, std::string_view reported_amount) {
    PaymentSource source;
    for (const std::string_view part : {provider, method, till, by, reported_amount}) {
      source.parts.append(part).push_back('\n');
    }
    source.parts.resize(source.parts.find_last_not_of('\n') + 1);
    return source;
  }

  std::string_view provider() const { return part(0); }
  std::string_view method() const { return part(1); }
  std::string_view till() const { return part(2); }
  // The name of the token that reported it.
  std::string_view by() const { return part(3); }
  // See Sell in payments.fbs.
  std::string_view reported_amount() const { return part(4); }

  // Fills in what a Payment and an EventPayment share.
  void describe(auto& out) const {
    out.provider = provider();
    out.method = method();
    out.till = till();
    out.reported_amount = reported_amount();
  }

 private:
  std::string_view part(int number) const {
    std::string_view rest = parts;
    for (; number > 0; --number) {
      const std::size_t end = rest.find('\n');
      rest = end == std::string_view::npos ? std::string_view() : rest.substr(end + 1);
    }
    return rest.substr(0, rest.find('\n'));
  }
};
BOOST_DESCRIBE_STRUCT(PaymentSource, (), (parts))

// The reference of the money taken for a sale at the counter that names no payment.
inline std::string counter_reference(const Uuid& order) { return "counter-" + to_string(order); }

}  // namespace usher::engine

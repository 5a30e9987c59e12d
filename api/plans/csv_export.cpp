#include "api/plans/csv_export.hpp"

#include <fmt/format.h>

#include "api/csv_writer.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::api {

std::string export_csv_plan(const msg::ImportPlan& plan) {
  CsvWriter csv({"section", "row", "seat", "id", "category", "kind", "x", "y", "aisle_after",
                 "capacity", "plan_order", "focus_x", "focus_y"});
  // Every line has the focus, so that any may be deleted. fmt writes floats without loss.
  const std::string focus_x = plan.focus ? fmt::to_string(plan.focus->x) : "";
  const std::string focus_y = plan.focus ? fmt::to_string(plan.focus->y) : "";
  std::size_t order = 0;
  for (const msg::Seat& seat : plan.seats) {
    csv.text(seat.section).text(seat.row).text(seat.number).text(seat.id).text(seat.category);
    csv.value(msg::name_of(seat.kind)).value(fmt::to_string(seat.x)).value(fmt::to_string(seat.y));
    csv.value(seat.joins_next ? "no" : "yes").value("").value(fmt::to_string(++order));
    csv.value(focus_x).value(focus_y).end_row();
  }
  for (const msg::Area& area : plan.areas) {
    csv.text(area.name).value("").value("").value("").text(area.category);
    csv.value("").value("").value("").value("").value(fmt::to_string(area.capacity)).value("");
    csv.value(focus_x).value(focus_y).end_row();
  }
  return std::move(csv).finish();
}

}  // namespace usher::api

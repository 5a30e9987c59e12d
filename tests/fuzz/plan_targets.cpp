// The readers of plan files.

#include "api/plans/plan_file.hpp"
#include "tests/fuzz/targets.hpp"

namespace usher::fuzz {
namespace {

// Whatever is accepted must come back from its export unchanged.
bool run_plan_file(ByteView input) {
  Result<api::PlanFile> file = api::read_plan_file(text_of(input));
  if (!file) file = api::read_plan_file(text_of(input), {.encoding = "gbk"});
  if (!file) return false;
  const Result<api::PlanFile> again = api::read_plan_file(api::export_csv_plan(file->plan));
  USHER_CHECK(again && again->plan == file->plan);
  return true;
}

std::vector<Bytes> plan_file_seeds() {
  std::vector<Bytes> seeds;
  for (const std::string_view text : {
           "section,row,seat,kind,aisle_after,capacity\n,A,3,,yes\n,A,1,couple\n,A,2,couple\n,A,4\n"
           "floor,,,,,200\n",
           "Hall "
           "2\r\n区域;排;座;x;y\r\nCafe\u0301;Ａ;1;0,5;1.000\r\nCafé;A;3;2;1\r\nCafé;A;2;1;1\r\n"
           "Box;1;1\r\n",
           "row\tseat\tid\tplan_order\tfocus_x\tfocus_y\nA\t'007\t\"'=x\"\t2\t1\t2\nA\t1\t\t1\n",
           "mark p = premium, couple\nsection = Box\nnumbering = right-to-left\nA: aox pp\nB: "
           "cc_o\n"
           "-- screen\narea floor = 20, cheap\n",
           "level，area，desk，wing\n1，Quiet，\"1-3, 7\"，a\n2，Quiet，1..2，b\n",
           R"({"subChartFloors":[{"focalPoint":{"x":1,"y":2},"sections":[{"label":"S","topLeft":
              {"x":5,"y":5},"subChart":{"rows":[{"label":"A","seats":[{"label":"1","x":0,"y":0}]}],
              "generalAdmissionAreas":[{"label":"Pit","capacity":9}]}}]}]})",
           R"({"zones":[{"name":"Z","position":{"x":1,"y":2},"areas":[{"rotation":9,"rectangle":
              {"width":4,"height":2},"text":{"text":"Stage"}}],"rows":[{"row_number":"A","seats":[
              {"seat_guid":"s","seat_number":"1","category":"c","position":{"x":0,"y":0}},
              {"seat_guid":"s","seat_number":2,"position":{"x":3,"y":1}}]},{"row_number":"A",
              "seats":[{"seat_number":"3","position":{"x":6,"y":0}}]}]}]})",
       }) {
    append(seeds.emplace_back(), bytes_of(text));
  }
  return seeds;
}

}  // namespace

Target plans_target() { return {"plans", run_plan_file, plan_file_seeds}; }

}  // namespace usher::fuzz

// Adds the showings of a schedule or a programme that are missing, all or none, and says what is in
// the way. For one call of a command.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "api/programme/change_runner.hpp"

namespace usher::api {

class ShowingAdditions {
 public:
  // `source` is what messages call the file, or empty for a schedule. It reads the arguments
  // `dry_run` and `strict`. The client and the input must outlive this.
  ShowingAdditions(client::Client& client, const Input& input, std::string source, Instant now);

  // The showing needs a production and a zone, and is given its name here. Lines come in order,
  // and a schedule's showings have the line 0.
  void want(msg::AddShowing showing, std::size_t line);
  // For a line, or a time of a schedule, that gives no showing. Nothing will be added.
  void refuse(std::size_t line, const Problem& why);
  void warn(std::string warning);

  // Gives ScheduledShowings, or one refusal that lists all the faults.
  Response run() &&;

 private:
  enum class Fate { missing, existing, cancelled, left_out };

  struct Wanted {
    std::size_t line = 0;
    PlannedChange planned;
    Fate fate = Fate::missing;
    bool has_other_settings = false;

    const msg::AddShowing& showing() const { return *planned.change.add; }
  };

  struct Fault {
    // The line, or else the showing's place among those wanted.
    std::size_t order = 0;
    // "line 5", or a local time. It may be empty.
    std::string place;
    msg::Status status{};
    std::string message;
    // The showing that it clashes with, if that exists.
    std::string other;
    // What else a program is told: see ScheduleFault in schemas/commands/gateway.fbs.
    json::object facts;
  };

  std::string place_of(const Wanted& wanted) const;
  void fault(Wanted& wanted, msg::Status status, std::string message, std::string other = {});
  Result<void, Problem> look_up(const std::vector<Wanted*>& some);
  void compare(Wanted& wanted, const msg::Showing& existing);
  Result<void, Problem> leave_out_past();
  Result<void, Problem> check();
  void refuse_clash(Wanted& wanted, const msg::ChangeOutcome& outcome);
  void warn_of_existing();
  Problem refusal();
  json::object report() const;

  client::Client& client_;
  const Input& input_;
  std::string source_;
  Instant now_;
  std::vector<Wanted> wanted_;
  std::map<std::string, std::size_t> by_name_;
  std::vector<Fault> faults_;
  std::vector<std::string> warnings_;
};

}  // namespace usher::api

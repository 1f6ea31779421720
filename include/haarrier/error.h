#pragma once
#include <stdexcept>
#include <string>
#include <vector>

namespace haarrier {

/// One thing that is wrong with the input, in the user's terms.
struct Problem {
  std::string where;  ///< "file", "file:line", or empty if no file is involved.
  std::string cause;
  std::string fix;  ///< What to do about it.
};

/// The library's exception for bad input and failed jobs. `what()` gives "where: cause" and, below it,
/// "  fix: ..." for each problem.
class Error : public std::runtime_error {
 public:
  Error(std::string where, std::string cause, std::string fix);
  explicit Error(std::vector<Problem> problems);

  const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

}  // namespace haarrier

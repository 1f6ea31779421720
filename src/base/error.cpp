#include "haarrier/error.h"

#include <fmt/format.h>

#include <utility>

namespace haarrier {
namespace {

constexpr size_t kMostProblemsShown = 50;

std::string describe(const std::vector<Problem>& problems) {
  std::string text;
  const size_t shown = std::min(problems.size(), kMostProblemsShown);
  for (size_t i = 0; i < shown; ++i) {
    const Problem& problem = problems[i];
    if (i > 0) text += '\n';
    if (!problem.where.empty()) text += problem.where + ": ";
    text += problem.cause;
    const bool next_has_same_fix = i + 1 < shown && problems[i + 1].fix == problem.fix;
    if (!problem.fix.empty() && !next_has_same_fix) text += "\n  fix: " + problem.fix;
  }
  if (shown < problems.size()) text += fmt::format("\n... and {} more", problems.size() - shown);
  return text;
}

}  // namespace

Error::Error(std::string where, std::string cause, std::string fix)
    : Error(std::vector<Problem>{{std::move(where), std::move(cause), std::move(fix)}}) {}

Error::Error(std::vector<Problem> problems)
    : std::runtime_error(describe(problems)), problems_(std::move(problems)) {}

}  // namespace haarrier

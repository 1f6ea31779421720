#include "survey/table.h"

#include <fmt/format.h>

namespace haarrier::bench {

void Table::race(const std::string& name, Baseline baseline, const std::function<void()>& theirs,
                 const std::function<void()>& ours, const std::function<void()>& check) {
  if (!wants(name)) return;
  Times best = bench::race(Clock::with_children, 1, theirs, ours);
  const int rounds = static_cast<int>(std::min(1 / (best.baseline + best.ours), 200.0));
  const Times more = bench::race(Clock::with_children, rounds, theirs, ours);
  best = {std::min(best.baseline, more.baseline), std::min(best.ours, more.ours)};
  if (check) check();
  rows_.push_back({name, baseline, best});
  fmt::print(stderr, ".");
}

void Table::print() {
  const auto margin = [](const Row& row) { return row.times.ratio() / row.baseline.goal; };
  std::sort(rows_.begin(), rows_.end(), [&](const Row& a, const Row& b) { return margin(a) < margin(b); });
  fmt::print("\n{:52}{:24}{:>10}{:>10}{:>9}{:>7}\n", "CPU time, one thread", "against", "its ms", "our ms",
             "ratio", "goal");
  for (const Row& row : rows_) {
    fmt::print("{:52}{:24}{:10.3f}{:10.3f}{:9.2f}{:7.2f}{}\n", row.name, row.baseline.name,
               1e3 * row.times.baseline, 1e3 * row.times.ours, row.times.ratio(), row.baseline.goal,
               margin(row) < 1 ? "  short" : "");
  }
}

}  // namespace haarrier::bench

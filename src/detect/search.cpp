#include "detect/search.h"

#include <mutex>

#include "base/parallel.h"

namespace haarrier {
namespace {

struct Job {
  int level;
  int margin;
  int top;
  int bottom;
};

const Layer* layer_at(const Target& target, int level, int margin) {
  if (target.layers.empty() || target.layers[0].margin != margin) return nullptr;
  const auto index = static_cast<size_t>(level - target.layers[0].level);
  return index < target.layers.size() ? &target.layers[index] : nullptr;
}

// Large layers come first, so that threads finish on the small ones at about the same time.
void list_jobs(std::span<const Target> targets, int first_level, int last_level, std::vector<Job>& jobs) {
  jobs.clear();
  for (size_t i = 0; i < targets.size(); ++i) {
    for (const Layer& own : targets[i].layers) {
      const auto shares_it = [&](const Target& other) {
        return layer_at(other, own.level, own.margin) != nullptr;
      };
      if (own.level < first_level || own.level > last_level ||
          std::any_of(targets.begin(), targets.begin() + i, shares_it))
        continue;
      int rows = 0;
      int most_rows = INT32_MAX;
      for (const Target& target : targets.subspan(i)) {
        if (!shares_it(target)) continue;
        rows = std::max(rows, layer_at(target, own.level, own.margin)->positions.height);
        most_rows = std::min(most_rows, target.prepared->layout.rows);
      }
      if (rows <= 0) continue;
      const int share = round_up(divide_up(rows, divide_up(rows, most_rows)), 4);
      for (int top = 0; top < rows; top += share)
        jobs.push_back({own.level, own.margin, top, std::min(top + share, rows)});
    }
  }
}

void run_job(GrayView image, GrayView mask, std::span<Target> targets, const Job& job, std::mutex& mutex) {
  thread_local std::vector<Scan> scans;
  thread_local std::vector<std::vector<Window>> found;
  if (found.size() < targets.size()) found.resize(targets.size());
  scans.clear();
  for (size_t i = 0; i < targets.size(); ++i) {
    found[i].clear();
    if (const Layer* layer = layer_at(targets[i], job.level, job.margin))
      scans.push_back({targets[i].prepared, *layer, &found[i]});
  }
  scan_rows(image, mask, scans, job.top, job.bottom);
  const std::lock_guard lock(mutex);
  for (size_t i = 0; i < targets.size(); ++i) {
    targets[i].windows.insert(targets[i].windows.end(), found[i].begin(), found[i].end());
  }
}

}  // namespace

void search_levels(GrayView image, GrayView mask, std::span<Target> targets, int first_level, int last_level,
                   int threads) {
  thread_local std::vector<Job> job_list;
  list_jobs(targets, first_level, last_level, job_list);
  const std::span<const Job> jobs = job_list;
  std::mutex mutex;
  parallel_for(jobs.size(), threads, [&](size_t i) { run_job(image, mask, targets, jobs[i], mutex); });

  for (Target& target : targets) {
    if (!std::is_sorted(target.windows.begin(), target.windows.end(), comes_before)) {
      std::sort(target.windows.begin(), target.windows.end(), comes_before);
    }
  }
}

}  // namespace haarrier

#include "cli/tools/run_record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <sstream>

#include "cli/tools/flags.h"
#include "io/checksum.h"
#include "io/file.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// The other lines are a kind of input and a checksum: one line for each such input that a stage has had.
constexpr std::string_view kHeader = "haarrier inputs 1";

uint32_t checksum_of(const Patches& patches) {
  uint32_t sum = 0;
  for (size_t i = 0; i < patches.size(); ++i)
    sum = haarrier::checksum_of(patches[i].pixels, patches[i].stride * patches[i].height, sum);
  return sum;
}

// By their sizes and their middle bytes, as most of very many backgrounds are never decoded.
uint32_t checksum_of(const Dataset& backgrounds) {
  constexpr size_t kSampledBytes = 256;
  uint32_t sum = 0;
  for (const AnnotatedImage& image : backgrounds.images) {
    const MappedFile file(image.path);
    const std::string_view bytes = file.bytes();
    const std::string sample =
        fmt::format("{} {}", bytes.size(), bytes.substr(bytes.size() / 2, kSampledBytes));
    sum = haarrier::checksum_of(sample.data(), sample.size(), sum);
  }
  return sum;
}

// Without the number of stages, which users raise to go on.
uint32_t checksum_of(const classic::Options& options) {
  const BoostOptions& boost = options.boost;
  const classic::StageGoal& goal = options.goal;
  const std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {} {:g} {:g} {:g} {} {}", options.positives,
                  options.negatives, options.seed, options.extra_branches, options.least_branch,
                  static_cast<int>(options.features.mode), static_cast<int>(boost.type),
                  static_cast<int>(boost.impurity), boost.depth, boost.most_splits, boost.balanced,
                  boost.trim_rate, goal.min_hit_rate, goal.max_false_alarm, goal.most_trees, goal.symmetric);
  return haarrier::checksum_of(text.data(), text.size());
}

// Empty if there is no record of this version.
std::set<std::string> read_lines(const fs::path& path) {
  std::istringstream text(is_file(path) ? read_file(path) : "");
  std::set<std::string> lines;
  std::string line;
  if (!std::getline(text, line) || line != kHeader) return lines;
  while (std::getline(text, line)) lines.insert(line);
  return lines;
}

}  // namespace

RunRecord::RunRecord(const fs::path& folder, const classic::Options& options, const Patches& positives,
                     const Dataset& backgrounds, const Patches& stored_negatives)
    : path_(path_in(folder)),
      lines_{fmt::format("positives {:08x}", checksum_of(positives)),
             fmt::format("backgrounds {:08x}", checksum_of(backgrounds) ^ checksum_of(stored_negatives)),
             fmt::format("flags {:08x}", checksum_of(options))} {}

fs::path RunRecord::path_in(const fs::path& folder) { return folder / "haarrier-inputs.txt"; }

void RunRecord::note_differences() const {
  const std::set<std::string> recorded = read_lines(path_);
  std::set<std::string> others;
  for (const std::string& line : recorded) {
    if (std::ranges::find(lines_, line) == lines_.end()) others.insert(line.substr(0, line.find(' ')));
  }
  if (!recorded.empty() && others.empty()) return;
  const std::string source = recorded.empty() || others.contains("unknown")
                                 ? "may have been trained with other samples or flags"
                                 : fmt::format("were trained with other {}", fmt::join(others, " and "));
  print_note(fmt::format("stages in {} {}, and are kept; to start afresh, use an empty -data folder",
                         path_.parent_path().native(), source));
}

void RunRecord::write(bool are_first) const {
  const std::set<std::string> recorded = read_lines(path_);
  std::set<std::string> lines(lines_.begin(), lines_.end());
  if (!are_first) lines.insert(recorded.begin(), recorded.end());
  if (!are_first && recorded.empty()) lines.insert("unknown");
  if (lines != recorded) write_file(path_, fmt::format("{}\n{}\n", kHeader, fmt::join(lines, "\n")));
}

}  // namespace haarrier::cli

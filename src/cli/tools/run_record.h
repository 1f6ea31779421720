#pragma once
#include <filesystem>
#include <string>

#include "train/classic/trainer.h"

namespace haarrier::cli {

/// Says, in a file beside the stages, what they were trained from. OpenCV's own files do not, and going on
/// with other inputs is a known way of working, so that earns a note and no refusal.
class RunRecord {
 public:
  RunRecord() = default;
  /// `stored_negatives` is the .vec of negatives, if there is one.
  RunRecord(const std::filesystem::path& folder, const classic::Options& options, const Patches& positives,
            const Dataset& backgrounds, const Patches& stored_negatives);

  static std::filesystem::path path_in(const std::filesystem::path& folder);

  /// Prints a note unless every stage in the folder came of this run's inputs and flags.
  void note_differences() const;
  /// To be called before new stages are written.
  void write(bool are_first) const;

 private:
  std::filesystem::path path_;
  std::vector<std::string> lines_;
};

}  // namespace haarrier::cli

#pragma once
#include "base/stopwatch.h"
#include "cli/console.h"
#include "cli/tools/flags.h"
#include "cli/tools/run_record.h"
#include "io/input_guard.h"
#include "train/classic/trainer.h"

// What traincascade and haartraining share.
namespace haarrier::cli {

inline constexpr Named<Boosting> kBoostings[] = {
    {"DAB", Boosting::discrete}, {"RAB", Boosting::real}, {"LB", Boosting::logit}, {"GAB", Boosting::gentle}};
inline constexpr Named<HaarMode> kModes[] = {
    {"BASIC", HaarMode::basic}, {"CORE", HaarMode::core}, {"ALL", HaarMode::all}};

/// The flags that the two tools spell differently.
struct TrainingFlagNames {
  std::string_view positives, negatives, stages, hit_rate, false_alarm, trim_rate;
};

struct TrainingSettings {
  TrainingFlagNames names;
  std::string data, vec, bg;
  bool bg_is_vec = false;
  Size stored{24, 24};  ///< Of the samples in the .vec.
  int positives = 2000;
  int negatives = 1000;
  int seed = 1;
  std::optional<double> megabytes;  ///< The most memory, if the user stated it.
  bool memory_is_strict = false;    ///< Too little is then an error, not a warning.
  classic::Options options;

  void add_flags(Flags& flags);
  /// Sets the window to train, and says if it is not `stored`.
  void choose_window();
};

/// A training's inputs, checked and opened.
struct TrainingInputs {
  /// Also completes `settings.options`. Throws Error if one of `outputs` is an input.
  TrainingInputs(TrainingSettings& settings, std::span<const std::filesystem::path> outputs);

  Patches positives;
  std::unique_ptr<classic::NegativeSource> negatives;
  RunRecord record;
};

/// Says what both tools have to say beyond the originals' lines.
class TrainingConsole : public classic::Observer {
 public:
  explicit TrainingConsole(const TrainingSettings& settings) : settings_(settings) {}

  void mining(double windows) override;
  void stopped(classic::Stop reason, int stages) override;

 protected:
  const TrainingSettings& settings() const { return settings_; }
  void note_shortages(const classic::Gathered& samples);
  void note_unmet_goal(const classic::FittedStage& fitted) const;

 private:
  const TrainingSettings& settings_;
  Stopwatch since_progress_;
  bool noted_few_positives_ = false;
};

/// Throws Error if training ended without a stage.
void require_a_stage(const Cascade& cascade);

}  // namespace haarrier::cli

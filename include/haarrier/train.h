#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "haarrier/cascade.h"
#include "haarrier/dataset.h"
#include "haarrier/evaluate.h"
#include "haarrier/scene.h"

namespace haarrier {

enum class FeatureSet {
  haar,    ///< Upright rectangles.
  tilted,  ///< Those, and ones turned by 45 degrees.
  lbp,     ///< Local binary patterns, which also see objects of very low contrast.
};

/// How much work training may do. On two cores that is about 10 seconds, a minute, or 10 minutes at most.
enum class Effort { fast, normal, best };

struct TrainProgress {
  std::string_view activity;  ///< In plain words.
  double done = 0;            ///< The share of the work allowed, from 0 to 1. Training may end sooner.
  int stages = 0;             ///< Finished so far.
  int trees = 0;
};

struct Trained;

struct TrainOptions {
  static constexpr int kDeepestTree = 8;

  /// The smallest object that the model can find, and the detail in which it sees any. Unset, it follows the
  /// boxes' shape.
  std::optional<Size> window;
  FeatureSet features = FeatureSet::haar;
  Effort effort = Effort::normal;
  std::optional<bool> mirror;  ///< Whether a mirrored object is one too. Unset, the data decides.
  std::optional<int> depth;    ///< Of the trees; 1 is stumps. Unset, the data decides.
  double augmentation = 1;     ///< Scales how far copies of an object are moved, turned and lit; from 0 to 3.
  int most_stages = 100;
  bool refiner = true;  ///< Whether to add a Refiner, which is more accurate but which OpenCV cannot use.
  std::optional<double> min_score;  ///< The model's threshold. Unset, the one with the best F1.
  uint64_t seed = 1;                ///< The same seed gives the same model, on any number of threads.
  int threads = 0;                  ///< 0 uses every core.
  /// Called several times a second, on the calling thread like the other callbacks. To abandon training,
  /// throw from it.
  std::function<void(const TrainProgress&)> on_progress;
  /// Asked as often. Once it is true, training makes a usable model of the stages so far, in a few seconds.
  /// If it is still reading the images, it throws Error.
  std::function<bool()> should_stop;
  /// Told what training assumed or left out, in plain words.
  std::function<void(const std::string&)> on_note;
  /// The most bytes to use. Images that do not fit are read again when needed, which changes only the time
  /// taken. 0 is half of what the machine or its container has.
  uint64_t memory = 0;
  /// A file that keeps the state after each stage. A run with the same data and options goes on from it, to
  /// the same model as an unbroken one. It is removed once training is complete. Empty keeps none.
  std::filesystem::path checkpoint;
  /// Given the result while the checkpoint is still there: the place to save it, so that no moment loses
  /// both.
  std::function<void(const Trained&)> on_trained;

  /// Throws Error naming the field, its value and the allowed range.
  void validate() const;
};

struct StageSummary {
  int trees = 0;                ///< That it adds.
  double hit_rate = 0;          ///< The share of its positive samples that pass it.
  double false_alarm_rate = 0;  ///< The same of its negative ones.
  double reached_by = 0;        ///< The share of background windows that get as far as this stage.
  int negatives_mined = 0;
  double seconds = 0;
};

/// The arguments of detectMultiScale that suit a model at a scale factor of 1.1, and how it does with them.
struct OpenCvArguments {
  int min_neighbors = 3;
  Size min_size;
  std::optional<double> ap;  ///< On the held-out images, ranked by neighbours.
  std::optional<double> f1;
};

struct TrainSummary {
  int objects = 0;  ///< Learnt from, so without those held out.
  bool mirrored = false;
  int depth = 0;       ///< Of the deepest trees.
  double degrees = 0;  ///< By which copies were turned, either way.
  int generated_backgrounds = 0;
  std::vector<StageSummary> stages;
  std::string stop_reason;               ///< In plain words.
  std::optional<Evaluation> validation;  ///< On images held out from training, if there were enough.
  OpenCvArguments opencv;
  std::vector<std::string> advice;
  double seconds = 0;
  bool stopped_early = false;  ///< By TrainOptions::should_stop.
  int resumed_stages = 0;      ///< Taken from a checkpoint.
};

struct Trained {
  Cascade cascade;
  TrainSummary summary;
  Dataset data;  ///< After training from TrainingFiles, the images that it used: for training_report.
};

/// Learns to find the scenes' boxes and nothing else in them. Throws Error if there is nothing to learn from.
Trained train(std::span<const Scene> scenes, const TrainOptions& options = {});

/// The same from a data set's files, whose images need not fit in memory together.
Trained train(const Dataset& dataset, const TrainOptions& options = {});

struct TrainingFiles {
  std::filesystem::path data;  ///< What read_dataset takes, or one picture of a flat object.
  std::string label;           ///< See DatasetOptions.
  std::vector<std::filesystem::path> backgrounds;  ///< Each is what read_backgrounds takes.
  /// Files that the caller is going to write. If one is among the inputs, training throws before it starts.
  std::vector<std::filesystem::path> outputs;
};

/// What `haarrier train` does. A background that is also an annotated image is not used as a background.
Trained train(const TrainingFiles& files, const TrainOptions& options = {});

/// Learns to find a flat object, such as a logo, from one picture of it. `alpha` is its opacity, or empty.
/// Backgrounds are optional. Unless the options say otherwise, a lopsided object's mirror image is not one.
Trained train_on_picture(GrayView picture, GrayView alpha, std::span<const Scene> backgrounds = {},
                         const TrainOptions& options = {});

}  // namespace haarrier

#include "cli/tools/training_job.h"

#include <fmt/format.h>

#include <cmath>

#include "base/parallel.h"
#include "train/classic/memory.h"
#include "train/classic/vec_samples.h"

namespace haarrier::cli {
namespace {

using classic::Stop;

constexpr int kMostSamples = 10'000'000;
// Spare memory for decoded backgrounds and the like, if the user states no total.
constexpr double kDefaultSpare = 1024 * kMegabyte;
constexpr double kSecondsBetweenProgress = 2;

double size_of_file(const std::string& path) {
  std::error_code missing;
  const uintmax_t size = std::filesystem::file_size(path, missing);
  return missing ? 0 : static_cast<double>(size);
}

Dataset usable_backgrounds(const std::string& list, Size window, InputGuard& guard) {
  Dataset backgrounds = read_backgrounds(list);
  print_notes(backgrounds.notes);
  std::string first;
  const size_t small = std::erase_if(backgrounds.images, [&](const AnnotatedImage& image) {
    guard.add(image.path);
    const bool is_small = image.size.width < window.width || image.size.height < window.height;
    if (is_small && first.empty()) first = fmt::format("{} {}", image.origin, image.path.native());
    return is_small;
  });
  if (backgrounds.images.empty()) {
    throw Error(
        list,
        fmt::format("every background is smaller than the window of {}x{}", window.width, window.height),
        "use larger backgrounds or a smaller window");
  }
  if (small > 0)
    print_note(
        fmt::format("passed over {} backgrounds smaller than the window; the first is {}", small, first));
  return backgrounds;
}

double memory_total(const TrainingSettings& settings, const classic::MemoryPlan& plan) {
  if (!settings.megabytes) return plan.least() + kDefaultSpare;
  if (*settings.megabytes * kMegabyte >= plan.least()) return *settings.megabytes * kMegabyte;
  const std::string cause =
      fmt::format("this job needs about {:.0f} MB of memory, more than the {:g} MB given",
                  std::ceil(plan.least() / kMegabyte), *settings.megabytes);
  if (settings.memory_is_strict)
    throw Error("", cause, "raise -mem, or use fewer samples or a smaller window");
  print_note(cause + "; it will use as little as it can");
  return plan.least();
}

Patches read_samples(const std::string& path, const TrainingSettings& settings) {
  const VecFile vec = read_vec(path);
  if (vec.promised != static_cast<int>(vec.count()))
    print_note(
        fmt::format("{} holds {} samples, though its header says {}", path, vec.count(), vec.promised));
  return classic::patches_of(vec, vec.window(settings.stored), settings.options.features.window,
                             settings.options.boost.threads);
}

void check_contrast(const Patches& positives, const TrainingSettings& settings) {
  const FeatureChoice& features = settings.options.features;
  if (features.kind != FeatureKind::haar) return;
  const size_t flat = positives.size() - classic::count_passing(positives, {features.kind, features.window},
                                                                settings.options.boost.threads);
  const std::string cause = fmt::format(
      "{} of {} samples are too flat for a Haar detector, which passes over windows whose grey levels vary "
      "by 10 or less",
      flat, positives.size());
  if (flat == positives.size())
    throw Error(settings.vec, cause, "check the samples, or train with LBP features");
  if (flat > 0) print_note(fmt::format("{}: {}; they are left out", settings.vec, cause));
}

}  // namespace

void TrainingSettings::add_flags(Flags& flags) {
  flags.text("data", data, "The folder for the stages; a run that it holds is resumed");
  flags.text("vec", vec, "The positives, from createsamples");
  flags.text("bg", bg, "A list or folder of images without the object");
  flags.integer(names.positives, positives, 1, kMostSamples,
                "Positives for each stage, or as many as there are");
  flags.integer(names.negatives, negatives, 1, kMostSamples, "Negatives for each stage");
  flags.integer(names.stages, options.stages, 1, 1000, "The most stages");
  flags.integer("w", stored.width, 1, kLongestSampleSide, "The samples' width");
  flags.integer("h", stored.height, 1, kLongestSampleSide, "The samples' height");
  flags.real(names.hit_rate, options.goal.min_hit_rate, 0.001, 1,
             "The least share of its positives that a stage passes");
  flags.real(names.false_alarm, options.goal.max_false_alarm, 0, 1,
             "The largest share of its negatives that a stage passes");
  flags.real(names.trim_rate, options.boost.trim_rate, -1, INT_MAX,
             "Splits are chosen on the samples with this share of the weight");
  flags.choice("bt", options.boost.type, kBoostings, "The kind of boosting");
  flags.choice("mode", options.features.mode, kModes, "The Haar features");
  flags.threads(options.boost.threads);
  flags.integer("seed", seed, 0, INT_MAX, "The same seed gives the same cascade");
  flags.alias("rngseed");
}

void TrainingSettings::choose_window() {
  const Size window = options.features.window = classic::trainable_window(stored);
  if (window == stored) return;
  print_note(
      fmt::format("a window of {}x{} is too large for any detector; training {}x{} instead, which finds "
                  "objects of that size and larger",
                  stored.width, stored.height, window.width, window.height));
}

TrainingInputs::TrainingInputs(TrainingSettings& settings, std::span<const std::filesystem::path> outputs)
    : positives(settings.stored) {
  classic::Options& options = settings.options;
  options.positives = settings.positives;
  options.negatives = settings.negatives;
  options.seed = settings.seed;
  // A rate of 1 promises nothing, so it cannot have been achieved.
  if (options.goal.max_false_alarm >= 1) options.leaf_rate = 0;
  const Size window = options.features.window;
  const bool is_hog = options.features.kind == FeatureKind::hog;
  if (std::min(window.width, window.height) < (is_hog ? 16 : 3)) {
    throw WrongCall(fmt::format("a window of {}x{} has no usable {}features", window.width, window.height,
                                is_hog ? "HOG " : ""),
                    fmt::format("make the samples at least {0}x{0}", is_hog ? 16 : 3));
  }

  InputGuard guard;
  guard.add(settings.vec);
  guard.add(settings.bg);
  Dataset backgrounds = settings.bg_is_vec ? Dataset{} : usable_backgrounds(settings.bg, window, guard);
  for (const std::filesystem::path& output : outputs) guard.check(output);
  guard.check(RunRecord::path_in(settings.data));

  const double vec_bytes = size_of_file(settings.vec) + (settings.bg_is_vec ? size_of_file(settings.bg) : 0);
  const classic::MemoryPlan plan(options, vec_bytes, settings.stored, backgrounds);
  const double total = memory_total(settings, plan);
  // The machine has a say only in what leaves the cascade as it is.
  const double affordable = std::min(total, std::max(machine_memory().default_budget(), plan.least()));
  int& threads = options.boost.threads;
  threads =
      std::min(thread_count(threads),
               plan.threads_within(settings.megabytes ? affordable : machine_memory().default_budget()));

  positives = read_samples(settings.vec, settings);
  check_contrast(positives, settings);
  Patches stored_negatives = settings.bg_is_vec ? read_samples(settings.bg, settings) : Patches(window);
  record = {settings.data, options, positives, backgrounds, stored_negatives};
  negatives = settings.bg_is_vec
                  ? classic::negatives_from_samples(std::move(stored_negatives), threads)
                  : classic::negatives_from_images(std::move(backgrounds), options.negatives,
                                                   {plan.cache_within(total), plan.cache_within(affordable)},
                                                   Random(options.seed), threads);
}

void TrainingConsole::mining(double windows) {
  if (since_progress_.seconds() < kSecondsBetweenProgress) return;
  since_progress_ = {};
  print_message(fmt::format("haarrier: mining negatives: {:.0f} million windows searched\n", windows / 1e6));
}

void TrainingConsole::stopped(Stop reason, int stages) {
  const auto say = [](std::string_view line, const std::string& meaning) {
    print_result(fmt::format("{} Branch training terminated.\n{}\n", line, meaning));
  };
  constexpr std::string_view kUnfilled = "Train dataset for temp stage can not be filled.";
  const TrainingFlagNames& names = settings_.names;
  if (reason == Stop::leaf_rate) {
    say("Required leaf false alarm rate achieved.",
        fmt::format("This is not an error: after {} stage(s), at most {:g} of the background windows pass, "
                    "which is all that -{} and -{} ask for. The cascade is saved.\n"
                    "If it still gives false alarms, raise -{} or add harder backgrounds, and run the same "
                    "command again.",
                    stages, settings_.options.leaf_rate, names.stages, names.false_alarm, names.stages));
  } else if (reason == Stop::break_rate) {
    say("The required acceptanceRatio for the model has been reached to avoid overfitting of trainingdata.",
        "The cascade is saved. To go on, lower -acceptanceRatioBreakValue.");
  } else if (reason == Stop::no_negatives) {
    say(kUnfilled, stages == 0 ? "The backgrounds hold almost no windows with any contrast."
                               : "The backgrounds are used up: almost none of their windows pass any more. "
                                 "The cascade is saved.\n"
                                 "To go on, add backgrounds and run the same command again.");
  } else if (reason == Stop::no_positives) {
    say(kUnfilled,
        fmt::format(
            "Too few samples of {} pass the {} stage(s) so far to train another. The cascade is saved "
            "with those stages.\nTo go on, give the .vec that they were trained on; to start afresh, "
            "use an empty -data folder.",
            settings_.vec, stages));
  } else if (reason == Stop::no_progress) {
    say("No feature tells the positives from the negatives.",
        "Check that the backgrounds do not show the object.");
  }
}

void TrainingConsole::note_shortages(const classic::Gathered& samples) {
  since_progress_ = {};
  if (samples.positives == 0) return;
  if (samples.positives < settings_.options.positives && !std::exchange(noted_few_positives_, true)) {
    print_note(
        fmt::format("{} has {} usable positives, fewer than -{} {}; each stage takes those that remain, and "
                    "fewer negatives in step",
                    settings_.vec, samples.positives, settings_.names.positives, settings_.positives));
  }
  if (samples.negatives < samples.negatives_wanted &&
      samples.acceptance > std::max(settings_.options.leaf_rate, settings_.options.break_rate))
    print_note(fmt::format("the backgrounds gave only {} of the {} negatives wanted", samples.negatives,
                           samples.negatives_wanted));
}

void TrainingConsole::note_unmet_goal(const classic::FittedStage& fitted) const {
  if (fitted.end == classic::StageEnd::goal_met || fitted.rounds.empty()) return;
  print_note(fmt::format(
      "this stage's false alarm rate is {:g}, above -{} {:g}: {}", fitted.rounds.back().false_alarm_rate,
      settings_.names.false_alarm, settings_.options.goal.max_false_alarm,
      fitted.end == classic::StageEnd::tree_limit ? "it has all the trees that -maxWeakCount allows"
                                                  : "more trees no longer help"));
}

void require_a_stage(const Cascade& cascade) {
  if (!cascade.stages.empty()) return;
  print_result("Cascade classifier can't be trained. Check the used training parameters.\n");
  throw Error("", "not even one stage could be trained",
              "give at least 10 samples, and backgrounds that differ from them and have some detail");
}

}  // namespace haarrier::cli

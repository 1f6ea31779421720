#include "haarrier/train.h"

#include <fmt/core.h>

#include <cmath>

#include "base/stopwatch.h"
#include "haarrier/error.h"
#include "model/rewrite.h"
#include "samples/staging.h"
#include "train/calibration.h"
#include "train/chain_trainer.h"
#include "train/handover.h"
#include "train/holdout.h"
#include "train/refiner_trainer.h"
#include "train/symmetry.h"

namespace haarrier {
namespace {

constexpr int kShortestSide = 4;
constexpr int kDeepestTree = 8;

void check_boxes(std::span<const Scene> scenes) {
  bool any = false;
  for (size_t i = 0; i < scenes.size(); ++i) {
    for (const Box& box : scenes[i].boxes) {
      any = true;
      if (std::isfinite(box.x + box.y + box.area()) &&
          !intersect(box, to_box(GrayView(scenes[i].image).bounds())).empty())
        continue;
      throw Error("",
                  fmt::format("the box {} {} {} {} of image {} covers none of it", box.x, box.y, box.width,
                              box.height, i),
                  "a box is x, y, width and height, in pixels");
    }
  }
  if (!any)
    throw Error("", "there are no boxes to learn from", "annotate some objects: a hundred is a good start");
}

std::string explain(Stop stop) {
  switch (stop) {
    case Stop::work_done:
      return "it has done the work that this effort allows";
    case Stop::most_stages:
      return "it has as many stages as were allowed";
    case Stop::no_false_alarms:
      return "it can find almost no more false alarms in these images to learn from";
    case Stop::no_progress:
      break;
  }
  return "no feature tells the remaining false alarms from the objects";
}

std::vector<std::string> advise(const TrainSummary& summary, const Recipe& recipe, Stop stop, Effort effort) {
  constexpr int kEnoughHeldOut = 30;
  std::vector<std::string> advice;
  const auto say = [&](bool applies, const std::string& text) {
    if (applies) advice.push_back(text);
  };
  const std::optional<Evaluation>& held_out = summary.validation;
  say(!held_out,
      "There were too few annotated images to hold any out, so accuracy is unknown and scores are only a "
      "guide. Expect little until there are 100 or more.");
  say(held_out && held_out->objects < kEnoughHeldOut,
      "So few objects were held out that these figures, and the threshold, are rough.");
  say(held_out && recipe.from_crops,
      "The held-out crops were pasted into scenes. Expect lower figures and scores in real photos.");
  say(held_out && held_out->ap < 0.6,
      "This model is weak. Check that the boxes frame every object alike, and that the object has a steady "
      "look. If it has not, a neural detector will do better.");
  say(held_out && held_out->ap < 0.95 && stop == Stop::work_done && effort != Effort::best,
      "More boxes should give a better model, and so may more effort.");
  say(recipe.out_of_reach > 0,
      fmt::format(
          "{} of the boxes are too small for this model to find. Check them, or give a smaller window.",
          recipe.out_of_reach));
  say(stop == Stop::no_false_alarms,
      "If it raises false alarms in use, add pictures of such places as backgrounds and train again.");
  say(stop == Stop::no_progress, "Check the images for objects that have no box.");
  return advice;
}

// How the scenes came about.
enum class Source { photos, picture, lopsided_picture };

// The parts of training, with what they share.
class Training {
 public:
  Training(std::span<const Scene> scenes, const TrainOptions& options, Source source)
      : options_(options),
        random_(options.seed),
        holdout_(hold_out(scenes)),
        recipe_(choose_recipe(holdout_.training, options)),
        objects_(list_objects(holdout_.training, recipe_.features.window, recipe_.margin)) {
    if (2 * recipe_.out_of_reach > static_cast<int>(objects_.size())) {
      throw Error(
          "",
          fmt::format("most boxes are under a quarter of the window of {}x{}, which is too small to be found",
                      recipe_.features.window.width, recipe_.features.window.height),
          "check that they are in pixels, and use larger images or a smaller window");
    }
    recipe_.augmentation.mirror =
        options.mirror ? *options.mirror : is_safe_to_mirror(objects_, recipe_, random_.fork(0));
    recipe_.mirrored_objects_are_false = source == Source::lopsided_picture;
    // Pasted pictures are turned already.
    if (source != Source::photos) recipe_.augmentation.degrees /= 4;
    generated_ = stage_backgrounds(recipe_.generated_pixels, recipe_.features.window, random_.fork(1),
                                   options.threads);
    for (const Scene& scene : generated_) holdout_.training.push_back(&scene);
  }

  Trained run() {
    std::vector<Origin> false_alarms = train_cascade();
    Extras& extras = *trained_.cascade.extras;
    if (recipe_.refiner) {
      report("training the refiner", kCascadeShare);
      const std::vector<Object> held_out =
          list_objects(holdout_.validation, recipe_.features.window, recipe_.margin);
      hand_over(trained_, held_out, recipe_.from_crops, random_.fork(6));
      choose_false_alarms(trained_, recipe_.refiner_negatives, random_.fork(7), false_alarms);
      extras.refiner = train_refiner(recipe_, holdout_.training, std::move(false_alarms), random_.fork(3));
    }
    extras.scoring = default_scoring(extras.refiner.has_value());
    extras.scoring.min_score = options_.min_score.value_or(extras.scoring.min_score);
    trained_.summary.opencv.min_size = recipe_.smallest_object;
    if (!holdout_.validation.empty()) validate();
    trained_.summary.advice = advise(trained_.summary, recipe_, stop_, options_.effort);
    return std::move(trained_);
  }

 private:
  static constexpr double kCascadeShare = 0.8;

  // Returns every false alarm that was mined, stage by stage.
  std::vector<Origin> train_cascade() {
    const std::function<void(const TrainProgress&)> on_progress = [&](const TrainProgress& progress) {
      progress_ = progress;
      report(progress.activity, kCascadeShare * progress.done);
    };
    ChainTrainer trainer(recipe_, objects_, holdout_.training, random_.fork(2), on_progress);
    stop_ = trainer.run();
    if (trainer.stages().empty()) {
      throw Error("", "nothing tells the objects from their surroundings",
                  "check that the boxes lie on the objects");
    }
    trained_ = {trainer.cascade(),
                {.objects = static_cast<int>(objects_.size()),
                 .mirrored = recipe_.augmentation.mirror,
                 .depth = trainer.depth(),
                 .degrees = recipe_.augmentation.degrees,
                 .generated_backgrounds = static_cast<int>(generated_.size()),
                 .stages = trainer.stages(),
                 .stop_reason = explain(stop_)}};
    return trainer.false_alarms();
  }

  void validate() {
    report("checking on held-out images", 0.95);
    std::vector<Scene> scenes;
    for (const Scene* scene : holdout_.validation) {
      scenes.push_back(is_crop(*scene) ? stage_crop(*scene, random_.fork(4).fork(scenes.size())) : *scene);
    }
    const Calibration calibration = calibrate(PreparedCascade(with_soft_stages(trained_.cascade)), scenes,
                                              options_.min_score, options_.threads);
    trained_.cascade.extras->scoring = calibration.scoring;
    trained_.summary.validation = calibration.evaluation;
    trained_.summary.opencv =
        suit_opencv(Detector(trained_.cascade), scenes, recipe_.smallest_object, options_.threads);
  }

  void report(std::string_view activity, double done) const {
    if (options_.on_progress) options_.on_progress({activity, done, progress_.stages, progress_.trees});
  }

  const TrainOptions& options_;
  Random random_;
  Holdout holdout_;
  Recipe recipe_;
  std::vector<Object> objects_;
  std::vector<Scene> generated_;
  TrainProgress progress_;
  Stop stop_ = Stop::work_done;
  Trained trained_;
};

template <typename Work>
Trained timed(const Work& work) {
  const Stopwatch clock;
  Trained trained = work();
  trained.summary.seconds = clock.seconds();
  return trained;
}

}  // namespace

void TrainOptions::validate() const {
  if (window && (std::min(window->width, window->height) < kShortestSide ||
                 std::max(window->width, window->height) > FeaturePool::kLongestSide)) {
    throw Error("",
                fmt::format("the window is {}x{}, but its sides must be from {} to {}", window->width,
                            window->height, kShortestSide, FeaturePool::kLongestSide),
                "leave it unset, or try about 24x24: the detector scales it up to the object");
  }
  if (depth && (*depth < 1 || *depth > kDeepestTree)) {
    throw Error("", fmt::format("the depth is {}, but it must be from 1 to {}", *depth, kDeepestTree),
                "try 2");
  }
  if (!(augmentation >= 0 && augmentation <= 3)) {
    throw Error("", fmt::format("the augmentation is {}, but it must be from 0 to 3", augmentation),
                "1 is the usual amount");
  }
  if (most_stages < 1) throw Error("", fmt::format("{} stages are too few", most_stages), "allow at least 1");
  DetectOptions{.min_score = min_score, .threads = threads}.validate();
}

Trained train(std::span<const Scene> scenes, const TrainOptions& options) {
  options.validate();
  check_boxes(scenes);
  return timed([&] { return Training(scenes, options, Source::photos).run(); });
}

Trained train_on_picture(GrayView picture, GrayView alpha, std::span<const Scene> backgrounds,
                         const TrainOptions& options) {
  options.validate();
  if (picture.empty() || (!alpha.empty() && alpha.size() != picture.size())) {
    throw Error("", "the picture is empty, or its opacity is of another size", "give both the same size");
  }
  return timed([&] {
    const size_t count = options.effort == Effort::fast ? 300 : options.effort == Effort::normal ? 800 : 4000;
    std::vector<Scene> scenes =
        stage_picture(picture, alpha, backgrounds, count, Random(options.seed).fork(5), options.threads);
    scenes.insert(scenes.end(), backgrounds.begin(), backgrounds.end());
    // A mark that is nearly its own mirror image is neither mirrored nor told from it.
    const double likeness = likeness_to_mirror_image(picture, alpha);
    TrainOptions settled = options;
    settled.mirror = options.mirror.value_or(likeness > 0.97);
    return Training(scenes, settled,
                    !*settled.mirror && likeness < 0.8 ? Source::lopsided_picture : Source::picture)
        .run();
  });
}

}  // namespace haarrier

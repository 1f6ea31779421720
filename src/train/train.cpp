#include "haarrier/train.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "haarrier/error.h"
#include "train/calibration.h"
#include "train/chain_trainer.h"
#include "train/holdout.h"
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
    case Stop::no_false_alarms:
      return "it can find almost no more false alarms in these images to learn from";
    case Stop::no_progress:
      break;
  }
  return "no feature tells the remaining false alarms from the objects";
}

std::vector<std::string> advise(const TrainSummary& summary, Stop stop, Effort effort) {
  std::vector<std::string> advice;
  if (!summary.validation) {
    advice.emplace_back(
        "There were too few annotated images to hold any out, so accuracy is unknown and scores are too "
        "sure. Expect little until there are 100 or more.");
  } else if (summary.validation->ap < 0.95 && stop == Stop::work_done && effort != Effort::best) {
    advice.emplace_back("More effort should give a better model, and so should more boxes.");
  }
  if (stop == Stop::no_false_alarms) {
    advice.emplace_back(
        "If it raises false alarms in use, add pictures of such places as backgrounds and train again.");
  }
  if (stop == Stop::no_progress) advice.emplace_back("Check the images for objects that have no box.");
  return advice;
}

std::vector<Scene> copies_of(std::span<const Scene* const> scenes) {
  std::vector<Scene> copies;
  for (const Scene* scene : scenes) copies.push_back(*scene);
  return copies;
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
  DetectOptions{.threads = threads}.validate();
}

Trained train(std::span<const Scene> scenes, const TrainOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  options.validate();
  check_boxes(scenes);
  const Random random(options.seed);
  const Holdout holdout = hold_out(scenes);
  Recipe recipe = choose_recipe(holdout.training, options);
  const std::vector<Object> objects = list_objects(holdout.training, recipe.features.window);
  recipe.augmentation.mirror =
      options.mirror ? *options.mirror : is_safe_to_mirror(objects, recipe, random.fork(0));

  ChainTrainer trainer(recipe, objects, holdout.training, random.fork(1), options.on_progress);
  const Stop stop = trainer.run();
  if (trainer.stages().empty()) {
    throw Error("", "the images show nothing but the objects, so there is nothing to tell them from",
                "add backgrounds: pictures without the object, larger than the window");
  }

  Trained trained{trainer.cascade(),
                  {.objects = static_cast<int>(objects.size()),
                   .mirrored = recipe.augmentation.mirror,
                   .depth = recipe.boost.depth,
                   .stages = trainer.stages(),
                   .stop_reason = explain(stop)}};
  const bool can_validate = !holdout.validation.empty();
  const std::vector<Scene> checks = copies_of(
      can_validate ? holdout.validation
                   : std::span(holdout.training).first(std::min<size_t>(holdout.training.size(), 100)));
  trained.cascade.scoring = calibrate(trained.cascade, checks, options.threads);
  if (can_validate)
    trained.summary.validation =
        evaluate(Detector(trained.cascade), checks, {.detect = {.threads = options.threads}});
  trained.summary.advice = advise(trained.summary, stop, options.effort);
  trained.summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return trained;
}

}  // namespace haarrier

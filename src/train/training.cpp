#include "train/training.h"

#include <fmt/format.h>

#include <cmath>

#include "io/file.h"
#include "io/machine_memory.h"
#include "model/rewrite.h"
#include "samples/staging.h"
#include "train/advice.h"
#include "train/calibration.h"
#include "train/checkpoint_file.h"
#include "train/handover.h"
#include "train/haste.h"
#include "train/holdout.h"
#include "train/memory_plan.h"
#include "train/refiner_trainer.h"
#include "train/symmetry.h"

namespace haarrier {
namespace {

constexpr double kCascadeShare = 0.8;

void check_boxes(std::span<const LazyScene> scenes) {
  bool any = false;
  for (size_t i = 0; i < scenes.size(); ++i) {
    for (const Box& box : scenes[i].boxes) {
      any = true;
      if (std::isfinite(box.x + box.y + box.area()) && !intersect(box, scenes[i].bounds()).empty()) continue;
      throw Error("",
                  fmt::format("the box {} {} {} {} of image {} covers none of it", box.x, box.y, box.width,
                              box.height, i),
                  "a box is x, y, width and height, in pixels");
    }
  }
  if (!any)
    throw Error("", "there are no boxes to learn from", "annotate some objects: a hundred is a good start");
}

// The parts of training, with what they share.
class Training {
 public:
  Training(Material material, const TrainOptions& options, Pulse& pulse)
      : material_(std::move(material)),
        options_(options),
        pulse_(pulse),
        workers_{options.threads, [&pulse] { pulse.beat(); }},
        random_(options.seed),
        checkpoint_(options.checkpoint, pulse) {}

  Trained run() {
    naming_file(material_.name, [&] {
      pulse_.show("reading the images", 0);
      if (!material_.picture.empty()) paste_picture();
      choose();
    });
    load();
    naming_file(material_.name, [&] { train_cascade(); });
    return_free_memory();
    try {
      finish();
    } catch (const Pulse::Stopping&) {
      finish();
    }
    TrainSummary& summary = trained_.summary;
    summary.stopped_early = pulse_.is_stopping();
    summary.advice = advise(summary, recipe_, stop_, options_.effort);
    summary.seconds = pulse_.seconds();
    if (options_.on_trained) options_.on_trained(trained_);
    if (!summary.stopped_early) checkpoint_.remove();
    return std::move(trained_);
  }

 private:
  void paste_picture() {
    std::vector<LazyScene>& scenes = material_.scenes;
    check_and_keep(pointers_to(scenes), memory_budget(options_) / 4, workers_);
    pulse_.show("pasting the picture into scenes", 0);
    const size_t count = options_.effort == Effort::fast     ? 300
                         : options_.effort == Effort::normal ? 800
                                                             : 4000;
    std::vector<LazyScene> staged =
        stage_picture(material_.picture, material_.alpha, scenes, count, random_.fork(5), workers_);
    for (const LazyScene& scene : staged) material_.held_bytes += scene.pixels();
    scenes.insert(scenes.begin(), staged.begin(), staged.end());
    // A mark that is nearly its own mirror image is neither mirrored nor told from it.
    const double likeness = likeness_to_mirror_image(material_.picture, material_.alpha);
    options_.mirror = options_.mirror.value_or(likeness > 0.97);
    is_lopsided_picture_ = !*options_.mirror && likeness < 0.8;
  }

  // All that can be chosen without seeing a pixel.
  void choose() {
    check_boxes(material_.scenes);
    holdout_ = hold_out(material_.scenes);
    recipe_ = choose_recipe(holdout_.training, options_);
    const Size window = recipe_.features.window;
    objects_ = list_objects(holdout_.training, window, recipe_.margin);
    if (2 * recipe_.out_of_reach > static_cast<int>(objects_.size())) {
      throw Error(
          "",
          fmt::format("most boxes are under a quarter of the window of {}x{}, which is too small to be found",
                      window.width, window.height),
          "check that they are in pixels, and use larger images or a smaller window");
    }
    recipe_.mirrored_objects_are_false = is_lopsided_picture_;
    // Pasted pictures are turned already.
    if (!material_.picture.empty()) recipe_.augmentation.degrees /= 4;
    generated_ = stage_backgrounds(recipe_.generated_pixels, window, random_.fork(1));
    for (const LazyScene& scene : generated_) holdout_.training.push_back(&scene);
  }

  void load() {
    std::vector<LazyScene*> scenes = pointers_to(material_.scenes);
    for (LazyScene& scene : generated_) scenes.push_back(&scene);
    const MemoryPlan plan = plan_memory(recipe_, scenes, material_.held_bytes, options_);
    recipe_.boost.threads = workers_.threads = plan.threads;
    recipe_.boost.beat = workers_.beat;
    check_and_keep(scenes, plan.image_bytes, workers_);
    fingerprint_ = fingerprint_of(scenes, options_);
    recipe_.augmentation.mirror =
        options_.mirror ? *options_.mirror : is_safe_to_mirror(objects_, recipe_, random_.fork(0));
  }

  void train_cascade() {
    ChainTrainer trainer(recipe_, objects_, holdout_.training, random_.fork(2), [&](TrainProgress progress) {
      progress.done *= kCascadeShare;
      pulse_.show(progress);
    });
    if (auto state = checkpoint_.resume(fingerprint_, std::bind_front(&ChainTrainer::fits, &trainer)))
      trainer.resume(std::move(*state));
    const ChainState& state = trainer.state();
    const auto resumed_stages = static_cast<int>(state.summaries.size());
    pulse_.hold_back_stop(!is_usable(state));
    try {
      stop_ = trainer.run([&] {
        checkpoint_.save(state);
        pulse_.hold_back_stop(!is_usable(state));
      });
      checkpoint_.flush();
    } catch (const Pulse::Stopping&) {
      stop_ = Stop::asked;
      checkpoint_.flush();
    }
    pulse_.hold_back_stop(false);
    if (state.summaries.empty()) {
      throw Error("", "nothing tells the objects from their surroundings",
                  "check that the boxes lie on the objects");
    }
    trained_ = {state.cascade,
                {.objects = static_cast<int>(objects_.size()),
                 .mirrored = recipe_.augmentation.mirror,
                 .depth = state.depth,
                 .degrees = recipe_.augmentation.degrees,
                 .generated_backgrounds = static_cast<int>(generated_.size()),
                 .stages = state.summaries,
                 .stop_reason = explain(stop_),
                 .opencv = {.min_size = recipe_.smallest_object},
                 .resumed_stages = resumed_stages}};
    false_alarms_ = state.false_alarms;
    mined_scenes_ = trainer.scenes();
  }

  // Makes a model of the stages; in haste, once a stop is asked for. It may be broken off and called again.
  void finish() {
    Extras& extras = *trained_.cascade.extras;
    if (recipe_.refiner && !extras.refiner) add_refiner();
    extras.scoring = default_scoring(extras.refiner.has_value());
    extras.scoring.min_score = options_.min_score.value_or(extras.scoring.min_score);
    validate();
  }

  void add_refiner() {
    pulse_.show("training the refiner", kCascadeShare);
    const Recipe recipe = pulse_.is_stopping() ? in_haste(recipe_) : recipe_;
    hand_over(trained_, list_objects(holdout_.validation, recipe.features.window, recipe.margin),
              recipe.from_crops, random_.fork(6), workers_);
    std::vector<Origin> chosen = false_alarms_;
    choose_false_alarms(trained_, recipe.refiner_negatives, random_.fork(7), chosen);
    trained_.cascade.extras->refiner =
        train_refiner(recipe, holdout_.training, {mined_scenes_, std::move(chosen)}, random_.fork(3));
  }

  void validate() {
    std::vector<LazyScene> scenes;
    scenes.reserve(holdout_.validation.size());
    for (const LazyScene* scene : holdout_.validation)
      scenes.push_back(is_crop(*scene) ? stage_crop(*scene, random_.fork(4).fork(scenes.size())) : *scene);
    if (pulse_.is_stopping()) thin_out_for_haste(trained_, scenes);
    if (scenes.empty()) return;
    pulse_.show("checking on held-out images", 0.95);
    const Calibration calibration =
        calibrate(PreparedCascade(with_soft_stages(trained_.cascade)), scenes, options_.min_score, workers_);
    trained_.summary.opencv =
        suit_opencv(Detector(trained_.cascade), scenes, recipe_.smallest_object, workers_);
    trained_.cascade.extras->scoring = calibration.scoring;
    trained_.summary.validation = calibration.evaluation;
  }

  Material material_;
  TrainOptions options_;
  Pulse& pulse_;
  Workers workers_;
  Random random_;
  CheckpointFile checkpoint_;
  bool is_lopsided_picture_ = false;
  Holdout holdout_;
  Recipe recipe_;
  std::vector<Object> objects_;
  std::vector<LazyScene> generated_;
  Fingerprint fingerprint_;
  Stop stop_ = Stop::work_done;
  std::vector<const LazyScene*> mined_scenes_;
  std::vector<Origin> false_alarms_;
  Trained trained_;
};

}  // namespace

Trained train_on(Material material, const TrainOptions& options, Pulse& pulse) {
  return Training(std::move(material), options, pulse).run();
}

}  // namespace haarrier

#include "train/refiner_trainer.h"

#include <cmath>
#include <tuple>

#include "detect/refine.h"
#include "samples/view.h"
#include "train/network_trainer.h"

namespace haarrier {
namespace {

// How far the cascade's boxes stray from their objects, and how far they still do once re-fitted.
constexpr Augmentation kBeforeFitting{.shift = 0.14, .zoom = 0.22};
constexpr Augmentation kAfterFitting{.shift = 0.05, .zoom = 0.08, .stretch = 0.06};
// Histograms put up with more turning than rectangles do.
constexpr double kMoreTurn = 1.3;
constexpr double kBlurredShare = 0.25;
// The fitter learns its corrections times this, which brings them near 1.
constexpr float kCorrectionGain = 8;
// A re-fitted false alarm that overlaps an object this much has become a near miss, and teaches nothing.
constexpr double kNearMiss = 0.35;

class RefinerTrainer {
 public:
  RefinerTrainer(const Recipe& recipe, std::span<const LazyScene* const> scenes, Random random)
      : recipe_(recipe), workers_(recipe.workers()), refiner_(*recipe.refiner), random_(random) {
    for (const LazyScene* scene : scenes) {
      if (scene->boxes.empty()) continue;
      objects_ += scene->boxes.size();
      annotated_.push_back(scene);
    }
  }

  Refiner train(FalseAlarms false_alarms) {
    if (!recipe_.from_crops) {
      const auto parts =
          describe_objects(recipe_.refiner_positives, 4, random_.fork(0), &RefinerTrainer::add_misfit);
      refiner_.fitter = train_network(
          parts, {.members = 2, .steps = recipe_.refiner_steps / 2, .workers = workers_}, random_.fork(1));
      for (float& weight : refiner_.fitter->outputs) weight /= kCorrectionGain;
    }
    std::vector<Examples> parts =
        describe_objects(recipe_.refiner_positives, 1, random_.fork(2), &RefinerTrainer::add_positive);
    for (Examples& part : describe_false_alarms(std::move(false_alarms))) parts.push_back(std::move(part));
    refiner_.judge = train_network(
        parts, {.gives_log_odds = true, .members = 4, .steps = recipe_.refiner_steps, .workers = workers_},
        random_.fork(3));
    return refiner_;
  }

 private:
  using AddExample = void (RefinerTrainer::*)(const Mipmap&, const Box&, Random&, Examples&) const;

  // About `count` examples, from every object alike.
  std::vector<Examples> describe_objects(size_t count, size_t outputs, Random random, AddExample add) const {
    std::vector<Examples> parts(annotated_.size(), {descriptor_size(refiner_), outputs});
    const double per_object = static_cast<double>(count) / static_cast<double>(objects_);
    workers_.for_each(parts.size(), [&](size_t i) {
      Random own = random.fork(i);
      thread_local Mipmap mipmap;
      std::shared_ptr<const GrayImage> image;  // Among very many objects, some get no copy.
      for (const Box& box : annotated_[i]->boxes) {
        for (auto copies = static_cast<size_t>(per_object + own.uniform()); copies > 0; --copies) {
          if (!image) mipmap.reset(*(image = annotated_[i]->image()));
          workers_.beat();
          (this->*add)(mipmap, box, own, parts[i]);
        }
      }
    });
    return parts;
  }

  // Describes `seen`, in a copy of the image that is turned and mirrored about the object.
  void add_copy(const Mipmap& image, const Box& object, const Box& seen, std::span<const float> target,
                Random& random, Examples& examples) const {
    const Augmentation& augmentation = recipe_.augmentation;
    Placement placement = place_patch(refiner_, seen);
    const double across = (placement.x - object.x - object.width / 2) / placement.column_dx;
    const double down = (placement.y - object.y - object.height / 2) / placement.row_dy;
    if (augmentation.mirror && random.chance(0.5)) placement.column_dx *= -1;
    placement = turned(placement, random.within(kMoreTurn * augmentation.degrees));
    placement.x = object.x + object.width / 2 + across * placement.column_dx + down * placement.row_dx;
    placement.y = object.y + object.height / 2 + across * placement.column_dy + down * placement.row_dy;

    const Size size = patch_size(refiner_);
    GrayImage patch(size);
    patch.pixels.resize(patch.pixels.size() + kVectorBytes);
    // Some as blurred as a far smaller object would be, or sharpness would pass for a sign of one.
    const bool is_large = seen.width >= size.width;
    image.sample(placement, size, patch.pixels.data(), is_large && random.chance(kBlurredShare) ? 2.5 : 1);
    bend_tones(augmentation.gamma, random, patch);
    std::vector<uint8_t> descriptor(examples.inputs);
    describe_patch(refiner_, patch.pixels.data(), descriptor.data());
    examples.add(descriptor.data(), target);
  }

  Box in_window_shape(const Box& box) const {
    const Size window = recipe_.features.window;
    const double scale = std::sqrt(box.area() / window.width / window.height);
    return resized_about_middle(box, scale * window.width, scale * window.height);
  }

  void add_misfit(const Mipmap& image, const Box& object, Random& random, Examples& examples) const {
    const Box seen = jitter(in_window_shape(object), kBeforeFitting, random);
    std::array<float, 4> correction = correction_between(seen, object);
    for (float& value : correction) value *= kCorrectionGain;
    add_copy(image, object, seen, correction, random, examples);
  }

  void add_positive(const Mipmap& image, const Box& object, Random& random, Examples& examples) const {
    // The fitter gets only part of the way to an object's own shape.
    const Box plain = in_window_shape(object);
    const double part = refiner_.fitter ? random.uniform() : 0;
    const Box fitted = resized_about_middle(object, std::lerp(plain.width, object.width, part),
                                            std::lerp(plain.height, object.height, part));
    add_copy(image, object, jitter(fitted, kAfterFitting, random), {{1}}, random, examples);
  }

  std::vector<Examples> describe_false_alarms(FalseAlarms false_alarms) const {
    std::vector<Origin>& origins = false_alarms.origins;
    const auto place = [](const Origin& origin) { return std::tie(origin.scene_index, origin.view); };
    std::stable_sort(origins.begin(), origins.end(),
                     [&](const Origin& a, const Origin& b) { return place(a) < place(b); });
    std::vector<std::span<const Origin>> by_image;
    for (auto first = origins.begin(); first != origins.end();
         first += static_cast<ptrdiff_t>(by_image.back().size())) {
      by_image.emplace_back(first, std::find_if(first, origins.end(), [&](const Origin& origin) {
                              return place(origin) != place(*first);
                            }));
    }
    std::vector<Examples> parts(by_image.size(), {descriptor_size(refiner_), 1});
    workers_.for_each(parts.size(), [&](size_t i) {
      const Scene scene =
          view_of(false_alarms.scenes[by_image[i][0].scene_index]->load(), by_image[i][0].view);
      thread_local Mipmap mipmap;
      mipmap.reset(scene.image);
      for (const Origin& origin : by_image[i]) {
        Box box = to_box(origin.box);
        if (refiner_.fitter) box = refit(*refiner_.fitter, describe_box(refiner_, mipmap, box), box);
        const auto is_near = [&](const Box& object) { return iou(object, box) >= kNearMiss; };
        if (!origin.is_mirrored_object && std::any_of(scene.boxes.begin(), scene.boxes.end(), is_near))
          continue;
        if (is_ignored(box, scene.ignored)) continue;
        parts[i].add(describe_box(refiner_, mipmap, box), {{0}});
      }
    });
    return parts;
  }

  const Recipe& recipe_;
  Workers workers_;
  Refiner refiner_;
  Random random_;
  std::vector<const LazyScene*> annotated_;
  size_t objects_ = 0;
};

}  // namespace

Refiner train_refiner(const Recipe& recipe, std::span<const LazyScene* const> scenes,
                      FalseAlarms false_alarms, Random random) {
  return RefinerTrainer(recipe, scenes, random).train(std::move(false_alarms));
}

}  // namespace haarrier

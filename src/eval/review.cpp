#include "eval/review.h"

#include <mutex>
#include <numeric>

#include "base/parallel.h"
#include "base/random.h"
#include "detect/refine.h"
#include "detect/scores.h"
#include "eval/matching.h"
#include "haarrier/error.h"
#include "image/levels.h"
#include "image/resize.h"
#include "image/stretch.h"
#include "io/listed_image.h"

namespace haarrier {
namespace {

constexpr double kMinIou = 0.5;
constexpr double kEnoughPixels = 5e5;

double pixels_of(const AnnotatedImage& image) { return 1.0 * image.size.width * image.size.height; }

// The size of a box in windows.
double scale_of(const Box& box, Size window) { return std::sqrt(box.area() / window.width / window.height); }

// The smallest sizes take most of the time, so a search starts just below nearly all of the set's objects.
class SearchSizes {
 public:
  SearchSizes(const Dataset& data, Size window) : window_(window) {
    std::vector<double> scales;
    for (const AnnotatedImage& image : data.images) {
      for (const Box& box : image.boxes) scales.push_back(scale_of(box, window));
    }
    std::ranges::sort(scales);
    if (!scales.empty()) usual_ = scales[scales.size() / 50] / 1.1;
  }

  // In windows. A large image is searched in no more detail than training sees, unless its objects need it.
  double first_scale(const AnnotatedImage& image) const {
    double scale = std::max(usual_, std::sqrt(pixels_of(image) / kEnoughPixels));
    for (const Box& box : image.boxes) scale = std::min(scale, scale_of(box, window_) / 1.5);
    return std::max(scale, 1.0);
  }

 private:
  Size window_;
  double usual_ = 1;
};

double cost_of(const AnnotatedImage& image, double first_scale) {
  constexpr double kOpening = 1e4;
  const double pixels = pixels_of(image);
  return kOpening * (1.0 + image.boxes.size()) + pixels / 10 + pixels / (first_scale * first_scale);
}

std::vector<size_t> choose_images(const Dataset& data, const SearchSizes& sizes, double budget) {
  constexpr double kShareForBoxes = 0.8;
  std::vector<size_t> order(data.images.size());
  std::iota(order.begin(), order.end(), 0);
  Random(1).shuffle(order);
  const auto has_boxes = [&](size_t i) { return !data.images[i].boxes.empty(); };
  const bool has_backgrounds = std::stable_partition(order.begin(), order.end(), has_boxes) != order.end();
  std::vector<size_t> chosen;
  double spent = 0;
  for (const size_t i : order) {
    if (spent >= budget * (has_boxes(i) && has_backgrounds ? kShareForBoxes : 1)) continue;
    spent += cost_of(data.images[i], sizes.first_scale(data.images[i]));
    chosen.push_back(i);
  }
  std::ranges::sort(chosen);
  return chosen;
}

// Every detection, however doubtful. A crop gets a border, so that windows fit around its object.
std::vector<Detection> search(const Detector& detector, const AnnotatedImage& image, GrayView pixels,
                              double scale, int threads) {
  const Size window = detector.cascade().window;
  DetectOptions options{.min_score = 0, .threads = threads};
  if (scale > 1)
    options.min_size = {static_cast<int>(scale * window.width), static_cast<int>(scale * window.height)};
  if (image.boxes.size() != 1 || iou(image.boxes[0], to_box(pixels.bounds())) < 0.8)
    return detector.detect(pixels, options);
  const Size border{pixels.width / 4, pixels.height / 4};
  const Rect region{-border.width, -border.height, pixels.width + 2 * border.width,
                    pixels.height + 2 * border.height};
  std::vector<Detection> found = detector.detect(resize(pixels, pixels.size(), region), options);
  for (Detection& detection : found) {
    detection.box.x -= border.width;
    detection.box.y -= border.height;
  }
  return found;
}

struct ImageReview {
  bool was_read = false;
  std::vector<Suspect> suspects;
  std::optional<FalseAlarm> hardest;
};

ImageReview judge(int index, const AnnotatedImage& image, std::vector<Detection> found,
                  const Thresholds& thresholds) {
  ImageReview result{.was_read = true};
  const std::vector<int> partners = pair_up(image.boxes, found, kMinIou, image.ignored);
  std::vector<Suspect> boxes;
  boxes.reserve(image.boxes.size());
  for (const Box& box : image.boxes) boxes.push_back({index, box});
  std::vector<bool> is_found(boxes.size());
  std::vector<Detection> strays;
  for (size_t i = 0; i < found.size(); ++i) {
    const bool is_kept = thresholds.keep(found[i]);
    if (partners[i] >= 0) {
      boxes[partners[i]].score = found[i].score;
      is_found[partners[i]] = is_kept;
    }
    if (partners[i] != kNothing) continue;
    if (is_kept) strays.push_back(found[i]);
    const Box place = to_box(found[i].box);
    const auto touches = [&](const Box& box) {
      return intersect(box, place).area() > 0.2 * std::min(box.area(), place.area());
    };
    if (!result.hardest && std::ranges::none_of(image.boxes, touches))
      result.hardest = {index, found[i].box, found[i].score, 0, is_kept};
  }
  for (size_t i = 0; i < boxes.size(); ++i) {
    if (is_found[i]) continue;
    const auto overlap = [&](const Detection& stray) { return iou(boxes[i].box, to_box(stray.box)); };
    const auto nearest = std::ranges::max_element(strays, {}, overlap);
    if (nearest != strays.end() && (overlap(*nearest) > 0 || boxes.size() == 1)) boxes[i].rival = *nearest;
    // One that is nearly kept is only hard.
    if (boxes[i].rival || boxes[i].score <= thresholds.min_score / 4) result.suspects.push_back(boxes[i]);
  }
  return result;
}

void ask_refiner(const Cascade& cascade, GrayView image, std::span<Suspect> suspects) {
  if (suspects.empty() || !cascade.extras || !cascade.extras->refiner) return;
  Mipmap mipmap;
  mipmap.reset(image);
  for (Suspect& suspect : suspects) {
    if (!suspect.box.empty()) suspect.opinion = refine(*cascade.extras->refiner, mipmap, suspect.box).opinion;
  }
}

// Sums of whole numbers, so the order in which threads add does not matter.
class MeanObject {
 public:
  explicit MeanObject(Size window) : size_(with_longer_side(window, 96)), sums_(size_.width * size_.height) {}

  void add(GrayView image, const Box& box) {
    if (box.empty() || intersect(box, to_box(image.bounds())).area() < 0.9 * box.area()) return;
    const GrayImage patch = crop_to(image, box, size_);
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < sums_.size(); ++i) sums_[i] += patch.pixels[i];
    is_empty_ = false;
  }

  GrayImage picture() const { return is_empty_ ? GrayImage() : to_full_range(sums_, size_); }

 private:
  Size size_;
  std::vector<double> sums_;
  bool is_empty_ = true;
  std::mutex mutex_;
};

// A sure detection beside the box says the most. Among the rest, the cascade's scores are all about 0.
std::pair<double, double> doubt_about(const Suspect& suspect) {
  return {suspect.rival ? suspect.rival->score - suspect.score : 0, -suspect.opinion};
}

}  // namespace

Review review(const Detector& detector, const Dataset& data, const ReviewOptions& options) {
  const Cascade& cascade = detector.cascade();
  const Thresholds thresholds = thresholds_for(cascade, {});
  const SearchSizes sizes(data, cascade.window);
  const std::vector<size_t> chosen = choose_images(data, sizes, options.budget);
  std::vector<ImageReview> images(chosen.size());
  MeanObject mean(cascade.window);
  parallel_for(chosen.size(), options.threads, [&](size_t i) {
    const AnnotatedImage& image = data.images[chosen[i]];
    GrayImage pixels;
    try {
      pixels = read_listed_gray(image, GrayDecoding::fast);
    } catch (const Error&) {
      return;
    }
    for (const Box& box : image.boxes) mean.add(pixels, box);
    images[i] = judge(static_cast<int>(chosen[i]), image,
                      search(detector, image, pixels, sizes.first_scale(image), options.threads), thresholds);
    ask_refiner(cascade, pixels, images[i].suspects);
  });

  Review result{.mean_object = mean.picture()};
  for (size_t i = 0; i < chosen.size(); ++i) {
    const auto& [was_read, suspects, hardest] = images[i];
    if (!was_read) continue;
    ++result.images;
    result.boxes += data.images[chosen[i]].boxes.size();
    result.suspects.insert(result.suspects.end(), suspects.begin(), suspects.end());
    if (hardest) result.hardest_negatives.push_back(*hardest);
  }
  std::ranges::stable_sort(result.suspects, std::greater(), doubt_about);
  std::ranges::stable_sort(result.hardest_negatives, std::greater(), &FalseAlarm::score);
  return result;
}

}  // namespace haarrier

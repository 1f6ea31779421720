#include "detect/refine.h"

#include <cmath>

#include "detect/network.h"

namespace haarrier {
namespace {

// Below these log-odds, a box is not worth fitting and a second look.
constexpr double kHopeless = -4;

// Keeps a damaged network's outputs, even those that are no number, within bounds.
double within(double limit, float value) { return std::fmax(-limit, std::fmin(limit, value)); }

double opinion_of(const Refiner& refiner, const uint8_t* descriptor) {
  float log_odds = 0;
  run_network(refiner.judge, descriptor, {&log_odds, 1});
  return within(100, log_odds);
}

}  // namespace

const uint8_t* describe_box(const Refiner& refiner, const Mipmap& image, const Box& box) {
  thread_local Buffer<uint8_t> patch;
  thread_local Buffer<uint8_t> descriptor;
  const Size size = patch_size(refiner);
  image.sample(place_patch(refiner, box), size, patch.reserve(size.width * size.height));
  describe_patch(refiner, patch.data(), descriptor.reserve(descriptor_size(refiner)));
  return descriptor.data();
}

std::array<float, 4> correction_between(const Box& box, const Box& object) {
  return {static_cast<float>((object.x + object.width / 2 - box.x) / box.width - 0.5),
          static_cast<float>((object.y + object.height / 2 - box.y) / box.height - 0.5),
          static_cast<float>(object.width / box.width - 1),
          static_cast<float>(object.height / box.height - 1)};
}

Box refit(const Network& fitter, const uint8_t* descriptor, const Box& box) {
  std::array<float, 4> change{};
  run_network(fitter, descriptor, change);
  const double width = box.width * (1 + within(0.5, change[2]));
  const double height = box.height * (1 + within(0.5, change[3]));
  return {box.x + box.width * (0.5 + within(0.5, change[0])) - width / 2,
          box.y + box.height * (0.5 + within(0.5, change[1])) - height / 2, width, height};
}

Refined refine(const Refiner& refiner, const Mipmap& image, const Box& box) {
  const uint8_t* descriptor = describe_box(refiner, image, box);
  const double first_opinion = opinion_of(refiner, descriptor);
  if (!refiner.fitter || first_opinion < kHopeless) return {box, first_opinion};
  const Box fitted = refit(*refiner.fitter, descriptor, box);
  return {fitted, opinion_of(refiner, describe_box(refiner, image, fitted))};
}

}  // namespace haarrier

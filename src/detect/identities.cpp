#include "detect/identities.h"

#include <numeric>
#include <tuple>

#include "image/warp.h"

namespace haarrier {
namespace {

constexpr int kFramesExpected = 8;  // A lost object is looked for so long; then the sweep must find it.
constexpr double kJitter = 0.15;    // Of a box's size: a larger surprise is taken for real motion.
constexpr double kNoMatch = 1e9;

// Small surprises are mostly noise, and large ones mostly motion.
double trust_in(double surprise, double least) { return std::min(1.0, least + surprise * surprise); }

}  // namespace

Identities::Look Identities::look_of(GrayView frame, const Detection& detection) {
  constexpr Size kSamples{2 * kLookSide, 2 * kLookSide};
  std::array<uint8_t, kSamples.width * kSamples.height> pixels{};
  warp(frame, turned(place_over(to_box(detection.box), kSamples), detection.angle), kSamples, pixels.data());
  Look look{};
  for (size_t i = 0; i < pixels.size(); ++i)
    look[i / kSamples.width / 2 * kLookSide + i % kSamples.width / 2] += pixels[i];
  const float mean = std::accumulate(look.begin(), look.end(), 0.0F) / look.size();
  for (float& value : look) value -= mean;
  const float length = std::sqrt(std::inner_product(look.begin(), look.end(), look.begin(), 1.0F));
  for (float& value : look) value /= length;
  return look;
}

double Identities::Track::cost_of(const Box& seen, const Look& seen_look, bool cut) const {
  const double distance =
      std::hypot((seen.x + seen.width / 2 - x.value) / width, (seen.y + seen.height / 2 - y.value) / height);
  const double growth = std::abs(std::log(seen.area() / (width * height))) / 2;
  if (growth > 0.5 || distance > 3) return kNoMatch;
  const double likeness = std::inner_product(look.begin(), look.end(), seen_look.begin(), 0.0F);
  // The further from where it should be, the more it must look the same.
  const double needed = cut ? 0.8 : distance < 0.35 && unseen <= 3 ? -1 : std::min(0.4 + 0.3 * distance, 0.8);
  if (likeness < needed) return kNoMatch;
  return distance + growth + 2 * (1 - likeness) + 0.01 * unseen + 0.2 / sightings;
}

void Identities::Track::absorb(const Detection& seen, const Look& seen_look) {
  const Box box = to_box(seen.box);
  const double least = std::max(0.3, 1.0 / ++sightings);
  const auto follow = [&](Estimate& estimate, double measured, double side) {
    const double surprise = measured - estimate.value;
    const double trust = sightings <= 2 ? 1 : trust_in(surprise / (kJitter * side), least);
    estimate.value += trust * surprise;
    if (sightings > 1) estimate.rate += trust * trust / (2 - trust) * surprise / unseen;
  };
  follow(x, box.x + box.width / 2, box.width);
  follow(y, box.y + box.height / 2, box.height);
  const double trust =
      trust_in((box.width - width) / (3 * kJitter * box.width), std::max(0.15, 1.0 / sightings));
  width += trust * (box.width - width);
  height += trust * (box.height - height);
  const double turn = std::remainder(seen.angle - angle, 360);
  angle = std::remainder(angle + trust_in(turn / 20, least) * turn, 360);
  for (size_t i = 0; i < look.size(); ++i) look[i] += static_cast<float>(least) * (seen_look[i] - look[i]);
  unseen = 0;
}

std::vector<Box> Identities::advance(int frames) {
  std::erase_if(tracks_, [&](const Track& track) { return track.unseen > options_.memory; });
  std::vector<Box> expected;
  for (Track& track : tracks_) {
    track.x.value += frames * track.x.rate;
    track.y.value += frames * track.y.rate;
    if (track.unseen < std::min(kFramesExpected, 2 * track.sightings)) expected.push_back(track.box());
    track.unseen += frames;
  }
  return expected;
}

std::vector<DetectedObject> Identities::assign(GrayView frame, std::span<const Detection> found, bool cut) {
  std::vector<Look> looks;
  std::vector<std::tuple<double, size_t, size_t>> pairs;
  for (size_t i = 0; i < found.size(); ++i) {
    looks.push_back(look_of(frame, found[i]));
    for (size_t track = 0; track < tracks_.size(); ++track) {
      const double cost = tracks_[track].cost_of(to_box(found[i].box), looks[i], cut);
      if (cost < kNoMatch) pairs.emplace_back(cost, i, track);
    }
  }
  std::ranges::sort(pairs);

  std::vector<DetectedObject> objects;
  std::vector<bool> placed(found.size());
  const auto place = [&](size_t i, Track& track) {
    placed[i] = true;
    track.absorb(found[i], looks[i]);
    DetectedObject& object = objects.emplace_back(DetectedObject{found[i], track.id});
    if (!options_.smooth) return;
    object.angle = static_cast<double>(std::lrint(track.angle * 10)) / 10;
    const Rect box =
        object.angle == 0 ? intersect(to_rect(track.box()), frame.bounds()) : to_rect(track.box());
    if (!box.empty()) object.box = box;
  };
  for (const auto& [cost, i, track] : pairs) {
    if (!placed[i] && tracks_[track].unseen > 0) place(i, tracks_[track]);
  }
  if (cut) std::erase_if(tracks_, [](const Track& track) { return track.unseen > 0; });
  for (size_t i = 0; i < found.size(); ++i) {
    if (!placed[i]) place(i, tracks_.emplace_back(Track{.id = ++last_id_}));
  }
  std::ranges::sort(objects, {}, &DetectedObject::id);
  return objects;
}

}  // namespace haarrier

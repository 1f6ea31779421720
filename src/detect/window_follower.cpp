#include "detect/window_follower.h"

#include <numeric>

#include "detect/partial_scan.h"
#include "detect/scores.h"

namespace haarrier {
namespace {

constexpr double kScoutStages = 0.8;  // As a share of the cascade's.
constexpr double kSmallLayer = 0.03;  // Of the pyramid's windows.

// Leads that promise kSure are all followed. Of the others, one for so many of the pyramid's windows is.
constexpr double kSure = 2;
constexpr double kLeastPromise = -2;
constexpr double kWindowsPerLead = 90000;
constexpr double kFading = 0.25;  // With each frame.

// As intersections over union.
constexpr double kSameLead = 0.45;
constexpr double kNear = 0.3;

constexpr int kMostRounds = 6;

double windows_in(const Layer& layer) {
  return 1.0 * layer.size.width * layer.size.height / (layer.step * layer.step);
}

bool has_refiner(const Cascade& cascade, const DetectOptions& options) {
  const Extras* extras = extras_in_use(cascade, options);
  return extras && extras->refiner;
}

// Levels are taken in strides, since an object shows on several neighbouring ones.
int stride_for(int interval) {
  int stride = std::max(1, static_cast<int>(std::lrint(0.38 * interval)));
  while (std::gcd(stride, interval) > 1) ++stride;
  return stride;
}

bool is_near(const Box& place, const Window& window) { return iou(place, to_box(window.box)) > kNear; }

bool is_near_any(std::span<const Box> places, const Window& window) {
  return std::ranges::any_of(places, [&](const Box& place) { return is_near(place, window); });
}

// With so many on every other level, the levels between would not change the verdict.
int64_t windows_of_plain_object(const Cascade& cascade, const DetectOptions& options) {
  const bool is_raw =
      options.grouping == Grouping::opencv && thresholds_for(cascade, options).min_neighbors == 0;
  if (options.scale_factor > 1.15 || is_raw) return INT64_MAX;
  return std::max<int64_t>(8, 2 * (thresholds_for(cascade, options).min_neighbors + int64_t{1}));
}

// Scans what was asked for, and on from each window that passes near one of the places.
void spread(PartialScan& scan, std::span<const Box> places, std::span<const Box> but_not, int step) {
  for (int round = 0; round < kMostRounds; ++round) {
    for (const Window& window : scan.run()) {
      if (is_near_any(places, window) && !is_near_any(but_not, window))
        scan.ask_around(to_box(window.box), step, step);
    }
  }
}

// Windows that pass are the dearest to scan, so those of a plain object are taken from every other level, and
// count twice.
std::vector<Window> follow(PartialScan& scan, std::span<const Box> expected, std::vector<Box> doubtful,
                           int64_t windows_of_plain) {
  for (const Box& box : expected) scan.ask_around(box, 3, 2);
  spread(scan, expected, {}, 2);
  std::vector<Box> plain;
  const std::span<const Window> first = scan.windows();
  for (const Box& box : expected) {
    const auto count =
        std::ranges::count_if(first, [&](const Window& w) { return iou(box, to_box(w.box)) > 0.5; });
    (count >= windows_of_plain ? plain : doubtful).push_back(box);
  }
  for (const Window& window : first) {
    if (!is_near_any(plain, window)) scan.ask_around(to_box(window.box), 1);
  }
  for (const Box& box : doubtful) scan.ask_around(box, 1);
  spread(scan, doubtful, plain, 1);

  std::vector<Window> windows;
  for (const Window& window : scan.windows())
    windows.insert(windows.end(), !is_near_any(plain, window) ? 1 : window.level % 2 == 0 ? 2 : 0, window);
  return windows;
}

}  // namespace

void WindowFollower::prepare(int interval, std::span<const Box> expected) {
  interval_ = interval;
  expected_.assign(expected.begin(), expected.end());
}

// Without its last stages a cascade also reports near misses, which foretell the detections that come and go.
// One that has a refiner is lenient already.
const PreparedCascade& WindowFollower::scout_for(const PreparedCascade& prepared,
                                                 const DetectOptions& options) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the detector owns it.
  if (has_refiner(prepared.cascade, options) || prepared.branches) return prepared;
  if (!scout_) {
    Cascade shorter = prepared.cascade;
    shorter.stages.resize(static_cast<size_t>(std::ceil(kScoutStages * shorter.stages.size())));
    scout_.emplace(std::move(shorter));
  }
  return *scout_;
}

void WindowFollower::add_leads(const Cascade& cascade, const DetectOptions& options,
                               std::span<const Proposal> proposals, double bonus) {
  const Scoring scoring = scoring_for(cascade, options);
  const double least = std::clamp(thresholds_for(cascade, options).min_score, 1e-6, 0.999);
  for (const Proposal& proposal : proposals) {
    const double promise =
        has_refiner(cascade, options)
            ? (log_odds_of(proposal, scoring) - std::log(least / (1 - least))) / 1.3 + kSure
            : proposal.log_evidence + bonus;
    if (promise >= kLeastPromise)
      leads_.push_back({Landmark(mipmap_, to_box(proposal.detection.box)), promise});
  }
}

void WindowFollower::keep_best_leads(size_t count) {
  std::ranges::stable_sort(leads_, std::greater(), &Lead::promise);
  std::vector<Lead> best;
  for (const Lead& lead : leads_) {
    if (lead.promise < kLeastPromise || (lead.promise < kSure && best.size() >= count)) break;
    const auto is_same = [&](const Box& box) { return iou(box, lead.place.box()) > kSameLead; };
    if (std::ranges::none_of(expected_, is_same) &&
        std::ranges::none_of(best, is_same, [](const Lead& other) { return other.place.box(); }))
      best.push_back(lead);
  }
  leads_ = std::move(best);
}

void WindowFollower::sweep(const PreparedCascade& prepared, GrayView image, const DetectOptions& options) {
  double all = 0;
  for (const Layer& layer : layers_) all += windows_in(layer);
  PartialScan scan(scout_for(prepared, options), image, options, layers_);
  ++turn_;
  for (int i = 0; i < std::ssize(layers_); ++i) {
    // Small layers cost little, and the large objects on them cross the picture fastest.
    const int interval = windows_in(layers_[i]) < kSmallLayer * all ? (interval_ + 1) / 2 : interval_;
    if ((i + turn_ * stride_for(interval)) % interval == 0) scan.ask_for_layer(i);
  }
  // OpenCV's grouping would drop the faintest leads.
  DetectOptions lenient = options;
  lenient.min_neighbors = 0;
  std::vector<Proposal> proposals;
  make_proposals(prepared.cascade, image, scan.run(), lenient, proposals);

  for (Lead& lead : leads_) lead.place.follow(mipmap_);
  add_leads(prepared.cascade, options, proposals, /*bonus=*/0);
  keep_best_leads(2 + static_cast<size_t>(all / kWindowsPerLead));
}

void WindowFollower::find(const PreparedCascade& prepared, GrayView image, const DetectOptions& options,
                          std::vector<Detection>& found) {
  const Cascade& cascade = prepared.cascade;
  plan_pyramid(cascade, image.size(), options, layers_);
  if (layers_.empty()) return found.clear();
  mipmap_.reset(image);
  PartialScan scan(prepared, image, options, layers_);
  std::vector<Proposal> proposals;
  if (interval_ == 1) {
    leads_.clear();
    for (int i = 0; i < std::ssize(layers_); ++i) scan.ask_for_layer(i);
    scan.run();
    make_proposals(cascade, image, scan.windows(), options, proposals);
  } else {
    if (interval_ > 1) sweep(prepared, image, options);
    std::vector<Box> places;
    places.reserve(leads_.size());
    for (const Lead& lead : leads_) places.push_back(lead.place.box());
    const std::vector<Window> windows =
        follow(scan, expected_, places, windows_of_plain_object(cascade, options));
    make_proposals(cascade, image, windows, options, proposals);
  }
  rank_proposals(proposals, scoring_for(cascade, options), options.grouping, found);
  if (interval_ == 0) return;
  for (Lead& lead : leads_) lead.promise -= kFading;
  add_leads(cascade, options, proposals, /*bonus=*/1);  // These passed more than the scout's stages.
}

}  // namespace haarrier

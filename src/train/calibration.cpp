#include "train/calibration.h"

#include <cmath>

#include "detect/scores.h"
#include "detect/upright.h"
#include "eval/matching.h"
#include "train/logistic_fit.h"

namespace haarrier {
namespace {

constexpr double kMinIou = 0.5;

// Coarse, so that a last bit of difference between maths libraries cannot reach the model's file.
double to_thousandths(double value) { return std::rint(value * 1000) / 1000; }

int count_objects(std::span<const LazyScene> scenes) {
  size_t objects = 0;
  for (const LazyScene& scene : scenes) objects += scene.boxes.size();
  return static_cast<int>(objects);
}

// The proposals that become detections under `scoring`, and whether each is right.
std::vector<Observation> observe(std::span<const LazyScene> scenes,
                                 std::span<const std::vector<Proposal>> proposals, const Scoring& scoring) {
  std::vector<Observation> observations;
  std::vector<Detection> found;
  for (size_t i = 0; i < scenes.size(); ++i) {
    rank_proposals(proposals[i], scoring, Grouping::score, found);
    for (Detection& detection : found) detection.box = intersect(detection.box, to_rect(scenes[i].bounds()));
    for (const Outcome& outcome : match(scenes[i].boxes, found, kMinIou, scenes[i].ignored)) {
      const Proposal& source = *std::find_if(
          proposals[i].begin(), proposals[i].end(),
          [&](const Proposal& proposal) { return log_odds_of(proposal, scoring) == outcome.score; });
      observations.push_back({{source.log_evidence, source.opinion, 1}, outcome.is_right});
    }
  }
  return observations;
}

// Chosen from the fitted chances, which are less noisy than the counts. For calibrated scores, the threshold
// with the best F1 is half of that F1.
double best_threshold(std::span<const Outcome> best_first, int objects) {
  double best_f1 = 0;
  double found = 0;
  int kept = 0;
  for (const Outcome& outcome : best_first)
    best_f1 = std::max(best_f1, 2 * (found += outcome.score) / (++kept + objects));
  return to_thousandths(std::min(best_f1, 1.0) / 2);
}

}  // namespace

Scoring default_scoring(bool has_refiner) {
  return has_refiner ? Scoring{1.2, -1.5, 0.4, 0.7} : Scoring{2.5, -4.5, 0.4, 0};
}

Calibration calibrate(const PreparedCascade& prepared, std::span<const LazyScene> scenes,
                      std::optional<double> min_score, const Workers& workers) {
  std::vector<std::vector<Proposal>> proposals(scenes.size());
  workers.for_each(scenes.size(), [&](size_t i) {
    proposals[i] = find_proposals(prepared, *scenes[i].image(), {.threads = workers.threads});
  });

  const Scoring usual = default_scoring(prepared.cascade.extras->refiner.has_value());
  Scoring scoring = usual;
  // Twice, as the scores decide which of overlapping proposals is kept.
  for (int round = 0; round < 2; ++round) {
    const auto weights = fit_logistic(observe(scenes, proposals, scoring),
                                      {usual.slope, usual.refiner_weight, usual.offset}, {4, 10, 0.3});
    scoring = {to_thousandths(std::max(weights[0], 0.1)), to_thousandths(weights[2]), 0,
               to_thousandths(std::max(weights[1], 0.0))};
  }

  std::vector<Outcome> outcomes;
  for (const Observation& seen : observe(scenes, proposals, scoring)) {
    outcomes.push_back({score_of(log_odds_of({{}, seen.inputs[0], seen.inputs[1]}, scoring)), seen.is_true});
  }
  std::sort(outcomes.begin(), outcomes.end(),
            [](const Outcome& a, const Outcome& b) { return a.score > b.score; });
  const int objects = count_objects(scenes);
  scoring.min_score = min_score.value_or(best_threshold(outcomes, objects));
  Evaluation evaluation = summarise(outcomes, static_cast<int>(scenes.size()), objects);
  for (const OperatingPoint& point : evaluation.curve) {
    if (point.min_score >= scoring.min_score) evaluation.kept = point;
  }
  evaluation.kept.min_score = scoring.min_score;
  return {scoring, evaluation};
}

OpenCvArguments suit_opencv(const Detector& detector, std::span<const LazyScene> scenes, Size min_size,
                            const Workers& workers) {
  std::vector<std::vector<Outcome>> by_scene(scenes.size());
  workers.for_each(scenes.size(), [&](size_t i) {
    std::vector<Detection> found = detector.detect(
        *scenes[i].image(),
        {.min_size = min_size, .grouping = Grouping::opencv, .min_neighbors = 1, .threads = workers.threads});
    for (Detection& detection : found) detection.score = detection.neighbors;
    by_scene[i] = match(scenes[i].boxes, found, kMinIou, scenes[i].ignored);
  });
  std::vector<Outcome> outcomes;
  for (const std::vector<Outcome>& some : by_scene) outcomes.insert(outcomes.end(), some.begin(), some.end());
  const Evaluation evaluation = summarise(outcomes, static_cast<int>(scenes.size()), count_objects(scenes));
  // Halfway to the next count below, which matters when right and wrong lie far apart.
  const auto below =
      std::find_if(evaluation.curve.begin(), evaluation.curve.end(),
                   [&](const OperatingPoint& point) { return point.min_score < evaluation.best.min_score; });
  const double next = below == evaluation.curve.end() ? 1 : below->min_score;
  return {std::max(1, static_cast<int>(std::sqrt(next * evaluation.best.min_score))), min_size, evaluation.ap,
          evaluation.best.f1};
}

}  // namespace haarrier

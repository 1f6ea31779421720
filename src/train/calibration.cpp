#include "train/calibration.h"

#include <cmath>

namespace haarrier {
namespace {

struct Tally {
  double log_evidence;
  int right;
  int wrong;
};

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// Coarse, so that a last bit of difference between maths libraries cannot reach the model's file.
double to_thousandths(double value) { return std::rint(value * 1000) / 1000; }

// Logistic regression by Newton's method. A weak pull towards `prior` keeps it finite when right and wrong
// do not overlap, and damped steps keep it from overshooting.
Scoring fit(std::span<const Tally> tallies, Scoring prior) {
  constexpr double kSlopePull = 0.5;
  constexpr double kOffsetPull = 0.01;
  Scoring at = prior;
  for (int step = 0; step < 200; ++step) {
    double slope_gradient = kSlopePull * (prior.slope - at.slope);
    double offset_gradient = kOffsetPull * (prior.offset - at.offset);
    double xx = kSlopePull;
    double xy = 0;
    double yy = kOffsetPull;
    for (const auto& [x, right, wrong] : tallies) {
      const double p = logistic(at.slope * x + at.offset);
      const double miss = right - (right + wrong) * p;
      const double curve = (right + wrong) * p * (1 - p);
      slope_gradient += miss * x;
      offset_gradient += miss;
      xx += curve * x * x;
      xy += curve * x;
      yy += curve;
    }
    const double slope_step = (yy * slope_gradient - xy * offset_gradient) / (xx * yy - xy * xy);
    const double offset_step = (xx * offset_gradient - xy * slope_gradient) / (xx * yy - xy * xy);
    const double damping = 1 / std::max({1.0, 4 * std::abs(slope_step), std::abs(offset_step)});
    at.slope = std::max(at.slope + damping * slope_step, 0.1);
    at.offset += damping * offset_step;
  }
  return {to_thousandths(at.slope), to_thousandths(at.offset)};
}

// Chosen from the fitted chances, which are less noisy than the counts. The best threshold for calibrated
// scores is half of the best F1.
double best_threshold(std::span<const Tally> tallies, const Scoring& scoring, int objects) {
  double best_f1 = 0;
  double found = 0;
  double kept = 0;
  for (const auto& [x, right, wrong] : tallies) {
    found += (right + wrong) * logistic(scoring.slope * x + scoring.offset);
    kept += right + wrong;
    best_f1 = std::max(best_f1, 2 * found / (kept + objects));
  }
  return to_thousandths(std::min(best_f1, 1.0) / 2);
}

}  // namespace

Scoring calibrate(Cascade cascade, std::span<const Scene> scenes, int threads) {
  const Scoring plain{.slope = 1, .offset = -2};
  cascade.scoring = plain;
  const Evaluation evaluation =
      evaluate(Detector(std::move(cascade)), scenes, {.detect = {.threads = threads}});
  std::vector<Tally> tallies;
  OperatingPoint before;
  for (const OperatingPoint& point : evaluation.curve) {
    const double score = std::min(point.min_score, 1 - 1e-6);
    tallies.push_back({std::log(score / (1 - score)) - plain.offset, point.found - before.found,
                       point.false_alarms - before.false_alarms});
    before = point;
  }
  Scoring scoring = fit(tallies, {.slope = 2, .offset = -4});
  scoring.min_score = best_threshold(tallies, scoring, evaluation.objects);
  return scoring;
}

}  // namespace haarrier

#include "detect/scores.h"

#include <cmath>

#include "detect/group_score.h"

namespace haarrier {
namespace {

constexpr int kDefaultMinNeighbors = 3;

}  // namespace

Thresholds thresholds_for(const Cascade& cascade, const DetectOptions& options) {
  const Extras* extras = extras_in_use(cascade, options);
  const bool by_score = extras || (options.grouping == Grouping::score && options.min_score);
  // OpenCV takes a negative count for 0.
  return {std::max(0, options.min_neighbors.value_or(by_score ? 0 : kDefaultMinNeighbors)),
          options.min_score.value_or(extras ? extras->scoring.min_score : 0)};
}

Scoring scoring_for(const Cascade& cascade, const DetectOptions& options) {
  // Without a calibration, what OpenCV's default would only just keep scores about a half.
  const Extras* extras = extras_in_use(cascade, options);
  return extras ? extras->scoring : Scoring{.offset = -std::log(2.0 * kDefaultMinNeighbors)};
}

// Short enough to print whole, so that a file of results ranks just as they do.
double score_of(double log_odds) { return std::rint(1e6 / (1 + std::exp(-log_odds))) / 1e6; }

void rank_proposals(std::span<const Proposal> proposals, const Scoring& scoring, Grouping grouping, std::vector<Detection>& found) {
  found.clear();
  for (const Proposal& proposal : proposals) found.emplace_back(proposal.detection).score = log_odds_of(proposal, scoring);
  if (grouping == Grouping::score) keep_distinct(found);
}

void finish_detections(const Thresholds& thresholds, Size image, std::vector<Detection>& found) {
  for (Detection& detection : found) {
    detection.score = score_of(detection.score);
if (detection.angle == 0) detection.box = intersect(detection.box, {0, 0, image.width, image.height});
  }
  std::erase_if(found, [&](const Detection& detection) { return detection.box.empty() || !thresholds.keep(detection); });
}

}  // namespace haarrier

#include "detect/scores.h"

#include <cmath>

#include "detect/group_score.h"

namespace haarrier {
namespace {

constexpr int kDefaultMinNeighbors = 3;

// A search of many angles raises more false alarms, so a box needs this many times the windows.
double caution(const DetectOptions& options) { return 1 + std::log(angle_count(options)); }

}  // namespace

int angle_count(const DetectOptions& options) {
  return options.rotate >= 180 ? static_cast<int>(360 / kAngleStep)
                               : 1 + 2 * static_cast<int>(std::ceil(options.rotate / kAngleStep));
}

Thresholds thresholds_for(const Cascade& cascade, const DetectOptions& options) {
  const Extras* extras = extras_in_use(cascade, options);
  const bool by_score = extras || (options.grouping == Grouping::score && options.min_score);
  // OpenCV takes a negative count for 0.
  return {std::max(0, options.min_neighbors.value_or(
                          by_score ? 0 : static_cast<int>(kDefaultMinNeighbors * caution(options)))),
          options.min_score.value_or(extras ? extras->scoring.min_score : 0)};
}

Scoring scoring_for(const Cascade& cascade, const DetectOptions& options) {
  // Without a calibration, what OpenCV's default would only just keep scores about a half.
  const Extras* extras = extras_in_use(cascade, options);
  if (!extras) return {.offset = -std::log(2.0 * kDefaultMinNeighbors * caution(options))};
  // Each angle brings its own false alarms, and the objects are no more for it.
  Scoring scoring = extras->scoring;
  scoring.offset -= std::log(angle_count(options));
  return scoring;
}

// Short enough to print whole, so that a file of results ranks just as they do.
double score_of(double log_odds) { return std::rint(1e6 / (1 + std::exp(-log_odds))) / 1e6; }

void rank_proposals(std::span<const Proposal> proposals, const Scoring& scoring, Grouping grouping,
                    std::vector<Detection>& found) {
  found.clear();
  for (const Proposal& proposal : proposals)
    found.emplace_back(proposal.detection).score = log_odds_of(proposal, scoring);
  if (grouping == Grouping::score) keep_distinct(found);
}

void finish_detections(const Cascade& cascade, const DetectOptions& options, Size image,
                       std::vector<Detection>& found) {
  if (!options.mask.empty())
    std::erase_if(found,
                  [&](const Detection& detection) { return !is_centred_on(options.mask, detection.box); });
  for (Detection& detection : found) {
    detection.score = score_of(detection.score);
    if (options.rotate == 0) detection.box = intersect(detection.box, {0, 0, image.width, image.height});
  }
  const Thresholds thresholds = thresholds_for(cascade, options);
  std::erase_if(found, [&](const Detection& detection) {
    return detection.box.empty() || !thresholds.keep(detection);
  });
}

}  // namespace haarrier

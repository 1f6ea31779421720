#pragma once
#include "detect/proposals.h"

namespace haarrier {

/// In degrees. Cascades put up with about half of this either way.
inline constexpr double kAngleStep = 15;

/// The number of angles that a search with these options takes.
int angle_count(const DetectOptions& options);

/// What a detection needs in order to be returned.
struct Thresholds {
  int min_neighbors;
  double min_score;

  bool keep(const Detection& detection) const {
    return detection.neighbors > min_neighbors && detection.score >= min_score;
  }
};

/// Settles what the options leave unset.
Thresholds thresholds_for(const Cascade& cascade, const DetectOptions& options);
Scoring scoring_for(const Cascade& cascade, const DetectOptions& options);

inline double log_odds_of(const Proposal& proposal, const Scoring& scoring) {
  return scoring.slope * proposal.log_evidence + scoring.refiner_weight * proposal.opinion + scoring.offset;
}

double score_of(double log_odds);

/// Replaces `found` with one detection for each object, whose `score` is still its log-odds.
void rank_proposals(std::span<const Proposal> proposals, const Scoring& scoring, Grouping grouping,
                    std::vector<Detection>& found);

/// Turns log-odds into scores, applies the thresholds and the mask, and clips boxes that were not rotated.
void finish_detections(const Cascade& cascade, const DetectOptions& options, Size image,
                       std::vector<Detection>& found);

}  // namespace haarrier

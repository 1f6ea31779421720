#pragma once
#include <span>

#include "haarrier/detector.h"

// opencv_performance's way to score: by centres and sizes, and many to many.
namespace haarrier {

struct CentreTolerance {
  double position = 0.3;  ///< The centres must be nearer than this times the object's size.
  double size = 1.5;      ///< The sizes must differ by less than this factor.
};

struct CentreMatches {
  std::vector<int> hits;          ///< For each object found, the most neighbours among its detections.
  std::vector<int> false_alarms;  ///< The neighbours of each detection that matches nothing.
  int missed = 0;
};

CentreMatches match_centres(std::span<const Box> objects, std::span<const Detection> detections,
                            const CentreTolerance& tolerance);

}  // namespace haarrier

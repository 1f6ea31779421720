#pragma once
#include <opencv2/objdetect.hpp>

#include "haarrier/detector.h"

// OpenCV 4 as the judge of tests and benchmarks.
namespace haarrier::oracle {

inline cv::Mat to_mat(GrayView image) {
  return {image.height, image.width, CV_8UC1, const_cast<uint8_t*>(image.pixels), image.stride};
}

inline cv::Mat to_mat(const RgbImage& image) {
  return {image.height, image.width, CV_8UC3, const_cast<uint8_t*>(image.pixels.data())};
}

/// detectMultiScale2, which gives no weights.
inline std::vector<Detection> detect(cv::CascadeClassifier& classifier, GrayView image,
                                     const DetectOptions& options) {
  std::vector<cv::Rect> boxes;
  std::vector<int> counts;
  classifier.detectMultiScale(
      to_mat(image), boxes, counts, options.scale_factor, options.min_neighbors.value_or(3), 0,
      {options.min_size.width, options.min_size.height}, {options.max_size.width, options.max_size.height});
  std::vector<Detection> found;
  found.reserve(boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    found.push_back(
        {.box = {boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].height}, .neighbors = counts[i]});
  }
  return found;
}

/// The levelWeights of detectMultiScale3.
inline std::vector<double> weights(cv::CascadeClassifier& classifier, GrayView image,
                                   const DetectOptions& options) {
  std::vector<cv::Rect> boxes;
  std::vector<int> levels;
  std::vector<double> weights;
  classifier.detectMultiScale(to_mat(image), boxes, levels, weights, options.scale_factor,
                              options.min_neighbors.value_or(3), 0,
                              {options.min_size.width, options.min_size.height},
                              {options.max_size.width, options.max_size.height}, true);
  return weights;
}

/// For comparing with detect().
inline std::vector<Detection> boxes_and_counts(std::vector<Detection> found) {
  for (Detection& detection : found) detection = {.box = detection.box, .neighbors = detection.neighbors};
  return found;
}

}  // namespace haarrier::oracle

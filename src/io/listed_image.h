#pragma once
#include <string>

#include "haarrier/dataset.h"
#include "haarrier/detector.h"
#include "haarrier/error.h"
#include "haarrier/image_file.h"

namespace haarrier {

/// OpenCV's exact boxes need its exact grey.
inline GrayDecoding decoding_for(const DetectOptions& options) {
  return options.grouping == Grouping::opencv ? GrayDecoding::exact : GrayDecoding::fast;
}

/// The problem of an image, told at the list's line that names it, if there is one.
Problem listed_at(const std::string& origin, const Problem& problem);

/// read_gray, with errors that also name the list's line, `origin`, if there is one.
GrayImage read_listed_gray(const std::filesystem::path& path, const std::string& origin,
                           GrayDecoding decoding);
/// Also serves an image that has no file of its own.
GrayImage read_listed_gray(const AnnotatedImage& image, GrayDecoding decoding);

}  // namespace haarrier

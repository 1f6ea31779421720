#include "io/listed_image.h"

#include "haarrier/error.h"

namespace haarrier {

GrayImage read_listed_gray(const std::filesystem::path& path, const std::string& origin,
                           GrayDecoding decoding) {
  try {
    return read_gray(path, decoding);
  } catch (const Error& error) {
    if (origin.empty()) throw;
    const Problem& problem = error.problems().front();
    throw Error(origin, problem.where + ": " + problem.cause, problem.fix);
  }
}

GrayImage read_listed_gray(const AnnotatedImage& image, GrayDecoding decoding) {
  return image.pixels ? *image.pixels : read_listed_gray(image.path, image.origin, decoding);
}

}  // namespace haarrier

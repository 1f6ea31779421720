#include "io/listed_image.h"

namespace haarrier {

Problem listed_at(const std::string& origin, const Problem& problem) {
  return origin.empty() ? problem : Problem{origin, problem.where + ": " + problem.cause, problem.fix};
}

GrayImage read_listed_gray(const std::filesystem::path& path, const std::string& origin,
                           GrayDecoding decoding) {
  try {
    return read_gray(path, decoding);
  } catch (const Error& error) {
    throw Error({listed_at(origin, error.problems().front())});
  }
}

GrayImage read_listed_gray(const AnnotatedImage& image, GrayDecoding decoding) {
  return image.pixels ? *image.pixels : read_listed_gray(image.path, image.origin, decoding);
}

}  // namespace haarrier

#include "cli/tools/sample_job.h"

#include <fmt/format.h>

#include "io/file.h"
#include "io/folders.h"
#include "report/outputs.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

constexpr double kLostShareWorthANote = 0.02;

}  // namespace

Dataset SampleJob::guarded(const std::string& list, Dataset dataset) {
  print_notes(dataset.notes);
  guard.add(list);
  add_inputs(guard, dataset);
  return dataset;
}

void SampleJob::prepare_output(const fs::path& path) const {
  guard.check(path);
  create_folders(path.parent_path());
  check_writable(path);
}

Cutout SampleJob::read_object() {
  guard.add(picture);
  const GrayAndAlpha image = read_gray_and_alpha(picture);
  const Mask mask = mask_of(image, key);
  const std::string flags = fmt::format("-bgcolor {} -bgthresh {}", key.level, key.tolerance);
  const std::string fix =
      "set -bgcolor to the surround's grey and lower -bgthresh, or give -bgthresh -1 to keep every pixel";
  if (mask.alpha == GrayImage(mask.alpha.size())) {
    throw image.alpha ? Error(picture, "is wholly transparent", "choose another picture")
                      : Error(picture, flags + " makes all of it transparent", fix);
  }
  if (image.alpha)
    print_note(picture + " has transparency, which is used in place of -bgcolor and -bgthresh");
  if (mask.lost_share > kLostShareWorthANote)
    print_note(
        fmt::format("{} makes {:.0f}% of {} transparent besides its surround; if that is not meant, {}",
                    flags, 100 * mask.lost_share, picture, fix));
  return Cutout(image.gray, mask.alpha);
}

}  // namespace haarrier::cli

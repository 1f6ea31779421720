#include "cli/annotate/annotator.h"
#include "cli/tools/flags.h"

namespace haarrier::cli {

void run_annotation(const Words& words) {
  AnnotatorOptions options{.is_opencv_tool = true};
  std::string images;
  std::string annotations;
  int most_height = -1;
  int factor = 2;
  int port = 0;
  Flags flags(
      "opencv_annotation --images=FOLDER --annotations=FILE\nServes a page on which to draw boxes, and saves "
      "them as an info file.",
      "opencv_annotation --images=pos --annotations=pos.txt");
  flags.text("images", images, "The folder of photos");
  flags.alias("i");
  flags.text("annotations", annotations, "The info file, which is continued if it exists");
  flags.alias("a");
  flags.integer("maxWindowHeight", most_height, -1, INT_MAX, "Not needed: each photo fits the page");
  flags.alias("m");
  flags.integer("resizeFactor", factor, 0, INT_MAX, "Not needed either");
  flags.alias("r");
  flags.integer("port", port, 0, 65535, "The port on 127.0.0.1");
  flags.toggle(
      "no-browser", [&] { options.opens_browser = false; }, "Only print the page's address");
  flags.threads(options.training.threads);
  if (!flags.parse(words)) return;
  flags.require({"images", "annotations"});

  options.folder = images;
  options.output = annotations;
  options.training.threads = std::max(options.training.threads, 0);
  if (flags.given("port")) options.port = port;
  run_annotator(options);
}

}  // namespace haarrier::cli

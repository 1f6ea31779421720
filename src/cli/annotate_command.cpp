#include "cli/annotate/annotator.h"
#include "cli/commands.h"

namespace haarrier::cli {

void declare_annotate(Command& command) {
  auto& options = command.keep<AnnotatorOptions>();
  command.add("FOLDER", options.folder, "The photos, in it and below it").required();
  command.add("-o,--output", options.output,
              "COCO (.json) or an info file (.txt) to save in (default: FOLDER/annotations.json)");
  command.add("--model", options.model.path, "A model that proposes boxes from the start");
  command.add("--port", options.port, "The port on 127.0.0.1; 0 is any (default: one for each folder)")
      .within(0, 65535);
  command.add_switch(
      "--no-browser", [&] { options.opens_browser = false; }, "Only print the page's address");
  add_seed(command, options.training.seed);
  add_threads(command, options.training.threads);
  command.run = [&] {
    run_annotator(options);
    return 0;
  };
}

}  // namespace haarrier::cli

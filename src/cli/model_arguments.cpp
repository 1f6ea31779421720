#include <fmt/core.h>

#include "cli/commands.h"
#include "io/file.h"

namespace haarrier::cli {

Detector ModelArguments::load_detector() const {
  return naming_file(path.string(), [&] {
    Cascade cascade = load_cascade(path, window);
    if (window && *window != cascade.window) {
      throw Error("",
                  fmt::format("this model's window is {}x{}, and --window cannot change it",
                              cascade.window.width, cascade.window.height),
                  "to choose the size of the objects, use --min-size and --max-size");
    }
    return Detector(std::move(cascade));
  });
}

}  // namespace haarrier::cli

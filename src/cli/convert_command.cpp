#include "cli/commands.h"
#include "cli/input_guard.h"

namespace haarrier::cli {

int run_convert(const ConvertArguments& arguments) {
  const Cascade cascade = load_cascade(arguments.from.path, arguments.from.window);
  InputGuard inputs;
  inputs.add(arguments.from.path);
  inputs.check(arguments.to);
  save_cascade(cascade, arguments.to, arguments.format);
  return 0;
}

}  // namespace haarrier::cli

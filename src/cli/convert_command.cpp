#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/input_guard.h"
#include "haarrier/cascade_file.h"

namespace haarrier::cli {
namespace {

struct ConvertArguments {
  ModelArguments from;
  std::filesystem::path to;
  CascadeFormat format = CascadeFormat::automatic;
};

int run_convert(const ConvertArguments& arguments) {
  const Cascade cascade = load_cascade(arguments.from.path, arguments.from.window);
  InputGuard inputs;
  inputs.add(arguments.from.path);
  inputs.check(arguments.to);
  save_cascade(cascade, arguments.to, arguments.format);
  return 0;
}

}  // namespace

void declare_convert(Command& command) {
  auto& arguments = command.keep<ConvertArguments>();
  add_model(command, "FROM", arguments.from);
  command.add("TO", arguments.to, "A file, whose ending chooses XML, YAML or JSON and gzip; or a folder")
      .required();
  using Format = CascadeFormat;
  command.add_choice<Format>("--to", arguments.format,
                             {{"current", Format::current},
                              {"old", Format::old},
                              {"stages", Format::stages},
                              {"checkpoint", Format::checkpoint}},
                             "The format (default: current, or old if the stages branch)");
  command.run = [&] { return run_convert(arguments); };
}

}  // namespace haarrier::cli

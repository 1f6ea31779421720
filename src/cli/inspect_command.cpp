#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "haarrier/report.h"
#include "io/annotations/labels.h"
#include "io/file.h"
#include "io/lists/list_file.h"
#include "io/lists/list_text.h"
#include "report/data_views.h"
#include "report/outputs.h"

namespace haarrier::cli {
namespace {

struct InspectArguments {
  std::filesystem::path path;
  std::optional<Size> window;
  std::optional<std::string> label;
  bool json = false;
  ReportFile report;
  InspectOptions options;

  ReportOptions report_options() const { return {path.string(), options.threads}; }
};

int inspect_model(const InspectArguments& arguments, const InputGuard& inputs) {
  inputs.check(arguments.report.path());
  const Detector detector = ModelArguments{arguments.path, arguments.window}.load_detector();
  if (arguments.label) throw Error(arguments.path, "is a cascade, which has no labels", "leave out --label");
  const ModelSummary model = inspect(detector.cascade());
  print_result(arguments.json ? to_json(model) : describe(model));
  if (arguments.report.is_wanted())
    arguments.report.write(model_report(detector.cascade(), arguments.report_options()));
  return 0;
}

// A list of bare names is no set of annotations, but training takes it as backgrounds.
Annotations examine(const InspectArguments& arguments) {
  const std::filesystem::path& path = arguments.path;
  Annotations annotations = examine_annotations(path, {.window = arguments.window, .split = Split::all});
  if (annotations.images.empty() && annotations.format == "OpenCV info" && is_file(path) &&
      !is_info_file(read_list_text(path, "a list of images"))) {
    annotations = as_annotations(read_backgrounds(path));
    annotations.format = "a list of backgrounds";
  }
  return annotations;
}

int inspect_data(const InspectArguments& arguments, InputGuard inputs) {
  Annotations annotations = examine(arguments);
  if (arguments.label) keep_label(annotations, *arguments.label);
  if (arguments.report.is_wanted()) {
    add_inputs(inputs, annotations);
    inputs.check(arguments.report.path());
  }
  const DataSummary data = inspect(annotations, arguments.options);
  print_result(arguments.json ? to_json(data) : describe(data));
  if (arguments.report.is_wanted())
    arguments.report.write(data_report(annotations, data, arguments.report_options()));
  return data.problems.empty() ? 0 : 1;
}

int run_inspect(const InspectArguments& arguments) {
  arguments.report.check();
  InputGuard inputs;
  inputs.add(arguments.path);
  return is_dataset(arguments.path) ? inspect_data(arguments, inputs) : inspect_model(arguments, inputs);
}

}  // namespace

void declare_inspect(Command& command) {
  auto& arguments = command.keep<InspectArguments>();
  command
      .add("MODEL_OR_DATA", arguments.path, "A cascade's file, folder or name; or a data set in any format")
      .required();
  command.add("--label", arguments.label, "Look at one kind of object only");
  add_window(command, arguments.window);
  command.add_switch(
      "--quick", [&] { arguments.options.decode = false; },
      "Read only the images' headers, which misses damaged images and copies");
  add_text_or_json(command, arguments.json);
  arguments.report.declare(command, "a model's features, or a data set's contact sheet and box sizes");
  add_threads(command, arguments.options.threads);
  command.run = [&] { return run_inspect(arguments); };
}

}  // namespace haarrier::cli

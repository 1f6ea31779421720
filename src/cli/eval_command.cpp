#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "io/file.h"
#include "report/summaries.h"

namespace haarrier::cli {
namespace {

struct EvalArguments {
  ModelArguments model;
  std::filesystem::path data;
  bool json = false;
  EvaluateOptions options;
};

int run_eval(const EvalArguments& arguments) {
  const Detector detector = arguments.model.load_detector();
  const Dataset dataset = read_dataset(arguments.data);
  print_notes(dataset.notes);
  const Evaluation evaluation =
      naming_file(arguments.data.string(), [&] { return evaluate(detector, dataset, arguments.options); });
  print_result(arguments.json ? to_json(evaluation) : describe(evaluation));
  return 0;
}

}  // namespace

void declare_eval(Command& command) {
  auto& arguments = command.keep<EvalArguments>();
  add_model(command, "MODEL", arguments.model);
  command.add("DATA", arguments.data, "An info file of images that it was not trained on").required();
  command.add("--iou", arguments.options.min_iou, "The overlap from which a box has found an object")
      .show_default();
  command.add_choice<bool>("--format", arguments.json, {{"text", false}, {"json", true}},
                           "How to print the result (default: text)");
  add_search(command, arguments.options.detect);
  command.check = [&] {
    check_search(arguments.options.detect);
    arguments.options.validate();
  };
  command.run = [&] { return run_eval(arguments); };
}

}  // namespace haarrier::cli

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/console.h"
#include "cli/report_flags.h"
#include "haarrier/report.h"
#include "io/annotations/folder_index.h"
#include "io/file.h"
#include "report/outputs.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

struct EvalArguments {
  ModelArguments model;
  std::vector<fs::path> rest;  ///< Any further models, then the data.
  std::string label;
  bool json = false;
  ReportFile report;
  EvaluateOptions options;
};

Detector load_model(const ModelArguments& model) {
  try {
    return model.load_detector();
  } catch (const Error&) {
    if (!is_dataset(model.path)) throw;
    throw Error(model.path, "this is data, but a model belongs here",
                "name the models first, and one data set last: haarrier eval MODEL... DATA");
  }
}

int run_eval(const EvalArguments& arguments) {
  arguments.report.check();
  const fs::path& data = arguments.rest.back();
  std::vector<fs::path> models = {arguments.model.path};
  models.insert(models.end(), arguments.rest.begin(), arguments.rest.end() - 1);
  std::vector<Detector> detectors;
  detectors.reserve(models.size());
  for (const fs::path& model : models) {
    // A .vec's samples need not be of the model's size.
    const bool sizes_samples = extension_of(data.native()) == ".vec" && !is_folder(model);
    detectors.push_back(load_model({model, sizes_samples ? std::nullopt : arguments.model.window}));
  }
  const Dataset dataset =
      read_dataset(data, {.label = arguments.label, .window = arguments.model.window, .split = Split::test});
  print_notes(dataset.notes);
  if (arguments.report.is_wanted()) {
    InputGuard inputs;
    for (const fs::path& model : models) inputs.add(model);
    add_inputs(inputs, dataset);
    inputs.check(arguments.report.path());
  }

  std::vector<NamedEvaluation> results;
  for (Evaluation& evaluation :
       naming_file(data.string(), [&] { return evaluate_each(detectors, dataset, arguments.options); }))
    results.push_back({models[results.size()].string(), std::move(evaluation)});
  const auto print = [&](const auto& result) {
    print_result(arguments.json ? to_json(result) : describe(result));
  };
  results.size() == 1 ? print(results[0].evaluation) : print(results);
  if (arguments.report.is_wanted()) {
    const std::string who = results.size() == 1 ? results[0].name : fmt::format("{} models", results.size());
    arguments.report.write(evaluation_report(
        results, dataset, {fmt::format("{} on {}", who, data.string()), arguments.options.detect.threads}));
  }
  return 0;
}

}  // namespace

void declare_eval(Command& command) {
  auto& arguments = command.keep<EvalArguments>();
  add_model(command, arguments.model);
  command
      .add("DATA", arguments.rest,
           "Annotated images that it was not trained on, in any format. To compare models, name the others "
           "before it")
      .required();
  command.add("--label", arguments.label, "The kind of object, if the data has several");
  command.add("--iou", arguments.options.min_iou, "The overlap from which a box has found an object")
      .show_default();
  add_text_or_json(command, arguments.json);
  arguments.report.declare(command, "curves, the worst false alarms and the misses");
  add_window(command, arguments.model.window);
  add_search(command, arguments.options.detect);
  command.check = [&] {
    check_search(arguments.options.detect);
    arguments.options.validate();
  };
  command.run = [&] { return run_eval(arguments); };
}

}  // namespace haarrier::cli

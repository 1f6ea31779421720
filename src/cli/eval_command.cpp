#include "cli/commands.h"
#include "cli/console.h"
#include "io/file.h"
#include "report/summaries.h"

namespace haarrier::cli {

int run_eval(const EvalArguments& arguments) {
  const Detector detector = arguments.model.load_detector();
  const Dataset dataset = read_dataset(arguments.data);
  print_notes(dataset.notes);
  const Evaluation evaluation =
      naming_file(arguments.data.string(), [&] { return evaluate(detector, dataset, arguments.options); });
  print_result(arguments.json ? to_json(evaluation) : describe(evaluation));
  return 0;
}

}  // namespace haarrier::cli

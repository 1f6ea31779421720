#include "bindings.h"
#include "haarrier/report.h"

namespace haarrier::python {
namespace {

nb::tuple to_tuple(const OperatingPoint& point) {
  return nb::make_tuple(point.min_score, point.precision, point.recall, point.f1, point.found,
                        point.false_alarms);
}

// Its fields, and a page if that has a title.
nb::tuple evaluate_search(const Search& search, const Dataset& dataset, double min_iou,
                          const std::optional<fs::path>& title) {
  NamedEvaluation result;
  std::string page;
  {
    Interruptible released;
    const EvaluateOptions options{search.options, min_iou, [&] { released.check_signals(); }};
    result = {title.value_or(""), evaluate(search.detector, dataset, options)};
    if (title) page = evaluation_report({&result, 1}, dataset, {*title, search.options.threads});
  }
  return nb::make_tuple(to_fields(result.evaluation), to_bytes(page));
}

template <typename Summary>
nb::tuple text_and_json(const Summary& summary) {
  return nb::make_tuple(to_text(describe(summary)), to_bytes(to_json(summary)));
}

}  // namespace

nb::dict to_fields(const Evaluation& evaluation) {
  nb::list curve, misses, false_alarms;
  for (const OperatingPoint& point : evaluation.curve) curve.append(to_tuple(point));
  for (const ObjectResult& object : evaluation.object_results) {
    if (!object.is_found) misses.append(nb::make_tuple(object.image, object.box));
  }
  for (const FalseAlarm& alarm : evaluation.worst_false_alarms) {
    if (alarm.is_kept) false_alarms.append(nb::make_tuple(alarm.image, alarm.box, alarm.score));
  }
  nb::dict fields;
  fields["ap"] = evaluation.ap;
  fields["images"] = evaluation.images;
  fields["objects"] = evaluation.objects;
  fields["kept"] = to_tuple(evaluation.kept);
  fields["best"] = to_tuple(evaluation.best);
  fields["curve"] = curve;
  fields["misses"] = misses;
  fields["false_alarms"] = false_alarms;
  fields["text"] = to_text(describe(evaluation));
  return fields;
}

void bind_summaries(nb::module_& module) {
  module.def("evaluate", evaluate_search, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("inspect_model",
             [](const Detector& detector) { return text_and_json(inspect(detector.cascade())); });
  module.def("model_report", [](const Detector& detector, const fs::path& title) {
    return to_bytes(without_gil([&] { return model_report(detector.cascade(), {title}); }));
  });
  nb::class_<DataSummary>(module, "DataSummary").def("text_and_json", text_and_json<DataSummary>);
  module.def("inspect_data", [](const Annotations& data, bool decode, int threads) {
    Interruptible released;
    return inspect(data, {decode, threads, [&] { released.check_signals(); }});
  });
  module.def("data_report",
             [](const Annotations& data, const DataSummary& summary, const fs::path& title, int threads) {
               return to_bytes(without_gil([&] { return data_report(data, summary, {title, threads}); }));
             });
}

}  // namespace haarrier::python

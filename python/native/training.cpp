#include "bindings.h"
#include "haarrier/cascade_file.h"
#include "haarrier/report.h"

namespace haarrier::python {
namespace {

// `listener` has the methods progress, should_stop and note. What one raises, KeyboardInterrupt too, abandons
// the training.
template <typename Train>
Trained run(TrainOptions options, const nb::handle& listener, const std::optional<fs::path>& output,
            const Train& train) {
  GilRelease released;
  options.on_progress = [&](const TrainProgress& now) {
    released.with_gil(
        [&] { listener.attr("progress")(to_text(now.activity), now.done, now.stages, now.trees); });
  };
  options.should_stop = [&] {
    return released.with_gil([&] { return nb::cast<bool>(listener.attr("should_stop")()); });
  };
  options.on_note = [&](const std::string& note) {
    released.with_gil([&] { listener.attr("note")(to_text(note)); });
  };
  if (output) {
    check_cascade_destination(*output);
    options.on_trained = [&](const Trained& trained) { save_cascade(trained.cascade, *output); };
  }
  return train(options);
}

nb::dict fields_of(const Trained& trained) {
  const TrainSummary& summary = trained.summary;
  nb::dict opencv, fields;
  opencv["scaleFactor"] = 1.1;
  opencv["minNeighbors"] = summary.opencv.min_neighbors;
  opencv["minSize"] = summary.opencv.min_size;
  fields["opencv_arguments"] = opencv;
  fields["objects"] = summary.objects;
  fields["seconds"] = summary.seconds;
  fields["stop_reason"] = to_text(summary.stop_reason);
  fields["stopped_early"] = summary.stopped_early;
  fields["resumed_stages"] = summary.resumed_stages;
  fields["advice"] = to_texts(summary.advice);
  fields["validation"] = summary.validation ? nb::object(to_fields(*summary.validation)) : nb::none();
  fields["text"] = to_text(describe(trained));
  return fields;
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::enum_<FeatureSet>(module, "FeatureSet")
      .value("haar", FeatureSet::haar)
      .value("tilted", FeatureSet::tilted)
      .value("lbp", FeatureSet::lbp);
  nb::enum_<Effort>(module, "Effort")
      .value("fast", Effort::fast)
      .value("normal", Effort::normal)
      .value("best", Effort::best);
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init<>())
      .def_rw("window", &TrainOptions::window)
      .def_rw("features", &TrainOptions::features)
      .def_rw("effort", &TrainOptions::effort)
      .def_rw("mirror", &TrainOptions::mirror)
      .def_rw("depth", &TrainOptions::depth)
      .def_rw("augment", &TrainOptions::augmentation)
      .def_rw("stages", &TrainOptions::most_stages)
      .def_rw("refiner", &TrainOptions::refiner)
      .def_rw("min_score", &TrainOptions::min_score)
      .def_rw("seed", &TrainOptions::seed)
      .def_rw("threads", &TrainOptions::threads)
      .def_rw("memory", &TrainOptions::memory)
      .def_rw("checkpoint", &TrainOptions::checkpoint)
      .def("validate", &TrainOptions::validate);
  nb::class_<Trained>(module, "Trained")
      .def("detector", [](const Trained& self) { return Detector(self.cascade); })
      .def("fields", fields_of)
      .def("report", [](const Trained& self, const fs::path& title, int threads) {
        return to_bytes(without_gil([&] { return training_report(self, self.data, {title, threads}); }));
      });

  using Output = const std::optional<fs::path>&;
  module.def(
      "train_on_files",
      [](const TrainOptions& options, const nb::object& listener, Output output, const fs::path& data,
         const fs::path& label, const std::vector<fs::path>& backgrounds,
         const std::vector<fs::path>& outputs) {
        return run(options, listener, output, [&](const TrainOptions& all) {
          return train(TrainingFiles{data, label, backgrounds, outputs}, all);
        });
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def(
      "train_on_dataset",
      [](const TrainOptions& options, const nb::object& listener, Output output, const Dataset& dataset) {
        Trained trained =
            run(options, listener, output, [&](const TrainOptions& all) { return train(dataset, all); });
        trained.data = dataset;
        return trained;
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "train_on_picture",
      [](const TrainOptions& options, const nb::object& listener, Output output, const Dataset& backgrounds,
         const Pixels& picture, const std::optional<Pixels>& alpha) {
        Trained trained = run(options, listener, output, [&](const TrainOptions& all) {
          return train_on_picture(copy_as_gray(view_of(picture)),
                                  alpha ? copy_as_gray(view_of(*alpha)) : GrayImage(),
                                  load_scenes(backgrounds, SceneSize::for_training, all.threads), all);
        });
        trained.data = backgrounds;
        return trained;
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace haarrier::python

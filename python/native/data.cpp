#include "bindings.h"
#include "haarrier/annotations.h"
#include "haarrier/image_file.h"
#include "io/file.h"
#include "report/outputs.h"

namespace haarrier::python {
namespace {

// A list of (path or pixels, [(box, label, ignore, score)], is_background).
nb::list to_list(const Annotations& annotations) {
  nb::list images;
  for (const LabelledImage& image : annotations.images) {
    nb::list objects;
    for (const LabelledBox& object : image.objects)
      objects.append(nb::make_tuple(object.box, to_text(object.label), object.ignore, object.score));
    images.append(nb::make_tuple(image.pixels ? to_array(*image.pixels) : to_text(image.path.native()),
                                 objects, image.is_background));
  }
  return images;
}

// Returns the image's size.
Size add_image(Annotations& annotations, const fs::path& name, const std::optional<Pixels>& pixels,
               const nb::list& objects, bool is_background) {
  LabelledImage image{.path = name, .is_background = is_background};
  if (pixels) image.pixels = std::make_shared<GrayImage>(copy_as_gray(view_of(*pixels)));
  image.size = pixels ? image.pixels->size() : read_image_size(name);
  for (const nb::handle object : objects) {
    image.objects.push_back({nb::cast<Box>(object[0]), nb::cast<fs::path>(object[1]),
                             nb::cast<bool>(object[2]), nb::cast<std::optional<double>>(object[3])});
  }
  return annotations.images.emplace_back(std::move(image)).size;
}

void add_backgrounds(Dataset& dataset, const std::vector<const Dataset*>& backgrounds) {
  // A folder of backgrounds often holds the annotated images too.
  InputGuard annotated;
  for (const AnnotatedImage& image : dataset.images) {
    if (!image.pixels) annotated.add(image.path);
  }
  for (const Dataset* part : backgrounds) {
    for (const AnnotatedImage& image : part->images) {
      if (image.pixels || !annotated.contains(image.path)) dataset.images.push_back(image);
    }
    dataset.files.insert(dataset.files.end(), part->files.begin(), part->files.end());
  }
}

template <typename Data>
void check_output(const Data& data, const fs::path& output) {
  InputGuard inputs;
  add_inputs(inputs, data);
  inputs.check(output);
}

}  // namespace

void bind_data(nb::module_& module) {
  nb::enum_<Split>(module, "Split")
      .value("train", Split::train)
      .value("test", Split::test)
      .value("all", Split::all);
  nb::enum_<AnnotationFormat>(module, "AnnotationFormat")
      .value("info", AnnotationFormat::info)
      .value("voc", AnnotationFormat::voc)
      .value("coco", AnnotationFormat::coco)
      .value("yolo", AnnotationFormat::yolo)
      .value("csv", AnnotationFormat::csv);
  nb::class_<DatasetOptions>(module, "DatasetOptions")
      .def(
          "__init__",
          [](DatasetOptions* self, const fs::path& label, Split split, std::optional<Size> window) {
            new (self) DatasetOptions{label, window, split};
          },
          nb::arg(), nb::arg(), nb::arg().none());

  nb::class_<Dataset>(module, "Dataset")
      .def(nb::init<>())
      .def_prop_ro("notes", [](const Dataset& self) { return to_texts(self.notes); })
      .def("name_of", [](const Dataset& self, size_t i) { return to_text(self.images.at(i).path.native()); })
      .def("add_backgrounds", add_backgrounds, ReleasesGil())
      .def("check_output", check_output<Dataset>, ReleasesGil());
  nb::class_<Annotations>(module, "Annotations")
      .def(nb::init<>())
      .def_prop_ro("notes", [](const Annotations& self) { return to_texts(self.notes); })
      .def("to_list", to_list)
      .def("add", add_image, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("choose_label",
           [](const Annotations& self, const fs::path& label) { return choose_label(self, label); })
      .def("check_output", check_output<Annotations>, ReleasesGil())
      .def("write", [](const Annotations& self, const fs::path& path, AnnotationFormat format) {
        return to_texts(without_gil([&] { return write_annotations(self, path, format); }));
      });

  module.def("read_dataset", read_dataset, ReleasesGil());
  module.def("read_backgrounds", read_backgrounds, ReleasesGil());
  module.def("read_annotations", read_annotations, ReleasesGil());
  module.def("examine_annotations", examine_annotations, ReleasesGil());
  module.def("is_dataset", is_dataset, ReleasesGil());
  module.def("check_writable", check_writable);
  module.def("check_outputs_differ",
             [](const std::vector<fs::path>& outputs) { check_outputs_differ(outputs); });
  module.def("write_file", [](const fs::path& path, const nb::bytes& bytes) {
    write_file(path, {bytes.c_str(), bytes.size()});
  });
}

}  // namespace haarrier::python

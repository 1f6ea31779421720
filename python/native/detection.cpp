#include "bindings.h"
#include "haarrier/batch.h"
#include "haarrier/draw.h"
#include "report/detections.h"

namespace haarrier::python {
namespace {

nb::tuple to_row(const Detection& found, int number, const nb::handle& children) {
  return nb::make_tuple(found.box, found.score, found.neighbors, found.angle, number, children);
}

Detection detection_of(const nb::handle& row) {
  return {.box = nb::cast<Rect>(row[0]),
          .score = nb::cast<double>(row[1]),
          .neighbors = nb::cast<int>(row[2]),
          .angle = nb::cast<double>(row[3])};
}

std::vector<DetectedObject> objects_of(const nb::list& rows) {
  std::vector<DetectedObject> objects;
  for (const nb::handle row : rows) {
    objects.push_back({detection_of(row), nb::cast<int>(row[4])});
    for (const nb::handle part : row[5])
      objects.back().children.push_back({detection_of(part), nb::cast<int>(part[4])});
  }
  return objects;
}

template <typename Value>
void bind_option(nb::class_<Search>& type, const char* name, Value DetectOptions::*member) {
  type.def_prop_rw(
      name, [member](const Search& self) { return self.options.*member; },
      [member](Search& self, Value value) { self.options.*member = value; });
}

nb::list find_in_files(const Search& search, const std::vector<fs::path>& paths) {
  nb::list outcomes;
  for (const FileResult& result : without_gil([&] { return detect_files(search, paths); })) {
    outcomes.append(nb::make_tuple(result.size, to_rows(result.objects),
                                   result.error ? to_exception(*result.error) : nb::none()));
  }
  return outcomes;
}

void bind_search(nb::module_& module) {
  nb::enum_<Grouping>(module, "Grouping").value("score", Grouping::score).value("opencv", Grouping::opencv);
  nb::class_<Search> search(module, "Search");
  search.def("__init__", [](Search* self, const Detector& detector) { new (self) Search{{detector}}; })
      .def("set_mask",
           [](Search& self, const Pixels& pixels) {
             self.mask = std::make_shared<GrayImage>(copy_as_gray(view_of(pixels)));
             self.options.mask = *self.mask;
           })
      .def("add_part",
           [](Search& self, const Detector& detector) {
             self.inside.push_back({"", detector});
           })
      .def("validate", [](const Search& self) { self.options.validate(); })
      .def("find",
           [](const Search& self, const Pixels& pixels) {
             return to_rows(without_gil([&] {
               GrayImage copy;
               return self.find(gray_view_of(pixels, copy));
             }));
           })
      .def("find_in_files", find_in_files);
  bind_option(search, "scale_factor", &DetectOptions::scale_factor);
  bind_option(search, "min_size", &DetectOptions::min_size);
  bind_option(search, "max_size", &DetectOptions::max_size);
  bind_option(search, "group", &DetectOptions::grouping);
  bind_option(search, "min_neighbors", &DetectOptions::min_neighbors);
  bind_option(search, "min_score", &DetectOptions::min_score);
  bind_option(search, "region", &DetectOptions::region);
  bind_option(search, "rotate", &DetectOptions::rotate);
  bind_option(search, "largest", &DetectOptions::largest_only);
  bind_option(search, "threads", &DetectOptions::threads);
}

void bind_output(nb::module_& module) {
  nb::enum_<DetectionFormat>(module, "DetectionFormat")
      .value("text", DetectionFormat::text)
      .value("jsonl", DetectionFormat::jsonl)
      .value("csv", DetectionFormat::csv)
      .value("info", DetectionFormat::info);
  nb::class_<DetectionStyle>(module, "Style")
      .def("__init__",
           [](DetectionStyle* self, DetectionFormat format, bool with_angle, bool with_ids,
              const std::vector<fs::path>& parts) {
             new (self) DetectionStyle{
                 format, with_angle, /*with_frames=*/true, with_ids, {parts.begin(), parts.end()}};
           })
      .def("header", [](const DetectionStyle& self) { return to_bytes(format_header(self)); })
      .def(
          "lines",
          [](const DetectionStyle& self, const fs::path& name, Size size, std::optional<int64_t> frame,
             double time, const nb::list& rows) {
            return to_bytes(format_detections(self, {name, size, frame, time}, objects_of(rows)));
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("draw", [](const Pixels& pixels, const nb::list& rows) {
    const std::vector<DetectedObject> objects = objects_of(rows);
    return to_bgr_array(without_gil([&] {
      RgbImage picture = copy_as_rgb(view_of(pixels));
      draw_objects(picture, objects);
      return picture;
    }));
  });
}

}  // namespace

nb::list to_rows(std::span<const DetectedObject> objects) {
  nb::list rows;
  for (const DetectedObject& object : objects) {
    nb::list children;
    for (const Part& part : object.children) children.append(to_row(part, part.model, nb::list()));
    rows.append(to_row(object, object.id, children));
  }
  return rows;
}

void bind_detection(nb::module_& module) {
  bind_search(module);
  bind_output(module);
}

}  // namespace haarrier::python

#include "haarrier/opencv.h"

#include "bindings.h"

namespace haarrier::python {
namespace {

// The arrays that cv2 returns: boxes, counts and weights, or nothing at all.
nb::tuple to_arrays(std::span<const Detection> found) {
  if (found.empty()) return nb::tuple();
  std::vector<int32_t> boxes, counts;
  std::vector<double> weights;
  for (const Detection& detection : found) {
    const Rect& box = detection.box;
    boxes.insert(boxes.end(), {box.x, box.y, box.width, box.height});
    counts.push_back(detection.neighbors);
    weights.push_back(detection.weight);
  }
  return nb::make_tuple(to_array(std::move(boxes), {found.size(), 4}),
                        to_array(std::move(counts), {found.size()}),
                        to_array(std::move(weights), {found.size()}));
}

nb::tuple detect_like_opencv(const Detector& detector, const Pixels& pixels, double scale_factor,
                             int min_neighbors, Size min_size, Size max_size, int threads) {
  return to_arrays(without_gil([&] {
    GrayImage copy;
    return detector.detect(gray_view_of(pixels, copy), {.scale_factor = scale_factor,
                                                        .min_size = min_size,
                                                        .max_size = max_size,
                                                        .grouping = Grouping::opencv,
                                                        .min_neighbors = min_neighbors,
                                                        .threads = threads});
  }));
}

using BoxTable = nb::ndarray<const int32_t, nb::shape<-1, 4>, nb::device::cpu>;

nb::tuple group_like_cv2(const std::vector<Rect>& boxes, int min_neighbors, double tolerance) {
  return to_arrays(without_gil([&] { return group_rectangles(boxes, min_neighbors, tolerance); }));
}

}  // namespace

void bind_opencv(nb::module_& module) {
  module.def("detect_like_opencv", detect_like_opencv);
  // Both take whole numbers only.
  module.def(
      "group_rectangles",
      [](const BoxTable& table, int min_neighbors, double tolerance) {
        std::vector<Rect> boxes(table.shape(0));
        for (size_t i = 0; i < boxes.size(); ++i)
          boxes[i] = {table(i, 0), table(i, 1), table(i, 2), table(i, 3)};
        return group_like_cv2(boxes, min_neighbors, tolerance);
      },
      nb::arg().noconvert(), nb::arg(), nb::arg());
  module.def("group_rectangles", group_like_cv2, nb::arg().noconvert(), nb::arg(), nb::arg());
  module.def("equalize_histogram", [](const Pixels& pixels) {
    return to_array(without_gil([&] {
      GrayImage copy;
      return equalize_histogram(gray_view_of(pixels, copy));
    }));
  });
}

}  // namespace haarrier::python

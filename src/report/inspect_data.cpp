#include <fmt/format.h>

#include <map>

#include "base/check_all.h"
#include "haarrier/inspect.h"
#include "io/listed_image.h"
#include "io/text.h"
#include "report/data_views.h"

namespace haarrier {
namespace {

Spread spread_of(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  return {values.front(), values[values.size() / 2], values.back()};
}

double shape_of(const Box& box) { return box.width / box.height; }

bool counts(const LabelledBox& object) { return !object.ignore && !object.box.empty(); }

std::string place_of(const LabelledImage& image) {
  return image.origin.empty() ? image.path.string() : image.origin;
}

Problem about_box(const LabelledImage& image, const Box& box, std::string_view fault, std::string fix) {
  return {place_of(image),
          fmt::format("the box {:.0f} {:.0f} {:.0f} {:.0f} in {} {}", box.x, box.y, box.width, box.height,
                      image.path.filename().string(), fault),
          std::move(fix)};
}

void measure(const Annotations& annotations, DataSummary& data) {
  std::vector<double> image_widths, image_heights, widths, heights, shapes;
  for (const LabelledImage& image : annotations.images) {
    image_widths.push_back(image.size.width);
    image_heights.push_back(image.size.height);
    data.empty_images += image.objects.empty();
    for (const LabelledBox& object : image.objects) {
      ++(object.ignore ? data.ignored : data.boxes);
      if (!counts(object)) continue;
      widths.push_back(object.box.width);
      heights.push_back(object.box.height);
      shapes.push_back(shape_of(object.box));
    }
  }
  data.image_width = spread_of(std::move(image_widths));
  data.image_height = spread_of(std::move(image_heights));
  data.box_width = spread_of(std::move(widths));
  data.box_height = spread_of(std::move(heights));
  data.box_shape = spread_of(std::move(shapes));
}

void check_labels(std::span<const LabelCount> labels, std::vector<Problem>& warnings) {
  std::map<std::string, std::string_view> seen;
  for (const LabelCount& count : labels) {
    const auto [first, is_new] = seen.emplace(lower_case(trim(count.label)), count.label);
    if (is_new) continue;
    warnings.push_back({"", fmt::format(R"("{}" and "{}" are separate labels)", first->second, count.label),
                        "if they mean the same, spell them the same"});
  }
}

std::map<std::string_view, double> usual_shapes(const Annotations& annotations) {
  std::map<std::string_view, std::vector<double>> shapes;
  for (const LabelledImage& image : annotations.images) {
    for (const LabelledBox& object : image.objects) {
      if (counts(object)) shapes[object.label].push_back(shape_of(object.box));
    }
  }
  std::map<std::string_view, double> usual;
  for (auto& [label, values] : shapes) usual[label] = spread_of(std::move(values)).median;
  return usual;
}

void check_box(const LabelledImage& image, const Box& box, double usual_shape,
               std::vector<Problem>& warnings) {
  constexpr double kLeastSide = 10;
  constexpr double kOddShape = 3;
  const double stretch = shape_of(box) / usual_shape;
  if (intersect(box, to_box({0, 0, image.size.width, image.size.height})).area() < box.area() / 2) {
    warnings.push_back(about_box(image, box, "lies mostly outside the image",
                                 "check that the image was not resized or turned after it was annotated"));
  } else if (std::max(box.width, box.height) < kLeastSide) {
    warnings.push_back(about_box(image, box, "is too small to show an object",
                                 "if it is a stray click, delete it; otherwise mark it to be ignored"));
  } else if (stretch > kOddShape || stretch < 1 / kOddShape) {
    warnings.push_back(about_box(
        image, box, fmt::format("is much {} than the others of its kind", stretch > 1 ? "wider" : "narrower"),
        "a cascade finds boxes of one shape: redraw it, or mark it to be ignored"));
  }
}

void check_boxes(const Annotations& annotations, std::vector<Problem>& warnings) {
  constexpr double kSameBox = 0.9;
  const auto shapes = usual_shapes(annotations);
  for (const LabelledImage& image : annotations.images) {
    std::vector<LabelledBox> objects;
    std::ranges::copy_if(image.objects, std::back_inserter(objects), counts);
    std::ranges::stable_sort(objects, {}, [](const LabelledBox& object) { return object.box.x; });
    for (auto object = objects.begin(); object != objects.end(); ++object) {
      const Box& box = object->box;
      check_box(image, box, shapes.at(object->label), warnings);
      for (auto other = object + 1;
           other != objects.end() && other->box.x - box.x <= (1 - kSameBox) * box.width; ++other) {
        if (other->label != object->label || iou(box, other->box) < kSameBox) continue;
        warnings.push_back(about_box(image, box, "is there twice", "delete one, or it will count as a miss"));
        break;
      }
    }
  }
}

bool is_blank(GrayView image, const Box& box) {
  const Rect rect = intersect(to_rect(intersect(box, to_box(image.bounds()))), image.bounds());
  if (rect.area() < 2) return false;
  const uint8_t first = image.row(rect.y)[rect.x];
  for (int y = rect.y; y < rect.bottom(); ++y) {
    const std::span row(image.row(y) + rect.x, rect.width);
    if (std::ranges::any_of(row, [&](int gray) { return std::abs(gray - first) > 1; })) return false;
  }
  return true;
}

void check_pixels(std::span<const LabelledImage> images, const InspectOptions& options, DataSummary& data) {
  std::vector<std::optional<size_t>> hashes(images.size());
  std::vector<std::vector<Problem>> blanks(images.size());
  try {
    parallel_check_all(images.size(), options.threads, [&](size_t i) {
      if (options.on_image) options.on_image();
      const GrayImage gray = read_listed_gray(source_of(images[i]), GrayDecoding::fast);
      hashes[i] = std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(gray.pixels.data()), gray.pixels.size()});
      for (const LabelledBox& object : images[i].objects) {
        if (counts(object) && is_blank(gray, object.box))
          blanks[i].push_back(about_box(images[i], object.box, "is all one grey", "move it, or delete it"));
      }
    });
  } catch (const Error& error) {
    data.problems.insert(data.problems.end(), error.problems().begin(), error.problems().end());
  }
  std::map<size_t, const LabelledImage*> seen;
  for (size_t i = 0; i < images.size(); ++i) {
    data.warnings.insert(data.warnings.end(), blanks[i].begin(), blanks[i].end());
    const std::optional<size_t>& hash = hashes[i];
    if (!hash) continue;
    const auto [first, is_new] = seen.emplace(*hash, &images[i]);
    if (is_new) continue;
    data.warnings.push_back({place_of(images[i]),
                             fmt::format("{} is the same picture as {}", images[i].path.filename().string(),
                                         first->second->path.string()),
                             "keep one: a copy teaches nothing, and flatters a test"});
  }
}

}  // namespace

DataSummary inspect(const Annotations& annotations, const InspectOptions& options) {
  const Annotations named = with_samples_named(annotations);
  DataSummary data{.format = annotations.format,
                   .images = annotations.images.size(),
                   .unannotated = annotations.unannotated.size(),
                   .labels = count_labels(annotations),
                   .notes = annotations.notes,
                   .problems = annotations.problems};
  measure(annotations, data);
  check_labels(data.labels, data.warnings);
  check_boxes(named, data.warnings);
  if (options.decode) check_pixels(named.images, options, data);
  return data;
}

DataSummary inspect(const Dataset& dataset, const InspectOptions& options) {
  return inspect(as_annotations(dataset), options);
}

}  // namespace haarrier

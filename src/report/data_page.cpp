#include "haarrier/report.h"
#include "io/text.h"
#include "report/chart.h"
#include "report/data_views.h"
#include "report/gallery.h"
#include "report/page.h"

namespace haarrier {
namespace {

struct Object {
  const LabelledImage* image;
  const LabelledBox* labelled;

  const Box& box() const { return labelled->box; }
  double size() const { return std::sqrt(box().area()); }
  double shape() const { return box().width / box().height; }
};

std::vector<Object> objects_in(const Annotations& data) {
  std::vector<Object> objects;
  for (const LabelledImage& image : data.images) {
    for (const LabelledBox& object : image.objects) {
      if (!object.ignore && !object.box.empty()) objects.push_back({&image, &object});
    }
  }
  return objects;
}

Html contact_sheets(std::span<const Object> objects, std::span<const LabelCount> labels, int threads) {
  constexpr size_t kMostLabels = 12;
  const size_t shown = std::min(labels.size(), kMostLabels);
  Html sheets;
  for (const LabelCount& count : labels.first(shown)) {
    std::vector<Object> labelled;
    std::ranges::copy_if(objects, std::back_inserter(labelled),
                         [&](const Object& object) { return object.labelled->label == count.label; });
    std::vector<Snapshot> snapshots;
    for (const Object& object : spaced_out(labelled, shown == 1 ? 84 : shown <= 4 ? 28 : 14))
      snapshots.push_back({source_of(*object.image), object.box()});
    if (snapshots.empty()) continue;
    if (!count.label.empty())
      sheets += html("<h3>{} <small>{} of {}</small></h3>", count.label, snapshots.size(), count.boxes);
    sheets += gallery(snapshots, GalleryKind::sheet, threads);
  }
  return sheets;
}

Html histograms(std::span<const Object> objects) {
  std::vector<double> sizes;
  std::vector<double> shapes;
  for (const Object& object : objects) {
    sizes.push_back(object.size());
    shapes.push_back(object.shape());
  }
  return columns(histogram("Boxes by size", "Pixels: the side of a square as large", sizes) +
                 histogram("Boxes by shape", "Width / height", shapes));
}

Html extremes(std::span<const Object> objects, int threads) {
  std::vector<Snapshot> snapshots;
  const auto add = [&](const auto& measure, std::string_view low, std::string_view high) {
    const Object least = std::ranges::min(objects, {}, measure);
    const Object most = std::ranges::max(objects, {}, measure);
    if (std::invoke(measure, least) == std::invoke(measure, most)) return;
    for (const auto& [object, word] : {std::pair(least, low), std::pair(most, high)}) {
      const Box& box = object.box();
      snapshots.push_back({source_of(*object.image),
                           box,
                           fmt::format("{}: {:.0f}x{:.0f}", word, box.width, box.height),
                           {{box, Ink::annotated}}});
    }
  };
  if (objects.empty()) return {};
  add(&Object::size, "Smallest", "Largest");
  add(&Object::shape, "Narrowest", "Widest");
  return gallery(snapshots, GalleryKind::close_ups, threads);
}

// Crops are on the contact sheet already.
bool is_crop(const LabelledImage& image) {
  return image.objects.size() == 1 &&
         image.objects[0].box == to_box({0, 0, image.size.width, image.size.height});
}

Html some_images(const Annotations& data, int threads) {
  std::vector<const LabelledImage*> photos;
  for (const LabelledImage& image : data.images) {
    if (!is_crop(image)) photos.push_back(&image);
  }
  std::vector<Snapshot> snapshots;
  for (const LabelledImage* image : spaced_out(photos, 12)) {
    snapshots.push_back({source_of(*image), {}, counted(image->objects.size(), "box", "boxes")});
    for (const LabelledBox& object : image->objects)
      snapshots.back().marks.push_back({object.box, object.ignore ? Ink::ignored : Ink::annotated});
  }
  return gallery(snapshots, GalleryKind::wholes, threads);
}

}  // namespace

std::string data_report(const Annotations& data, const DataSummary& summary, const ReportOptions& options) {
  const Annotations named = with_samples_named(data);
  const std::vector<Object> objects = objects_in(named);
  return page(
      "Data set", options.title,
      columns(fact_list(facts_of(summary)) + table(label_table(summary))) +
          problems_section(summary.problems, summary.warnings) +
          section("Notes", "What the reader assumed.", bullets(spaced_out(summary.notes, 50))) +
          section("Contact sheet",
                  "Boxes from all through the set, in grey as a cascade sees them. The more alike they "
                  "are framed, the better the model.",
                  contact_sheets(objects, summary.labels, options.threads)) +
          section("Sizes and shapes", "A cascade finds objects of any size, but of one shape.",
                  histograms(objects) + extremes(objects, options.threads)) +
          section("Images", "Every object should have a box. Dashed ones are ignored.",
                  some_images(named, options.threads)));
}

std::string data_report(const Dataset& data, const DataSummary& summary, const ReportOptions& options) {
  return data_report(as_annotations(data), summary, options);
}

}  // namespace haarrier

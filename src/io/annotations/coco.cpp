#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

#include "base/parallel.h"
#include "io/annotations/parsers.h"
#include "io/annotations/shapes.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

// Spreadsheets and data frames turn the id 7 into 7.0.
std::string_view id_of(Json value) {
  const std::string_view id = value.word();
  return id.ends_with(".0") ? id.substr(0, id.size() - 2) : id;
}

/// Each image's number by its id. Most ids are small numbers, for which a table is several times quicker.
class ImageIds {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t find(std::string_view id) const {
    if (const size_t number = as_small_number(id); number != kNone)
      return number < by_number_.size() ? by_number_[number] : kNone;
    const auto found = by_text_.find(id);
    return found == by_text_.end() ? kNone : found->second;
  }

  void add(std::string_view id, uint32_t image) {
    const size_t number = as_small_number(id);
    if (number != kNone && number >= by_number_.size()) by_number_.resize(number + 1, kNone);
    (number == kNone ? by_text_[id] : by_number_[number]) = image;
  }

 private:
  static uint32_t as_small_number(std::string_view id) {
    uint32_t number = kNone;
    return id.size() <= 6 && std::from_chars(id.begin(), id.end(), number).ptr == id.end() ? number : kNone;
  }

  std::vector<uint32_t> by_number_;
  std::unordered_map<std::string_view, uint32_t> by_text_;
};

/// Takes a root that was parsed down to its records, and parses each of those on its own.
class CocoReader {
 public:
  CocoReader(const fs::path& path, Json root) : list_{path} {
    for (const Json record : root["categories"]) {
      const JsonText category(record.source());
      labels_[id_of(category.root()["id"])] = category.root()["name"].text();
    }
    list_.entries.reserve(root["images"].size());
    for (const Json record : root["images"]) add_image(JsonText(record.source()).root());
    for (const Json record : root["annotations"]) annotations_.push_back(record.source());
  }

  ListFile read() && {
    constexpr size_t kBatchSize = 4096;
    std::vector<Batch> batches((annotations_.size() + kBatchSize - 1) / kBatchSize);
    parallel_for(batches.size(), 0, [&](size_t b) {
      const size_t end = std::min((b + 1) * kBatchSize, annotations_.size());
      batches[b].objects.reserve(end - b * kBatchSize);
      for (size_t i = b * kBatchSize; i < end; ++i)
        add_annotation(JsonText(annotations_[i], "", 2).root(), batches[b]);
    });

    std::vector<size_t> counts(list_.entries.size());
    for (const Batch& batch : batches) {
      for (const Object& object : batch.objects) ++counts[object.image];
    }
    for (size_t i = 0; i < counts.size(); ++i) list_.entries[i].objects.reserve(counts[i]);
    for (Batch& batch : batches) {
      for (const Object& o : batch.objects)
        list_.entries[o.image].objects.push_back({o.box, std::string(o.label), o.ignore, o.score});
      for (auto& [image, problem] : batch.problems)
        (image < counts.size() ? list_.entries[image] : list_.entries.emplace_back())
            .problems.push_back(std::move(problem));
    }
    return std::move(list_);
  }

 private:
  struct Object {
    Box box;
    std::string_view label;
    std::optional<double> score;
    uint32_t image = 0;
    bool ignore = false;
  };

  struct Batch {
    std::vector<Object> objects;
    std::vector<std::pair<size_t, Problem>> problems;  ///< With their images' numbers.
    std::vector<double> numbers;
  };

  void add_image(Json image) {
    ListEntry entry = named_entry(list_.path, image[image["file_name"] ? "file_name" : "coco_url"].text());
    entry.stated = stated_size(image["width"].word(), image["height"].word());
    const std::string_view id = id_of(image["id"]);
    if (const uint32_t first = images_.find(id); first == ImageIds::kNone) {
      images_.add(id, list_.entries.size());
    } else if (list_.entries[first].name != entry.name) {
      entry.problems.push_back(
          {entry.origin,
           fmt::format("has the id \"{}\", and so has {}", excerpt(id), list_.entries[first].name),
           "give each image an id of its own"});
    }
    list_.entries.push_back(std::move(entry));
  }

  void add_annotation(Json annotation, Batch& batch) const {
    const std::string_view id = id_of(annotation["image_id"]);
    const uint32_t image = images_.find(id);
    const auto refuse = [&](std::string_view cause, const char* fix) {
      batch.problems.emplace_back(
          image, Problem{image != ImageIds::kNone ? list_.entries[image].origin : list_.path.native(),
                         fmt::format("annotation {} {}", excerpt(annotation["id"].word()), cause), fix});
    };
    if (image == ImageIds::kNone) {
      return refuse(fmt::format(R"(belongs to image "{}", which is not among "images")", excerpt(id)),
                    "add the image, or remove the annotation");
    }
    std::vector<double>& n = batch.numbers;
    n.clear();
    const bool is_readable = annotation["bbox"].append_numbers(n);
    const bool has_bbox = is_readable && n.size() == 4;
    if (!has_bbox && !(n.empty() && annotation["segmentation"].append_numbers(n) && n.size() >= 6)) {
      return refuse(
          is_readable && n.size() == 2 ? "has a point in place of a box" : "has no \"bbox\" of four numbers",
          "a bbox is [x, y, width, height]");
    }
    const std::string_view category = id_of(annotation["category_id"]);
    const auto label = labels_.find(category);
    if (label == labels_.end() && !labels_.empty()) {
      return refuse(
          fmt::format(R"(has the category "{}", which is not among "categories")", excerpt(category)),
          "add the category, or correct the category_id");
    }
    const Json score = annotation["score"];
    batch.objects.push_back({has_bbox ? Box{n[0], n[1], n[2], n[3]} : box_around(n),
                             label == labels_.end() ? category : label->second,
                             score ? parse_decimal(score.word()) : std::nullopt, image,
                             is_yes(annotation["iscrowd"].word()) || is_yes(annotation["ignore"].word()) ||
                                 is_yes(annotation["attributes"]["difficult"].word())});
  }

  ListFile list_;
  std::unordered_map<std::string_view, std::string> labels_;
  ImageIds images_;
  std::vector<std::string_view> annotations_;
};

}  // namespace

ListFile parse_coco(const fs::path& path, std::string_view text) {
  const JsonText json(text, path.native(), /*levels=*/2);
  if (!json.root()["images"] || !json.root()["annotations"]) {
    throw Error(path, R"(looks like COCO, but lacks "images" or "annotations")",
                "give the file that has both, such as instances_train.json");
  }
  return CocoReader(path, json.root()).read();
}

}  // namespace haarrier

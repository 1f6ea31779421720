#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/annotate/image_namer.h"
#include "cli/annotate/records.h"
#include "io/annotations/writers.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// An id may be written as 7, 7.0 or "7".
std::string id_text(const Json& id) {
  const std::string text = id.is_string() ? id.get<std::string>() : id.dump();
  return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

struct Record {
  std::string text;
  bool is_present = true;             ///< A removed one is kept, so that undo brings all of it back.
  std::optional<LabelledBox> object;  ///< For an annotation, unless the reader passed it over.
};

/// One of the file's three lists.
class Table {
 public:
  size_t add(const Json& record) {
    constexpr double kLargestExact = 1LL << 53;
    const double id = parse_decimal(id_text(record.value("id", Json()))).value_or(0);
    if (id > last_id_ && id < kLargestExact) last_id_ = static_cast<int64_t>(id);
    records_.push_back({record.dump()});
    return records_.size() - 1;
  }

  size_t add_with_new_id(Json record) {
    record["id"] = last_id_ + 1;
    return add(record);
  }

  Record& operator[](size_t row) { return records_[row]; }
  Json id(size_t row) const { return Json::parse(records_[row].text)["id"]; }

  bool has_label(const std::string& label) const {
    return std::ranges::any_of(records_, [&](const Record& one) {
      return one.is_present && one.object && one.object->label == label;
    });
  }

  void append_to(std::string& text) const {
    const char* lead = "\n";
    text += '[';
    for (const Record& record : records_) {
      if (record.is_present) text.append(std::exchange(lead, ",\n")).append(record.text);
    }
    text += "\n]";
  }

 private:
  std::vector<Record> records_;
  int64_t last_id_ = 0;
};

/// What the reader made of `parsed`, whose label it may have tidied.
std::optional<LabelledBox> as_read(LabelledBox parsed, const std::vector<LabelledBox>& objects) {
  parsed.score.reset();
  auto found = std::ranges::find(objects, parsed);
  if (found == objects.end()) found = std::ranges::find(objects, parsed.box, &LabelledBox::box);
  return found == objects.end() ? std::nullopt : std::optional(*found);
}

class CocoRecords : public Records {
 public:
  CocoRecords(std::string_view text, const ListFile& list, const ImagesByPath& images) : namer_(list) {
    Json root = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!root.is_object()) throw CannotEdit(list.path, "it is not strictly JSON");
    if (root["categories"].empty() && !root["annotations"].empty())
      throw CannotEdit(list.path, "it names no categories");
    for (const Json& category : root["categories"])
      category_rows_.emplace(id_text(category.value("name", Json(""))), categories_.add(category));
    tie_to_images(root, list, images);
    for (const auto& [key, value] : root.items()) parts_.emplace_back(key, table(key) ? "" : value.dump());
  }

  void put(const LabelledImage& image) override {
    Rows& rows = rows_[image.path];
    const std::string name = rows.images.empty() ? namer_.name(image.path) : "";
    const Json written = Json::parse(coco_text({&image, 1}, {&name, 1}));
    if (rows.images.empty()) rows.images.push_back(images_.add_with_new_id(written["images"][0]));
    for (const size_t row : rows.images) images_[row].is_present = true;

    std::vector<size_t> dropped;
    for (const size_t row : rows.annotations) {
      Record& record = annotations_[row];
      const bool was_present = record.is_present;
      record.is_present =
          !record.object || (was_present && std::ranges::count(image.objects, record.object) > 0);
      if (was_present && !record.is_present) dropped.push_back(row);
    }
    for (size_t i = 0; i < image.objects.size(); ++i) {
      if (!keep(image.objects[i], rows)) write(image.objects[i], written["annotations"][i], rows, dropped);
    }
    drop_unused_new_labels();
  }

  void remove(const fs::path& image) override {
    for (const size_t row : rows_[image].images) images_[row].is_present = false;
    for (const size_t row : rows_[image].annotations) annotations_[row].is_present = false;
    drop_unused_new_labels();
  }

  std::string text() const override {
    std::string text;
    for (const auto& [key, value] : parts_) {
      text += fmt::format("{}\n{}: {}", text.empty() ? '{' : ',', Json(key).dump(), value);
      if (const Table* records = table(key)) records->append_to(text);
    }
    text += "\n}\n";
    return text;
  }

 private:
  struct Rows {
    std::vector<size_t> images;  ///< A file may list an image twice.
    std::vector<size_t> annotations;
  };

  const Table* table(std::string_view key) const {
    if (key == "images") return &images_;
    if (key == "annotations") return &annotations_;
    return key == "categories" ? &categories_ : nullptr;
  }

  // The reader gives an entry for each image, and an object for each of its annotations, in the file's order.
  void tie_to_images(Json& root, const ListFile& list, const ImagesByPath& images) {
    std::map<std::string, std::pair<const ListEntry*, size_t>> unread;
    for (const Json& image : root["images"]) {
      const size_t row = images_.add(image);
      const ListEntry& entry = list.entries.at(row);
      unread.try_emplace(id_text(image.value("id", Json())), &entry, 0);
      if (!entry.path.empty()) rows_[entry.path].images.push_back(row);
    }
    for (const Json& annotation : root["annotations"]) {
      const size_t row = annotations_.add(annotation);
      auto& [entry, next] = unread.at(id_text(annotation.value("image_id", Json())));
      if (entry->path.empty()) continue;
      annotations_[row].object = as_read(entry->objects.at(next++), images.at(entry->path).objects);
      rows_[entry->path].annotations.push_back(row);
    }
  }

  /// True if a record already says this, or said it before it was removed.
  bool keep(const LabelledBox& object, const Rows& rows) {
    Record* same = nullptr;
    for (const size_t row : rows.annotations) {
      Record& record = annotations_[row];
      if (record.object == object && (!same || record.is_present)) same = &record;
    }
    if (same) same->is_present = true;
    return same != nullptr;
  }

  /// An object that overlaps one just dropped is that one, changed.
  void write(const LabelledBox& object, Json written, Rows& rows, const std::vector<size_t>& dropped) {
    const auto overlap = [&](size_t row) {
      return annotations_[row].is_present ? 0 : iou(annotations_[row].object->box, object.box);
    };
    const auto nearest = std::ranges::max_element(dropped, {}, overlap);
    if (nearest != dropped.end() && overlap(*nearest) > 0)
      return amend(annotations_[*nearest], object, written);
    written["image_id"] = images_.id(rows.images[0]);
    written["category_id"] = category_id(object.label);
    rows.annotations.push_back(annotations_.add_with_new_id(std::move(written)));
    annotations_[rows.annotations.back()].object = object;
  }

  void amend(Record& record, const LabelledBox& object, const Json& written) {
    Json fields = Json::parse(record.text);
    if (object.box != record.object->box) {
      fields["bbox"] = written["bbox"];
      // With an outline, the area is the outline's.
      if (fields.value("segmentation", Json()).empty()) fields["area"] = written["area"];
    }
    if (object.label != record.object->label) fields["category_id"] = category_id(object.label);
    if (object.ignore != record.object->ignore) {
      fields["iscrowd"] = written["iscrowd"];
      if (fields.contains("ignore")) fields["ignore"] = written["iscrowd"];
      if (const Json::json_pointer flag("/attributes/difficult"); fields.contains(flag))
        fields[flag] = object.ignore;
    }
    record = {fields.dump(), true, object};
  }

  Json category_id(const std::string& label) {
    if (!category_rows_.contains(label)) {
      category_rows_[label] = categories_.add_with_new_id({{"id", 0}, {"name", label}});
      new_labels_.push_back(label);
    }
    return categories_.id(category_rows_[label]);
  }

  // Or a mistyped label would stay for ever.
  void drop_unused_new_labels() {
    for (const std::string& label : new_labels_)
      categories_[category_rows_[label]].is_present = annotations_.has_label(label);
  }

  ImageNamer namer_;
  std::vector<std::pair<std::string, std::string>> parts_;  ///< The outermost keys and their values.
  Table images_;
  Table annotations_;
  Table categories_;
  std::map<std::string, Rows> rows_;
  std::map<std::string, size_t> category_rows_;
  std::vector<std::string> new_labels_;
};

}  // namespace

std::unique_ptr<Records> coco_records(std::string_view text, const ListFile& list,
                                      const ImagesByPath& images) {
  return std::make_unique<CocoRecords>(text, list, images);
}

}  // namespace haarrier::cli

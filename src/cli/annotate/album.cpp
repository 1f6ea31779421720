#include "cli/annotate/album.h"

#include <fmt/format.h>

#include <random>

#include "haarrier/image_file.h"

namespace haarrier::cli {

namespace fs = std::filesystem;

std::string Photo::revision() const {
  if (!objects) return "";
  // In no order, as the file need not keep one.
  size_t sum = 0;
  for (const auto& object : *objects) {
    const Box& box = object.box;
    sum += std::hash<std::string>()(
        fmt::format("{} {} {} {} {} {}", box.x, box.y, box.width, box.height, object.ignore, object.label));
  }
  return fmt::format("{:x}", sum);
}

Album::Album(fs::path folder, bool is_recursive, AnnotationFile file)
    : folder_(std::move(folder)), is_recursive_(is_recursive), file_(std::move(file)) {
  scan();
  if (photos_.empty() && outside_ > 0) {
    throw Error(folder_, "its photos are links that lead out of it, and nothing outside it is served",
                "name the folder that holds the photos themselves");
  }
  if (photos_.empty())
    throw Error(folder_, "holds no photo", "name a folder of JPEG, PNG, BMP, PNM, TIFF or WebP files");
}

void Album::scan() {
  PhotoFiles found = find_photos(folder_, is_recursive_);
  outside_ = found.outside;
  if (std::ranges::equal(found.photos, photos_, {}, {}, &Photo::file)) return;
  // A photo that has come back may have an entry in the file.
  if (!photos_.empty()) file_.read();
  cursor_.session = std::to_string(std::random_device()());
  photos_.clear();
  by_key_.clear();
  by_path_.clear();
  for (PhotoFile& file : found.photos) {
    by_key_[file.key] = by_path_[file.path] = photos_.size();
    std::string objection = file_.objection_to(file.name);
    update(photos_.emplace_back(Photo{std::move(file), std::move(objection)}));
  }
}

void Album::update(Photo& photo) {
  const LabelledImage* stored = file_.find(photo.file.path);
  const Objects objects = stored ? Objects(stored->objects) : Objects();
  if (objects == photo.objects) return;
  photo.objects = objects;
  photo.changed_at = ++cursor_.changes;
}

void Album::follow_file() {
  if (!file_.has_changed()) return;
  file_.read();
  for (Photo& photo : photos_) update(photo);
}

Album::News Album::news(const Cursor& known) {
  const std::lock_guard lock(mutex_);
  follow_file();
  if (known.session.empty()) scan();
  News news{cursor_};
  const bool wants_all = known.session != cursor_.session;
  std::ranges::copy_if(photos_, std::back_inserter(news.photos),
                       [&](const Photo& photo) { return wants_all || photo.changed_at > known.changes; });
  return news;
}

std::vector<std::string> Album::notes() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> notes = file_.notes();
  if (outside_ > 0) notes.push_back(fmt::format("links out of the folder are left out: {}", outside_));
  return notes;
}

Photo Album::save(const std::string& key, const std::string& revision, const Objects& objects) {
  const std::lock_guard lock(mutex_);
  if (!by_key_.contains(key))
    throw Error(key, "is no longer in the folder", "put it back, and open a new tab");
  const FileTurn turn(file_.path());
  follow_file();
  Photo& photo = photos_[by_key_[key]];
  if (photo.revision() != revision || photo.objects == objects) return photo;
  const fs::path& path = photo.file.path;
  if (objects) {
    file_.put({.path = path, .size = read_image_size(path), .objects = *objects});
  } else {
    file_.remove(path);
  }
  update(photo);
  return photo;
}

fs::path Album::path_of(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return by_key_.contains(key) ? photos_[by_key_[key]].file.path : "";
}

std::string Album::key_of(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  return by_path_.contains(path) ? photos_[by_path_[path]].file.key : "";
}

Annotations Album::labelled() {
  const std::lock_guard lock(mutex_);
  follow_file();
  Annotations annotations;
  for (const Photo& photo : photos_) {
    if (photo.objects) annotations.images.push_back(*file_.find(photo.file.path));
  }
  return annotations;
}

std::vector<fs::path> Album::unlabelled() {
  const std::lock_guard lock(mutex_);
  std::vector<fs::path> paths;
  for (const Photo& photo : photos_) {
    if (!photo.objects) paths.push_back(photo.file.path);
  }
  return paths;
}

}  // namespace haarrier::cli

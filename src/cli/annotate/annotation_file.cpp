#include "cli/annotate/annotation_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "haarrier/image_file.h"
#include "io/annotations/export.h"
#include "io/annotations/nearby_images.h"
#include "io/annotations/parsers.h"
#include "io/annotations/writers.h"
#include "io/file.h"
#include "io/lists/check_entries.h"
#include "io/lists/image_finder.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

// The reader takes "a.jpg" for a missing "old/a.jpg", as a file from another computer needs. Where the file's
// folders are here, that is another photo.
void forget_namesakes(ListFile& list) {
  const fs::path home = fs::absolute(list.path).parent_path();
  const auto is_at_home = [&](const ListEntry& entry) {
    return is_file(home / entry.name) ||
           (mentions(entry.name, "/") && is_folder(home / folder_of(entry.name)));
  };
  if (std::ranges::none_of(list.entries, is_at_home)) return;
  for (ListEntry& entry : list.entries) {
    if (!mentions(entry.name, "/") || is_absolute_anywhere(entry.name)) continue;
    const std::string named = lower_case(fs::path(entry.name).lexically_normal().parent_path().native());
    if (!lower_case(folder_of(entry.path))
             .ends_with(named.substr(std::min(named.find_first_not_of("./"), named.size()))))
      entry.path.clear();
  }
}

/// Leaves a path only to the entries whose image can be read, and returns those. The others wait in the file
/// for their images to come back.
ListFile find_images(ListFile& list, bool is_coco) {
  if (FolderIndex index; is_coco) {
    find_nearby_images(list, index, {});
  } else {
    find_listed_images(list);
  }
  forget_namesakes(list);
  parallel_for(list.entries.size(), 0, [&](size_t i) {
    std::string& path = list.entries[i].path;
    try {
      if (!path.empty()) read_image_size(path = fs::canonical(path));
    } catch (const std::runtime_error&) {
      path.clear();
    }
  });
  ListFile present{list.path, {}, list.notes};
  std::ranges::copy_if(list.entries, std::back_inserter(present.entries),
                       [](const ListEntry& entry) { return !entry.path.empty(); });
  return present;
}

// The reader works out a file's frame from all of its records, so new ones could change what the old mean.
void refuse_other_frames(const ListFile& list, const ImagesByPath& images) {
  for (const ListEntry& entry : list.entries) {
    if (entry.path.empty()) continue;
    const LabelledImage& image = images.at(entry.path);
    const auto was_moved = [&](const LabelledBox& object) {
      return !object.box.empty() && std::ranges::count(image.objects, object.box, &LabelledBox::box) == 0;
    };
    if ((entry.stated.width > 0 && entry.stated != image.size) ||
        std::ranges::any_of(entry.objects, was_moved))
      throw CannotEdit(list.path, fmt::format("it does not measure {} in its upright pixels", entry.name));
  }
}

}  // namespace

// The folder is locked, because each save puts another file in the file's place. Where it cannot be, as on
// some network drives, only two saves in the same moment can clash.
FileTurn::FileTurn(const fs::path& file)
    : folder_(open(fs::weakly_canonical(fs::absolute(file)).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {
  while (flock(folder_, LOCK_EX) != 0 && errno == EINTR) continue;
}

FileTurn::~FileTurn() { close(folder_); }

AnnotationFile::AnnotationFile(fs::path path, AnnotationFormat format, const Annotations& inherited)
    : path_(std::move(path)), format_(format), first_notes_(inherited.notes) {
  check_writable(path_);
  if (!is_file(path_) && fs::exists(path_)) throw Error(path_, "is no ordinary file", "name a file");
  if (is_file(path_) && !trim(read_file(path_)).empty()) {
    read();
  } else {
    stamp_ = stamp();
    load(plan_export(inherited, path_, format_).files.back().bytes);
  }
}

std::vector<std::string> AnnotationFile::notes() const {
  std::vector<std::string> notes = first_notes_;
  notes.insert(notes.end(), readers_notes_.begin(), readers_notes_.end());
  return notes;
}

const LabelledImage* AnnotationFile::find(const fs::path& image) const {
  const auto found = images_.find(image);
  return found == images_.end() ? nullptr : &found->second;
}

std::string AnnotationFile::objection_to(const std::string& name) const {
  try {
    const LabelledImage image;
    (has_labels() ? coco_text : info_text)({&image, 1}, {&name, 1});
    return "";
  } catch (const Error& error) {
    return error.problems()[0].cause + ": " + error.problems()[0].fix;
  }
}

AnnotationFile::Stamp AnnotationFile::stamp() const {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) return {};
  return {
      {static_cast<int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
}

bool AnnotationFile::has_changed() const {
  const Stamp now = stamp();
  return now && now != stamp_;
}

void AnnotationFile::read() {
  const Stamp before = stamp();
  const bool is_ours = records_ && (!before || before == stamp_);
  load(is_ours ? records_->text() : to_utf8(read_file(path_)));
  stamp_ = before;
}

void AnnotationFile::load(std::string_view text) {
  ListFile list = has_labels() ? parse_coco(path_, text) : parse_info_file(path_, text);
  std::vector<Problem> problems;
  for (const ListEntry& entry : list.entries)
    problems.insert(problems.end(), entry.problems.begin(), entry.problems.end());
  if (!problems.empty()) throw Error(std::move(problems));

  Annotations checked = check_entries(find_images(list, has_labels()));
  if (!checked.problems.empty()) throw Error(std::move(checked.problems));
  ImagesByPath images;
  for (LabelledImage& image : checked.images) {
    for (LabelledBox& object : image.objects) object.score.reset();
    images[image.path] = std::move(image);
  }
  refuse_other_frames(list, images);
  records_ = has_labels() ? coco_records(text, list, images) : info_records(text, list);
  images_ = std::move(images);
  readers_notes_ = std::move(checked.notes);
  if (const size_t absent = std::ranges::count(list.entries, "", &ListEntry::path)) {
    readers_notes_.push_back(fmt::format("{}: the entries of {} are kept as they are", path_.native(),
                                         counted(absent, "missing or damaged photo")));
  }
}

void AnnotationFile::put(const LabelledImage& image) {
  records_->put(image);
  save(image.path);
  images_[image.path] = image;
}

void AnnotationFile::remove(const fs::path& image) {
  records_->remove(image);
  save(image);
  images_.erase(image);
}

void AnnotationFile::save(const fs::path& image) {
  try {
    write_file(path_, records_->text());
    stamp_ = stamp();
  } catch (const Error&) {
    const LabelledImage* before = find(image);
    before ? records_->put(*before) : records_->remove(image);
    throw;
  }
}

}  // namespace haarrier::cli

#include "cli/annotate/image_namer.h"
#include "cli/annotate/records.h"
#include "io/annotations/writers.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

class InfoRecords : public Records {
 public:
  InfoRecords(std::string_view text, const ListFile& list) : path_(list.path) {
    std::map<size_t, std::string> starts;
    for (const ListEntry& entry : list.entries) {
      const size_t line = std::stoul(entry.origin.substr(entry.origin.rfind(':') + 1));
      if (!starts.emplace(line, entry.path).second)
        throw CannotEdit(path_, "it has several images on a line");
    }
    // A record goes on until the next begins.
    std::string image;
    for (const std::string_view line : split_lines(text)) {
      if (const auto start = starts.find(lines_.size() + 1); start != starts.end()) image = start->second;
      if (!trim(line).empty() && !trim(line).starts_with('#')) rows_[image].push_back(lines_.size());
      lines_.push_back(std::string(line) + '\n');
    }
    while (!lines_.empty() && lines_.back() == "\n") lines_.pop_back();
  }

  void put(const LabelledImage& image) override {
    const std::string name = name_from_file(image.path, path_);
    std::string line = info_text({&image, 1}, {&name, 1});
    remove(image.path);
    std::vector<size_t>& rows = rows_[image.path];
    if (rows.empty()) {
      rows.push_back(lines_.size());
      lines_.emplace_back();
    }
    lines_[rows[0]] = std::move(line);
  }

  void remove(const fs::path& image) override {
    for (const size_t row : rows_[image]) lines_[row].clear();
  }

  std::string text() const override {
    std::string text;
    for (const std::string& line : lines_) text += line;
    return text;
  }

 private:
  fs::path path_;
  std::vector<std::string> lines_;
  std::map<std::string, std::vector<size_t>> rows_;  ///< Of each image.
};

}  // namespace

std::unique_ptr<Records> info_records(std::string_view text, const ListFile& list) {
  return std::make_unique<InfoRecords>(text, list);
}

}  // namespace haarrier::cli

#include "haarrier/cascade_file.h"

#include "base/embedded.h"
#include "io/cascade/formats.h"
#include "io/cascade/stock.h"
#include "io/file.h"
#include "io/storage/gzip.h"
#include "io/text.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

Cascade parse(std::string bytes, std::string_view name) {
  const Document document(std::move(bytes), name);
  const Value root = document.first_entry();
  if (root["size"] && root["stages"] && !root["features"]) return read_old_format(root);
  if (root["stages"] || root["stageNum"]) return read_current_format(root);
  if (root["stageParams"] || root["weakClassifiers"]) {
    root.fail("this is one file of a training checkpoint, not a whole cascade",
              "name the folder that holds it");
  }
  root.fail("this is not a cascade: it has no \"stages\"",
            "give a file that a cascade trainer wrote, such as cascade.xml");
}

Cascade load_file(const fs::path& path) { return parse(Document::read(path), path.native()); }

Syntax syntax_for(std::string_view name) {
  if (name.ends_with(".gz")) name.remove_suffix(3);
  if (name.ends_with(".xml")) return Syntax::xml;
  if (name.ends_with(".yml") || name.ends_with(".yaml")) return Syntax::yaml;
  if (name.ends_with(".json")) return Syntax::json;
  throw Error("", "its extension names no syntax for a cascade",
              "end the name with .xml, .yml, .yaml or .json, with or without .gz");
}

void save_unfolded(Cascade cascade, const fs::path& path, CascadeFormat format) {
  if (format == CascadeFormat::stages) return write_stage_directory(cascade, path);
  if (format == CascadeFormat::checkpoint) return write_checkpoint(cascade, path);
  const std::string name = lower_case(path.native());
  const Syntax syntax = syntax_for(name);
  const bool old = format == CascadeFormat::old || (format == CascadeFormat::automatic && cascade.branches());
  const std::string text =
      old ? write_old_format(cascade, syntax) : write_current_format(std::move(cascade), syntax);
  write_file(path, name.ends_with(".gz") ? gzip(text) : text);
}

}  // namespace

Cascade load_cascade(const fs::path& path_or_name, std::optional<Size> window) {
  const fs::path& path = path_or_name;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  const bool names_folder = fs::is_directory(status);
  if (fs::exists(status) && !names_folder) return load_file(path);
  if (names_folder && is_checkpoint(path)) return read_checkpoint(path);
  if (names_folder && is_stage_directory(path)) return read_stage_directory(path, window);
  for (const EmbeddedFile& model : model_files()) {
    const std::string_view name = model.name.substr(0, model.name.find('.'));
    if (path == name) return parse_cascade(model.bytes, name);
  }
  if (could_be_stock_name(path)) {
    const std::vector<fs::path> folders = stock_folders();
    if (const auto stock = find_stock_cascade(path, folders)) return load_file(*stock);
    if (!names_folder) throw unknown_cascade(path, folders);
  }
  if (!names_folder) return load_file(path);  // Says why it cannot be opened.
  throw Error(path, "is a folder with neither params.xml nor 0/AdaBoostCARTHaarClassifier.txt",
              "name a cascade file, such as cascade.xml, or the folder that the trainer wrote");
}

Cascade parse_cascade(std::string_view bytes, std::string_view name) {
  return parse(std::string(bytes), name);
}

void check_cascade_destination(const fs::path& path) {
  naming_file(path.native(), [&] { syntax_for(lower_case(path.native())); });
  check_writable(path);
}

void save_cascade(const Cascade& cascade, const fs::path& path, CascadeFormat format) {
  naming_file(path.native(), [&] {
    cascade.validate();
    save_unfolded(unfold_chains(cascade), path, format);
  });
}

}  // namespace haarrier

#include "io/cascade/stage_directory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "haarrier/cascade_file.h"
#include "io/cascade/format_limits.h"
#include "io/cascade/formats.h"
#include "io/cascade/model_folder.h"
#include "io/cascade/nodes.h"
#include "io/cascade/stage_links.h"
#include "io/file.h"
#include "io/folders.h"
#include "io/text.h"
#include "model/feature_pool.h"
#include "model/rewrite.h"

namespace haarrier {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRestore = "restore the stage's file, or remove it and the later stages";

fs::path stage_file(int index) { return fs::path(std::to_string(index)) / "AdaBoostCARTHaarClassifier.txt"; }

/// A stage file, word by word.
class Words {
 public:
  explicit Words(const fs::path& path) : path_(path) {
    naming_file(path.native(), [&] {
      text_ = to_utf8(Document::read(path));
      refuse_placeholder(text_, "a stage");
    });
    unread_ = text_;
  }

  bool at_end() const { return trim(unread_).empty(); }

  std::string_view word() {
    if (at_end()) fail("the file is cut off");
    return take_word(unread_);
  }

  double number() {
    const std::string_view text = word();
    const std::optional<double> value = parse_decimal(text);
    if (!value) fail(fmt::format("\"{}\" is not a number", excerpt(text)));
    return *value;
  }

  float real() { return static_cast<float>(number()); }
  int integer() { return to_integer(number()); }

  [[noreturn]] void fail(std::string cause) const {
    throw Error(fmt::format("{}:{}", path_.native(), line_at(text_, unread_.data())), std::move(cause),
                kRestore);
  }

 private:
  fs::path path_;
  std::string text_;
  std::string_view unread_;
};

Feature read_feature(Words& in) {
  Feature feature;
  const int count = in.integer();
  if (count < 1 || count > 3) in.fail(fmt::format("a feature has up to three rectangles, not {}", count));
  for (int i = 0; i < count; ++i) {
    feature.parts[i].rect = {in.integer(), in.integer(), in.integer(), in.integer()};
    in.word();
    feature.parts[i].weight = in.real();
  }
  feature.tilted = in.word().starts_with("tilted");
  drop_faint_third_part(feature);
  return feature;
}

Stage read_stage(Words& in, std::vector<Feature>& features) {
  Stage stage;
  for (int trees = in.integer(); trees > 0; --trees) {
    Tree& tree = stage.trees.emplace_back();
    for (int nodes = in.integer(); nodes > 0; --nodes) {
      Node& node = tree.nodes.emplace_back(Node{.feature = static_cast<int>(features.size())});
      features.push_back(read_feature(in));
      node.threshold = in.real();
      node.left = in.integer();
      node.right = in.integer();
    }
    while (tree.leaves.size() <= tree.nodes.size()) tree.leaves.push_back(in.real());
  }
  stage.threshold = in.real();
  return stage;
}

Size window_of_twin(const fs::path& folder, const Cascade& cascade) {
  const fs::path twin = fs::canonical(folder) += ".xml";
  if (is_file(twin)) return load_cascade(twin).window;
  Size least{1, 1};
  for (const Feature& feature : cascade.features) {
    const Size needed = reach(feature, cascade.kind);
    least = {std::max(least.width, needed.width), std::max(least.height, needed.height)};
  }
  throw Error(
      folder, "a directory of stages does not record its window size",
      fmt::format("pass --window WxH with the size it was trained at; the smallest that fits is {}x{}",
                  least.width, least.height));
}

[[noreturn]] void report(const Fault& fault, const Cascade& cascade, const fs::path& folder) {
  int stage = fault.stage;
  for (int i = 0; fault.feature >= 0 && i < std::ssize(cascade.stages); ++i) {
    if (cascade.stages[i].trees[0].nodes[0].feature <= fault.feature) stage = i;
  }
  throw Error(stage < 0 ? folder : folder / stage_file(stage), fault.describe(),
              fault.stage < 0 ? "pass --window WxH with the size it was trained at" : kRestore);
}

/// The format has no word for infinity.
std::string spell_threshold(float threshold) {
  if (std::isinf(threshold)) {
    throw Error("", "a directory of stages cannot hold an infinite threshold", "save the cascade as a file");
  }
  return spell_real(threshold);
}

std::string spell_feature(const Feature& feature) {
  std::string text = fmt::format("{}\n", stored_parts(feature));
  for (int i = 0; i < stored_parts(feature); ++i) {
    const auto& [rect, weight] = feature.parts[i];
    std::string real = spell_real(weight);
    if (real.ends_with(".0")) real.resize(real.size() - 2);  // haartraining reads an integer.
    text += fmt::format("{} {} {} {} 0 {}\n", rect.x, rect.y, rect.width, rect.height, real);
  }
  std::string_view name = haar_shape_name(feature);
  if (name.empty()) name = feature.tilted ? "tilted_haar" : "haar";
  return text.append(name);
}

std::string spell_stage(const Stage& stage, StageLinks links, const std::vector<Feature>& features) {
  std::string text = fmt::format("{}\n", stage.trees.size());
  for (const Tree& tree : stage.trees) {
    text += fmt::format("{}\n", tree.nodes.size());
    for (const Node& node : tree.nodes) {
      text += fmt::format("{}\n{} {} {}\n", spell_feature(features[node.feature]),
                          spell_threshold(node.threshold), node.left, node.right);
    }
    for (const float leaf : tree.leaves) text += spell_real(leaf) + ' ';
    text += '\n';
  }
  return text + fmt::format("{}\n\n{}\n{}\n", spell_threshold(stage.threshold), links.parent, links.next);
}

}  // namespace

bool is_stage_directory(const fs::path& folder) { return is_file(folder / stage_file(0)); }

Cascade read_stage_directory(const fs::path& folder, std::optional<Size> window) {
  Cascade cascade;
  std::vector<StageLinks> links;
  for (int i = 0; is_file(folder / stage_file(i)); ++i) {
    Words in(folder / stage_file(i));
    cascade.stages.push_back(read_stage(in, cascade.features));
    links.push_back(in.at_end() ? StageLinks{i - 1, -1} : StageLinks{in.integer(), in.integer()});
  }
  cascade.window = window ? *window : window_of_twin(folder, cascade);
  if (const auto fault = link_stages(cascade, links)) report(*fault, cascade, folder);
  for (Stage& stage : cascade.stages) std::for_each(stage.trees.begin(), stage.trees.end(), order_leaves);
  return cascade;
}

void write_stage_directory(const Cascade& cascade, const fs::path& folder) {
  require_old_features(cascade, "a directory of stages");
  require_no_scoring(cascade, "a directory of stages");
  if (is_checkpoint(folder)) {
    throw Error(folder, "already holds a checkpoint, which would load instead", "choose another folder");
  }
  const std::vector<StageLinks> links = stage_links(cascade);
  std::vector<FolderFile> files(links.size());
  for (int i = 0; i < std::ssize(links); ++i) {
    files[i] = {stage_file(i), spell_stage(cascade.stages[i], links[i], cascade.features)};
  }
  replace_model_files(folder, files, stage_file);
}

void write_new_stages(const Cascade& cascade, size_t first, const fs::path& folder) {
  const std::vector<StageLinks> links = stage_links(cascade);
  set_aside(folder / stage_file(static_cast<int>(links.size())));
  // Backwards, so that none of them loads until all are there.
  for (size_t i = links.size(); i-- > first;) {
    const fs::path path = folder / stage_file(static_cast<int>(i));
    create_folders(path.parent_path());
    write_file(path, spell_stage(cascade.stages[i], links[i], cascade.features));
  }
}

}  // namespace haarrier

#include "io/cascade/nodes.h"

#include <fmt/format.h>

#include "io/text.h"

namespace haarrier {
namespace {

constexpr int kExtensionVersion = 1;

void read_exactly(Value list, size_t count, std::vector<double>& numbers) {
  list.numbers(numbers);
  if (numbers.size() != count) {
    list.fail_as_damaged(fmt::format("this rectangle has {} numbers, but needs {}", numbers.size(), count));
  }
}

Rect to_rect(const std::vector<double>& n) {
  return {to_integer(n[0]), to_integer(n[1]), to_integer(n[2]), to_integer(n[3])};
}

void open_rect(Emitter& out, std::string_view key, const Rect& rect) {
  out.open_numbers(key);
  for (const int number : {rect.x, rect.y, rect.width, rect.height}) out.add(number);
}

Tree read_tree(Value map, FeatureKind kind, std::vector<double>& numbers) {
  const size_t node_size = kind == FeatureKind::lbp ? 11 : 4;
  const Value nodes = map.required("internalNodes");
  nodes.numbers(numbers);
  if (numbers.size() % node_size != 0) {
    nodes.fail_as_damaged(fmt::format("internalNodes has {} numbers, but each {} node needs {}",
                                      numbers.size(), kind_name(kind), node_size));
  }
  Tree tree{std::vector<Node>(numbers.size() / node_size)};
  const double* number = numbers.data();
  for (Node& node : tree.nodes) {
    node.left = to_integer(*number++);
    node.right = to_integer(*number++);
    node.feature = to_integer(*number++);
    if (kind == FeatureKind::lbp) {
      for (uint32_t& codes : node.left_codes) codes = to_integer(*number++);
    } else {
      node.threshold = static_cast<float>(*number++);
    }
  }
  map.required("leafValues").numbers(numbers);
  tree.leaves.assign(numbers.begin(), numbers.end());
  return tree;
}

void write_tree(Emitter& out, const Tree& tree, FeatureKind kind) {
  out.open_map({}, Emitter::kOneLine);
  out.open_numbers("internalNodes");
  for (const Node& node : tree.nodes) {
    for (const int number : {node.left, node.right, node.feature}) out.add(number);
    if (kind == FeatureKind::lbp) {
      for (const uint32_t codes : node.left_codes) out.add(static_cast<int>(codes));
    } else {
      out.add(node.threshold);
    }
  }
  out.close();
  out.open_numbers("leafValues");
  for (const float leaf : tree.leaves) out.add(leaf);
  out.close();
  out.close();
}

}  // namespace

std::string_view kind_name(FeatureKind kind) {
  return kind == FeatureKind::haar ? "HAAR" : kind == FeatureKind::lbp ? "LBP" : "HOG";
}

Cascade read_kind_and_window(Value map) {
  if (const Value type = map.required("stageType"); type.word() != "BOOST") {
    type.fail_as_damaged(fmt::format("stageType is \"{}\", not BOOST", excerpt(type.word())));
  }
  const Value type = map.required("featureType");
  for (const FeatureKind kind : {FeatureKind::haar, FeatureKind::lbp, FeatureKind::hog}) {
    if (type.word() != kind_name(kind)) continue;
    return {kind, {map.required("width").integer(), map.required("height").integer()}};
  }
  type.fail_as_damaged(fmt::format("featureType is \"{}\", not HAAR, LBP or HOG", excerpt(type.word())));
}

void write_kind_and_window(Emitter& out, FeatureKind kind, Size window) {
  out.put_word("stageType", "BOOST");
  out.put_word("featureType", kind_name(kind));
  out.put("height", window.height);
  out.put("width", window.width);
}

void write_feature_params(Emitter& out, FeatureKind kind) {
  out.put("maxCatCount", kind == FeatureKind::lbp ? 256 : 0);
  out.put("featSize", kind == FeatureKind::hog ? 36 : 1);
}

Feature read_feature(Value map, FeatureKind kind, std::vector<double>& numbers) {
  Feature feature;
  if (kind != FeatureKind::haar) {
    read_exactly(map.required("rect"), kind == FeatureKind::hog ? 5 : 4, numbers);
    feature.parts[0].rect = to_rect(numbers);
    if (kind == FeatureKind::hog) feature.component = to_integer(numbers[4]);
    return feature;
  }
  size_t count = 0;
  for (const Value part : map.required("rects")) {
    if (count == feature.parts.size()) part.fail_as_damaged("a Haar feature has at most three rectangles");
    read_exactly(part, 5, numbers);
    feature.parts[count++] = {to_rect(numbers), static_cast<float>(numbers[4])};
  }
  if (count == 0) map.fail_as_damaged("this feature has no rectangles");
  feature.tilted = map["tilted"].integer() != 0;
  return feature;
}

int stored_parts(const Feature& feature) { return feature.parts[2] == WeightedRect{} ? 2 : 3; }

void write_feature(Emitter& out, std::string_view key, const Feature& feature, FeatureKind kind) {
  out.open_map(key, Emitter::kOneLine);
  if (kind == FeatureKind::haar) {
    out.open_list("rects");
    for (int i = 0; i < stored_parts(feature); ++i) {
      open_rect(out, {}, feature.parts[i].rect);
      out.add(feature.parts[i].weight);
      out.close();
    }
    out.close();
    out.put("tilted", feature.tilted ? 1 : 0);
  } else {
    open_rect(out, "rect", feature.parts[0].rect);
    if (kind == FeatureKind::hog) out.add(feature.component);
    out.close();
  }
  out.close();
}

Stage read_stage(Value map, FeatureKind kind, std::vector<double>& numbers, size_t repeated) {
  Stage stage{.threshold = static_cast<float>(map["stageThreshold"].number()), .chained = repeated > 0};
  const Value trees = map.required("weakClassifiers");
  stage.trees.reserve(trees.size() - repeated);
  size_t index = 0;
  for (const Value tree : trees) {
    if (index++ >= repeated) stage.trees.push_back(read_tree(tree, kind, numbers));
  }
  return stage;
}

void write_stage(Emitter& out, const Stage& stage, FeatureKind kind) {
  out.put("maxWeakCount", static_cast<int>(stage.trees.size()));
  out.put("stageThreshold", stage.threshold);
  out.open_list("weakClassifiers");
  for (const Tree& tree : stage.trees) write_tree(out, tree, kind);
  out.close();
}

Value read_extension(Value map) {
  const Value extension = map["haarrier"];
  if (extension && extension.required("version").integer() > kExtensionVersion) {
    extension.fail(
        fmt::format("its \"haarrier\" entry has version {}, but this release reads up to version {}",
                    extension["version"].integer(), kExtensionVersion),
        "upgrade haarrier");
  }
  return extension;
}

void open_extension(Emitter& out) {
  out.open_map("haarrier");
  out.put("version", kExtensionVersion);
}

}  // namespace haarrier

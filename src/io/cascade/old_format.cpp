#include <fmt/format.h>

#include "io/cascade/extras.h"
#include "io/cascade/format_limits.h"
#include "io/cascade/formats.h"
#include "io/cascade/nodes.h"
#include "io/cascade/stage_links.h"

namespace haarrier {
namespace {

struct Side {
  std::string_view value_key;
  std::string_view node_key;
};
constexpr Side kLeft = {"left_val", "left_node"};
constexpr Side kRight = {"right_val", "right_node"};

int read_link(Value node, const Side& side, std::vector<float>& leaves) {
  if (const Value leaf = node[side.value_key]) {
    leaves.push_back(static_cast<float>(leaf.number()));
    return 1 - static_cast<int>(leaves.size());
  }
  const int link = node[side.node_key].integer();
  if (link <= 0)
    node.fail_as_damaged(fmt::format("a node needs {}, or {} above 0", side.value_key, side.node_key));
  return link;
}

void write_link(Emitter& out, const Side& side, int link, const std::vector<float>& leaves) {
  if (link > 0) {
    out.put(side.node_key, link);
  } else {
    out.put(side.value_key, leaves[-link]);
  }
}

Tree read_tree(Value nodes, std::vector<Feature>& features, std::vector<double>& numbers) {
  Tree tree;
  tree.leaves.reserve(nodes.size() + 1);
  for (const Value node : nodes) {
    features.push_back(read_feature(node.required("feature"), FeatureKind::haar, numbers));
    drop_faint_third_part(features.back());
    tree.nodes.push_back({.feature = static_cast<int>(features.size()) - 1,
                          .left = read_link(node, kLeft, tree.leaves),
                          .right = read_link(node, kRight, tree.leaves),
                          .threshold = static_cast<float>(node["threshold"].number())});
  }
  return tree;
}

void write_tree(Emitter& out, const Tree& tree, const std::vector<Feature>& features) {
  out.open_list({}, Emitter::kOneLine);
  for (const Node& node : tree.nodes) {
    out.open_map();
    write_feature(out, "feature", features[node.feature], FeatureKind::haar);
    out.put("threshold", node.threshold);
    write_link(out, kLeft, node.left, tree.leaves);
    write_link(out, kRight, node.right, tree.leaves);
    out.close();
  }
  out.close();
}

Value locate(const Fault& fault, Value root) {
  int feature = 0;
  for (const Value stage : root["stages"]) {
    for (const Value tree : stage["trees"]) {
      for (const Value node : tree) {
        if (feature++ == fault.feature) return node;
      }
    }
  }
  if (fault.stage < 0) return root;
  const Value stage = root["stages"].nth(fault.stage);
  return fault.tree < 0 ? stage : stage["trees"].nth(fault.tree);
}

}  // namespace

Cascade read_old_format(Value root) {
  std::vector<double> numbers;
  root.required("size").numbers(numbers);
  if (numbers.size() != 2) root["size"].fail_as_damaged("size needs two numbers, the width and the height");
  Cascade cascade{.window = {to_integer(numbers[0]), to_integer(numbers[1])}, .extras = read_extras(root)};
  std::vector<StageLinks> links;
  for (const Value map : root.required("stages")) {
    Stage& stage = cascade.stages.emplace_back();
    for (const Value tree : map.required("trees"))
      stage.trees.push_back(read_tree(tree, cascade.features, numbers));
    stage.threshold = static_cast<float>(map["stage_threshold"].number());
    links.push_back({map["parent"].integer(static_cast<int>(links.size()) - 1), map["next"].integer(-1)});
  }
  if (const auto fault = link_stages(cascade, links)) locate(*fault, root).fail_as_damaged(fault->describe());
  return cascade;
}

std::string write_old_format(const Cascade& cascade, Syntax syntax) {
  require_old_features(cascade, "the old format");
  Emitter out(syntax, "cascade", "opencv-haar-classifier");
  out.open_numbers("size");
  out.add(cascade.window.width);
  out.add(cascade.window.height);
  out.close();
  write_extras(out, cascade.extras);
  out.open_list("stages");
  const std::vector<StageLinks> links = stage_links(cascade);
  for (size_t i = 0; i < links.size(); ++i) {
    out.open_map();
    out.open_list("trees");
    for (const Tree& tree : cascade.stages[i].trees) write_tree(out, tree, cascade.features);
    out.close();
    out.put("stage_threshold", cascade.stages[i].threshold);
    out.put("parent", links[i].parent);
    out.put("next", links[i].next);
    out.close();
  }
  return out.finish();
}

}  // namespace haarrier

#include "support/random_inputs.h"

#include <cmath>
#include <utility>

namespace haarrier::test {
namespace {

void paint(Random& random, const Rect& area, GrayImage& image) {
  const int style = random.between(0, 6);
  const int cell = random.between(1, 20);
  const int base = random.between(10, 245);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const bool dark = (x / cell + y / cell) % 2 == 0;
      Random block = random.fork(y / cell * 4096 + x / cell);
      Random pixel = random.fork(y * 4096 + x);
      const int values[] = {pixel.between(0, 255),
                            block.between(0, 255),
                            block.between(0, 215) + pixel.between(0, 40),
                            block.chance(0.5) ? 0 : 255,
                            dark ? 0 : 255,
                            (x + y) % 2 == 0 ? base - 10 : base + 10,
                            dark ? base : base + pixel.between(0, 1)};
      image.row(y)[x] = values[style];
    }
  }
}

Rect random_rect(Random& random, Size within, int across = 1, int down = 1) {
  const bool small = random.chance(0.5);
  const auto side = [&](int most) { return random.between(1, small ? std::min(most, 3) : most); };
  const int width = side(within.width / across);
  const int height = side(within.height / down);
  return {random.between(0, within.width - across * width), random.between(0, within.height - down * height),
          width, height};
}

// A cell of which `across` by `down` fit when tilted, or an empty one.
Rect random_tilted_rect(Random& random, Size window, int across, int down) {
  const int room = std::min(window.width, window.height);
  if (room < across + down) return {};
  const int width = random.between(1, (room - down) / across);
  const int height = random.between(1, (room - across * width) / down);
  return {random.between(down * height, window.width - across * width),
          random.between(0, window.height - across * width - down * height), width, height};
}

Feature random_haar(Random& random, const CascadeShape& shape) {
  Feature feature{.tilted = shape.tilted && std::min(shape.window.width, shape.window.height) >= 4 &&
                            random.chance(0.5)};
  const auto cell_for = [&](int across, int down) {
    return feature.tilted ? random_tilted_rect(random, shape.window, across, down)
                          : random_rect(random, shape.window, across, down);
  };
  if (shape.odd_features && random.chance(0.5)) {
    for (int i = random.between(0, 2); i >= 0; --i) {
      feature.parts[i] = {cell_for(1, 1),
                          static_cast<float>(random.chance(0.5) ? random.within(3) : random.between(1, 9))};
    }
    return feature;
  }
  constexpr Size kGrids[] = {{2, 1}, {1, 2}, {3, 1}, {1, 3}, {2, 2}};
  const Size grid = kGrids[random.below(5)];
  const Rect cell = cell_for(grid.width, grid.height);
  const auto part = [&](int column, int row) {
    const int across = column * cell.width;
    const int down = row * cell.height;
    return feature.tilted ? Rect{cell.x + across - down, cell.y + across + down, cell.width, cell.height}
                          : Rect{cell.x + across, cell.y + down, cell.width, cell.height};
  };
  const float sign = random.chance(0.8) ? 1 : -1;
  feature.parts[0] = {{cell.x, cell.y, grid.width * cell.width, grid.height * cell.height}, -sign};
  feature.parts[1] = {part(grid.width / 2, grid.height / 2), sign * std::max(grid.width, grid.height)};
  if (grid == Size{2, 2}) feature.parts[2] = {part(0, 0), sign * 2};
  if (shape.odd_features && random.chance(0.3)) feature.parts[1].weight *= 1.03F;
  return feature;
}

Node random_node(Random& random, const CascadeShape& shape, Cascade& cascade) {
  Node node{.feature = static_cast<int>(cascade.features.size())};
  if (shape.kind == FeatureKind::haar) {
    const Feature& feature = cascade.features.emplace_back(random_haar(random, shape));
    const double typical =
        std::sqrt(feature.parts[0].rect.area()) / (shape.window.width * shape.window.height);
    node.threshold =
        random.chance(0.1) ? 0 : static_cast<float>(random.within(random.chance(0.05) ? 30 : typical));
  } else if (shape.kind == FeatureKind::lbp) {
    cascade.features.push_back({.parts = {{{random_rect(random, shape.window, 3, 3)}}}});
    for (uint32_t& word : node.left_codes) word = static_cast<uint32_t>(random.next());
  } else {
    cascade.features.push_back(
        {.parts = {{{random_rect(random, shape.window, 2, 2)}}}, .component = random.between(0, 35)});
    node.threshold = static_cast<float>(random.uniform(0, 0.04));
  }
  return node;
}

Tree random_tree(Random& random, const CascadeShape& shape, bool whole_leaves, Cascade& cascade) {
  Tree tree{{random_node(random, shape, cascade)}, {}};
  for (int count = random.between(1, shape.most_nodes); static_cast<int>(tree.nodes.size()) < count;) {
    Node& parent = tree.nodes[random.below(tree.nodes.size())];
    int& link = random.chance(0.5) ? parent.left : parent.right;
    if (link > 0) continue;
    const int added = static_cast<int>(tree.nodes.size());
    Node node = random_node(random, shape, cascade);
    node.left = std::exchange(link, added);
    node.right = -added - 1;
    tree.nodes.push_back(node);
  }
  // Whole leaves make sums tie with the threshold.
  while (tree.leaves.size() <= tree.nodes.size()) {
    tree.leaves.push_back(static_cast<float>(whole_leaves ? random.between(-1, 1) : random.within(1)));
  }
  return tree;
}

}  // namespace

GrayImage random_image(Random& random, Size size) {
  GrayImage image(size);
  paint(random, {0, 0, size.width, size.height}, image);
  for (int patch = random.between(0, 5); patch > 0; --patch) paint(random, random_rect(random, size), image);
  return image;
}

CascadeShape random_shape(Random& random, FeatureKind kind) {
  const int longest = random.chance(0.3) ? 70 : 24;
  return {.kind = kind,
          .window = {random.between(3, longest), random.between(3, longest)},
          .most_nodes = random.chance(0.5) ? 1 : random.between(2, 9),
          .tilted = random.chance(0.5),
          .odd_features = random.chance(0.3),
          .chained = random.chance(0.4),
          .branching = random.chance(0.2)};
}

Cascade random_cascade(Random& random, const CascadeShape& shape) {
  Cascade cascade{.kind = shape.kind, .window = shape.window};
  const bool whole_leaves = random.chance(0.3);
  double mean = 0;
  for (int index = 0, count = random.between(2, shape.most_stages); index < count; ++index) {
    Stage stage{.parent = shape.branching ? random.between(-1, index - 1) : index - 1};
    stage.chained = shape.chained && stage.parent >= 0 && random.chance(0.8);
    if (!stage.chained) mean = 0;
    for (int trees = random.between(1, shape.most_trees); trees > 0; --trees) {
      const Tree& tree = stage.trees.emplace_back(random_tree(random, shape, whole_leaves, cascade));
      for (const float leaf : tree.leaves) mean += leaf / static_cast<double>(tree.leaves.size());
    }
    stage.threshold = static_cast<float>(whole_leaves ? std::floor(mean) : mean - shape.slack);
    cascade.stages.push_back(stage);
  }
  return cascade;
}

Extras random_extras(Random& random, Size window) {
  Refiner refiner{.cells = {random.between(1, 4), random.between(1, 4)},
                  .cell_pixels = 2 * random.between(1, 4),
                  .context = random.uniform()};
  const auto network = [&](int outputs) {
    const int units = random.between(1, 5);
    Network result{.weight_scale = 1e-5F};
    for (int i = units * refiner.cells.width * refiner.cells.height * Refiner::kInputsPerCell; i > 0; --i) {
      result.weights.push_back(static_cast<int8_t>(random.between(-128, 127)));
    }
    for (int i = 0; i < units; ++i) result.biases.push_back(static_cast<float>(random.within(1)));
    for (int i = outputs * (units + 1); i > 0; --i)
      result.outputs.push_back(static_cast<float>(random.within(0.2)));
    return result;
  };
  refiner.judge = network(1);
  if (random.chance(0.5)) refiner.fitter = network(4);
  Extras extras{{random.uniform(), random.within(3), random.uniform(), random.uniform()},
                random.uniform(0.6, 1),
                random.between(0, std::min(window.width, window.height) / 2)};
  if (random.chance(0.7)) extras.refiner = refiner;
  return extras;
}

DetectOptions random_options(Random& random, Size window) {
  DetectOptions options{.scale_factor = random.chance(0.2) ? 2 : random.uniform(1.15, 1.9),
                        .grouping = Grouping::opencv,
                        .min_neighbors = 0,
                        .threads = random.between(1, 3)};
  const auto limit = [&] {
    return Size{random.between(0, 3 * window.width), random.between(0, 3 * window.height)};
  };
  if (random.chance(0.25)) options.min_size = limit();
  if (random.chance(0.25)) options.max_size = limit();
  return options;
}

}  // namespace haarrier::test

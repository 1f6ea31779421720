#include "haarrier/report.h"
#include "report/chart.h"
#include "report/feature_shapes.h"
#include "report/page.h"
#include "report/pictures.h"

namespace haarrier {
namespace {

Html draw_node(const Cascade& cascade, const Tree& tree, const Node& node) {
  Html polygons;
  for (const Shape& shape : shapes_of(cascade, tree, node)) {
    Html points;
    for (const auto& [x, y] : shape.corners) points += html("{},{} ", x, y);
    polygons += html(R"(<polygon class="{}" points="{}"/>)", shape.light > 0 ? "light" : "dark", points);
  }
  return html(R"(<svg role="img" viewBox="0 0 {} {}"><use href="#window"/><g>{}</g></svg>)",
              cascade.window.width, cascade.window.height, polygons);
}

Html first_features(const Cascade& cascade, GrayView backdrop) {
  constexpr int kMost = 24;
  Html figures;
  int count = 0;
  for (size_t stage = 0; stage < cascade.stages.size(); ++stage) {
    const std::vector<Tree>& trees = cascade.stages[stage].trees;
    for (size_t i = 0; i < trees.size() && count < kMost; ++i, ++count) {
      figures += html("<figure>{}<figcaption><span>stage {}, tree {}</span></figcaption></figure>",
                      draw_node(cascade, trees[i], trees[i].nodes[0]), stage, i);
    }
  }
  return html(R"(<svg class="unseen"><defs><image id="window" width="{}" height="{}" )"
              R"(preserveAspectRatio="none" href="{}"/></defs></svg><div class="gallery features">{}</div>)",
              cascade.window.width, cascade.window.height, data_url(backdrop), figures);
}

}  // namespace

std::string model_report(const Cascade& cascade, const ReportOptions& options) {
  const ModelSummary model = inspect(cascade);
  const GrayImage ideal = model_picture(cascade);
  const bool is_hog = cascade.kind == FeatureKind::hog;
  const std::vector<double> trees(model.stage_trees.begin(), model.stage_trees.end());
  return page(
      "Model", options.title,
      columns(
          fact_list(facts_of(model)) +
          picture(ideal, is_hog ? "Where it looks for edges" : "What it looks for: its features, added up")) +
          problems_section({}, model.warnings) +
          section("First features",
                  is_hog
                      ? "The cell in which each of the first trees measures edges."
                      : "Each of these trees votes for an object where the yellow is lighter than the blue.",
                  first_features(cascade, ideal)) +
          section("Stages", "Most windows are rejected early, so the first stages decide the speed.",
                  stage_bars("Trees", trees, /*whole=*/true)));
}

}  // namespace haarrier

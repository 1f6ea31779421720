#include "detect/prepared.h"

#include "model/rewrite.h"

namespace haarrier {
namespace {

std::vector<std::vector<int>> list_children(const Cascade& cascade) {
  std::vector<std::vector<int>> children(cascade.stages.size() + 1);
  for (size_t i = 0; i < cascade.stages.size(); ++i) {
    children[cascade.stages[i].parent + 1].push_back(static_cast<int>(i));
  }
  return children;
}

std::vector<HaarForm> forms_of(const Cascade& cascade) {
  if (cascade.kind != FeatureKind::haar) return {};
  return std::vector<HaarForm>(cascade.features.begin(), cascade.features.end());
}

}  // namespace

PreparedCascade::PreparedCascade(Cascade source) : PreparedCascade(source, forms_of(source)) {}

PreparedCascade::PreparedCascade(Cascade& source, const std::vector<HaarForm>& forms)
    : cascade(std::move(source)),
      layout(cascade.window),
      has_tilted(std::any_of(cascade.features.begin(), cascade.features.end(),
                             [](const Feature& feature) { return feature.tilted; })),
      branches(cascade.branches()),
      children(list_children(cascade)),
      // A carried sum is kept in one place, where a branch would overwrite what its sibling needs.
      judge(branches ? Judge(unfold_chains(cascade), layout) : Judge(cascade, layout)),
      jury(cascade, judge.flat(), forms, has_tilted),
      filter(cascade.kind == FeatureKind::hog ? Filter{}
             : branches ? compile_filter(unfold_chains(cascade), forms, layout, has_tilted)
                        : compile_filter(cascade, forms, layout, has_tilted)) {}

}  // namespace haarrier

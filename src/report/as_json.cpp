#include <nlohmann/json.hpp>

#include "haarrier/report.h"
#include "io/text.h"
#include "report/facts.h"

namespace haarrier {
namespace {

using Json = nlohmann::ordered_json;

std::string line_of(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

double rounded(double value) { return std::rint(value * 1e4) / 1e4; }

Json json_of(Size size) { return {{"width", size.width}, {"height", size.height}}; }

Json json_of(const Spread& spread) {
  return {
      {"least", rounded(spread.least)}, {"median", rounded(spread.median)}, {"most", rounded(spread.most)}};
}

Json json_of(std::span<const Problem> problems) {
  Json list = Json::array();
  for (const auto& [where, cause, fix] : problems)
    list.push_back({{"where", where}, {"cause", cause}, {"fix", fix}});
  return list;
}

Json json_of(const OperatingPoint& point) {
  return {{"precision", rounded(point.precision)},
          {"recall", rounded(point.recall)},
          {"f1", rounded(point.f1)},
          {"found", point.found},
          {"false_alarms", point.false_alarms},
          {"min_score", point.min_score}};
}

Json json_of(const Evaluation& evaluation) {
  Json all = {{"images", evaluation.images},
              {"objects", evaluation.objects},
              {"ignored", evaluation.ignored},
              {"ap", rounded(evaluation.ap)}};
  all.update(json_of(evaluation.kept));
  all["best"] = json_of(evaluation.best);
  return all;
}

}  // namespace

std::string to_json(const ModelSummary& model) {
  return line_of({{"type", "model"},
                  {"kind", lower_case(features_name(model.kind))},
                  {"window", json_of(model.window)},
                  {"smallest_object", json_of(model.smallest_object)},
                  {"stages", model.stage_trees.size()},
                  {"stage_trees", model.stage_trees},
                  {"trees", model.trees},
                  {"depth", model.depth},
                  {"features", model.features},
                  {"tilted_features", model.tilted_features},
                  {"branches", model.branches},
                  {"refiner", model.has_refiner},
                  {"min_score", model.min_score ? Json(*model.min_score) : Json()},
                  {"warnings", json_of(model.warnings)}});
}

std::string to_json(const DataSummary& data) {
  Json labels = Json::array();
  for (const auto& [label, boxes, ignored, images] : data.labels)
    labels.push_back({{"label", label}, {"boxes", boxes}, {"ignored", ignored}, {"images", images}});
  return line_of({{"type", "data"},
                  {"format", data.format},
                  {"images", data.images},
                  {"empty_images", data.empty_images},
                  {"unannotated", data.unannotated},
                  {"boxes", data.boxes},
                  {"ignored", data.ignored},
                  {"labels", labels},
                  {"image_width", json_of(data.image_width)},
                  {"image_height", json_of(data.image_height)},
                  {"box_width", json_of(data.box_width)},
                  {"box_height", json_of(data.box_height)},
                  {"box_shape", json_of(data.box_shape)},
                  {"notes", data.notes},
                  {"problems", json_of(data.problems)},
                  {"warnings", json_of(data.warnings)}});
}

std::string to_json(const Evaluation& evaluation) { return line_of(json_of(evaluation)); }

std::string to_json(std::span<const NamedEvaluation> models) {
  Json list = Json::array();
  for (const auto& [name, evaluation] : models) {
    list.push_back({{"model", name}});
    list.back().update(json_of(evaluation));
  }
  return line_of({{"models", list}});
}

}  // namespace haarrier

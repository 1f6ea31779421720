#include <map>
#include <set>

#include "haarrier/report.h"
#include "io/text.h"
#include "report/chart.h"
#include "report/data_views.h"
#include "report/gallery.h"
#include "report/page.h"
#include "report/sections.h"

namespace haarrier {
namespace {

using Models = std::span<const NamedEvaluation>;

constexpr size_t kGallerySize = 18;

void check_same_data(Models models, const Dataset& data) {
  size_t objects = 0;
  for (const AnnotatedImage& image : data.images) objects += image.boxes.size();
  const auto fits = [&](const NamedEvaluation& model) {
    return static_cast<size_t>(model.evaluation.images) == data.images.size() &&
           model.evaluation.object_results.size() == objects;
  };
  if (models.empty() || objects == 0 || !std::ranges::all_of(models, fits)) {
    throw Error("", "the report needs evaluations of the data that it is given",
                "pass the same data to evaluate and to the report");
  }
}

Html overview(Models models, const Dataset& data) {
  const Evaluation& first = models[0].evaluation;
  const Html scope =
      html(R"(<p class="lead">{}{} in {}{}. A detection finds an object if they overlap by {} or more.</p>)",
           counted(first.objects, "object"), data.label.empty() ? "" : " labelled “" + data.label + "”",
           counted(first.images, "image"),
           first.ignored > 0 ? fmt::format(", and {} ignored", first.ignored) : "", first.min_iou);
  if (models.size() > 1) return scope + table(comparison_table(models));
  return scope + headline({{{"Average precision", fmt::format("{:.3f}", first.ap)},
                            {"Precision", percent(first.kept.precision)},
                            {"Recall", percent(first.kept.recall)},
                            {"Missed", std::to_string(first.objects - first.kept.found)},
                            {"False alarms", std::to_string(first.kept.false_alarms)}}});
}

Html thresholds(const Evaluation& evaluation) {
  Table rows = {{"For", "--min-score", "Precision", "Recall", "False"}};
  std::set<int> listed;
  const auto add = [&](std::string aim, const OperatingPoint& point) {
    if (point.found == 0 || !listed.insert(point.found).second) return;
    rows.push_back({std::move(aim), fmt::format("{}", point.min_score), percent(point.precision),
                    percent(point.recall), std::to_string(point.false_alarms)});
  };
  const auto most_found_at = [&](double precision) {
    OperatingPoint best;
    for (const OperatingPoint& point : evaluation.curve) {
      if (point.precision >= precision && point.found > best.found) best = point;
    }
    return best;
  };
  add("Best F1", evaluation.best);
  add("100% right", most_found_at(1));
  add("95% right", most_found_at(0.95));
  add("80% right", most_found_at(0.8));
  add("Most found", most_found_at(0));
  return rows.size() > 1 ? table(rows) : Html();
}

Html recall_by_size(Models models) {
  const std::vector<ObjectResult>& objects = models[0].evaluation.object_results;
  const auto size_of = [](const ObjectResult& object) { return std::sqrt(std::max(object.box.area(), 1.0)); };
  const auto [smallest, largest] = std::ranges::minmax(objects, {}, size_of);
  const double bins_an_octave = size_of(largest) > 16 * size_of(smallest) ? 1 : 2;
  std::map<int, std::vector<size_t>> bins;
  for (size_t i = 0; i < objects.size(); ++i)
    bins[static_cast<int>(bins_an_octave * std::log2(size_of(objects[i])))].push_back(i);

  std::vector<std::vector<Html>> rows = {{html("Pixels"), html("Objects")}};
  for (const NamedEvaluation& model : models)
    rows[0].push_back(html("{}", models.size() > 1 ? model.name : "Recall"));
  for (const auto& [bin, members] : bins) {
    rows.push_back(
        {html("{:.0f}–{:.0f}", std::exp2(bin / bins_an_octave), std::exp2((bin + 1) / bins_an_octave)),
         html("{}", members.size())});
    for (size_t m = 0; m < models.size(); ++m) {
      const auto found = std::ranges::count_if(
          members, [&](size_t i) { return models[m].evaluation.object_results[i].is_found; });
      rows.back().push_back(share_bar(1.0 * found / members.size(), m));
    }
  }
  return table(rows);
}

Html false_alarms(const Evaluation& evaluation, const Dataset& data, int threads) {
  std::vector<Snapshot> snapshots;
  for (const FalseAlarm& alarm : evaluation.worst_false_alarms) {
    if (!alarm.is_kept || snapshots.size() == kGallerySize) continue;
    const std::string_view cause = alarm.overlap >= evaluation.min_iou ? " · duplicate"
                                   : alarm.overlap > 0.1               ? " · badly placed"
                                                                       : "";
    snapshots.push_back({data.images.at(alarm.image),
                         to_box(alarm.box),
                         fmt::format("{:.2f}{}", alarm.score, cause),
                         {{to_box(alarm.box), Ink::wrong}}});
  }
  if (evaluation.kept.false_alarms == 0) return all_clear("None at this threshold.");
  return ink_key({{Ink::wrong, "false alarm"}, {Ink::annotated, "annotated"}}) +
         gallery(snapshots, GalleryKind::close_ups, threads);
}

Html misses(const Evaluation& evaluation, const Dataset& data, int threads) {
  std::vector<const ObjectResult*> missed;
  for (const ObjectResult& object : evaluation.object_results) {
    if (!object.is_found) missed.push_back(&object);
  }
  if (missed.empty()) return all_clear("Every object was found.");
  std::ranges::stable_sort(missed, {}, [](const ObjectResult* object) {
    return object->detection ? object->detection->score : -1;
  });
  std::vector<Snapshot> snapshots;
  for (const ObjectResult* object : spaced_out(missed, kGallerySize)) {
    Snapshot& snapshot =
        snapshots.emplace_back(Snapshot{data.images.at(object->image), object->box, "not seen"});
    snapshot.image.boxes = {object->box};
    if (const auto& detection = object->detection) {
      snapshot.caption = fmt::format("scored {:.2f}", detection->score);
      snapshot.marks.push_back({to_box(detection->box), Ink::detected});
    }
  }
  return ink_key({{Ink::annotated, "missed"}, {Ink::detected, "detected, but under the threshold"}}) +
         gallery(snapshots, GalleryKind::close_ups, threads);
}

Html some_results(const Evaluation& evaluation, const Dataset& data, int threads) {
  std::vector<int> with_objects;
  for (const ObjectResult& object : evaluation.object_results) {
    if (with_objects.empty() || with_objects.back() != object.image) with_objects.push_back(object.image);
  }
  std::vector<Snapshot> snapshots;
  for (const int image : spaced_out(with_objects, 8)) {
    Snapshot& snapshot = snapshots.emplace_back(Snapshot{data.images.at(image)});
    const size_t objects = snapshot.image.boxes.size();
    snapshot.image.boxes.clear();
    for (const ObjectResult& object : evaluation.object_results) {
      if (object.image != image) continue;
      if (object.is_found && object.detection) {
        snapshot.marks.push_back({to_box(object.detection->box), Ink::detected});
      } else {
        snapshot.image.boxes.push_back(object.box);
      }
    }
    snapshot.caption = fmt::format("{} of {} found", snapshot.marks.size(), objects);
    for (const FalseAlarm& alarm : evaluation.worst_false_alarms) {
      if (alarm.is_kept && alarm.image == image) snapshot.marks.push_back({to_box(alarm.box), Ink::wrong});
    }
  }
  return ink_key({{Ink::detected, "found"}, {Ink::annotated, "missed"}, {Ink::wrong, "false alarm"}}) +
         gallery(snapshots, GalleryKind::wholes, threads);
}

Html mistakes(const Evaluation& evaluation, const Dataset& data, int threads) {
  const int wrong = evaluation.kept.false_alarms;
  const int missed = evaluation.objects - evaluation.kept.found;
  if (wrong == 0 && missed == 0) return section("Mistakes", "", all_clear("No false alarm, and no miss."));
  return section(counted(wrong, "false alarm"),
                 wrong > 0 ? "The worst first, with their scores. One that shows an object is a box that the "
                             "annotations lack."
                           : "",
                 false_alarms(evaluation, data, threads)) +
         section(counted(missed, "miss", "misses"),
                 missed > 0 ? "A selection, from those it never saw to those it nearly kept." : "",
                 misses(evaluation, data, threads));
}

}  // namespace

Html curves(Models models) {
  const double images = std::max(models[0].evaluation.images, 1);
  double most_false = 1;
  for (const NamedEvaluation& model : models) {
    if (!model.evaluation.curve.empty())
      most_false = std::max<double>(most_false, model.evaluation.curve.back().false_alarms);
  }
  Chart precision(Axis::shares("Recall: the share of objects found"),
                  Axis::shares("Precision: the share of detections that are right"));
  Chart recall(Axis::logarithmic("False alarms per image", 0.9 / images, most_false / images, 10),
               Axis::shares("Recall"));
  Html keys;
  for (size_t m = 0; m < models.size(); ++m) {
    const auto& [name, evaluation] = models[m];
    std::vector<Point> precisions;
    std::vector<Point> recalls;
    for (const OperatingPoint& point : evaluation.curve) {
      if (precisions.empty()) precisions.push_back({0, point.precision});
      precisions.push_back({point.recall, point.precision});
      recalls.push_back({point.false_alarms / images, point.recall});
    }
    precision.line(precisions, m);
    recall.line(recalls, m);
    const OperatingPoint& kept = evaluation.kept;
    const std::string tip = fmt::format("precision {}, recall {}, {}", percent(kept.precision),
                                        percent(kept.recall), counted(kept.false_alarms, "false alarm"));
    precision.dot({kept.recall, kept.precision}, tip, m);
    recall.dot({kept.false_alarms / images, kept.recall}, tip, m);
    const std::string threshold =
        kept.min_score > 0 ? fmt::format("a score of {}", kept.min_score) : "a number of neighbours";
    keys += series_name(models.size() > 1 ? name : "The dot is the chosen threshold, " + threshold, m);
  }
  return html(R"(<p class="keys">{}</p>)", keys) + columns(precision.draw() + recall.draw());
}

Html evaluation_sections(Models models, const Dataset& data, int threads) {
  check_same_data(models, data);
  const Html by_size = section("Recall by object size", "", recall_by_size(models));
  const auto choices = [](const Evaluation& evaluation) {
    return section("Other thresholds", "", thresholds(evaluation));
  };
  if (models.size() == 1) {
    const Evaluation& evaluation = models[0].evaluation;
    return overview(models, data) + section("Results", "", some_results(evaluation, data, threads)) +
           section("Curves", "", curves(models)) + columns(by_size + choices(evaluation)) +
           mistakes(evaluation, data, threads);
  }
  Html each;
  for (size_t m = 0; m < models.size(); ++m) {
    const auto& [name, evaluation] = models[m];
    each += html("<details><summary>{}</summary>{}{}</details>", series_name(name, m), choices(evaluation),
                 mistakes(evaluation, data, threads));
  }
  return overview(models, data) +
         section("Curves", "Each dot is that model's chosen threshold.", curves(models)) + by_size +
         section("Each model's mistakes", "", each);
}

std::string evaluation_report(Models models, const Dataset& data, const ReportOptions& options) {
  return page("Evaluation", options.title, evaluation_sections(models, data, options.threads));
}

std::string evaluation_report(Models models, std::span<const Scene> data, const ReportOptions& options) {
  return evaluation_report(models, as_dataset(data), options);
}

}  // namespace haarrier

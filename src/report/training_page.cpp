#include "eval/review.h"
#include "haarrier/report.h"
#include "io/text.h"
#include "report/chart.h"
#include "report/data_views.h"
#include "report/gallery.h"
#include "report/page.h"
#include "report/sections.h"

namespace haarrier {
namespace {

constexpr size_t kMostSuspects = 36;
constexpr size_t kMostNegatives = 18;

Box enclosing(const Box& a, const Box& b) {
  const double x = std::min(a.x, b.x);
  const double y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

Html figures(const TrainSummary& summary) {
  std::vector<Fact> facts;
  if (const auto& held_out = summary.validation) {
    facts = {{"Held-out AP", fmt::format("{:.3f}", held_out->ap)},
             {"Precision", percent(held_out->kept.precision)},
             {"Recall", percent(held_out->kept.recall)}};
  }
  facts.push_back({"Objects learnt", std::to_string(summary.objects)});
  facts.push_back({"Time", fmt::format("{:.1f} s", summary.seconds)});
  return headline(facts);
}

Html next_steps(const TrainSummary& summary, const Review& seen) {
  std::vector<std::string> steps = summary.advice;
  if (!seen.suspects.empty()) {
    steps.emplace_back(
        "Go through the boxes that look mislabelled, below. Redraw the wrong ones, and mark hopeless ones to "
        "be ignored.");
  }
  if (const auto kept = std::ranges::count(seen.hardest_negatives, true, &FalseAlarm::is_kept); kept > 0) {
    steps.push_back(
        fmt::format("In {} it finds something that has no box. If the hardest negatives show objects, give "
                    "them boxes; if "
                    "not, add backgrounds like them.",
                    counted(kept, "image")));
  }
  steps.emplace_back(
      "Measure it on photos from where it will be used: haarrier eval MODEL DATA --report eval.html");
  return section("What to do next", "", html(R"(<div class="panel">{}</div>)", bullets(steps)));
}

Html held_out(const TrainSummary& summary) {
  if (!summary.validation) return {};
  return section(
      "On held-out images",
      fmt::format("{} in {} that it did not learn from.", counted(summary.validation->objects, "object"),
                  counted(summary.validation->images, "image")),
      curves({{{"", *summary.validation}}}));
}

Html the_model(const Trained& trained, const Review& seen) {
  const TrainSummary& summary = trained.summary;
  std::vector<Fact> facts = facts_of(inspect(trained.cascade));
  facts.push_back({"Copies", fmt::format("{}, turned by up to {:.0f}°",
                                         summary.mirrored ? "mirrored" : "not mirrored", summary.degrees)});
  facts.push_back({"In OpenCV", opencv_call(summary.opencv)});
  if (seen.mean_object.pixels.empty()) {
    return section("The model", "",
                   columns(fact_list(facts) + picture(model_picture(trained.cascade), "What it looks for")));
  }
  return section(
      "The model",
      "A sharp mean object shows that the boxes frame their objects alike. A blur is hard to learn.",
      columns(fact_list(facts) + picture(seen.mean_object, "The mean object")));
}

Html stages(const TrainSummary& summary) {
  if (summary.stages.empty()) return {};
  Table rows = {{"Stage", "Trees", "Hit rate", "False alarms", "Reached by", "Mined", "Seconds"}};
  std::vector<Point> reached, hits, false_alarms;
  std::vector<double> trees, seconds;
  double fewest = 0.1;
  for (const StageSummary& stage : summary.stages) {
    const auto index = static_cast<double>(reached.size());
    rows.push_back({std::to_string(reached.size()), std::to_string(stage.trees),
                    fmt::format("{:.2f}%", 100 * stage.hit_rate), percent(stage.false_alarm_rate),
                    stage.reached_by > 0 ? fmt::format("1 in {:.0f}", 1 / stage.reached_by) : "none",
                    std::to_string(stage.negatives_mined), fmt::format("{:.2f}", stage.seconds)});
    reached.push_back({index, stage.reached_by});
    hits.push_back({index, stage.hit_rate});
    false_alarms.push_back({index, stage.false_alarm_rate});
    trees.push_back(stage.trees);
    seconds.push_back(stage.seconds);
    if (stage.reached_by > 0) fewest = std::min(fewest, stage.reached_by);
  }
  const Axis numbers = Axis::numbered("Stage", reached.size());
  Chart rates(numbers, Axis::shares("Samples that pass"));
  rates.line(hits, 0);
  rates.line(false_alarms, 1);
  rates.key(series_name("hit rate", 0) + series_name("false alarms", 1));
  Chart funnel(numbers,
               Axis::logarithmic("The share of background windows that get this far", fewest, 1, 10));
  funnel.line(reached, 1);
  return section("Stages", fmt::format("Training stopped because {}.", summary.stop_reason),
                 columns(rates.draw() + funnel.draw() + stage_bars("Trees", trees, /*whole=*/true) +
                         stage_bars("Seconds", seconds, /*whole=*/false)) +
                     html("<details><summary>Each stage's figures</summary>{}</details>", table(rows)));
}

Html suspects(const Review& seen, const Dataset& data, int threads) {
  if (seen.boxes == 0) return {};
  const std::string_view title = "Boxes that look mislabelled";
  if (seen.suspects.empty())
    return section(title, "",
                   all_clear(fmt::format("None: the model agrees with all {} checked.", seen.boxes)));
  std::vector<Snapshot> snapshots;
  for (const Suspect& suspect :
       std::span(seen.suspects).first(std::min(seen.suspects.size(), kMostSuspects))) {
    Snapshot& snapshot =
        snapshots.emplace_back(Snapshot{data.images[suspect.image], suspect.box, "not recognised"});
    snapshot.image.boxes = {suspect.box};
    if (!suspect.rival) continue;
    const Box rival = to_box(suspect.rival->box);
    snapshot.subject = enclosing(suspect.box, rival);
    snapshot.caption = "misplaced?";
    snapshot.marks.push_back({rival, Ink::detected});
  }
  return section(
      title,
      fmt::format("The model disagrees with {} of the {} checked. The most doubtful come first; many "
                  "will only be hard.",
                  seen.suspects.size(), counted(seen.boxes, "box", "boxes")),
      ink_key({{Ink::annotated, "annotated"}, {Ink::detected, "where the model sees the object"}}) +
          gallery(snapshots, GalleryKind::close_ups, threads));
}

Html hardest_negatives(const Review& seen, const Dataset& data, int threads) {
  std::vector<Snapshot> snapshots;
  for (const FalseAlarm& alarm : seen.hardest_negatives) {
    if (snapshots.size() == kMostNegatives) break;
    snapshots.push_back({data.images[alarm.image],
                         to_box(alarm.box),
                         fmt::format("{:.2f}{}", alarm.score, alarm.is_kept ? " · false alarm" : ""),
                         {{to_box(alarm.box), Ink::wrong}}});
  }
  const std::string scope = seen.images < data.images.size()
                                ? fmt::format("{} of the {} images", seen.images, data.images.size())
                                : "the " + counted(seen.images, "image");
  if (seen.images == 0) return {};
  if (snapshots.empty())
    return section("Hardest negatives", "", all_clear(fmt::format("Nothing else in {} passes.", scope)));
  return section("Hardest negatives",
                 fmt::format("The places without a box that score highest, in {}.", scope),
                 gallery(snapshots, GalleryKind::close_ups, threads));
}

Html details(const Trained& trained, const Review& seen, const Dataset& data, int threads) {
  return the_model(trained, seen) + suspects(seen, data, threads) + hardest_negatives(seen, data, threads) +
         stages(trained.summary);
}

}  // namespace

Html training_sections(const Trained& trained, const Dataset& data, int threads) {
  return details(trained, review(Detector(trained.cascade), data, {.threads = threads}), data, threads);
}

std::string training_report(const Trained& trained, const Dataset& data, const ReportOptions& options) {
  const TrainSummary& summary = trained.summary;
  const Review seen = review(Detector(trained.cascade), data, {.threads = options.threads});
  return page("Training", options.title,
              figures(summary) + next_steps(summary, seen) + held_out(summary) +
                  details(trained, seen, data, options.threads));
}

std::string training_report(const Trained& trained, std::span<const Scene> data,
                            const ReportOptions& options) {
  return training_report(trained, as_dataset(data), options);
}

}  // namespace haarrier

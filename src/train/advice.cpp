#include "train/advice.h"

#include <fmt/format.h>

namespace haarrier {

std::string explain(Stop stop) {
  switch (stop) {
    case Stop::work_done:
      return "it has done the work that this effort allows";
    case Stop::most_stages:
      return "it has as many stages as were allowed";
    case Stop::no_false_alarms:
      return "it can find almost no more false alarms in these images to learn from";
    case Stop::asked:
      return "it was asked to";
    case Stop::no_progress:
      break;
  }
  return "no feature tells the remaining false alarms from the objects";
}

std::vector<std::string> advise(const TrainSummary& summary, const Recipe& recipe, Stop stop, Effort effort) {
  constexpr int kEnoughHeldOut = 30;
  if (summary.stopped_early) return {"This model was finished in haste, and is weaker than a full run's."};
  std::vector<std::string> advice;
  const auto say = [&](bool applies, const std::string& text) {
    if (applies) advice.push_back(text);
  };
  const std::optional<Evaluation>& held_out = summary.validation;
  say(!held_out,
      "There were too few annotated images to hold any out, so accuracy is unknown and scores are only a "
      "guide. Expect little until there are 100 or more.");
  say(held_out && held_out->objects < kEnoughHeldOut,
      "So few objects were held out that these figures, and the threshold, are rough.");
  say(held_out && recipe.from_crops,
      "The held-out crops were pasted into scenes. Expect lower figures and scores in real photos.");
  say(held_out && held_out->ap < 0.6,
      "This model is weak. Check that the boxes frame every object alike, and that the object has a steady "
      "look. If it has not, a neural detector will do better.");
  say(held_out && held_out->ap < 0.95 && stop == Stop::work_done && effort != Effort::best,
      "More boxes should give a better model, and so may more effort.");
  say(recipe.out_of_reach > 0,
      fmt::format(
          "{} of the boxes are too small for this model to find. Check them, or give a smaller window.",
          recipe.out_of_reach));
  say(stop == Stop::no_false_alarms,
      "If it raises false alarms in use, add pictures of such places as backgrounds and train again.");
  say(stop == Stop::no_progress, "Check the images for objects that have no box.");
  return advice;
}

}  // namespace haarrier

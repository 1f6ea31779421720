#include "io/cascade/extras.h"

#include "io/cascade/nodes.h"

namespace haarrier {
namespace {

std::vector<double> numbers_of(Value map, std::string_view key) {
  std::vector<double> numbers;
  map.required(key).numbers(numbers);
  return numbers;
}

Network read_network(Value map) {
  Network network{.weight_scale = static_cast<float>(map.required("weightScale").number())};
  std::vector<double> weights;
  for (const Value row : map.required("weights")) {
    row.numbers(weights);
    for (const double weight : weights) {
      if (!(weight >= INT8_MIN && weight <= INT8_MAX))
        row.fail_as_damaged("a weight of the refiner is out of range");
      network.weights.push_back(static_cast<int8_t>(weight));
    }
  }
  for (const double bias : numbers_of(map, "biases")) network.biases.push_back(static_cast<float>(bias));
  for (const double weight : numbers_of(map, "outputs"))
    network.outputs.push_back(static_cast<float>(weight));
  return network;
}

void write_network(Emitter& out, std::string_view key, const Network& network) {
  const auto write_list = [&](std::string_view name, const std::vector<float>& values) {
    out.open_numbers(name);
    for (const float value : values) out.add(value);
    out.close();
  };
  out.open_map(key);
  out.put("weightScale", network.weight_scale);
  write_list("biases", network.biases);
  write_list("outputs", network.outputs);
  // In short rows, as OpenCV must be able to read past them.
  constexpr size_t kWeightsPerRow = 256;
  out.open_list("weights");
  for (size_t first = 0; first < network.weights.size(); first += kWeightsPerRow) {
    out.open_numbers();
    for (size_t i = first; i < std::min(first + kWeightsPerRow, network.weights.size()); ++i)
      out.add(network.weights[i]);
    out.close();
  }
  out.close();
  out.close();
}

Refiner read_refiner(Value map) {
  Refiner refiner{.cells = {map.required("columns").integer(), map.required("rows").integer()},
                  .cell_pixels = map.required("cellPixels").integer(),
                  .context = map.required("context").number(),
                  .judge = read_network(map.required("judge"))};
  if (const Value fitter = map["fitter"]) refiner.fitter = read_network(fitter);
  return refiner;
}

void write_refiner(Emitter& out, const Refiner& refiner) {
  out.open_map("refiner");
  out.put("columns", refiner.cells.width);
  out.put("rows", refiner.cells.height);
  out.put("cellPixels", refiner.cell_pixels);
  out.put("context", refiner.context);
  write_network(out, "judge", refiner.judge);
  if (refiner.fitter) write_network(out, "fitter", *refiner.fitter);
  out.close();
}

}  // namespace

std::optional<Extras> read_extras(Value map) {
  const Value entry = read_extension(map);
  const Value scoring = entry["scoring"];
  if (!scoring) return std::nullopt;
  Extras extras{.scoring = {scoring.required("slope").number(), scoring.required("offset").number(),
                            scoring.required("minScore").number(), scoring["refinerWeight"].number()},
                .first_scale = entry["firstScale"].number(1),
                .margin = entry["margin"].integer(),
                .soft_stages = entry["softStages"].integer(),
                .ignored_stages = entry["ignoredStages"].integer()};
  if (const Value refiner = entry["refiner"]) extras.refiner = read_refiner(refiner);
  return extras;
}

void write_extras(Emitter& out, const std::optional<Extras>& extras) {
  if (!extras) return;
  open_extension(out);
  out.open_map("scoring");
  out.put("slope", extras->scoring.slope);
  out.put("offset", extras->scoring.offset);
  out.put("minScore", extras->scoring.min_score);
  out.put("refinerWeight", extras->scoring.refiner_weight);
  out.close();
  out.put("firstScale", extras->first_scale);
  out.put("margin", extras->margin);
  out.put("softStages", extras->soft_stages);
  out.put("ignoredStages", extras->ignored_stages);
  if (extras->refiner) write_refiner(out, *extras->refiner);
  out.close();
}

}  // namespace haarrier

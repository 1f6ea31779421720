#include "cli/annotate/routes.h"

#include <nlohmann/json.hpp>

#include "base/embedded.h"
#include "io/text.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct Refusal {
  int status;
  const char* cause;
};

Response as_json(const json& value, int status = 200) {
  return {status, value.dump(-1, ' ', false, json::error_handler_t::replace), "application/json"};
}

json describe(const Box& box, const std::string& label, bool ignore) {
  return {{"x", box.x},           {"y", box.y},     {"width", box.width},
          {"height", box.height}, {"label", label}, {"ignore", ignore}};
}

json describe(const Photo& photo) {
  json objects;
  if (photo.objects) {
    objects = json::array();
    for (const LabelledBox& object : *photo.objects)
      objects.push_back(describe(object.box, object.label, object.ignore));
  }
  return {{"key", photo.file.key},
          {"name", photo.file.name},
          {"objection", photo.objection},
          {"revision", photo.revision()},
          {"objects", std::move(objects)}};
}

json describe(const Proposer::Status& status) {
  constexpr const char* kWork[] = {"idle", "training", "proposing"};
  return {{"number", status.model},    {"work", kWork[static_cast<int>(status.work)]},
          {"done", status.done},       {"label", status.label},
          {"message", status.message}, {"failed", status.failed}};
}

/// One request to the album.
class Call {
 public:
  Call(Album& album, Proposer& proposer, const Request& request)
      : album_(album), proposer_(proposer), request_(request) {}

  Response answer() {
    const std::string action = (request_.is_post ? "POST " : "GET ") + request_.path;
    if (!text("album").empty() && text("album") != std::to_string(identity(album_)))
      throw Refusal{410,
                    "This address now serves another folder. Start the first again, or reload the page."};
    if (action == "GET /api/news") return news();
    if (action == "GET /api/image") return show_photo(photo());
    if (action == "GET /api/proposals") return proposals();
    if (action == "POST /api/save") return save();
    if (action == "POST /api/train") {
      proposer_.train(album_.labelled(), json::parse(request_.body).at("label"), album_.unlabelled());
    } else if (action == "POST /api/stop") {
      proposer_.stop();
    } else {
      throw Refusal{404, "There is no such page."};
    }
    return {};
  }

 private:
  std::string text(const std::string& name) const {
    const auto found = request_.query.find(name);
    return found == request_.query.end() ? "" : found->second;
  }

  int number(const std::string& name) const {
    return static_cast<int>(std::clamp<double>(parse_decimal(text(name)).value_or(0), 0, INT32_MAX));
  }

  fs::path photo() {
    fs::path path = album_.path_of(text("photo"));
    if (path.empty()) throw Refusal{404, "There is no such photo."};
    return path;
  }

  Response news() {
    const Album::News news = album_.news({text("session"), static_cast<size_t>(number("changes"))});
    const Proposer::News model = proposer_.news(number("model"), number("proposed"));
    json photos = json::array();
    for (const Photo& one : news.photos) photos.push_back(describe(one));
    json proposed = json::array();
    for (const auto& [path, boxes] : model.tallies) proposed.push_back({album_.key_of(path), boxes});
    const fs::path folder = (fs::absolute(album_.folder()) / "").lexically_normal().parent_path();
    json all = {{"album",
                 {{"id", std::to_string(identity(album_))},
                  {"folder", folder.filename().native()},
                  {"file", album_.file().native()},
                  {"hasLabels", album_.has_labels()},
                  {"notes", album_.notes()}}},
                {"cursor",
                 {{"session", news.cursor.session},
                  {"changes", news.cursor.changes},
                  {"model", model.status.model},
                  {"proposed", model.searched}}},
                {"model", describe(model.status)}};
    all["photos"] = std::move(photos);
    all["proposed"] = std::move(proposed);
    return as_json(all);
  }

  Response proposals() {
    json boxes = json::array();
    for (const Detection& found : proposer_.proposals(photo()))
      boxes.emplace_back(describe(to_box(found.box), "", false))["score"] = found.score;
    return as_json(boxes);
  }

  LabelledBox read_object(const json& given) const {
    LabelledBox object{{given.at("x"), given.at("y"), given.at("width"), given.at("height")},
                       given.at("label"),
                       given.at("ignore")};
    if (object.box.empty()) throw Refusal{400, "A box must have a width and a height."};
    if (given.contains("score")) throw Refusal{400, "A proposal must be accepted before it is saved."};
    if (album_.has_labels() && !object.ignore && object.label.empty())
      throw Refusal{400, "A box needs a label."};
    if (!album_.has_labels() && (object.ignore || !object.label.empty()))
      throw Refusal{400, "An info file holds no labels or ignore flags."};
    return object;
  }

  Response save() {
    const json given = json::parse(request_.body);
    Photo wanted;
    if (!given.at("objects").is_null()) {
      wanted.objects.emplace();
      for (const json& object : given["objects"].get_ref<const json::array_t&>())
        wanted.objects->push_back(read_object(object));
    }
    const Photo stored = album_.save(text("photo"), given.at("revision"), wanted.objects);
    return as_json(describe(stored), stored.revision() == wanted.revision() ? 200 : 409);
  }

  Album& album_;
  Proposer& proposer_;
  const Request& request_;
};

std::optional<Response> page_file(const std::string& path) {
  const std::map<fs::path, const char*> types = {{".html", "text/html; charset=utf-8"},
                                                 {".css", "text/css"},
                                                 {".js", "text/javascript"},
                                                 {".svg", "image/svg+xml"}};
  for (const auto& [name, bytes] : web_files()) {
    const auto type = types.find(fs::path(name).extension());
    if (type != types.end() && path.starts_with('/') &&
        (path == "/" ? "annotator.html" : path.substr(1)) == name)
      return Response{200, std::string(bytes), type->second};
  }
  return {};
}

}  // namespace

size_t identity(const Album& album) {
  const auto whole = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)).native(); };
  return std::hash<std::string>()(whole(album.folder() / ".") + '\n' + whole(album.file()));
}

Response route(Album& album, Proposer& proposer, const Request& request) {
  if (std::optional<Response> file = page_file(request.path); file && !request.is_post) return *file;
  try {
    return Call(album, proposer, request).answer();
  } catch (const Refusal& refusal) {
    return {refusal.status, refusal.cause};
  } catch (const json::exception& error) {
    return {400, error.what()};
  }
}

}  // namespace haarrier::cli

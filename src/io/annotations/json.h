#pragma once

#include <string>
#include <string_view>
#include <vector>

// Annotation files are mostly numbers that are never needed, such as COCO's outlines. A general JSON library
// converts and stores each one; this reader only notes where the values lie.
namespace haarrier {

/// A value of a JsonText, or the absence of one. Iterating gives its children.
class Json {
 public:
  /// Each is followed by its descendants.
  struct Node {
    std::string_view key;
    std::string_view text;  ///< With its quotes or brackets.
    size_t descendants = 0;
  };

  explicit Json(const Node* node = nullptr) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }

  /// The child of that name; it may be absent.
  Json operator[](std::string_view key) const;
  /// Of its children.
  size_t size() const;
  /// As it is written; empty if absent.
  std::string_view source() const { return node_ ? node_->text : ""; }
  /// The same without a string's quotes.
  std::string_view word() const {
    return source().starts_with('"') ? source().substr(1, source().size() - 2) : source();
  }
  /// A scalar with its escapes resolved; empty for null.
  std::string text() const;
  /// Appends the numbers of a scalar, a list or lists of lists. False if there is anything else among them.
  bool append_numbers(std::vector<double>& numbers) const;

  struct Iterator {
    const Node* node;

    Json operator*() const { return Json(node); }
    void operator++() { node += 1 + node->descendants; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {node_ ? node_ + 1 : nullptr}; }
  Iterator end() const { return {node_ ? node_ + 1 + node_->descendants : nullptr}; }

 private:
  const Node* node_;
};

/// Parsed JSON, which borrows its text. Comments, trailing commas and NaN are let through. A list of numbers
/// has no children.
class JsonText {
 public:
  static constexpr int kDeepest = 64;

  /// Values more than `levels` down are checked, but not kept. Throws Error, with `name` and the line, if the
  /// text is damaged or beyond the limits.
  explicit JsonText(std::string_view text, std::string_view name = "", int levels = kDeepest);
  Json root() const { return Json(nodes_.data()); }

 private:
  std::vector<Json::Node> nodes_;
};

inline Json Json::operator[](std::string_view key) const {
  for (const Json child : *this) {
    if (child.node_->key == key) return child;
  }
  return Json();
}

/// `text` as a JSON string. Throws Error unless it is UTF-8.
std::string json_string(const std::string& text);

}  // namespace haarrier

#pragma once
#include <string>
#include <string_view>

#include "io/storage/document.h"

namespace haarrier {

/// What a parser fills a Document through. Every view must point into text().
class DocumentBuilder {
 public:
  static constexpr size_t kMostElements = 5'000'000;

  explicit DocumentBuilder(Document& document) : document_(document), elements_(document.elements_) {}

  /// It ends with a null character.
  std::string& text() const { return document_.text_; }

  /// Starts a child of the open element.
  void open(std::string_view key) {
    if (depth_ == kDeepest) fail(key.data(), "it is nested more than 64 levels deep");
    if (elements_.size() >= kMostElements) fail_as_too_large();
    open_[depth_++] = static_cast<uint32_t>(elements_.size());
    elements_.push_back({span(key)});
  }
  /// Its empty key still marks where it is, for errors.
  void open_unnamed(const char* position) { open({position, position}); }
  void close() { elements_[open_[--depth_]].end = static_cast<uint32_t>(elements_.size()); }

  /// Gives the open element a scalar, or a run of numbers. Further runs become its children.
  void add_text(std::string_view text) {
    if (open_[depth_ - 1] + 1 == elements_.size() && elements_.back().text.size == 0) {
      elements_.back().text = span(text);
    } else {
      if (elements_.size() >= kMostElements) fail_as_too_large();
      elements_.push_back({span(text.substr(0, 0)), span(text), static_cast<uint32_t>(elements_.size() + 1)});
    }
  }

  /// Throws Error for a syntax error. One at the end of the text means that the file is cut off.
  [[noreturn]] void fail(const char* position, std::string cause) const;
  [[noreturn]] void fail_as_too_large() const;

 private:
  static constexpr int kDeepest = 64;

  Document::Span span(std::string_view part) const {
    return {static_cast<uint32_t>(part.data() - text().data()), static_cast<uint32_t>(part.size())};
  }

  Document& document_;
  std::vector<Document::Element>& elements_;
  uint32_t open_[kDeepest];
  int depth_ = 0;
};

/// Each adds one element, the top-level map.
void parse_xml(DocumentBuilder& builder);
void parse_yaml_or_json(DocumentBuilder& builder);

}  // namespace haarrier

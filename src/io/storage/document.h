#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// OpenCV's storage files: one tree of maps, lists and scalars, in XML, YAML or JSON.
namespace haarrier {

class Value;

/// A parsed file. Its values point into the text, and numbers are converted only when asked for.
class Document {
 public:
  /// Recognises gzip and the syntax by content. `name` stands for the file in errors.
  Document(std::string bytes, std::string_view name);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// A file's bytes. One that is too large for a Document is refused unread.
  static std::string read(const std::filesystem::path& path);

  /// The first entry of the top-level map, whatever its name.
  Value first_entry() const;

 private:
  friend class Value;
  friend class DocumentBuilder;

  struct Span {
    uint32_t start = 0;
    uint32_t size = 0;
  };
  /// Each is followed by its descendants, up to the index `end`.
  struct Element {
    Span key;
    Span text;
    uint32_t end = 0;
  };

  std::string_view view(Span span) const { return {text_.data() + span.start, span.size}; }
  [[noreturn]] void fail(const char* position, std::string cause, std::string fix) const;

  std::string name_;
  std::string text_;
  std::vector<Element> elements_;
};

/// A map, list or scalar in a Document, or the absence of one. Iterating gives its children.
class Value {
 public:
  explicit operator bool() const { return index_ != kAbsent; }

  /// The child of that name; it may be absent.
  Value operator[](std::string_view key) const;
  /// Throws Error if the child is absent.
  Value required(std::string_view key) const;
  /// This value itself if it has too few children.
  Value nth(size_t index) const;
  size_t size() const;
  /// Whether its first children are those of `other`, to the letter.
  bool starts_with(Value other) const;

  /// A scalar without its quotes; empty if absent.
  std::string_view word() const;
  double number(double if_absent = 0) const;
  int integer(int if_absent = 0) const;
  /// Replaces the contents of `list` with this list of numbers.
  void numbers(std::vector<double>& list) const;

  /// Throws Error with this value's file and line.
  [[noreturn]] void fail(std::string cause, std::string fix) const;
  [[noreturn]] void fail_as_damaged(std::string cause) const;

  struct Iterator {
    const Document* document;
    uint32_t index;

    Value operator*() const { return {document, index}; }
    void operator++() { index = document->elements_[index].end; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {document_, *this ? index_ + 1 : kAbsent}; }
  Iterator end() const { return {document_, *this ? element().end : kAbsent}; }

 private:
  friend class Document;
  static constexpr uint32_t kAbsent = UINT32_MAX;

  Value(const Document* document, uint32_t index) : document_(document), index_(index) {}
  const Document::Element& element() const { return document_->elements_[index_]; }
  std::string_view text() const { return document_->view(element().text); }
  /// Reads the number at `position`, and moves past it.
  double take_number(const char*& position, const char* end) const;
  void append_numbers(std::vector<double>& list) const;

  const Document* document_;
  uint32_t index_;
};

inline Value Value::operator[](std::string_view key) const {
  for (const Value child : *this) {
    if (document_->view(child.element().key) == key) return child;
  }
  return {document_, kAbsent};
}

/// A stored number as OpenCV takes it for an integer: rounded, and wrapped to 32 bits.
int to_integer(double number);

}  // namespace haarrier

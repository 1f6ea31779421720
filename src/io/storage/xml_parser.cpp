#include <pugixml.hpp>

#include "io/storage/builder.h"
#include "io/text.h"

namespace haarrier {
namespace {

void add_element(pugi::xml_node element, DocumentBuilder& builder) {
  builder.open(element.name());
  if (const char* text = element.value(); *text) builder.add_text(text);
  for (pugi::xml_node child = element.first_child(); child; child = child.next_sibling()) {
    if (child.type() == pugi::node_element) {
      add_element(child, builder);
    } else {
      builder.add_text(child.value());
    }
  }
  builder.close();
}

}  // namespace

void parse_xml(DocumentBuilder& builder) {
  std::string& text = builder.text();
  // pugixml would take gigabytes before the builder could object.
  constexpr size_t kMostTags = 2 * DocumentBuilder::kMostElements;
  if (text.size() > kMostTags && count_bytes(text, [](char c) { return c == '<'; }) > kMostTags)
    builder.fail_as_too_large();
  const bool ends_whole = text.rfind("</opencv_storage>") != std::string::npos;
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer_inplace(
      text.data(), text.size(), pugi::parse_minimal | pugi::parse_embed_pcdata, pugi::encoding_utf8);
  if (!result) builder.fail(text.data() + (ends_whole ? result.offset : text.size()), result.description());
  add_element(document.document_element(), builder);
}

}  // namespace haarrier

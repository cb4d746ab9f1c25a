#include "lang/manifest/toml.h"

#include <string>
#include <toml++/toml.h>

namespace {

void visit_node(const toml::node &node, TomlEntry entry, TomlVisitor *visit, void *context) {
    entry.kind = TOML_OTHER;
    entry.line = node.source().begin.line;
    entry.column = node.source().begin.column;
    const toml::array *array = node.as_array();
    if (const auto *text = node.as_string()) {
        entry.kind = TOML_STRING;
        entry.text = text->get().c_str();
        entry.number = static_cast<int64_t>(text->get().size());
    } else if (node.is_integer() || node.is_boolean()) {
        entry.kind = node.is_integer() ? TOML_INTEGER : TOML_BOOL;
        entry.number = node.value_or<int64_t>(0);
    } else if (array) {
        entry.kind = TOML_ARRAY;
        entry.number = static_cast<int64_t>(array->size());
    } else if (node.is_table()) {
        entry.kind = TOML_TABLE;
    }
    visit(context, &entry);
    if (!array || entry.is_element) return;
    entry.is_element = true;
    for (const toml::node &element : *array) visit_node(element, entry, visit, context);
}

void visit_table(const toml::table &table, const char *name, TomlVisitor *visit, void *context) {
    for (const auto &[key, node] : table) {
        TomlEntry entry{};
        entry.table = name ? name : "";
        entry.key = key.data();
        entry.key_line = key.source().begin.line;
        entry.key_column = key.source().begin.column;
        visit_node(node, entry, visit, context);
        if (!name && node.is_table()) visit_table(*node.as_table(), key.data(), visit, context);
    }
}

} // namespace

void toml_visit(const char *text, size_t size, TomlVisitor *visit, void *context) {
    try {
        visit_table(toml::parse(std::string_view(text, size)), nullptr, visit, context);
    } catch (const toml::parse_error &error) {
        const std::string description(error.description());
        TomlEntry entry{};
        entry.text = description.c_str();
        entry.line = error.source().begin.line;
        entry.column = error.source().begin.column;
        visit(context, &entry);
    }
}

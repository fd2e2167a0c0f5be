/* Loads a shape through libxml2's tree, in one pass over attributes and children. */
#include "table.hpp"

#include <libxml/parser.h>

static std::string_view view(const xmlChar *text)
{
    return reinterpret_cast<const char *>(text);
}

/** The text of an element or attribute, without the copy that xmlNodeGetContent makes. */
template <class Node> static std::string_view text_of(const Node *node)
{
    return node->children ? view(node->children->content) : "";
}

template <class T> static void read(const xmlNode *node, T &into, Arena &arena)
{
    if constexpr (is_list<T>) {
        Items<T> items;
        for (const xmlNode *item = node->children; item; item = item->next)
            read(item, items.emplace_back(), arena);
        into = arena.keep<typename T::Item>(items);
    } else if constexpr (is_struct<T>) {
        for (const xmlAttr *given = node->properties; given; given = given->next)
            T::visit(into, T::find(view(given->name)),
                     [&](auto &field) { parse(text_of(given), field, arena); });
        for (const xmlNode *child = node->children; child; child = child->next)
            T::visit(into, T::find(view(child->name)),
                     [&](auto &field) { read(child, field, arena); });
    } else {
        parse(text_of(node), into, arena);
    }
}

int main(int argc, char **argv)
{
    return run_peer(argc, argv, [](const char *path, auto &table) {
        xmlDoc *document =
            xmlReadFile(path, nullptr, XML_PARSE_NOBLANKS | XML_PARSE_COMPACT | XML_PARSE_NONET);
        if (!document)
            bench_fail("not XML");
        for (xmlNode *node = xmlDocGetRootElement(document)->children; node; node = node->next)
            read(node, table.rows.emplace_back(), table.arena);
        xmlFreeDoc(document);
    });
}

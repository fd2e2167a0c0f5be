/* Elements as objects of their attributes and children. */
#include "untyped/xml_tree.h"

#include "base/json_tree.h"
#include "read/xml_walk.h"

typedef struct builder {
    rc_xml_walk walk;
    rc_arena scratch;
    size_t record_depth;
    cJSON *records;
} builder;

rc_text rc_xml_name(rc_arena *arena, const rc_node *node)
{
    const char *name =
        node->language ? rc_arena_printf(arena, "%s@%s", node->name, node->language) : node->name;
    return name ? rc_text_of(name) : (rc_text){0};
}

static bool fill_object(rc_arena *scratch, cJSON *object, const rc_node *element);

static bool add_node(rc_arena *scratch, cJSON *parent, rc_text name, const rc_node *node)
{
    bool is_null = node->kind == RC_NODE_ELEMENT && rc_node_is_empty(node);
    cJSON *value = node->first ? cJSON_CreateObject()
                   : is_null   ? cJSON_CreateNull()
                               : rc_json_tree_string(rc_cell_text(&node->cell));
    return rc_json_tree_add(parent, name, value) &&
           (!node->first || fill_object(scratch, value, node));
}

/** The children of one element that have one name. */
typedef struct group {
    size_t count;
    cJSON *array;
} group;

static group *group_of(rc_arena *scratch, rc_dict *groups, rc_text name)
{
    rc_dict_entry *entry = name.data ? rc_dict_put(groups, scratch, name) : NULL;
    if (entry && !entry->value)
        entry->value = RC_NEW(scratch, group, 1);
    return entry ? entry->value : NULL;
}

static bool fill_object(rc_arena *scratch, cJSON *object, const rc_node *element)
{
    rc_dict groups = {0};
    for (const rc_node *child = element->first; child; child = child->next) {
        group *same = group_of(scratch, &groups, rc_xml_name(scratch, child));
        if (!same)
            return false;
        same->count++;
    }
    for (const rc_node *child = element->first; child; child = child->next) {
        rc_text name = rc_xml_name(scratch, child);
        group *same = group_of(scratch, &groups, name);
        if (same && same->count > 1 && !same->array) {
            same->array = cJSON_CreateArray();
            if (!rc_json_tree_add(object, name, same->array))
                return false;
        }
        if (!same || !(same->array ? add_node(scratch, same->array, (rc_text){0}, child)
                                   : add_node(scratch, object, name, child)))
            return false;
    }
    return !element->cell.length ||
           rc_json_tree_add(object, rc_text_of("#text"),
                            rc_json_tree_string(rc_cell_text(&element->cell)));
}

static rc_xml_choice choose(rc_xml_walk *walk, const rc_node *element, size_t depth)
{
    (void)element;
    return depth == ((builder *)walk)->record_depth ? RC_XML_TAKE : RC_XML_ENTER;
}

static void take(rc_xml_walk *walk, rc_node *element)
{
    builder *self = (builder *)walk;
    cJSON *object = cJSON_CreateObject();
    if (!rc_json_tree_add(self->records, (rc_text){0}, object) ||
        !fill_object(&self->scratch, object, element))
        rc_sax_out_of_memory(&walk->sax);
    rc_arena_reset(&self->scratch);
}

static void warn_of_text(rc_xml_walk *walk, rc_text text, rc_position position)
{
    rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_LAYOUT, .place = walk->input->place};
    fault.place.line = position.line;
    rc_report_add(walk->input->report, &fault, "the text %s is in no child of the root",
                  rc_quote(rc_text_trim(text)).text);
}

cJSON *rc_xml_tree(rc_input *input, bool is_one_record)
{
    builder self = {.walk = {.choose = choose, .take = take, .stray = warn_of_text},
                    .scratch.heap = input->report->heap,
                    .record_depth = !is_one_record,
                    .records = cJSON_CreateArray()};
    bool is_whole = self.records ? rc_xml_walk_input(&self.walk, input)
                                 : rc_report_fail(input->report, ROWCAST_ERROR_MEMORY);
    rc_arena_free(&self.scratch);
    if (is_whole && !is_one_record)
        return self.records;
    cJSON *root = is_whole ? cJSON_DetachItemFromArray(self.records, 0) : NULL;
    cJSON_Delete(self.records);
    return root;
}

/* Elements as objects of their attributes and children. */
#include "untyped/xml_tree.h"

#include "base/json_tree.h"
#include "read/xml_walk.h"

typedef struct builder {
    rc_xml_walk walk;
    rc_arena scratch; /**< For one record. */
    rc_arena arena;
    /** By depth and name. They serve one element after another. */
    rc_dict groups[RC_MAX_DEPTH + 1];
    size_t record_depth;
    cJSON *records;
} builder;

rc_text rc_xml_name(rc_arena *arena, const rc_node *node)
{
    const char *name =
        node->language ? rc_arena_printf(arena, "%s@%s", node->name, node->language) : node->name;
    return name ? rc_text_of(name) : (rc_text){0};
}

/** The children of one element that have one name. */
typedef struct group {
    size_t count; /**< Of those that are still to be added. */
    cJSON *array; /**< Once the first of several has been. */
} group;

static group *group_of(builder *self, size_t depth, rc_text name)
{
    rc_dict_entry *entry = name.data ? rc_dict_put(&self->groups[depth], &self->arena, name) : NULL;
    if (entry && !entry->value)
        entry->value = RC_NEW(&self->arena, group, 1);
    return entry ? entry->value : NULL;
}

static cJSON *new_value(const rc_node *node)
{
    if (node->first)
        return cJSON_CreateObject();
    return node->kind == RC_NODE_ELEMENT && !node->cell.length
               ? cJSON_CreateNull()
               : rc_json_tree_string(rc_cell_text(&node->cell));
}

static bool fill_object(builder *self, size_t depth, cJSON *object, const rc_node *element)
{
    for (const rc_node *child = element->first; child; child = child->next) {
        group *same = group_of(self, depth, rc_xml_name(&self->scratch, child));
        if (!same)
            return false;
        same->count++;
    }
    for (const rc_node *child = element->first; child; child = child->next) {
        rc_text name = rc_xml_name(&self->scratch, child);
        group *same = group_of(self, depth, name);
        if (same && same->count > 1 && !same->array) {
            same->array = cJSON_CreateArray();
            if (!rc_json_tree_add(object, name, same->array))
                return false;
        }
        cJSON *value = same ? new_value(child) : NULL;
        if (!value ||
            !rc_json_tree_add(same->array ? same->array : object, same->array ? (rc_text){0} : name,
                              value) ||
            (child->first && !fill_object(self, depth + 1, value, child)))
            return false;
        if (!--same->count)
            same->array = NULL;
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
        !fill_object(self, 0, object, element))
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

bool rc_xml_tree(rc_input *input, bool is_one_record, cJSON *records)
{
    builder self = {.walk = {.choose = choose, .take = take, .stray = warn_of_text},
                    .scratch.heap = input->report->heap,
                    .arena.heap = input->report->heap,
                    .record_depth = !is_one_record,
                    .records = records};
    bool is_whole = rc_xml_walk_input(&self.walk, input);
    rc_arena_free(&self.scratch);
    rc_arena_free(&self.arena);
    return is_whole;
}

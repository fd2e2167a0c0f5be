/* XML nodes into lists, arrays and maps, and into what `@entries` fills. */
#include "record/container.h"
#include "record/node.h"

/** Removes the children in other languages, and those that the variant asked for replaces. */
static void pick_variant(rc_binder *binder, rc_node *node)
{
    if (RC_LIKELY(!node->has_variants))
        return;
    rc_dict replaced = {0};
    for (rc_node *child = node->first; child; child = child->next) {
        bool is_wanted = rc_is_wanted_variant(binder, child->language);
        binder->segment->has_variant |= is_wanted;
        if (!is_wanted || rc_node_is_empty(child))
            continue;
        rc_dict_entry *entry = rc_dict_put(&replaced, &binder->scratch, RC_BYTES_OF(child->name));
        if (rc_binder_got(binder, entry))
            entry->value = child;
    }
    for (rc_node **link = &node->first; *link;) {
        rc_node *child = *link;
        bool stays = child->language
                         ? rc_is_wanted_variant(binder, child->language) && !rc_node_is_empty(child)
                         : !rc_dict_get(&replaced, RC_BYTES_OF(child->name));
        if (stays)
            link = &child->next;
        else
            *link = child->next;
    }
}

static bool has_attributes(const rc_node *node)
{
    for (const rc_node *child = node->first; child; child = child->next)
        if (child->kind != RC_NODE_SCHEMA_ATTRIBUTE)
            return child->kind == RC_NODE_ATTRIBUTE;
    return false;
}

/** Whether the children of `node` are the list's elements, rather than `node` itself one. */
static bool is_wrapper(rc_binder *binder, const rc_slot *list, const rc_node *node, bool is_alone)
{
    const rc_slot *element = list->inner->slots;
    const rc_node *child = rc_node_first_element(node);
    if (!child)
        return false;
    switch (element->kind) {
    case ROWCAST_STRUCT:
        return !has_attributes(node) && !rc_node_names_field(binder, rc_slot_fields(element), node);
    case ROWCAST_UNION:
        return !has_attributes(node) &&
               !rc_node_child(node, element->type->tag, element->has_exact_tag);
    case ROWCAST_MAP: return is_alone && !has_attributes(node) && child->first;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY: return is_alone;
    default: return true;
    }
}

static void put_element(rc_binder *binder, rc_sequence *list, rc_node *node)
{
    bool keeps_place = list->element.via->kind == ROWCAST_ARRAY;
    bool has_from = list->element.shape->visits[RC_FROM].count > 0;
    if (rc_node_is_empty(node) && !keeps_place && !has_from)
        return;
    binder->at = node->position;
    rc_frame *element = rc_sequence_next(binder, list);
    const rc_slot *slot = element->shape->slots;
    if (node->first || !rc_put_quickly(binder, element, slot, &node->cell))
        rc_put_node(binder, element, slot, node);
    element->dropped |=
        !keeps_place && !has_from &&
        (slot->children ? !rc_frame_has_values(element)
                        : slot->kind == ROWCAST_UNION && !rc_is_given(element, slot));
    rc_sequence_keep(binder, list, has_from ? rc_text_of(node->name) : (rc_text){NULL, 0});
}

/** A lone element's comma could part strings, or be part of one. */
static bool is_unclear(const rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                       const rc_node *node)
{
    rc_text text = rc_cell_text(&node->cell);
    return node->kind == RC_NODE_ELEMENT && slot->kind == ROWCAST_LIST &&
           slot->inner->slots->kind == ROWCAST_STRING && !slot->field->separators &&
           frame != &binder->planes[RC_PLANE_CONTROL] &&
           !(node->meaning && node->meaning->suffix == 'l') && text.length && text.data[0] != '[' &&
           memchr(text.data, ',', text.length);
}

static void put_lone_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                          const rc_node *node)
{
    if (is_unclear(binder, frame, slot, node))
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_AMBIGUOUS,
                     "%s could be one string or several; give the field @sep(\",\") to split it, "
                     "or @sep(\"\") to keep it whole",
                     rc_quote(rc_cell_text(&node->cell)).text);
    else
        rc_put_cell(binder, frame, slot, &node->cell);
}

static bool takes_schema_type(const rc_slot *slot)
{
    if (slot->kind == ROWCAST_UNION)
        return rc_is_tag(slot, rc_text_of("type"));
    return slot->kind == ROWCAST_STRUCT &&
           rc_names_find_exact(slot->names, rc_text_of("xsi:type")) >= 0;
}

/** Whether a list's lone element is its packed text, rather than one element or a wrapper. */
static bool is_packed(const rc_slot *list, const rc_node *node)
{
    const rc_slot *element = list->inner->slots;
    if (rc_node_has_parts(node) || (node->first && takes_schema_type(element)))
        return false;
    return !node->cell.length || element->kind != ROWCAST_STRUCT ||
           !rc_slot_fields(element)->value || list->field->separators;
}

void rc_put_node_list(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *first)
{
    bool is_alone = !first->fellow;
    if (first->kind != RC_NODE_ELEMENT || (is_alone && is_packed(slot, first))) {
        put_lone_text(binder, frame, slot, first);
        return;
    }
    rc_sequence list;
    if (!rc_sequence_open(binder, &list, frame, slot))
        return;
    for (rc_node *node = first, *next; node; node = next) {
        /* As an element, it is on its own. */
        next = node->fellow;
        node->fellow = NULL;
        node->is_done = true;
        if (!is_wrapper(binder, slot, node, is_alone)) {
            put_element(binder, &list, node);
            continue;
        }
        rc_warn_of_attributes(binder, slot, node);
        rc_warn_of_text(binder, slot, node);
        pick_variant(binder, node);
        for (rc_node *child = rc_node_first_element(node); child; child = child->next)
            put_element(binder, &list, child);
    }
    rc_sequence_close(binder, &list);
}

void rc_put_node_map(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    const rc_slot *value = &slot->inner->slots[RC_VALUE_SLOT];
    pick_variant(binder, node);
    rc_fellows fellows = {0};
    if (rc_takes_repeats(value) || value->kind == ROWCAST_FLAGS)
        for (rc_node *child = node->first; child; child = child->next)
            rc_fellows_add(binder, &fellows, child->name, child);
    rc_sequence map;
    if (!rc_sequence_open(binder, &map, frame, slot))
        return;
    rc_warn_of_text(binder, slot, node);
    for (rc_node *child = node->first; child; child = child->next) {
        if (child->is_done || child->kind == RC_NODE_SCHEMA_ATTRIBUTE || rc_node_is_empty(child))
            continue;
        binder->at = child->position;
        rc_frame *entry = rc_sequence_next(binder, &map);
        rc_cell key = rc_cell_of(rc_text_of(child->name), RC_FORM_TEXT);
        rc_put(binder, entry, RC_ENTRY_KEY(entry), &key);
        rc_put_node(binder, entry, value, child);
        rc_sequence_keep(binder, &map, rc_cell_text(&key));
    }
    rc_sequence_close(binder, &map);
}

static void put_entry_value(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *value)
{
    if (!rc_takes_repeats(slot)) {
        rc_put_node(binder, frame, slot, value);
    } else if (!value->first && !is_unclear(binder, frame, slot, value)) {
        rc_add_entry_text(binder, frame, slot, &value->cell);
    } else {
        rc_frame *element = rc_element(binder, frame, slot, RC_NEXT_NUMBER, true);
        if (element)
            rc_put_node(binder, element, element->shape->slots, value);
    }
}

void rc_put_node_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_node *key = rc_node_child(node, slot->field->entries[0], false);
    rc_node *value = rc_node_child(node, slot->field->entries[1], false);
    if (!key && !value && slot->kind == ROWCAST_STRUCT &&
        rc_node_names_field(binder, rc_slot_fields(slot), node)) {
        rc_put_node_struct(binder, frame, slot, node);
        return;
    }
    if (!key && !has_attributes(node)) {
        for (rc_node *child = rc_node_first_element(node); child; child = child->next)
            if (rc_node_has_parts(child))
                rc_put_node_entry(binder, frame, slot, child);
            else
                rc_warn_of_node(binder, slot, child, child->name);
        return;
    }
    for (const rc_node *child = node->first; child; child = child->next)
        if (child != key && child != value && child->kind != RC_NODE_SCHEMA_ATTRIBUTE)
            rc_warn_of_node(binder, slot, child, child->name);
    if (value)
        rc_warn_of_text(binder, slot, node);
    binder->at = node->position;
    rc_node text = {.cell = node->cell, .position = node->position, .kind = RC_NODE_ATTRIBUTE};
    value = value ? value : &text;
    if ((!key || !rc_node_is_empty(value)) &&
        rc_enter_entry(binder, &frame, &slot, key ? &key->cell : &RC_EMPTY_CELL))
        put_entry_value(binder, frame, slot, value);
}

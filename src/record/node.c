/* XML nodes into slots. */
#include "record/node.h"

#include "record/container.h"

/** Past this many groups of children, looking through them for each one costs too much. */
#define MANY_GROUPS 64

/** Siblings that fill one slot together: `first`, and each before `end` with the same bond. */
typedef struct group {
    rc_node *first;
    const rc_node *end;
    rc_node_bond *bond_of;
} group;

static void put_group(rc_binder *binder, rc_frame *frame, const rc_slot *slot, group nodes);

static const void *bond_of_name(const rc_node *node)
{
    return node->name;
}

static const void *bond_of_meaning(const rc_node *node)
{
    const rc_meaning *meaning = node->meaning;
    return meaning && meaning->plain ? (const void *)meaning->plain : meaning;
}

static rc_node *next_in(group nodes, const rc_node *node)
{
    for (rc_node *other = node->next; other != nodes.end; other = other->next)
        if (nodes.bond_of(other) == nodes.bond_of(nodes.first))
            return other;
    return NULL;
}

/** Where the group ends that starts at `first`, among siblings that have been gathered. */
static const rc_node *end_of_group(const rc_node *first, rc_node_bond *bond_of)
{
    const rc_node *end = first->next;
    while (end && bond_of(end) == bond_of(first))
        end = end->next;
    return end;
}

static bool has_attributes(const rc_node *node)
{
    for (const rc_node *child = node->first; child; child = child->next)
        if (child->kind != RC_NODE_SCHEMA_ATTRIBUTE)
            return child->kind == RC_NODE_ATTRIBUTE;
    return false;
}

static rc_node *child_named(const rc_node *node, const char *name)
{
    rc_node *child = node->first;
    while (child && strcmp(child->name, name) != 0 &&
           !rc_names_match(rc_text_of(child->name), rc_text_of(name)))
        child = child->next;
    return child;
}

static void warn_of(rc_binder *binder, const rc_slot *slot, const rc_node *node, const char *name)
{
    binder->at = node->position;
    rc_warn_unknown(binder, slot, rc_text_of(name));
}

static void warn_of_attributes(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    for (const rc_node *child = node->first; child && child->kind != RC_NODE_ELEMENT;
         child = child->next)
        if (child->kind == RC_NODE_ATTRIBUTE)
            warn_of(binder, slot, child, child->name);
}

static void warn_of_text(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    if (node->cell.length)
        warn_of(binder, slot, node, "#text");
}

/* Structs ---------------------------------------------------------------------------------- */

static RC_NEVER_INLINE rc_meaning *look_up(rc_binder *binder, const rc_slot *slot,
                                           rc_lexicon *lexicon, const rc_node *node)
{
    rc_dict_entry *entry = rc_dict_put(&lexicon->elements, &binder->arena, RC_BYTES_OF(node->name));
    if (!entry) {
        rc_out_of_memory(binder);
        return NULL;
    }
    rc_meaning *meaning = rc_meaning_of(binder, slot, rc_text_of(node->name), RC_MARKUP);
    entry->value = meaning;
    if (!meaning)
        return NULL;
    meaning->spelling = node->name;
    const char *marked = rc_arena_printf(&binder->scratch, "@%s", node->name);
    if (!marked)
        rc_out_of_memory(binder);
    else if (rc_names_find_exact(slot->names, rc_text_of(marked)) >= 0)
        meaning->as_attribute = rc_meaning_of(binder, slot, rc_text_of(marked), RC_MARKUP);
    return meaning;
}

static rc_meaning *look_up_variant(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    const char *name = rc_arena_printf(&binder->scratch, "%s@%s", node->name, node->language);
    if (!name)
        rc_out_of_memory(binder);
    return name ? rc_meaning_of(binder, slot, rc_text_of(name), RC_MARKUP) : NULL;
}

/** Whether the node is an empty element for a bool, and nothing says that it means missing. */
static bool may_mean_true(const rc_slot *slot, const rc_node *node)
{
    if (slot->kind != ROWCAST_BOOL || node->kind != RC_NODE_ELEMENT || node->cell.length ||
        !slot->name || node->is_nil)
        return false;
    bool means_missing = node->meaning && node->meaning->suffix;
    for (const char *const *none = slot->field->none; none && *none; none++)
        means_missing |= !**none;
    return !means_missing || slot->field->flags & ROWCAST_FIELD_PRESENT;
}

/** In which pass a child is put: tags before what they steer, and what needs a place last. */
static int pass_of(const rc_node *node)
{
    const rc_meaning *meaning = node->meaning;
    if (meaning->is_variant || (!meaning->plain && rc_node_is_empty(node)))
        return 2;
    return meaning->plain || rc_meaning_end(meaning)->step != RC_STEP_TAG ? 1 : 0;
}

static void put_child(rc_binder *binder, rc_frame *frame, group nodes)
{
    rc_node *child = nodes.first;
    const rc_meaning *meaning = child->meaning;
    bool is_empty = rc_node_is_empty(child) &&
                    (meaning->is_variant || !may_mean_true(rc_meaning_end(meaning)->slot, child));
    binder->at = child->position;
    const rc_route *end = rc_follow(binder, &frame, meaning, !is_empty);
    if (!end || (is_empty && meaning->is_variant))
        return;
    if (meaning->is_variant)
        rc_withdraw(frame, end->slot);
    if (end->step == RC_STEP_END)
        put_group(binder, frame, end->slot, nodes);
    else if (!is_empty)
        rc_choose(binder, frame, end->slot, &child->cell);
    /* A variant replaces the plain value, but not another of its own kind. */
    for (rc_node *other = child; meaning->is_variant && (other = next_in(nodes, other));)
        if (!other->is_done && !rc_node_is_empty(other) && end->step == RC_STEP_END)
            rc_put_node(binder, frame, end->slot, other);
}

/** Puts the children that are not clean scalars. */
static void put_other_children(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                               rc_node *node)
{
    unsigned passes = 0;
    size_t groups = 0;
    const rc_meaning *previous = NULL;
    for (rc_node *child = node->first; child; child = child->next) {
        binder->at = child->position;
        child->is_done = child->is_done || !rc_meaning_use(binder, slot, child->meaning);
        passes |= child->is_done ? 0 : 1U << pass_of(child);
        groups += !child->is_done && (child->meaning != previous || !previous->plain);
        previous = child->meaning;
    }
    bool is_gathered = groups > MANY_GROUPS && rc_node_gather(binder, node, bond_of_meaning);
    for (int pass = 0; passes; pass++, passes >>= 1) {
        const rc_node *end = is_gathered ? node->first : NULL;
        for (rc_node *child = node->first; child && passes & 1; child = child->next) {
            if (child == end)
                end = end_of_group(child, bond_of_meaning);
            if (!child->is_done && pass_of(child) == pass)
                put_child(binder, frame, (group){child, end, bond_of_meaning});
        }
    }
}

static void put_children(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_lexicon *lexicon = rc_lexicon_of(binder, slot);
    if (!lexicon)
        return;
    bool has_others = false;
    rc_meaning **guess = &lexicon->first_element;
    for (rc_node *child = node->first; child; child = child->next) {
        child->is_done |= child->kind == RC_NODE_SCHEMA_ATTRIBUTE;
        if (child->is_done)
            continue;
        rc_meaning *meaning = *guess;
        if (RC_UNLIKELY(!meaning || meaning->spelling != child->name)) {
            meaning = rc_dict_get(&lexicon->elements, RC_BYTES_OF(child->name));
            *guess = meaning = meaning ? meaning : look_up(binder, slot, lexicon, child);
            if (!meaning)
                return;
        }
        guess = &meaning->successor;
        if (RC_UNLIKELY(meaning->as_attribute) && child->kind == RC_NODE_ATTRIBUTE)
            meaning = meaning->as_attribute;
        if (RC_UNLIKELY(child->language) && meaning->verdict == RC_FOUND)
            meaning = look_up_variant(binder, slot, child);
        child->meaning = meaning;
        child->is_done = meaning && meaning->plain && !child->first &&
                         rc_put_quickly(binder, frame, meaning->plain, &child->cell);
        has_others |= !child->is_done;
    }
    if (has_others)
        put_other_children(binder, frame, slot, node);
    binder->at = node->position;
    if (slot->value && (node->cell.length || !rc_is_given(frame, slot->value)))
        rc_put(binder, frame, slot->value, &node->cell);
    else
        warn_of_text(binder, slot, node);
}

bool rc_node_names_field(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    const char *previous = NULL;
    for (const rc_node *child = node->first; child; previous = child->name, child = child->next) {
        if (child->kind == RC_NODE_SCHEMA_ATTRIBUTE || child->name == previous)
            continue;
        const rc_meaning *meaning = rc_meaning_of(binder, slot, rc_text_of(child->name), RC_MARKUP);
        if (meaning && (meaning->verdict == RC_FOUND || meaning->verdict == RC_OMITTED) &&
            !(meaning->plain && meaning->plain == slot->value))
            return true;
    }
    return false;
}

static void put_struct(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_frame *inside = frame;
    const rc_slot *fields = slot;
    if (!rc_enter_struct(binder, &inside, &fields))
        return;
    put_children(binder, inside, fields, node);
    /* With only empty parts it is missing, as with only empty cells. */
    if (slot->boxed && !rc_frame_has_values(inside))
        rc_withdraw(frame, slot);
}

static bool has_only_empty_parts(const rc_node *node)
{
    const rc_node *child = node->first;
    while (child && rc_node_is_empty(child))
        child = child->next;
    return !child && !node->cell.length;
}

static void put_union(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_node *tag = child_named(node, slot->type->tag);
    if (tag && !tag->cell.length && has_only_empty_parts(node))
        return;
    rc_frame *box = rc_choose(binder, frame, slot, tag ? &tag->cell : &RC_EMPTY_CELL);
    if (!box || !tag)
        return;
    tag->is_done = true;
    put_children(binder, box, box->shape->slots, node);
}

/* Lists and maps --------------------------------------------------------------------------- */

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
    case ROWCAST_UNION: return !has_attributes(node) && !child_named(node, element->type->tag);
    case ROWCAST_MAP: return is_alone && !has_attributes(node) && child->first;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY: return is_alone;
    default: return true;
    }
}

static void put_element(rc_binder *binder, rc_sequence *list, rc_node *node)
{
    bool keeps_place = list->slot->kind == ROWCAST_ARRAY;
    bool has_from = list->slot->inner->visits[RC_FROM].count > 0;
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
           frame != binder->planes[RC_PLANE_CONTROL] &&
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

static void put_list(rc_binder *binder, rc_frame *frame, const rc_slot *slot, group nodes)
{
    bool is_alone = !next_in(nodes, nodes.first);
    const rc_slot *element = slot->inner->slots;
    bool takes_text_whole = element->kind == ROWCAST_STRUCT && rc_slot_fields(element)->value &&
                            nodes.first->kind == RC_NODE_ELEMENT && !slot->field->separators;
    if (nodes.first->kind == RC_NODE_ATTRIBUTE ||
        (is_alone && !rc_node_has_parts(nodes.first) &&
         !(takes_text_whole && nodes.first->cell.length))) {
        put_lone_text(binder, frame, slot, nodes.first);
        return;
    }
    rc_sequence list;
    if (!rc_sequence_open(binder, &list, frame, slot))
        return;
    for (rc_node *node = nodes.first; node; node = next_in(nodes, node)) {
        node->is_done = true;
        if (!is_wrapper(binder, slot, node, is_alone)) {
            put_element(binder, &list, node);
            continue;
        }
        warn_of_attributes(binder, slot, node);
        warn_of_text(binder, slot, node);
        if (RC_UNLIKELY(node->has_variants))
            rc_node_pick_variant(binder, node);
        for (rc_node *child = rc_node_first_element(node); child; child = child->next)
            put_element(binder, &list, child);
    }
    rc_sequence_close(binder, &list);
}

static void put_map(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    uint8_t kind = slot->inner->slots[2].kind;
    bool repeats = kind == ROWCAST_LIST || kind == ROWCAST_ARRAY || kind == ROWCAST_FLAGS;
    if (RC_UNLIKELY(node->has_variants))
        rc_node_pick_variant(binder, node);
    rc_sequence map;
    if ((repeats && !rc_node_gather(binder, node, bond_of_name)) ||
        !rc_sequence_open(binder, &map, frame, slot))
        return;
    warn_of_text(binder, slot, node);
    for (rc_node *child = node->first; child; child = child->next) {
        if (child->is_done || child->kind == RC_NODE_SCHEMA_ATTRIBUTE || rc_node_is_empty(child))
            continue;
        binder->at = child->position;
        rc_frame *entry = rc_sequence_next(binder, &map);
        rc_cell key = rc_cell_of(rc_text_of(child->name), RC_FORM_TEXT);
        rc_put(binder, entry, RC_ENTRY_KEY(entry), &key);
        const rc_node *end = repeats ? end_of_group(child, bond_of_name) : child->next;
        put_group(binder, entry, RC_ENTRY_VALUE(entry), (group){child, end, bond_of_name});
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

static void put_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_node *key = child_named(node, slot->field->entries[0]);
    rc_node *value = child_named(node, slot->field->entries[1]);
    if (!key && !value && slot->kind == ROWCAST_STRUCT &&
        rc_node_names_field(binder, rc_slot_fields(slot), node)) {
        put_struct(binder, frame, slot, node);
        return;
    }
    if (!key && !has_attributes(node)) {
        for (rc_node *child = rc_node_first_element(node); child; child = child->next)
            if (rc_node_has_parts(child))
                put_entry(binder, frame, slot, child);
            else
                warn_of(binder, slot, child, child->name);
        return;
    }
    for (const rc_node *child = node->first; child; child = child->next)
        if (child != key && child != value && child->kind != RC_NODE_SCHEMA_ATTRIBUTE)
            warn_of(binder, slot, child, child->name);
    if (value)
        warn_of_text(binder, slot, node);
    binder->at = node->position;
    rc_node text = {.cell = node->cell, .position = node->position, .kind = RC_NODE_ATTRIBUTE};
    value = value ? value : &text;
    if ((!key || !rc_node_is_empty(value)) &&
        rc_enter_entry(binder, &frame, &slot, key ? &key->cell : &RC_EMPTY_CELL))
        put_entry_value(binder, frame, slot, value);
}

/* Any slot --------------------------------------------------------------------------------- */

static void put_empty_boolean(rc_binder *binder, rc_frame *frame, const rc_slot *slot)
{
    rc_cell yes = rc_cell_of(rc_text_of("true"), RC_FORM_BOOLEAN);
    if (slot->field->flags & ROWCAST_FIELD_PRESENT)
        rc_put(binder, frame, slot, &yes);
    else
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_AMBIGUOUS,
                     "an empty element could mean true or missing; %s",
                     frame == binder->planes[RC_PLANE_CONTROL]
                         ? "write true or false in it"
                         : "give the field @present or @none(\"\")");
}

static void put_scalar(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_node *node)
{
    const rc_node *child = rc_node_first_element(node);
    warn_of_attributes(binder, slot, node);
    binder->at = node->position;
    if (child)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE,
                     "expected %s, but found the element <%s> inside", slot->type->name,
                     child->name);
    else if (may_mean_true(slot, node))
        put_empty_boolean(binder, frame, slot);
    else
        rc_put(binder, frame, slot, &node->cell);
}

static void put_flags(rc_binder *binder, rc_frame *frame, const rc_slot *slot, group nodes)
{
    rc_claim(binder, frame, slot);
    for (rc_node *node = nodes.first; node; node = next_in(nodes, node)) {
        node->is_done = true;
        warn_of_attributes(binder, slot, node);
        binder->at = node->position;
        rc_put_flags(binder, frame, slot, &node->cell);
        for (const rc_node *child = rc_node_first_element(node); child; child = child->next) {
            /* `<fire/>` and `<flag>fire</flag>` both name a flag. */
            rc_cell name = rc_cell_of(rc_text_of(child->name), RC_FORM_TEXT);
            binder->at = child->position;
            rc_put_flags(binder, frame, slot, child->cell.length ? &child->cell : &name);
        }
    }
}

static void put_group(rc_binder *binder, rc_frame *frame, const rc_slot *slot, group nodes)
{
    rc_node *node = nodes.first;
    binder->at = node->position;
    node->is_done = true;
    if (rc_takes_repeats(slot))
        put_list(binder, frame, slot, nodes);
    else if (slot->kind == ROWCAST_FLAGS && node->kind == RC_NODE_ELEMENT &&
             (rc_node_has_parts(node) || next_in(nodes, node)))
        put_flags(binder, frame, slot, nodes);
    else if (slot->kind <= ROWCAST_REF)
        put_scalar(binder, frame, slot, node);
    else if (!node->first && slot != binder->table->shape->slots)
        rc_put_cell(binder, frame, slot, &node->cell);
    else if (slot->name && slot->field->entries[0])
        put_entry(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_MAP)
        put_map(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_UNION)
        put_union(binder, frame, slot, node);
    else
        put_struct(binder, frame, slot, node);
}

void rc_put_node(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    put_group(binder, frame, slot, (group){node, node->next, bond_of_name});
}

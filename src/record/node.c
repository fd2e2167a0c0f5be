/* XML nodes into scalars, flags, structs and unions, and the choice of rules for all else. */
#include "record/node.h"

#include "record/container.h"

void rc_fellows_add(rc_binder *binder, rc_fellows *fellows, const void *bond, rc_node *node)
{
    if (bond != fellows->bond)
        fellows->entry = rc_dict_put(&fellows->latest, &binder->scratch, RC_BYTES_OF(bond));
    fellows->bond = bond;
    if (!rc_binder_got(binder, fellows->entry))
        return;
    rc_node *last = fellows->entry->value;
    if (last)
        last->fellow = node;
    if (last && last->kind == RC_NODE_ELEMENT)
        node->leader = last->leader ? last->leader : last;
    fellows->entry->value = node;
}

rc_node *rc_node_child(const rc_node *node, const char *name, bool is_exact)
{
    rc_node *child = node->first;
    while (child && !rc_is_named(rc_text_of(child->name), name, is_exact))
        child = child->next;
    return child;
}

void rc_warn_of_node(rc_binder *binder, const rc_slot *slot, const rc_node *node, const char *name)
{
    binder->at = node->position;
    rc_warn_unknown(binder, slot, rc_text_of(name));
}

void rc_warn_of_attributes(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    for (const rc_node *child = node->first; child && child->kind != RC_NODE_ELEMENT;
         child = child->next)
        if (child->kind == RC_NODE_ATTRIBUTE)
            rc_warn_of_node(binder, slot, child, child->name);
}

void rc_warn_of_text(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    if (node->cell.length)
        rc_warn_of_node(binder, slot, node, "#text");
}

/* Scalars ---------------------------------------------------------------------------------- */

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

static void put_empty_boolean(rc_binder *binder, rc_frame *frame, const rc_slot *slot)
{
    rc_cell yes = rc_cell_of(rc_text_of("true"), RC_FORM_BOOLEAN);
    if (slot->field->flags & ROWCAST_FIELD_PRESENT)
        rc_put(binder, frame, slot, &yes);
    else
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_AMBIGUOUS,
                     "an empty element could mean true or missing; %s",
                     frame == &binder->planes[RC_PLANE_CONTROL]
                         ? "write true or false in it"
                         : "give the field @present or @none(\"\")");
}

static void put_scalar(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_node *node)
{
    const rc_node *child = rc_node_first_element(node);
    rc_warn_of_attributes(binder, slot, node);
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

static void put_flags(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *first)
{
    rc_claim(binder, frame, slot);
    for (rc_node *node = first; node; node = node->fellow) {
        node->is_done = true;
        rc_warn_of_attributes(binder, slot, node);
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

/* Structs and unions ----------------------------------------------------------------------- */

static RC_NEVER_INLINE rc_meaning *look_up(rc_binder *binder, const rc_slot *slot,
                                           rc_lexicon *lexicon, const rc_node *node)
{
    rc_dict_entry *entry = rc_dict_put(&lexicon->elements, &binder->arena, RC_BYTES_OF(node->name));
    if (!rc_binder_got(binder, entry))
        return NULL;
    rc_meaning *meaning = rc_meaning_of(binder, slot, rc_text_of(node->name), RC_MARKUP);
    entry->value = meaning;
    if (!meaning)
        return NULL;
    meaning->spelling = node->name;
    char *marked = rc_binder_got(binder, rc_arena_printf(&binder->scratch, "@%s", node->name));
    if (marked && rc_names_find_exact(slot->names, rc_text_of(marked)) >= 0)
        meaning->as_attribute = rc_meaning_of(binder, slot, rc_text_of(marked), RC_MARKUP);
    return meaning;
}

static rc_meaning *look_up_variant(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    char *name = rc_binder_got(
        binder, rc_arena_printf(&binder->scratch, "%s@%s", node->name, node->language));
    return name ? rc_meaning_of(binder, slot, rc_text_of(name), RC_MARKUP) : NULL;
}

/** Only a field that asks for `xsi:type` by that very name takes it. */
static rc_meaning *look_up_schema_type(rc_binder *binder, const rc_slot *slot)
{
    rc_text name = rc_text_of("xsi:type");
    return rc_names_find_exact(slot->names, name) < 0
               ? NULL
               : rc_meaning_of(binder, slot, name, RC_MARKUP);
}

static bool gives_nothing(const rc_node *node)
{
    return !node->first && rc_gives_nothing(node->meaning->route, &node->cell);
}

/* Tags are put before what they steer, from the outermost on, and what needs a place is last. */
enum { INNERMOST_TAG_PASS = 29, VALUE_PASS, LAST_PASS };

static int pass_of(const rc_node *node)
{
    const rc_meaning *meaning = node->meaning;
    if (meaning->is_variant || (!meaning->plain && gives_nothing(node)))
        return LAST_PASS;
    int unions = 0;
    const rc_route *route = meaning->route;
    for (; route->next; route = route->next)
        unions += route->step == RC_STEP_CASE;
    return route->step == RC_STEP_TAG ? RC_MIN(unions, INNERMOST_TAG_PASS) : VALUE_PASS;
}

static bool takes_fellows(const rc_slot *slot)
{
    return rc_takes_repeats(slot) || slot->kind == ROWCAST_FLAGS;
}

static void put_child(rc_binder *binder, rc_frame *frame, rc_node *child)
{
    const rc_meaning *meaning = child->meaning;
    bool is_empty = child->pass == LAST_PASS && gives_nothing(child) &&
                    (meaning->is_variant || !may_mean_true(rc_meaning_end(meaning)->slot, child));
    binder->at = child->position;
    const rc_route *end =
        rc_follow(binder, &frame, meaning, !is_empty, child->first ? NULL : &child->cell);
    if (!end || (is_empty && meaning->is_variant))
        return;
    if (meaning->is_variant)
        rc_withdraw(frame, end->slot);
    /* Empty fellows before it have waited for their place, which is now there. */
    if (child->leader && !child->leader->is_done && takes_fellows(end->slot))
        child = child->leader;
    if (end->step == RC_STEP_END)
        rc_put_node(binder, frame, end->slot, child);
    else if (!is_empty)
        rc_choose(binder, frame, end->slot, &child->cell);
    /* A variant replaces the plain value, but not another of its own kind. */
    for (rc_node *other = child->fellow; other && meaning->is_variant; other = other->fellow)
        if (!other->is_done && !rc_node_is_empty(other) && end->step == RC_STEP_END)
            rc_put_node(binder, frame, end->slot, other);
}

/** Where a path leads inside a union is not known before its tag is. */
static bool may_have_fellows(const rc_meaning *meaning)
{
    const rc_route *route = meaning->route;
    while (route->next && route->step != RC_STEP_CASE)
        route = route->next;
    return meaning->is_variant || route->step == RC_STEP_CASE || takes_fellows(route->slot);
}

/** Puts the children that are not clean scalars. */
static void put_other_children(rc_binder *binder, rc_frame *frame, const rc_slot *slot,
                               rc_node *node)
{
    uint32_t passes = 0;
    rc_fellows fellows = {0};
    for (rc_node *child = node->first; child; child = child->next) {
        binder->at = child->position;
        child->is_done = child->is_done || !rc_meaning_use(binder, slot, child->meaning);
        if (child->is_done)
            continue;
        child->pass = (uint8_t)pass_of(child);
        passes |= 1U << child->pass;
        const rc_meaning *meaning = child->meaning;
        const void *bond = meaning->plain ? (const void *)meaning->plain : meaning;
        if (may_have_fellows(meaning))
            rc_fellows_add(binder, &fellows, bond, child);
    }
    for (; passes; passes &= passes - 1)
        for (rc_node *child = node->first; child; child = child->next)
            if (!child->is_done && child->pass == __builtin_ctz(passes))
                put_child(binder, frame, child);
}

static void put_children(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_lexicon *lexicon = rc_lexicon_of(binder, slot);
    if (!lexicon)
        return;
    bool has_others = false;
    rc_meaning **guess = &lexicon->first_element;
    for (rc_node *child = node->first; child; child = child->next) {
        if (child->is_done)
            continue;
        if (RC_UNLIKELY(child->kind == RC_NODE_SCHEMA_ATTRIBUTE)) {
            child->meaning = look_up_schema_type(binder, slot);
            child->is_done = !child->meaning;
            has_others |= !child->is_done;
            continue;
        }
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
        rc_warn_of_text(binder, slot, node);
}

bool rc_node_names_field(rc_binder *binder, const rc_slot *slot, const rc_node *node)
{
    const char *previous = NULL;
    for (const rc_node *child = node->first; child; child = child->next) {
        if (child->kind == RC_NODE_SCHEMA_ATTRIBUTE || child->name == previous)
            continue;
        previous = child->name;
        const rc_meaning *meaning = rc_meaning_of(binder, slot, rc_text_of(child->name), RC_MARKUP);
        if (meaning && (meaning->verdict == RC_FOUND || meaning->verdict == RC_OMITTED) &&
            !(meaning->plain && meaning->plain == slot->value))
            return true;
    }
    return false;
}

void rc_put_node_struct(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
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
    rc_node *tag = rc_node_child(node, slot->type->tag, slot->has_exact_tag);
    if (tag && !tag->cell.length && has_only_empty_parts(node))
        return;
    rc_frame *box = rc_choose(binder, frame, slot, tag ? &tag->cell : &RC_EMPTY_CELL);
    if (!box || !tag)
        return;
    tag->is_done = true;
    put_children(binder, box, box->shape->slots, node);
}

void rc_put_node(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    binder->at = node->position;
    node->is_done = true;
    if (rc_takes_repeats(slot))
        rc_put_node_list(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_FLAGS && node->kind == RC_NODE_ELEMENT &&
             (rc_node_has_parts(node) || node->fellow))
        put_flags(binder, frame, slot, node);
    else if (slot->kind <= ROWCAST_REF)
        put_scalar(binder, frame, slot, node);
    else if (!node->first && slot != binder->table->shape->slots)
        rc_put_cell(binder, frame, slot, &node->cell);
    else if (slot->name && slot->field->entries[0])
        rc_put_node_entry(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_MAP)
        rc_put_node_map(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_UNION)
        put_union(binder, frame, slot, node);
    else
        rc_put_node_struct(binder, frame, slot, node);
}

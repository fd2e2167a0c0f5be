/* XML nodes into slots: scalars and flags, and the choice of rules for all else. */
#include "record/node_binding.h"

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

bool rc_node_may_mean_true(const rc_slot *slot, const rc_node *node)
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
    else if (rc_node_may_mean_true(slot, node))
        put_empty_boolean(binder, frame, slot);
    else
        rc_put(binder, frame, slot, &node->cell);
}

static void put_flags(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node_group nodes)
{
    rc_claim(binder, frame, slot);
    for (rc_node *node = nodes.first; node; node = rc_group_next(nodes, node)) {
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

void rc_put_nodes(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node_group nodes)
{
    rc_node *node = nodes.first;
    binder->at = node->position;
    node->is_done = true;
    if (rc_takes_repeats(slot))
        rc_put_node_list(binder, frame, slot, nodes);
    else if (slot->kind == ROWCAST_FLAGS && node->kind == RC_NODE_ELEMENT &&
             (rc_node_has_parts(node) || rc_group_next(nodes, node)))
        put_flags(binder, frame, slot, nodes);
    else if (slot->kind <= ROWCAST_REF)
        put_scalar(binder, frame, slot, node);
    else if (!node->first && slot != binder->table->shape->slots)
        rc_put_cell(binder, frame, slot, &node->cell);
    else if (slot->name && slot->field->entries[0])
        rc_put_node_entry(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_MAP)
        rc_put_node_map(binder, frame, slot, node);
    else if (slot->kind == ROWCAST_UNION)
        rc_put_node_union(binder, frame, slot, node);
    else
        rc_put_node_struct(binder, frame, slot, node);
}

void rc_put_node(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node)
{
    rc_put_nodes(binder, frame, slot, (rc_node_group){node, node->next, rc_bond_of_name});
}

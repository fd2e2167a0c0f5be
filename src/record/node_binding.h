/* What the files that bind XML share. */
#ifndef RC_RECORD_NODE_BINDING_H
#define RC_RECORD_NODE_BINDING_H

#include "record/container.h"
#include "record/node.h"

/** What a node has in common with the siblings that fill one slot with it. */
typedef const void *rc_node_bond(const rc_node *node);

static inline const void *rc_bond_of_name(const rc_node *node)
{
    return node->name;
}

/** Siblings that fill one slot together: `first`, and each before `end` with the same bond. */
typedef struct rc_node_group {
    rc_node *first;
    const rc_node *end;
    rc_node_bond *bond_of;
} rc_node_group;

/** The node that follows `node` in its group, or NULL. */
static inline rc_node *rc_group_next(rc_node_group nodes, const rc_node *node)
{
    for (rc_node *other = node->next; other != nodes.end; other = other->next)
        if (nodes.bond_of(other) == nodes.bond_of(nodes.first))
            return other;
    return NULL;
}

/** Where the group ends that starts at `first`, among siblings that have been gathered. */
static inline const rc_node *rc_group_end(const rc_node *first, rc_node_bond *bond_of)
{
    const rc_node *end = first->next;
    while (end && bond_of(end) == bond_of(first))
        end = end->next;
    return end;
}

/** Moves each child to just behind the last one before it that has the same bond. */
bool rc_node_gather(rc_binder *binder, rc_node *node, rc_node_bond *bond_of);

/** Removes the children in other languages, and those that the variant asked for replaces. */
void rc_node_pick_variant(rc_binder *binder, rc_node *node);

/** The first attribute or child with this name, or NULL. */
rc_node *rc_node_child(const rc_node *node, const char *name, bool is_exact);

/** Whether the node is an empty element for a bool, and nothing says that it means missing. */
bool rc_node_may_mean_true(const rc_slot *slot, const rc_node *node);

/* These warn of what stands in `slot` but is not read. */
void rc_warn_of_node(rc_binder *binder, const rc_slot *slot, const rc_node *node, const char *name);
void rc_warn_of_attributes(rc_binder *binder, const rc_slot *slot, const rc_node *node);
void rc_warn_of_text(rc_binder *binder, const rc_slot *slot, const rc_node *node);

/** Puts a group into a slot of any type, by way of one of the functions below. */
void rc_put_nodes(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node_group nodes);

void rc_put_node_struct(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);
void rc_put_node_union(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);
void rc_put_node_list(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node_group nodes);
void rc_put_node_map(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

/** One of `@entries`, or a wrapper around several. */
void rc_put_node_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

#endif

/* Putting XML into slots. One record is buffered as nodes, since its rules must look ahead. */
#ifndef RC_RECORD_NODE_H
#define RC_RECORD_NODE_H

#include "record/route.h"

typedef enum rc_node_kind {
    RC_NODE_ELEMENT,
    RC_NODE_ATTRIBUTE,
    RC_NODE_SCHEMA_ATTRIBUTE /**< `xsi:type`: a union's tag, or else mostly passed over. */
} rc_node_kind;

typedef struct rc_node {
    const char *name;      /**< Equal names have one address, for the whole source. */
    struct rc_node *first; /**< Its attributes, and then its child elements. */
    struct rc_node *next;
    rc_cell cell; /**< Its own text. */
    rc_position position;
    const char *language; /**< Its `xml:lang`, or NULL. */
    rc_node_kind kind;
    bool is_nil;       /**< It has `xsi:nil="true"`. */
    bool has_variants; /**< One of its children has a `language`. */

    /* For the binder: */
    bool is_done;
    uint8_t pass; /**< In which pass over its siblings it is put. */
    rc_meaning *meaning;
    struct rc_node *fellow; /**< The next sibling that fills one slot together with it. */
    struct rc_node *leader; /**< The first element that it is a later fellow of, or NULL. */
} rc_node;

static inline bool rc_node_is_empty(const rc_node *node)
{
    return !node->first && !node->cell.length;
}

/** Whether it has attributes or child elements, `xsi:type` aside. */
static inline bool rc_node_has_parts(const rc_node *node)
{
    return node->first && (node->first->next || node->first->kind != RC_NODE_SCHEMA_ATTRIBUTE);
}

static inline rc_node *rc_node_first_element(const rc_node *node)
{
    rc_node *child = node->first;
    while (child && child->kind != RC_NODE_ELEMENT)
        child = child->next;
    return child;
}

/** Puts an element or attribute, with its fellows, into a slot. */
void rc_put_node(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

/** Whether one of the node's attributes or children names a field of the struct `slot`. */
bool rc_node_names_field(rc_binder *binder, const rc_slot *slot, const rc_node *node);

/* What node.c and node_list.c share. ------------------------------------------------------- */

/** Links siblings as fellows. Start from all zeroes. */
typedef struct rc_fellows {
    rc_dict latest; /**< By bond. */
    const void *bond;
    rc_dict_entry *entry; /**< That of `bond`. */
} rc_fellows;

/** Makes `node` the fellow of the last one that came with the same `bond`. */
void rc_fellows_add(rc_binder *binder, rc_fellows *fellows, const void *bond, rc_node *node);

/** The first attribute or child with this name, or NULL. */
rc_node *rc_node_child(const rc_node *node, const char *name, bool is_exact);

/* These warn of what stands in `slot` but is not read. */
void rc_warn_of_node(rc_binder *binder, const rc_slot *slot, const rc_node *node, const char *name);
void rc_warn_of_attributes(rc_binder *binder, const rc_slot *slot, const rc_node *node);
void rc_warn_of_text(rc_binder *binder, const rc_slot *slot, const rc_node *node);

void rc_put_node_struct(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);
void rc_put_node_list(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *first);
void rc_put_node_map(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

/** One of `@entries`, or a wrapper around several. */
void rc_put_node_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

#endif

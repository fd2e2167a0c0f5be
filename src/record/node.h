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
    bool is_nil;         /**< It has `xsi:nil="true"`. */
    bool has_variants;   /**< One of its children has a `language`. */
    bool is_done;        /**< For the binder. */
    rc_meaning *meaning; /**< For the binder. */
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

/** Puts an element or attribute into a slot. */
void rc_put_node(rc_binder *binder, rc_frame *frame, const rc_slot *slot, rc_node *node);

/** Whether one of the node's attributes or children names a field of the struct `slot`. */
bool rc_node_names_field(rc_binder *binder, const rc_slot *slot, const rc_node *node);

#endif

/* A walk over an XML document that builds chosen elements as node trees, one at a time. */
#ifndef RC_READ_XML_WALK_H
#define RC_READ_XML_WALK_H

#include "base/input.h"
#include "read/sax.h"
#include "record/node.h"

typedef enum rc_xml_choice {
    RC_XML_SKIP,  /**< Passes over the element and all in it. */
    RC_XML_ENTER, /**< Chooses again for each child. */
    RC_XML_TAKE   /**< Builds its tree. */
} rc_xml_choice;

/** An element of the tree being built whose end tag is still to come. */
typedef struct rc_xml_level {
    rc_node *node;
    rc_node **tail;
    size_t capacity; /**< Of its text. */
} rc_xml_level;

/**
 * Put it first in a struct of your own, clear it, and set the callbacks. They end the walk early
 * through `sax`. Nodes and their text last for the call, and names until the walk ends.
 */
typedef struct rc_xml_walk {
    rc_sax sax;
    /** `element` has only its attributes so far. The root's depth is 0. */
    rc_xml_choice (*choose)(struct rc_xml_walk *walk, const rc_node *element, size_t depth);
    void (*take)(struct rc_xml_walk *walk, rc_node *element);
    /** NULL, or hears of each piece of text that is not blank in an element that was entered. */
    void (*stray)(struct rc_xml_walk *walk, rc_text text, rc_position position);

    rc_input *input;
    const char *unread; /**< In the input's window. */
    size_t depth;       /**< How many elements are open. */
    size_t entered;     /**< How many of those were entered. */
    rc_position mark;   /**< Where the latest tag or text ended. */
    rc_arena arena;
    rc_xml_level *level; /**< The innermost, or NULL outside a tree. */
    rc_xml_level levels[RC_MAX_DEPTH];
} rc_xml_walk;

/** Walks a newly opened input, whose report takes the faults. True if it got to the end. */
bool rc_xml_walk_input(rc_xml_walk *walk, rc_input *input);

#endif

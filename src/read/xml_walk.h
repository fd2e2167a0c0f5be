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

/** The start tags of the elements that were entered, with which another parse can resume. */
typedef struct rc_xml_ancestors {
    size_t count;
    size_t ends[RC_MAX_DEPTH + 1]; /**< 0, and where each ends in `text`, or would if it fitted. */
    uint32_t lines[RC_MAX_DEPTH];
    char text[2048];
} rc_xml_ancestors;

/**
 * Put it first in a struct of your own, clear it, and set the callbacks. They end the walk early
 * through `sax`. Nodes and their text last for the call, and names until the walk is closed.
 */
typedef struct rc_xml_walk {
    rc_sax sax;
    /** `element` has only its attributes so far. The root's depth is 0. */
    rc_xml_choice (*choose)(struct rc_xml_walk *walk, const rc_node *element, size_t depth);
    void (*take)(struct rc_xml_walk *walk, rc_node *element);
    /** NULL, or hears of each piece of text that is not blank in an element that was entered. */
    void (*stray)(struct rc_xml_walk *walk, rc_text text, rc_position position);

    rc_input *input;
    rc_text unread;  /**< What the parser gets next. */
    uint64_t offset; /**< Where the text that it has got ends. */
    size_t replayed; /**< How many of the ancestors' tags a resumed parse starts with. */
    rc_xml_ancestors entered;
    xmlDictPtr names;
    rc_buffer old_names; /**< Of xmlDictPtr, kept so that no address passes to another name. */
    bool is_crowded;     /**< It knows so many names that it would be quicker if it were resumed. */
    rc_position mark;    /**< Where the latest tag or text ended. */
    rc_arena arena;
    rc_xml_level *level; /**< The innermost, or NULL outside a tree. */
    rc_xml_level levels[RC_MAX_DEPTH];
} rc_xml_walk;

/** Walks a newly opened input, whose report takes the faults. True if it got to the end. */
bool rc_xml_walk_input(rc_xml_walk *walk, rc_input *input);

/*
 * A walk that is stopped in `choose` can be resumed at that element, or at any of its siblings, by
 * the same walk or another.
 */

/** The same as rc_xml_walk_input, but leaves the walk open. */
bool rc_xml_walk_start(rc_xml_walk *walk, rc_input *input);

/** Whether it can be resumed here. If not, its offsets mean nothing. */
bool rc_xml_walk_can_resume(const rc_xml_walk *walk);

/** In `choose`: where in the input the element's start tag ends. */
static inline uint64_t rc_xml_walk_offset(const rc_xml_walk *walk)
{
    const xmlParserInput *input = walk->sax.parser->input;
    return walk->offset - (uint64_t)(input->end - input->cur);
}

/** In `choose`: the element's start tag, without its closing `>` or `/>`. */
rc_text rc_xml_walk_tag(const rc_xml_walk *walk);

/** Walks on from the start tag at `offset` and `position`, which lies inside `ancestors`. */
bool rc_xml_walk_resume(rc_xml_walk *walk, rc_input *input, const rc_xml_ancestors *ancestors,
                        uint64_t offset, rc_position position);

void rc_xml_walk_close(rc_xml_walk *walk);

#endif

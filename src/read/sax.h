/* libxml2's SAX2 parser, set up so that it never fetches, expands or prints anything. */
#ifndef RC_READ_SAX_H
#define RC_READ_SAX_H

#include <libxml/parser.h>

#include "base/json.h"

/** libxml2 gives each attribute as this many pointers. An undeclared prefix has no URI. */
enum { RC_ATTRIBUTE_NAME, RC_ATTRIBUTE_PREFIX, RC_ATTRIBUTE_URI, RC_ATTRIBUTE_PARTS = 5 };

typedef struct rc_attributes {
    const xmlChar **items;
    size_t count;
} rc_attributes;

/** It is RC_MAX_VALUE long at most. */
static inline rc_text rc_attribute_value(const xmlChar **attribute)
{
    return (rc_text){(const char *)attribute[3], (size_t)(attribute[4] - attribute[3])};
}

/**
 * One parse. Callbacks get a pointer to this as their context, so put it first in a struct of your
 * own. Text comes in pieces, whose joined length is yours to check.
 */
typedef struct rc_sax {
    /** Takes the root, and each child of an element that it followed. True to follow this one. */
    bool (*enter)(void *sax, const xmlChar *name, rc_attributes attributes);
    void (*leave)(void *sax); /**< NULL, or hears of the end of each element that was followed. */
    charactersSAXFunc text;   /**< For CDATA and white space too. */
    commentSAXFunc aside;     /**< NULL, or for comments and processing instructions. */
    /** Fills `into`. Returns the count, 0 at the end, or -1 after it has reported a fault. */
    int (*read)(void *source, char *into, int size);
    void *source;
    bool is_utf8; /**< The bytes are UTF-8, whatever the declaration says. */
    rowcast_report *report;
    rc_place place;
    /** NULL, or for a part of a file, words that start a fault's message in place of its line. */
    const char *preamble;
    /** NULL, or keeps names at their addresses from one parse to the next. Free it yourself. */
    xmlDictPtr *names;

    /* These start as zeroes. */
    xmlParserCtxtPtr parser;
    uint32_t depth;    /**< Of the element that is open, entered or left. The root's is 1. */
    uint32_t followed; /**< The depth of the innermost open element that is followed. */
    bool stopped;
    bool is_drained;  /**< `read` has no more. */
    bool undecodable; /**< libxml2 has read ahead to bytes that are not in the declared encoding. */
    bool has_attribute_list; /**< The DOCTYPE has one, which can change how values are spaced. */
    size_t since_tag;        /**< Bytes read since the last start tag. */
} rc_sax;

/** True if the whole document was read, well formed and not stopped. Reports its own faults. */
bool rc_sax_parse(rc_sax *sax);

/** Ends the parse from a callback, with no fault of its own. No further callback is made. */
void rc_sax_stop(rc_sax *sax);

/** Reports a fault at the parser's line, unless the parse has stopped already, and stops it. */
void rc_sax_fail(rc_sax *sax, rowcast_code code, const char *format, ...) RC_PRINTF(3, 4);

/** The same, for running out of memory. */
void rc_sax_out_of_memory(rc_sax *sax);

/** Whether libxml2 is converting the bytes from some other encoding than UTF-8. */
bool rc_sax_is_converting(const rc_sax *sax);

static inline bool rc_is_name(const xmlChar *name, const char *wanted)
{
    return strcmp((const char *)name, wanted) == 0;
}

/** Where the parser is: in a start callback, at the end of the start tag. */
static inline rc_position rc_sax_position(const rc_sax *sax)
{
    /* The parser has just stored each of the two, and one load of both would stall. */
    const volatile xmlParserInput *input = sax->parser->input;
    uint32_t line = (uint32_t)input->line;
    return (rc_position){line, (uint32_t)input->col};
}

#endif

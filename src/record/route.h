/* What a name in the data means: a field, a path to one, or nothing. */
#ifndef RC_RECORD_ROUTE_H
#define RC_RECORD_ROUTE_H

#include "record/binder.h"

typedef enum rc_step {
    RC_STEP_END,     /**< The slot takes the value. */
    RC_STEP_TAG,     /**< The value is the tag of this union. */
    RC_STEP_ELEMENT, /**< On into the element with `number`. */
    RC_STEP_ENTRY,   /**< On into the value under the key `text`. */
    RC_STEP_BOX,
    RC_STEP_CASE /**< On into the union's member, by the path `text`. */
} rc_step;

/** The way to a slot. Each step starts at a slot of one frame, and `next` at one of the next. */
typedef struct rc_route {
    const rc_slot *slot;
    rc_step step;
    bool numbered;  /**< The name had a number for this element. */
    uint32_t place; /**< Among the columns of an array, for messages; or 0. */
    uint64_t number;
    rc_text text;
    struct rc_route *next;
} rc_route;

/** Each kind of source names things in its own ways. */
typedef enum rc_dialect {
    RC_MEMBERS, /**< JSON: only a field's name. */
    RC_COLUMNS, /**< Paths too. */
    RC_MARKUP   /**< Paths and type suffixes. */
} rc_dialect;

typedef enum rc_verdict {
    RC_UNKNOWN,
    RC_AMBIGUOUS,
    RC_FOUND,
    RC_OMITTED, /**< A field that `@only` left out. */
    RC_IGNORED  /**< Passed over in silence, or already reported. */
} rc_verdict;

typedef struct rc_meaning {
    const rc_slot *plain; /**< The slot, if the name is simply one of this frame's. Else NULL. */
    struct rc_meaning *successor;    /**< What came next the last time. */
    const void *spelling;            /**< For the reader to know the name again by. */
    struct rc_meaning *as_attribute; /**< In XML: the field spelled `@name`, or NULL. */
    rc_verdict verdict;
    rc_plane plane;
    bool is_variant;
    char suffix; /**< The letter of its type suffix, or 0. */
    rc_route *route;
    rc_text name;
} rc_meaning;

static inline const rc_route *rc_route_end(const rc_route *route)
{
    while (route->next)
        route = route->next;
    return route;
}

/** The last step of a meaning that has a route. */
static inline rc_route *rc_meaning_end(const rc_meaning *meaning)
{
    return (rc_route *)rc_route_end(meaning->route);
}

/** Whether a cell at the end of this route is empty, or blank where that is the same. */
static inline bool rc_gives_nothing(const rc_route *route, const rc_cell *cell)
{
    return rc_cell_is_empty(cell) ||
           (cell->form <= RC_FORM_JSON_STRING && rc_may_begin_blank(cell->text[0]) &&
            rc_is_empty_for(rc_route_end(route)->slot, cell));
}

/** The names that have been met in one struct slot. */
typedef struct rc_lexicon {
    rc_dict meanings[RC_MARKUP + 1];
    rc_dict cases;        /**< For a union's member: the routes of the paths that go on in it. */
    struct rc_gaps *gaps; /**< JSON's, or NULL. */
    rc_dict elements;     /**< XML's meanings, by the address of their names. */
    rc_meaning *first_element;
} rc_lexicon;

static inline rc_lexicon *rc_lexicon_of(rc_binder *binder, const rc_slot *slot)
{
    rc_lexicon **lexicon = &binder->lexicons[slot->struct_id];
    if (RC_UNLIKELY(!*lexicon))
        *lexicon = rc_binder_got(binder, RC_NEW(&binder->arena, rc_lexicon, 1));
    return *lexicon;
}

/** Works out what `name` means among the children of `slot`, in `arena`. It reports nothing. */
rc_meaning *rc_resolve(rc_binder *binder, rc_arena *arena, const rc_slot *slot, rc_text name,
                       rc_dialect dialect);

/** The same, but remembered, and noted in the segment as a name that the data has. */
rc_meaning *rc_meaning_of(rc_binder *binder, const rc_slot *slot, rc_text name, rc_dialect dialect);

/** Notes in the segment that the data has this name. */
void rc_meaning_note(rc_binder *binder, const rc_meaning *meaning);

/** Whether a name's value is to be read. If not, it reports why, once, unless it is ignored. */
bool rc_meaning_use(rc_binder *binder, const rc_slot *slot, rc_meaning *meaning);

/** Whether `variant`, which may be NULL, is the one that the load asks for. */
bool rc_is_wanted_variant(const rc_binder *binder, const char *variant);

/** Whether a name is `$schema`, or matches one of the table's `@ignore` globs. */
bool rc_is_ignored_name(const rowcast_table_info *table, rc_text name);

/** Warns of a name that means nothing in `slot`, once a source, unless the table ignores it. */
void rc_warn_unknown(rc_binder *binder, const rc_slot *slot, rc_text name);

/**
 * Goes from `*frame` to the frame of the meaning's last step, and returns that step. With `create`
 * it makes the elements and boxes on the way. NULL if it cannot get there.
 *
 * `cell`, if given, decides that anew in each union: a space is a value only to some members.
 */
const rc_route *rc_follow(rc_binder *binder, rc_frame **frame, const rc_meaning *meaning,
                          bool create, const rc_cell *cell);

/** Follows a meaning, and puts a cell at its end. A variant replaces what is there. */
void rc_put_named(rc_binder *binder, rc_frame *frame, const rc_meaning *meaning,
                  const rc_cell *cell);

/**
 * For `@entries`: moves `frame` and `slot` from a map or struct to where the value under `key`
 * goes. False to pass it over.
 */
bool rc_enter_entry(rc_binder *binder, rc_frame **frame, const rc_slot **slot, const rc_cell *key);

/* Paths, for the names above. */

/** Whether a character may stand between the steps of a path. */
static inline bool rc_is_path_mark(char c)
{
    return c && strchr("._- []()/:\n", c);
}

typedef struct rc_path_search {
    rc_arena *arena;
    unsigned budget; /**< Recursive unions could make the search exponential. */
    bool is_ambiguous;
    bool is_omitted;
    bool out_of_memory;
} rc_path_search;

#define RC_PATH_SEARCH(in) ((rc_path_search){.arena = (in), .budget = 10000})

/** The route that a name or path such as `Drop1Item` takes from the struct `slot`, or NULL. */
rc_route *rc_path_find(rc_path_search *search, const rc_slot *slot, rc_text path);

/** The route if the first `length` bytes of `path` name a field, and the rest lies in it. */
rc_route *rc_path_split(rc_path_search *search, const rc_slot *slot, rc_text path, size_t length);

/** A route of one step. */
rc_route *rc_route_new(rc_path_search *search, const rc_slot *slot, rc_step step, rc_route *next);

#endif

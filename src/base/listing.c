/* Keeping folders' listings, and finding names in them. */
#include "base/listing.h"

#include <stdlib.h>

/** Sorting the tails costs about as much as so many looks at every entry. */
#define SEARCHES_BEFORE_SORTING 64

rc_listing *rc_listing_of(rc_listings *listings, const char *folder)
{
    rc_dict_entry *entry = rc_dict_put(&listings->by_path, listings->arena, rc_text_of(folder));
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    rc_listing *listing = RC_NEW(listings->arena, rc_listing, 1);
    if (!listing)
        return NULL;
    listing->status = rc_files_list(listings->files, folder, listings->arena, &listing->entries);
    return entry->value = listing->status == ROWCAST_ERROR_MEMORY ? NULL : listing;
}

static int compare_to_entry(const void *name, const void *entry)
{
    const rc_text *text = name;
    const char *other = ((const rc_entry *)entry)->name;
    int order = strncmp(text->data, other, text->length);
    return order ? order : -(other[text->length] != '\0');
}

const rc_entry *rc_listing_find(const rc_listing *listing, rc_text name)
{
    rc_entries entries = listing->entries;
    return entries.count
               ? bsearch(&name, entries.items, entries.count, sizeof(rc_entry), compare_to_entry)
               : NULL;
}

static int compare_tails(const void *a, const void *b)
{
    return strcmp(((const rc_tail *)a)->text, ((const rc_tail *)b)->text);
}

bool rc_listing_prepare(rc_listing *listing, rc_arena *arena)
{
    if (++listing->searches != SEARCHES_BEFORE_SORTING)
        return true;
    rc_entries entries = listing->entries;
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++)
        count += strlen(entries.items[i].name);
    rc_tail *tails = RC_NEW(arena, rc_tail, count + 1);
    if (!tails)
        return false;
    listing->tails = (rc_tails){tails, count};
    for (size_t i = 0, at = 0; i < entries.count; i++)
        for (const char *text = entries.items[i].name; *text; text++)
            tails[at++] = (rc_tail){text, &entries.items[i]};
    qsort(tails, count, sizeof *tails, compare_tails);
    return true;
}

/** How many tails come before `part`; with `or_with`, and how many start with it. */
static size_t count_before(rc_tails tails, rc_text part, bool or_with)
{
    size_t low = 0;
    for (size_t high = tails.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strncmp(tails.items[middle].text, part.data, part.length);
        if (order < 0 || (order == 0 && or_with))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rc_tails rc_listing_holders(const rc_listing *listing, rc_text part)
{
    size_t first = count_before(listing->tails, part, false);
    return (rc_tails){listing->tails.items + first,
                      count_before(listing->tails, part, true) - first};
}

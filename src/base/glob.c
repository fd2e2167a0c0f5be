/* Walking the folders that a glob leads through. */
#include "base/glob.h"

#include "base/path.h"

typedef struct search {
    rc_listings *listings;
    rc_buffer found; /**< Of rc_entry. */
    rc_matches result;
} search;

/** Where a search stands. */
typedef struct position {
    const char *folder;
    int depth;
} position;

rc_text rc_glob_take_step(rc_text *glob)
{
    while (glob->length) {
        rc_text step = rc_path_take_step(glob);
        if (step.length && !rc_text_is(step, "."))
            return step;
    }
    return *glob;
}

/** How many bytes come before the first wildcard. */
static size_t literal_length(rc_text glob)
{
    size_t length = 0;
    while (length < glob.length && !strchr("*?[", glob.data[length]))
        length++;
    return length;
}

bool rc_has_wildcard(rc_text glob)
{
    return literal_length(glob) < glob.length;
}

/** Takes the characters up to a wildcard, and passes over that. All sets count as one. */
static rc_text take_literal(rc_text *step)
{
    rc_text literal = {step->data, literal_length(*step)};
    size_t end = RC_MIN(literal.length + 1, step->length);
    for (size_t i = end; i < step->length && step->data[literal.length] == '['; i++)
        end = step->data[i] == ']' ? i + 1 : end;
    *step = rc_text_after(*step, end);
    return literal;
}

/** The names that hold the step's rarest literal part. With no `items`, every name may match. */
static rc_tails candidates_for(const rc_listing *listing, rc_text step)
{
    rc_tails fewest = {NULL, listing->entries.count};
    while (listing->tails.items && step.length) {
        rc_tails holders = rc_listing_holders(listing, take_literal(&step));
        if (holders.count < fewest.count)
            fewest = holders;
    }
    return fewest;
}

static bool step_matches(rc_text step, const char *name)
{
    bool hidden = name[0] == '.' || (name[0] == '~' && name[1] == '$');
    if (hidden && step.data[0] != name[0])
        return false;
    return rc_glob_match(step, rc_text_of(name)) || rc_text_is(step, name);
}

/* Each of these returns false once the search has failed. ---------------------------------- */

static bool fail(search *self, rowcast_status status, const char *folder)
{
    self->result.status = status;
    self->result.failed = status == ROWCAST_ERROR_MEMORY ? NULL : folder;
    return false;
}

static bool search_folder(search *self, position at, rc_text glob);

/** Goes on by `rest` in the folder `name`. With no rest, `name` is a file that matches. */
static bool follow(search *self, position at, rc_text name, rc_text rest)
{
    const char *path = rc_path_join(self->listings->arena, at.folder, name);
    if (path && rest.length)
        return search_folder(self, (position){path, at.depth + 1}, rest);
    return (path && rc_buffer_append(&self->found, &(rc_entry){path, false}, sizeof(rc_entry))) ||
           fail(self, ROWCAST_ERROR_MEMORY, NULL);
}

/** Looks for a last step with no wildcard, which needs no listing. */
static bool search_file(search *self, position at, rc_text name)
{
    const rc_listing *listing = rc_listing_known(self->listings, at.folder);
    const rc_entry *entry = listing ? rc_listing_find(listing, name) : NULL;
    rowcast_status status = ROWCAST_OK;
    if (!entry || entry->is_folder) {
        const char *path = rc_path_join(self->listings->arena, at.folder, name);
        status = path ? rc_file_find(self->listings->files, path) : ROWCAST_ERROR_MEMORY;
    }
    if (status >= ROWCAST_ERROR_MEMORY)
        return fail(self, status, at.folder);
    /* A file that cannot be opened still matches: its reader will say why. */
    return status == ROWCAST_ERROR_NOT_FOUND || follow(self, at, name, (rc_text){0});
}

/** Matches a step against a folder's entries, and `rest` inside those that are folders. */
static bool search_entries(search *self, position at, rc_text step, rc_text rest)
{
    rc_listing *listing = rc_listing_of(self->listings, at.folder);
    if (!listing || !rc_listing_prepare(listing, self->listings->arena))
        return fail(self, ROWCAST_ERROR_MEMORY, NULL);
    if (listing->status != ROWCAST_OK && listing->status != ROWCAST_ERROR_NOT_FOUND)
        return fail(self, listing->status, at.folder);
    rc_tails candidates = candidates_for(listing, step);
    for (size_t i = 0; i < candidates.count; i++) {
        const rc_entry *entry =
            candidates.items ? candidates.items[i].entry : &listing->entries.items[i];
        if (entry->is_folder == (rest.length > 0) && step_matches(step, entry->name) &&
            !follow(self, at, rc_text_of(entry->name), rest))
            return false;
    }
    return true;
}

static bool search_folder(search *self, position at, rc_text glob)
{
    /* The caller's file system may have a loop that we cannot see. */
    self->result.is_too_deep = at.depth > RC_MAX_DEPTH;
    if (self->result.is_too_deep)
        return fail(self, ROWCAST_ERROR_DATA, at.folder);
    rc_text rest = glob;
    rc_text step = rc_glob_take_step(&rest);
    if (!rc_has_wildcard(step))
        return rest.length ? follow(self, at, step, rest) : search_file(self, at, step);
    if (!rc_text_is(step, "**"))
        return search_entries(self, at, step, rest);
    while (rc_text_skip(&rest, "**/"))
        continue;
    return search_folder(self, at, rest.length ? rest : rc_text_of("*")) &&
           search_entries(self, at, step, glob);
}

rc_matches rc_glob(rc_listings *listings, const char *folder, const char *glob)
{
    search self = {listings, .found.heap = listings->arena->heap};
    rc_text root = rc_path_root(rc_text_of(glob));
    if (root.length)
        folder = rc_arena_text(listings->arena, root.data, root.length);
    if (!folder || (search_folder(&self, (position){folder, 0}, rc_text_of(glob + root.length)) &&
                    !rc_entries_sort(&self.found, listings->arena, &self.result.files)))
        fail(&self, ROWCAST_ERROR_MEMORY, NULL);
    rc_buffer_free(&self.found);
    return self.result;
}

/* Finding a table's files in a folder, by its sources or by its name. */
#include "db/find.h"

#include "base/loose.h"
#include "base/path.h"
#include "read/read.h"
#include "untyped/index_tree.h"

/* Folders ---------------------------------------------------------------------------------- */

static bool add_data_file(rc_arena *arena, rc_data_folder *folder, const char *name)
{
    rc_text stem = rc_path_stem(rc_text_of(name));
    char loose[RC_LONGEST_NAME];
    rowcast_format format;
    if (!rc_format_of(name, &format) || stem.length > sizeof loose)
        return true;
    rc_data_file *file = RC_NEW(arena, rc_data_file, 1);
    const char *path = rc_path_join(arena, folder->path, rc_text_of(name));
    rc_dict_entry *entry =
        rc_dict_put(&folder->stems, arena, (rc_text){loose, rc_name_fold(stem, loose)});
    if (!file || !path || !entry)
        return false;
    *file = (rc_data_file){path, folder->files, entry->value};
    entry->value = folder->files = file;
    return true;
}

static rc_data_folder *new_data_folder(rc_load *load, const char *path)
{
    rc_data_folder *folder = RC_NEW(&load->arena, rc_data_folder, 1);
    const rc_listing *listing = rc_listing_of(&load->listings, path);
    if (!folder || !listing)
        return NULL;
    *folder = (rc_data_folder){path, listing, NULL, {0}};
    /* Backwards, so that the files end up in order. */
    for (size_t i = listing->entries.count; i-- > 0;)
        if (!listing->entries.items[i].is_folder &&
            !add_data_file(&load->arena, folder, listing->entries.items[i].name))
            return NULL;
    return folder;
}

const rc_data_folder *rc_data_folder_of(const rc_finder *finder, const char *path)
{
    rc_load *load = finder->load;
    rc_dict_entry *entry = rc_dict_put(&load->data_folders, &load->arena, rc_text_of(path));
    if (entry && !entry->value)
        entry->value = new_data_folder(load, entry->key.data);
    return rc_finder_got(finder, entry ? entry->value : NULL);
}

const rc_data_file *rc_data_folder_find(const rc_data_folder *folder, rc_text name)
{
    char loose[RC_LONGEST_NAME];
    return name.length > sizeof loose
               ? NULL
               : rc_dict_get(&folder->stems, (rc_text){loose, rc_name_fold(name, loose)});
}

/* Finds ------------------------------------------------------------------------------------ */

void rc_finds_add(const rc_finder *finder, rc_finds *finds, rc_find find)
{
    rc_find *copy = rc_finder_got(finder, RC_NEW(&finder->load->arena, rc_find, 1));
    if (!copy)
        return;
    *copy = find;
    copy->package = finder->package;
    *(finds->count++ ? &finds->last->next : &finds->first) = copy;
    finds->last = copy;
}

void rc_finds_add_fault(const rc_finder *finder, rc_finds *finds, rc_find find, const char *format,
                        ...)
{
    rc_buffer text = {.heap = finder->load->heap};
    va_list arguments;
    va_start(arguments, format);
    if (rc_buffer_vprintf(&text, format, arguments))
        find.fault = rc_arena_text(&finder->load->arena, text.data, text.size);
    va_end(arguments);
    rc_buffer_free(&text);
    find.layer = finds->layer;
    if (find.fault)
        rc_finds_add(finder, finds, find);
    else
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
}

/** The index tree's own file is no table's, unless a source names it outright. */
static bool is_index(const rc_finder *finder, const char *folder, const rowcast_source *source,
                     const char *path)
{
    rc_text name = rc_path_name(rc_text_of(path));
    if (!rc_text_is(name, RC_INDEX_FILE) || !strchr(source->glob, '*'))
        return false;
    const char *index = rc_finder_got(finder, rc_path_join(&finder->load->arena, folder, name));
    return index && strcmp(index, path) == 0;
}

bool rc_finds_add_matches(const rc_finder *finder, rc_finds *finds, const char *folder,
                          const rowcast_source *source, rc_matches matches, uint32_t layer)
{
    size_t before = finds->count;
    if (matches.is_too_deep)
        rc_finds_add_fault(finder, finds, (rc_find){.path = folder, .code = ROWCAST_CODE_LIMIT},
                           "the source %s leads past the limit of %d levels of folders",
                           rc_quote(rc_text_of(source->glob)).text, RC_MAX_DEPTH);
    else if (matches.failed)
        rc_finds_add_fault(finder, finds, (rc_find){.path = matches.failed},
                           "the files of the source %s cannot be listed",
                           rc_quote(rc_text_of(source->glob)).text);
    else if (matches.status != ROWCAST_OK)
        rc_report_fail(finder->report, matches.status);
    for (size_t i = 0; i < matches.files.count; i++)
        if (!is_index(finder, folder, source, matches.files.items[i].name))
            rc_finds_add(finder, finds,
                         (rc_find){.path = matches.files.items[i].name,
                                   .source = source,
                                   .layer = source->patch ? ++finds->layer : layer});
    return finds->count > before || finder->report->status == ROWCAST_ERROR_MEMORY;
}

/* The data folder -------------------------------------------------------------------------- */

static void add_no_match(const rc_finder *finder, rc_finds *finds, const char *glob, bool suggests)
{
    rc_load *load = finder->load;
    const char *path =
        rc_finder_got(finder, rc_path_join(&load->arena, load->origin.folder, rc_text_of(glob)));
    if (!path)
        return;
    bool is_pattern = rc_has_wildcard(rc_text_of(glob));
    rc_suggestion suggestion = {.wrong = rc_path_name(rc_text_of(path))};
    if (suggests && !is_pattern) {
        rc_text above = rc_path_folder(rc_text_of(path));
        const char *folder = rc_arena_text(&load->arena, above.data, above.length);
        const rc_listing *listing =
            rc_finder_got(finder, folder ? rc_listing_of(&load->listings, folder) : NULL);
        for (size_t i = 0; listing && i < listing->entries.count; i++)
            rc_suggestion_offer(&suggestion, listing->entries.items[i].name);
    }
    rc_finds_add_fault(finder, finds, (rc_find){.path = path}, "%s%s",
                       is_pattern ? "no file matches" : "there is no such file",
                       rc_suggestion_phrase(&suggestion).text);
}

static bool has_stem(const rc_data_file *file, const char *name)
{
    return rc_text_is(rc_path_stem(rc_text_of(file->path)), name);
}

static void find_by_name(const rc_finder *finder, rc_finds *finds, const char *name)
{
    const rc_data_folder *folder = rc_data_folder_of(finder, finder->load->origin.folder);
    if (!folder)
        return;
    const rc_data_file *first = rc_data_folder_find(folder, rc_text_of(name));
    bool exact = false;
    for (const rc_data_file *file = first; file; file = file->namesake)
        exact |= has_stem(file, name);
    const char *found[2] = {NULL, NULL};
    for (const rc_data_file *file = first; file && !found[1]; file = file->namesake)
        if (!exact || has_stem(file, name))
            found[found[0] != NULL] = file->path;
    if (folder->listing->status != ROWCAST_OK)
        rc_finds_add_fault(finder, finds, (rc_find){.path = folder->path},
                           "the folder cannot be listed");
    else if (!found[0])
        rc_finds_add_fault(
            finder, finds, (rc_find){.path = folder->path},
            "no data file is named like this table; add one, or give the table a @source");
    else if (found[1])
        rc_finds_add_fault(
            finder, finds, (rc_find){.path = found[0], .code = ROWCAST_CODE_AMBIGUOUS},
            "%s is named like this table too; remove one, or give the table a @source", found[1]);
    else
        rc_finds_add(finder, finds, (rc_find){.path = found[0]});
}

void rc_find_in_folder(const rc_finder *finder, rc_finds *finds, const rowcast_table_info *table,
                       size_t *unmatched)
{
    const char *folder = finder->load->origin.folder;
    if (!table->source_count)
        find_by_name(finder, finds, table->type->name);
    /* Patches come after all the rest. */
    for (int patches = 0; patches < 2; patches++) {
        for (size_t i = 0; i < table->source_count; i++) {
            const rowcast_source *source = &table->sources[i];
            if (source->patch == patches &&
                !rc_finds_add_matches(finder, finds, folder, source,
                                      rc_glob(&finder->load->listings, folder, source->glob), 0))
                add_no_match(finder, finds, source->glob, (*unmatched)++ < RC_REPORT_LIMIT);
        }
    }
}

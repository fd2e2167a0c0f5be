/* Finding each table's sources, and making a job for each. */
#include "db/find.h"

#include "base/inside.h"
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

void rc_finder_add(const rc_finder *finder, rc_find find)
{
    rc_finds *finds = finder->finds;
    rc_find *copy = rc_finder_got(finder, RC_NEW(&finder->load->arena, rc_find, 1));
    if (!copy)
        return;
    *copy = find;
    copy->package = finder->package;
    *(finds->count++ ? &finds->last->next : &finds->first) = copy;
    finds->last = copy;
}

/** `message` is NULL if memory ran out. */
static void add_fault(const rc_finder *finder, const char *path, rowcast_code code,
                      const char *message)
{
    if (rc_finder_got(finder, (void *)message))
        rc_finder_add(
            finder, (rc_find){path, .layer = finder->finds->layer, .fault = message, .code = code});
}

/** The index tree's own file is no table's, unless a source names it outright. */
static bool is_index(const rc_finder *finder, const rowcast_source *source, const char *path)
{
    rc_text name = rc_path_name(rc_text_of(path));
    if (!rc_text_is(name, RC_INDEX_FILE) || !strchr(source->glob, '*'))
        return false;
    const char *index = rc_path_join(&finder->load->arena, finder->folder, name);
    return rc_finder_got(finder, (void *)index) && strcmp(index, path) == 0;
}

bool rc_finder_add_matches(const rc_finder *finder, const rowcast_source *source,
                           rc_matches matches, uint32_t layer)
{
    rc_arena *arena = &finder->load->arena;
    size_t before = finder->finds->count;
    if (matches.is_too_deep)
        add_fault(finder, finder->folder, ROWCAST_CODE_LIMIT,
                  rc_arena_printf(arena,
                                  "the source %s leads past the limit of %d levels of folders",
                                  rc_quote(rc_text_of(source->glob)).text, RC_MAX_DEPTH));
    else if (matches.failed)
        add_fault(finder, matches.failed, ROWCAST_CODE_SOURCE,
                  rc_arena_printf(arena, "the files of the source %s cannot be listed",
                                  rc_quote(rc_text_of(source->glob)).text));
    else
        rc_report_fail(finder->report, matches.status);
    for (size_t i = 0; i < matches.files.count; i++)
        if (!is_index(finder, source, matches.files.items[i].name))
            rc_finder_add(finder,
                          (rc_find){matches.files.items[i].name, source,
                                    .layer = source->patch ? ++finder->finds->layer : layer});
    return finder->finds->count > before || finder->report->status == ROWCAST_ERROR_MEMORY;
}

/* The data folder -------------------------------------------------------------------------- */

static void add_no_match(const rc_finder *finder, rc_text glob, bool suggests)
{
    rc_load *load = finder->load;
    const char *path = rc_finder_got(finder, rc_path_join(&load->arena, finder->folder, glob));
    if (!path)
        return;
    rc_suggestion suggestion = {.wrong = rc_path_name(rc_text_of(path))};
    if (suggests && !rc_has_wildcard(glob)) {
        rc_text above = rc_path_folder(rc_text_of(path));
        const char *folder = rc_arena_text(&load->arena, above.data, above.length);
        const rc_listing *listing =
            rc_finder_got(finder, folder ? rc_listing_of(&load->listings, folder) : NULL);
        for (size_t i = 0; listing && i < listing->entries.count; i++)
            rc_suggestion_offer(&suggestion, listing->entries.items[i].name);
    }
    add_fault(finder, path, ROWCAST_CODE_SOURCE,
              rc_has_wildcard(glob) ? "no file matches"
                                    : rc_arena_printf(&load->arena, "there is no such file%s",
                                                      rc_suggestion_phrase(&suggestion).text));
}

static bool has_stem(const rc_data_file *file, const char *name)
{
    return rc_text_is(rc_path_stem(rc_text_of(file->path)), name);
}

static void find_by_name(const rc_finder *finder, const char *name)
{
    const rc_data_folder *folder = rc_data_folder_of(finder, finder->folder);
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
        add_fault(finder, folder->path, ROWCAST_CODE_SOURCE, "the folder cannot be listed");
    else if (!found[0])
        add_fault(finder, folder->path, ROWCAST_CODE_SOURCE,
                  "no data file is named like this table; add one, or give the table a @source");
    else if (found[1])
        add_fault(finder, found[0], ROWCAST_CODE_AMBIGUOUS,
                  rc_arena_printf(
                      &finder->load->arena,
                      "%s is named like this table too; remove one, or give the table a @source",
                      found[1]));
    else
        rc_finder_add(finder, (rc_find){.path = found[0]});
}

/** `unmatched` counts the sources that have no file. */
static void find_in_folder(const rc_finder *finder, const rowcast_table_info *table,
                           size_t *unmatched)
{
    if (!table->source_count)
        find_by_name(finder, table->type->name);
    /* Patches come after all the rest. */
    for (int patches = 0; patches < 2; patches++) {
        for (size_t i = 0; i < table->source_count; i++) {
            const rowcast_source *source = &table->sources[i];
            if (source->patch != patches)
                continue;
            rc_matches matches = rc_glob(&finder->load->listings, finder->folder, source->glob);
            if (!rc_finder_add_matches(finder, source, matches, 0))
                add_no_match(finder, rc_text_of(source->glob), (*unmatched)++ < RC_REPORT_LIMIT);
        }
    }
}

/* Jobs ------------------------------------------------------------------------------------- */

/** The options of a file that is found by its name. */
static const rowcast_source no_options = {.glob = NULL};

/** Settles a file's format. A fault fails the job, which tells its table that records are lost. */
static void vet_file(rc_job *job, const rc_find *find)
{
    if (find->fault)
        rc_report_error(&job->report, find->code, &job->place, "%s", find->fault);
    else if (find->package && !rc_path_is_inside(job->reading->files, find->package, find->path))
        rc_report_error(&job->report, ROWCAST_CODE_SOURCE, &job->place,
                        "the file leads outside its package");
    else if (rc_is_workbook(job->format, find->path))
        job->format = ROWCAST_FORMAT_XLSX; /* Its reader reads it, or says why it cannot. */
    else if (job->format == ROWCAST_FORMAT_AUTO && !rc_format_of(find->path, &job->format))
        rc_report_error(&job->report, ROWCAST_CODE_LAYOUT, &job->place,
                        "its extension names no format; give the source a format: option");
}

/** False if memory runs out. */
static bool add_job(rc_load *load, size_t table, rc_find find)
{
    rc_jobs *jobs = &load->jobs[table];
    rc_job *job = RC_NEW(&load->arena, rc_job, 1);
    if (!job)
        return false;
    const rowcast_source *source = find.source ? find.source : &no_options;
    uint64_t rank = RC_TABLE_RANK(table) + ((uint64_t)jobs->count << 16);
    *job = (rc_job){.reading = &load->reading,
                    .plan = &load->plan->tables[table],
                    .table = &load->request.schema->tables[table],
                    .source = source,
                    .format = source->format,
                    .place = {.file = find.path, .rank = rank},
                    .server = find.is_whole && load->on_server[table] ? load->origin.server : NULL,
                    .package = find.package,
                    .layer = find.layer,
                    .report = {.heap = load->heap}};
    jobs->items[jobs->count++] = job;
    if (!find.is_whole)
        vet_file(job, &find);
    else if (job->server || load->origin.kind == RC_ORIGIN_SQLITE)
        job->format = ROWCAST_FORMAT_SQLITE;
    return job->report.status != ROWCAST_OK || rc_buffer_append(&load->unread, &job, sizeof job);
}

/** Finds what a table has before any package. */
static void find_own(const rc_finder *finder, size_t table, size_t *unmatched)
{
    const rc_load *load = finder->load;
    const rc_origin *origin = &load->origin;
    const rowcast_table_info *info = &load->request.schema->tables[table];
    const rowcast_source *first = info->source_count ? info->sources : NULL;
    if (load->request.from && info == load->request.only)
        rc_finder_add(finder, (rc_find){load->request.from, .source = first});
    else if (load->on_server[table])
        rc_finder_add(finder, (rc_find){origin->server->name, first, .is_whole = true});
    else if (origin->kind == RC_ORIGIN_FOLDER)
        find_in_folder(finder, info, unmatched);
    else
        rc_finder_add(finder,
                      (rc_find){origin->path, origin->kind == RC_ORIGIN_SQLITE ? first : NULL,
                                .is_whole = true});
}

static void make_jobs(rc_load *load, size_t table, size_t *unmatched, rowcast_report *report)
{
    rc_finds own = {0};
    find_own(&(rc_finder){load, report, load->origin.folder, NULL, &own}, table, unmatched);
    size_t count = own.count + load->in_packages[table].count;
    load->jobs[table] = (rc_jobs){RC_NEW(&load->arena, rc_job *, count + 1), 0};
    bool added = load->jobs[table].items != NULL;
    for (const rc_find *find = own.first; added && find; find = find->next)
        added = add_job(load, table, *find);
    for (const rc_find *find = load->in_packages[table].first; added && find; find = find->next) {
        rc_find patch = *find;
        patch.layer += own.layer;
        added = add_job(load, table, patch);
    }
    rc_report_merge(report, &load->strays[table]);
    if (!added)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

bool rc_load_find(rc_load *load, rowcast_report *report)
{
    if (!load->in_packages && !rc_find_in_packages(load, report))
        return false;
    if (!load->plan)
        load->plan = rc_plan_new(load->request.schema, report);
    load->unread.size = 0;
    size_t unmatched = 0;
    for (size_t table = 0; load->plan && table < load->request.schema->table_count; table++)
        if (load->wanted[table])
            make_jobs(load, table, &unmatched, report);
    return load->plan && report->status < ROWCAST_ERROR_MEMORY;
}

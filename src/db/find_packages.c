/* Finding a table's files in a package. */
#include <stdlib.h>

#include "base/inside.h"
#include "db/find.h"
#include "untyped/index_tree.h"

static rc_text relative(const char *glob)
{
    rc_text rest = rc_text_of(glob);
    while (rc_text_skip(&rest, "./"))
        continue;
    return rest;
}

static bool has_wildcard(rc_text glob)
{
    for (size_t i = 0; i < glob.length; i++)
        if (strchr("*?[", glob.data[i]))
            return true;
    return false;
}

static int compare_to_entry(const void *name, const void *entry)
{
    const rc_text *text = name;
    const char *other = ((const rc_entry *)entry)->name;
    int order = strncmp(text->data, other, text->length);
    return order ? order : -(other[text->length] != '\0');
}

static bool has_match(rc_entries entries, rc_text step)
{
    if (entries.count && !has_wildcard(step))
        return bsearch(&step, entries.items, entries.count, sizeof(rc_entry), compare_to_entry);
    for (size_t i = 0; i < entries.count; i++)
        if (rc_glob_match(step, rc_text_of(entries.items[i].name)))
            return true;
    return false;
}

/** Whether a glob could match anything in the folder. It never leads out of one. */
static bool could_match(const rc_folder *folder, const char *glob)
{
    rc_text rest = relative(glob);
    bool matches = has_match(folder->entries, rc_path_take_step(&rest));
    while (matches && rest.length)
        matches = !rc_text_is(rc_path_take_step(&rest), "..");
    return matches;
}

/** Empty if it has wildcards. */
static rc_text stem_of(const rowcast_source *source)
{
    rc_text stem = rc_path_stem(rc_text_of(source->glob));
    return has_wildcard(stem) ? rc_text_of("") : stem;
}

/** The names that a package may give the table's file: its own, and then each source's stem. */
static rc_text name_at(const rowcast_table_info *table, size_t position)
{
    rc_text stem = position ? stem_of(&table->sources[position - 1]) : rc_text_of("");
    return stem.length ? stem : rc_text_of(table->type->name);
}

/** One of a package's folders. */
typedef struct shelf {
    const rc_folder *folder; /**< NULL if the package lacks it. */
    rc_text path;            /**< Below the package. */
} shelf;

/** A source's glob, in a list under its file's name, or under ANY_NAME if that has wildcards. */
typedef struct listed_glob {
    rc_text glob;
    struct listed_glob *next;
} listed_glob;

#define ANY_NAME rc_text_of("*")

static bool list_globs(rc_load *load)
{
    const rowcast_schema *schema = load->request.schema;
    rc_dict globs = {0};
    for (size_t table = 0; table < schema->table_count; table++) {
        for (size_t i = 0; i < schema->tables[table].source_count; i++) {
            rc_text glob = relative(schema->tables[table].sources[i].glob);
            rc_text name = rc_path_name(glob);
            listed_glob *first = RC_NEW(&load->arena, listed_glob, 1);
            rc_dict_entry *entry =
                rc_dict_put(&globs, &load->arena, has_wildcard(name) ? ANY_NAME : name);
            if (!first || !entry)
                return false;
            *first = (listed_glob){glob, entry->value};
            entry->value = first;
        }
    }
    load->globs = globs;
    return true;
}

/** Whether the file `name` is matched by a source of any table. */
static bool is_a_source(const rc_load *load, shelf place, const char *name)
{
    const rc_text lists[] = {rc_text_of(name), ANY_NAME};
    for (size_t i = 0; i < RC_COUNT(lists); i++)
        for (const listed_glob *each = rc_dict_get(&load->globs, lists[i]); each; each = each->next)
            if (rc_glob_match(rc_path_name(each->glob), rc_text_of(name)) &&
                rc_glob_match(rc_path_folder(each->glob), place.path))
                return true;
    return false;
}

static bool has_job(rc_jobs jobs, const char *path)
{
    for (size_t i = 0; i < jobs.count; i++)
        if (strcmp(jobs.items[i]->place.file, path) == 0)
            return true;
    return false;
}

static rc_jobs jobs_since(const rc_finder *finder, size_t first)
{
    size_t count = finder->jobs.size / sizeof(rc_job *) - first;
    return (rc_jobs){count ? (rc_job **)finder->jobs.data + first : NULL, count};
}

static shelf top_of(rc_load *load, const char *package)
{
    return (shelf){rc_folder_of(load, package), rc_text_of("")};
}

/** The folder in which a source's file would lie, unless that is the top. */
static shelf shelf_of(rc_load *load, const char *package, const char *glob, rowcast_report *report)
{
    shelf place = {NULL, rc_path_folder(relative(glob))};
    if (!place.path.length || !could_match(top_of(load, package).folder, glob))
        return place;
    const char *path = rc_path_join(&load->arena, package, place.path);
    place.folder = path ? rc_folder_of(load, path) : NULL;
    if (!place.folder)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    else if (place.folder->status == ROWCAST_ERROR_IO)
        rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = path},
                        "the folder cannot be read");
    return place;
}

/** The search for one table's files in one package. */
typedef struct search {
    rc_finder *finder;
    const char *package;
    size_t first;   /**< Its first job. */
    uint32_t layer; /**< Of all its files but those of a source with `patch: true`. */
} search;

static void add_namesakes(const search *self, shelf place, rc_text name, bool is_patch)
{
    rc_finder *finder = self->finder;
    for (const rc_data_file *file = place.folder ? rc_folder_find(place.folder, name) : NULL; file;
         file = file->namesake)
        if (!has_job(jobs_since(finder, self->first), file->path) &&
            !is_a_source(finder->load, place, file->name))
            rc_finder_add(finder, file->path, &rc_no_options,
                          is_patch ? ++finder->layer : self->layer);
}

/** Adds the files named `name` at the top, and in the folder of `source` if there is one. */
static void add_named(const search *self, rc_text name, const rowcast_source *source, bool is_patch)
{
    rc_finder *finder = self->finder;
    add_namesakes(self, top_of(finder->load, self->package), name, is_patch);
    if (source)
        add_namesakes(self, shelf_of(finder->load, self->package, source->glob, finder->report),
                      name, is_patch);
}

/** Adds the files that a source matches, and returns true; or else those with its stem. */
static bool add_source(const search *self, const rowcast_source *source)
{
    rc_finder *finder = self->finder;
    if (could_match(top_of(finder->load, self->package).folder, source->glob) &&
        rc_finder_add_matches(finder, self->package, source, self->layer))
        return true;
    if (stem_of(source).length)
        add_named(self, stem_of(source), source, source->patch);
    return false;
}

void rc_find_in_package(rc_finder *finder, const char *package)
{
    const rowcast_table_info *info = finder->info;
    search self = {finder, package, jobs_since(finder, 0).count, ++finder->layer};
    bool has_source = false;
    for (int patches = 0; patches < 2; patches++)
        for (size_t i = 0; i < info->source_count; i++)
            if (info->sources[i].patch == patches)
                has_source |= add_source(&self, &info->sources[i]);
    for (size_t i = 0; !has_source && i <= info->source_count; i++)
        add_named(&self, name_at(info, 0), i ? &info->sources[i - 1] : NULL, false);
    rc_jobs jobs = jobs_since(finder, self.first);
    for (size_t i = 0; i < jobs.count; i++) {
        rc_job *job = jobs.items[i];
        rc_dict_entry *entry = rc_dict_put(&finder->load->patch_files, &finder->load->arena,
                                           rc_text_of(job->place.file));
        if (entry)
            entry->value = job;
        else
            rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
        job->package = package;
        if (!rc_path_is_inside(job->reading->files, package, job->place.file))
            rc_report_error(&job->report, ROWCAST_CODE_SOURCE, &job->place,
                            "the file leads outside its package");
    }
}

bool rc_check_package(rc_load *load, const char *package, rowcast_report *report)
{
    const rc_folder *folder = rc_folder_of(load, package);
    if (!folder || (!load->globs.count && !list_globs(load)))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    return folder->status == ROWCAST_OK ||
           rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = package},
                           folder->status == ROWCAST_ERROR_NOT_FOUND
                               ? "there is no such package folder"
                               : "the package cannot be listed");
}

/* Files that nothing reads ----------------------------------------------------------------- */

/** The name of the table's, or its source's, that is at most `edits` from `stem`; or none. */
static rc_text near_name(const rowcast_table_info *table, rc_text stem, size_t edits)
{
    for (size_t i = 0; i <= table->source_count; i++)
        if (rc_name_distance(stem, name_at(table, i), edits) <= edits)
            return name_at(table, i);
    return (rc_text){NULL, 0};
}

static void warn_if_near(rc_load *load, shelf place, const rc_data_file *file,
                         rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_text stem = rc_path_stem(rc_text_of(file->name));
    size_t nearest = 0;
    while (nearest < schema->table_count &&
           !(load->wanted[nearest] && near_name(&schema->tables[nearest], stem, 1).data))
        nearest++;
    if (nearest == schema->table_count || is_a_source(load, place, file->name))
        return;
    for (size_t i = 0; i < schema->table_count; i++)
        if (!load->wanted[i] && near_name(&schema->tables[i], stem, 0).data)
            return;
    rc_fault fault = {.severity = ROWCAST_WARNING,
                      .code = ROWCAST_CODE_PATCH,
                      .place = {.file = file->path, .rank = RC_TABLE_RANK(nearest + 1) - 1},
                      .table = schema->tables[nearest].type->name};
    rc_text near = near_name(&schema->tables[nearest], stem, 1);
    if (rc_names_match(near, stem))
        rc_report_add(report, &fault,
                      "nothing reads this file, since the package has the table's own source");
    else
        rc_report_add(report, &fault, "nothing reads this file; did you mean %s?",
                      rc_quote(near).text);
}

static void warn_in(rc_load *load, shelf place, rowcast_report *report)
{
    const rc_folder *folder = place.folder;
    for (size_t i = 0; i < folder->entries.count; i++) {
        const char *name = folder->entries.items[i].name;
        const rc_data_file *file = rc_folder_find(folder, rc_path_stem(rc_text_of(name)));
        while (file && file->name != name)
            file = file->namesake;
        bool is_unread = file && !rc_dict_get(&load->patch_files, rc_text_of(file->path));
        if (is_unread && *name != '.' && *name != '~' && strcmp(name, RC_INDEX_FILE) != 0)
            warn_if_near(load, place, file, report);
    }
}

void rc_warn_of_unread(rc_load *load, const char *package, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_dict seen = {0};
    warn_in(load, top_of(load, package), report);
    for (size_t table = 0; table < schema->table_count; table++) {
        for (size_t i = 0; load->wanted[table] && i < schema->tables[table].source_count; i++) {
            shelf place = shelf_of(load, package, schema->tables[table].sources[i].glob, report);
            rc_dict_entry *entry =
                place.folder ? rc_dict_put(&seen, &load->arena, place.path) : NULL;
            if (place.folder && !entry)
                rc_report_fail(report, ROWCAST_ERROR_MEMORY);
            if (!entry || entry->value)
                continue;
            entry->value = load;
            warn_in(load, place, report);
        }
    }
}

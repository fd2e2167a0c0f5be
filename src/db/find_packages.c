/* Finding a table's files in a package. */
#include "base/inside.h"
#include "db/find.h"
#include "untyped/index_tree.h"

/** Whether a glob could match anything in the folder. It never leads out of one. */
static bool could_match(const rc_folder *folder, const char *glob)
{
    rc_text rest = rc_text_of(glob);
    while (rc_text_skip(&rest, "./"))
        continue;
    rc_text first = rc_path_take_step(&rest);
    bool matches = false;
    for (size_t i = 0; !matches && i < folder->entries.count; i++)
        matches = rc_glob_match(first, rc_text_of(folder->entries.items[i].name));
    while (matches && rest.length)
        matches = !rc_text_is(rc_path_take_step(&rest), "..");
    return matches;
}

/** The names that a package may give the table's file: its own, and then each source's stem. */
static rc_text name_at(const rowcast_table_info *table, size_t position)
{
    if (!position)
        return rc_text_of(table->type->name);
    rc_text stem = rc_path_stem(rc_text_of(table->sources[position - 1].glob));
    for (size_t i = 0; i < stem.length; i++)
        if (strchr("*?[", stem.data[i]))
            return rc_text_of(table->type->name);
    return stem;
}

/** Whether `name`, at the top of a package, is a source of some table other than `table`. */
static bool is_anothers_source(const rowcast_schema *schema, const rowcast_table_info *table,
                               const char *name)
{
    for (const rowcast_table_info *other = schema->tables;
         other < schema->tables + schema->table_count; other++)
        for (size_t i = 0; other != table && i < other->source_count; i++)
            if (rc_glob_match(rc_text_of(other->sources[i].glob), rc_text_of(name)))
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

/** The folder in which a source's file would lie, if the package has it. */
static const rc_folder *folder_beside(rc_finder *finder, const char *package, const rc_folder *top,
                                      const char *glob)
{
    rc_load *load = finder->load;
    rc_text above = rc_path_folder(rc_text_of(glob));
    if (!above.length || !could_match(top, glob))
        return NULL;
    const char *path = rc_path_join(&load->arena, package, above);
    const rc_folder *folder = path ? rc_folder_of(load, path) : NULL;
    if (!folder)
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
    return folder;
}

static void find_by_names(rc_finder *finder, const char *package, const rc_folder *top,
                          uint32_t layer)
{
    const rowcast_table_info *info = finder->info;
    size_t first = jobs_since(finder, 0).count;
    for (size_t i = 0; i <= info->source_count; i++) {
        const rc_folder *folders[] = {
            top, i ? folder_beside(finder, package, top, info->sources[i - 1].glob) : NULL};
        for (size_t place = 0; place < RC_COUNT(folders) && folders[place]; place++)
            for (const rc_data_file *file = rc_folder_find(folders[place], name_at(info, i)); file;
                 file = file->namesake)
                if (!has_job(jobs_since(finder, first), file->path) &&
                    !is_anothers_source(finder->load->request.schema, info, file->name))
                    rc_finder_add(finder, file->path, &rc_no_options, layer);
    }
}

void rc_find_in_package(rc_finder *finder, const char *package)
{
    const rowcast_table_info *info = finder->info;
    const rc_folder *folder = rc_folder_of(finder->load, package);
    size_t first = jobs_since(finder, 0).count;
    uint32_t layer = ++finder->layer;
    for (int patches = 0; patches < 2; patches++)
        for (size_t i = 0; i < info->source_count; i++)
            if (info->sources[i].patch == patches && could_match(folder, info->sources[i].glob))
                rc_finder_add_matches(finder, package, &info->sources[i], layer);
    if (!jobs_since(finder, first).count)
        find_by_names(finder, package, folder, layer);
    rc_jobs jobs = jobs_since(finder, first);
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
    if (!folder)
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

static void warn_if_near(rc_load *load, const char *name, const char *path, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_text stem = rc_path_stem(rc_text_of(name));
    size_t nearest = schema->table_count;
    for (size_t i = 0; i < schema->table_count; i++) {
        if (load->wanted[i] && nearest == schema->table_count &&
            near_name(&schema->tables[i], stem, 1).data)
            nearest = i;
        else if (!load->wanted[i] && near_name(&schema->tables[i], stem, 0).data)
            return;
    }
    if (nearest == schema->table_count || is_anothers_source(schema, NULL, name))
        return;
    rc_fault fault = {.severity = ROWCAST_WARNING,
                      .code = ROWCAST_CODE_PATCH,
                      .place = {.file = path, .rank = RC_TABLE_RANK(nearest + 1) - 1},
                      .table = schema->tables[nearest].type->name};
    rc_text near = near_name(&schema->tables[nearest], stem, 1);
    if (rc_names_match(near, stem))
        rc_report_add(report, &fault,
                      "nothing reads this file, since the package has the table's own source");
    else
        rc_report_add(report, &fault, "nothing reads this file; did you mean %s?",
                      rc_quote(near).text);
}

void rc_warn_of_unread(rc_load *load, const char *package, rowcast_report *report)
{
    const rc_folder *folder = rc_folder_of(load, package);
    for (size_t i = 0; i < folder->entries.count; i++) {
        const char *name = folder->entries.items[i].name;
        const rc_data_file *file = rc_folder_find(folder, rc_path_stem(rc_text_of(name)));
        while (file && file->name != name)
            file = file->namesake;
        bool is_unread = file && !rc_dict_get(&load->patch_files, rc_text_of(file->path));
        if (is_unread && *name != '.' && *name != '~' && strcmp(name, RC_INDEX_FILE) != 0)
            warn_if_near(load, name, file->path, report);
    }
}

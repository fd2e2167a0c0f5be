/* Finding each table's sources in the data, and making a job for each. */
#include "db/find.h"

#include "read/read.h"
#include "read/server.h"
#include "untyped/index_tree.h"

const rowcast_source rc_no_options = {.glob = NULL};

/* Folders ---------------------------------------------------------------------------------- */

static bool add_data_file(rc_load *load, rc_folder *folder, const char *path, const char *name)
{
    rc_text stem = rc_path_stem(rc_text_of(name));
    char loose[RC_LONGEST_NAME];
    rowcast_format format;
    if (!rc_format_of(name, &format) || stem.length > sizeof loose)
        return true;
    rc_data_file *file = RC_NEW(&load->arena, rc_data_file, 1);
    rc_dict_entry *entry = file ? rc_dict_put(&folder->stems, &load->arena,
                                              (rc_text){loose, rc_name_fold(stem, loose)})
                                : NULL;
    if (!entry)
        return false;
    *file = (rc_data_file){name, rc_path_join(&load->arena, path, rc_text_of(name)), entry->value};
    entry->value = file;
    return file->path != NULL;
}

const rc_folder *rc_folder_of(rc_load *load, const char *path)
{
    rc_folder *folder = rc_dict_get(&load->folders, rc_text_of(path));
    if (folder)
        return folder;
    folder = RC_NEW(&load->arena, rc_folder, 1);
    if (!folder)
        return NULL;
    folder->status = rc_files_list(load->reading.files, path, &load->arena, &folder->entries);
    if (folder->status != ROWCAST_OK)
        folder->entries.count = 0;
    /* Backwards, so that namesakes end up in order. */
    for (size_t i = folder->entries.count; i-- > 0;)
        if (!folder->entries.items[i].is_folder &&
            !add_data_file(load, folder, path, folder->entries.items[i].name))
            return NULL;
    rc_dict_entry *entry = folder->status == ROWCAST_ERROR_MEMORY
                               ? NULL
                               : rc_dict_put(&load->folders, &load->arena, rc_text_of(path));
    if (entry)
        entry->value = folder;
    return entry ? folder : NULL;
}

const rc_data_file *rc_folder_find(const rc_folder *folder, rc_text name)
{
    char loose[RC_LONGEST_NAME];
    return name.length > sizeof loose
               ? NULL
               : rc_dict_get(&folder->stems, (rc_text){loose, rc_name_fold(name, loose)});
}

/* Jobs ------------------------------------------------------------------------------------- */

static rc_job *add_job(rc_finder *finder, const char *path, const rowcast_source *source,
                       uint32_t layer)
{
    rc_load *load = finder->load;
    uint64_t position = finder->jobs.size / sizeof(rc_job *);
    rc_job *job = RC_NEW(&load->arena, rc_job, 1);
    if (!job || !rc_buffer_append(&finder->jobs, (const void *)&job, sizeof(rc_job *))) {
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *job =
        (rc_job){.reading = &load->reading,
                 .plan = &load->plan->tables[finder->table],
                 .table = finder->info,
                 .source = source,
                 .format = source->format,
                 .place = {.file = path, .rank = RC_TABLE_RANK(finder->table) + (position << 16)},
                 .layer = layer,
                 .report = {.heap = load->heap}};
    return job;
}

/** Adds a job that has failed already, so that its table knows that records are lost. */
RC_PRINTF(4, 5)
static void add_failure(rc_finder *finder, const char *path, rowcast_code code, const char *format,
                        ...)
{
    rc_job *job = add_job(finder, path, &rc_no_options, finder->layer);
    if (!job)
        return;
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(&job->report,
                   &(rc_fault){.severity = ROWCAST_ERROR, .code = code, .place = job->place},
                   format, arguments);
    va_end(arguments);
}

static bool is_other_workbook(const char *path)
{
    rc_text extension = rc_path_extension(rc_text_of(path));
    return extension.length >= 3 && rc_text_is_caseless((rc_text){extension.data, 3}, "xls");
}

rc_job *rc_finder_add(rc_finder *finder, const char *path, const rowcast_source *source,
                      uint32_t layer)
{
    rc_job *job = add_job(finder, path, source, layer);
    if (!job || job->format != ROWCAST_FORMAT_AUTO || rc_format_of(path, &job->format))
        return job;
    /* The workbook reader reads these, or says why it cannot. */
    if (is_other_workbook(path))
        job->format = ROWCAST_FORMAT_XLSX;
    else
        rc_report_error(&job->report, ROWCAST_CODE_LAYOUT, &job->place,
                        "its extension names no format; give the source a format: option");
    return job;
}

size_t rc_finder_add_matches(rc_finder *finder, const char *folder, const rowcast_source *source,
                             uint32_t layer)
{
    rc_load *load = finder->load;
    rc_entries matches = {0};
    rowcast_status status =
        rc_files_glob(load->reading.files, folder, source->glob, &load->arena, &matches);
    if (status == ROWCAST_ERROR_MEMORY)
        rc_report_fail(finder->report, status);
    else if (status != ROWCAST_OK)
        add_failure(finder, folder, ROWCAST_CODE_SOURCE,
                    "the files of the source %s cannot be listed",
                    rc_quote(rc_text_of(source->glob)).text);
    if (status != ROWCAST_OK)
        return 1;
    /* The index tree's own file is no table's, unless a source names it outright. */
    const char *index = strchr(source->glob, '*')
                            ? rc_path_join(&load->arena, folder, rc_text_of(RC_INDEX_FILE))
                            : "";
    size_t count = 0;
    for (size_t i = 0; index && i < matches.count; i++) {
        if (strcmp(matches.items[i].name, index) == 0)
            continue;
        rc_finder_add(finder, matches.items[i].name, source,
                      source->patch ? ++finder->layer : layer);
        count++;
    }
    if (!index)
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
    return count;
}

/* The data --------------------------------------------------------------------------------- */

static void report_no_match(rc_finder *finder, const rowcast_source *source)
{
    rc_load *load = finder->load;
    const char *path = rc_path_join(&load->arena, load->origin.folder, rc_text_of(source->glob));
    rc_text above = rc_path_folder(rc_text_of(path ? path : ""));
    const char *folder_path =
        above.length ? rc_arena_text(&load->arena, above.data, above.length) : ".";
    const rc_folder *folder = path && folder_path ? rc_folder_of(load, folder_path) : NULL;
    if (!folder) {
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
        return;
    }
    rc_suggestion suggestion = {.wrong = rc_path_name(rc_text_of(path))};
    bool is_glob = strpbrk(source->glob, "*?[");
    bool suggests = load->unmatched++ < RC_REPORT_LIMIT && !is_glob;
    for (size_t i = 0; suggests && i < folder->entries.count; i++)
        rc_suggestion_offer(&suggestion, folder->entries.items[i].name);
    add_failure(finder, path, ROWCAST_CODE_SOURCE, "%s%s",
                is_glob ? "no file matches" : "there is no such file",
                rc_suggestion_phrase(&suggestion).text);
}

static bool has_stem(const rc_data_file *file, const char *name)
{
    return rc_text_is(rc_path_stem(rc_text_of(file->name)), name);
}

static void find_by_name(rc_finder *finder)
{
    const char *path = finder->load->origin.folder;
    const char *name = finder->info->type->name;
    const rc_folder *folder = rc_folder_of(finder->load, path);
    if (!folder) {
        rc_report_fail(finder->report, ROWCAST_ERROR_MEMORY);
        return;
    }
    const rc_data_file *first = rc_folder_find(folder, rc_text_of(name));
    bool exact = false;
    for (const rc_data_file *file = first; file; file = file->namesake)
        exact |= has_stem(file, name);
    const rc_data_file *found[2] = {NULL, NULL};
    for (const rc_data_file *file = first; file && !found[1]; file = file->namesake)
        if (!exact || has_stem(file, name))
            found[found[0] != NULL] = file;
    if (folder->status != ROWCAST_OK)
        add_failure(finder, path, ROWCAST_CODE_SOURCE, "the folder cannot be listed");
    else if (!found[0])
        add_failure(finder, path, ROWCAST_CODE_SOURCE,
                    "no data file is named like this table; add one, or give the table a @source");
    else if (found[1])
        add_failure(finder, found[0]->path, ROWCAST_CODE_AMBIGUOUS,
                    "%s is named like this table too; remove one, or give the table a @source",
                    found[1]->path);
    else
        rc_finder_add(finder, found[0]->path, &rc_no_options, 0);
}

static void find_in_folder(rc_finder *finder)
{
    const rowcast_table_info *info = finder->info;
    if (!info->source_count)
        find_by_name(finder);
    /* Patches come after all the rest. */
    for (int patches = 0; patches < 2; patches++)
        for (size_t i = 0; i < info->source_count; i++)
            if (info->sources[i].patch == patches &&
                !rc_finder_add_matches(finder, finder->load->origin.folder, &info->sources[i], 0))
                report_no_match(finder, &info->sources[i]);
}

static void find_in_data(rc_finder *finder)
{
    const rc_load *load = finder->load;
    const rc_origin *origin = &load->origin;
    const rowcast_source *first =
        finder->info->source_count ? finder->info->sources : &rc_no_options;
    bool on_server =
        origin->server && (origin->kind == RC_ORIGIN_NONE || origin->on_server[finder->table]);
    if (load->request.from && finder->info == load->request.only) {
        rc_finder_add(finder, load->request.from, first, 0);
    } else if (on_server || origin->kind == RC_ORIGIN_SQLITE) {
        rc_job *job = add_job(finder, on_server ? origin->server->name : origin->path, first, 0);
        if (job) {
            job->server = on_server ? origin->server : NULL;
            job->format = ROWCAST_FORMAT_SQLITE;
        }
    } else if (origin->kind == RC_ORIGIN_SNAPSHOT) {
        add_job(finder, origin->path, &rc_no_options, 0);
    } else {
        find_in_folder(finder);
    }
}

static void find_jobs(rc_load *load, size_t table, rowcast_report *report)
{
    const rowcast_options *options = &load->request.options;
    rc_finder finder = {.load = load,
                        .table = table,
                        .info = &load->request.schema->tables[table],
                        .jobs = {.heap = load->heap},
                        .report = report};
    find_in_data(&finder);
    for (size_t i = 0; i < options->package_count; i++)
        rc_find_in_package(&finder, options->packages[i]);
    rc_jobs jobs = {(rc_job **)finder.jobs.data, finder.jobs.size / sizeof(rc_job *)};
    rc_job **items = RC_NEW(&load->arena, rc_job *, jobs.count + 1);
    for (size_t i = 0; i < jobs.count; i++) {
        if (items)
            items[i] = jobs.items[i];
        else
            rc_job_clear(jobs.items[i]);
    }
    load->jobs[table] = (rc_jobs){items, items ? jobs.count : 0};
    if (!items)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&finder.jobs);
}

bool rc_load_find(rc_load *load, rowcast_report *report)
{
    const rowcast_options *options = &load->request.options;
    bool sound = true;
    for (size_t i = 0; i < options->package_count; i++)
        sound &= rc_check_package(load, options->packages[i], report);
    if (sound && !load->plan)
        load->plan = rc_plan_new(load->request.schema, report);
    if (!sound || !load->plan)
        return false;
    load->unmatched = 0;
    for (size_t table = 0; table < load->request.schema->table_count; table++)
        if (load->wanted[table])
            find_jobs(load, table, report);
    for (size_t i = 0; i < options->package_count; i++)
        rc_warn_of_unread(load, options->packages[i], report);
    return report->status < ROWCAST_ERROR_MEMORY;
}

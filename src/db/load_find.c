/* Making a job for each source of a load's tables. */
#include "base/inside.h"
#include "db/find.h"
#include "read/read.h"

/** The options of a file that is found by its name. */
static const rowcast_source no_options = {.glob = NULL};

static rc_job *add_job(const rc_finder *finder, size_t table, const rc_find *find)
{
    rc_load *load = finder->load;
    rc_jobs *jobs = &load->jobs[table];
    rc_job *job = rc_finder_got(finder, RC_NEW(&load->arena, rc_job, 1));
    if (!job)
        return NULL;
    const rowcast_source *source = find->source ? find->source : &no_options;
    uint64_t rank = RC_TABLE_RANK(table) + ((uint64_t)jobs->count << 16);
    *job = (rc_job){.reading = &load->reading,
                    .plan = &load->plan->tables[table],
                    .table = &load->request.schema->tables[table],
                    .source = source,
                    .format = source->format,
                    .place = {.file = find->path, .rank = rank},
                    .package = find->package,
                    .layer = find->layer,
                    .report = {.heap = load->heap}};
    return jobs->items[jobs->count++] = job;
}

/** A fault makes a job that has failed already, so that its table knows that records are lost. */
static void add_file(const rc_finder *finder, size_t table, const rc_find *find)
{
    rc_job *job = add_job(finder, table, find);
    if (!job)
        return;
    const char *path = find->path;
    if (find->fault)
        rc_report_error(&job->report, find->code, &job->place, "%s", find->fault);
    else if (find->package && !rc_path_is_inside(job->reading->files, find->package, path))
        rc_report_error(&job->report, ROWCAST_CODE_SOURCE, &job->place,
                        "the file leads outside its package");
    else if (rc_is_workbook(job->format, path))
        job->format = ROWCAST_FORMAT_XLSX; /* Its reader reads it, or says why it cannot. */
    else if (job->format == ROWCAST_FORMAT_AUTO && !rc_format_of(path, &job->format))
        rc_report_error(&job->report, ROWCAST_CODE_LAYOUT, &job->place,
                        "its extension names no format; give the source a format: option");
}

/** For a table whose data is a snapshot, a SQLite file or a server. */
static void add_whole(const rc_finder *finder, size_t table, const rowcast_source *source,
                      const rc_server *server)
{
    const rc_origin *origin = &finder->load->origin;
    bool is_sql = server || origin->kind == RC_ORIGIN_SQLITE;
    rc_find find = {.path = server ? server->name : origin->path, .source = is_sql ? source : NULL};
    rc_job *job = add_job(finder, table, &find);
    if (job && is_sql) {
        job->server = server;
        job->format = ROWCAST_FORMAT_SQLITE;
    }
}

static void add_packages(const rc_finder *finder, size_t table, uint32_t last_layer)
{
    const rc_load *load = finder->load;
    for (const rc_find *each = load->in_packages[table].first; each; each = each->next) {
        rc_find find = *each;
        find.layer += last_layer;
        rc_fault warning = {ROWCAST_WARNING, find.code,
                            .place = {.file = find.path, .rank = RC_TABLE_RANK(table + 1) - 1},
                            .table = load->request.schema->tables[table].type->name};
        if (find.is_warning)
            rc_report_add(finder->report, &warning, "%s", find.fault);
        else
            add_file(finder, table, &find);
    }
}

static void make_jobs(const rc_finder *finder, size_t table, size_t *unmatched)
{
    rc_load *load = finder->load;
    const rowcast_table_info *info = &load->request.schema->tables[table];
    const rowcast_source *first = info->source_count ? info->sources : NULL;
    const rc_server *server = load->on_server[table] ? load->origin.server : NULL;
    bool is_replaced = load->request.from && info == load->request.only;
    bool is_whole = !is_replaced && (server || load->origin.kind != RC_ORIGIN_FOLDER);
    rc_finds files = {0};
    if (is_replaced)
        rc_finds_add(finder, &files, (rc_find){.path = load->request.from, .source = first});
    else if (!is_whole)
        rc_find_in_folder(finder, &files, info, unmatched);
    size_t most = 1 + files.count + load->in_packages[table].count;
    load->jobs[table] = (rc_jobs){RC_NEW(&load->arena, rc_job *, most), 0};
    if (!rc_finder_got(finder, (void *)load->jobs[table].items))
        return;
    if (is_whole)
        add_whole(finder, table, first, server);
    for (const rc_find *find = files.first; find; find = find->next)
        add_file(finder, table, find);
    add_packages(finder, table, files.layer);
}

bool rc_load_find(rc_load *load, rowcast_report *report)
{
    if (!load->in_packages)
        load->in_packages = rc_find_in_packages(load, report);
    if (load->in_packages && !load->plan)
        load->plan = rc_plan_new(load->request.schema, report);
    if (!load->in_packages || !load->plan)
        return false;
    size_t unmatched = 0;
    for (size_t table = 0; table < load->request.schema->table_count; table++)
        if (load->wanted[table])
            make_jobs(&(rc_finder){load, report, NULL}, table, &unmatched);
    return report->status < ROWCAST_ERROR_MEMORY;
}

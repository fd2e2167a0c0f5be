/* rowcast report: the data and its faults as one page, for designers. */
#include "cli/command.h"
#include "cli/page.h"
#include "cli/progress.h"

/** A load that has rules keeps its drafts, which tell the page each fault's row. */
static void no_rules(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)db, (void)rules, (void)user;
}

/** Unlike an open, this gives what could be loaded even when there are errors. */
static rc_db *load_anyway(rc_load *load, rowcast_report *report)
{
    bool is_snapshot = load->origin.kind == RC_ORIGIN_SNAPSHOT;
    rc_db *db = is_snapshot ? rc_load_open(load, report) : NULL;
    if (db)
        return db;
    db = rc_db_new(load->heap, load->request.schema);
    if (db && !is_snapshot && rc_load_find(load, report)) {
        rc_load_read(load);
        rc_load_assemble(load, db, false, report);
        rc_load_finish(load, db, report);
    }
    return db;
}

static rc_exit write_page(rc_call *call, const rc_load *load, const rc_db *db,
                          const rowcast_report *report)
{
    rc_result result;
    rc_exit outcome = rc_result_open(call, rc_call_option(call, "output"), &result);
    if (outcome)
        return outcome;
    rc_page_write(&result, load, db, report);
    return rc_result_close(call, &result, RC_EXIT_OK);
}

static rc_exit run(rc_call *call)
{
    if (!rc_call_option(call, "output"))
        return rc_call_wrong(call, "name the page with -o FILE.html");
    rc_exit outcome = rc_call_load_schema(call);
    if (!outcome)
        outcome = rc_call_spare_inputs(call);
    if (outcome)
        return outcome;
    rc_bar bar;
    call->request.options.rules = no_rules;
    call->request.progress = rc_bar_start(&bar);
    rowcast_report faults = {0};
    rc_load *load = rc_load_new(&call->request, NULL, &faults);
    rc_db *db = load ? load_anyway(load, &faults) : NULL;
    rc_bar_stop(&bar);
    if (load && !db)
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    if (db && faults.status < ROWCAST_ERROR_MEMORY)
        outcome = write_page(call, load, db, &faults);
    rowcast_close((rowcast_db *)db);
    rowcast_report *report = NULL;
    rowcast_status status = rc_load_end(load, &faults, &report);
    rc_exit loaded = rc_call_outcome(call, status, report);
    return outcome ? outcome : loaded;
}

static const rc_option options[] = {
    {.name = "output", .letter = 'o', .value = "FILE", .help = "the page to write"},
    {0},
};

const rc_command rc_command_report = {
    .name = "report",
    .summary = "write a page that shows the tables and their faults",
    .operands = "SCHEMA",
    .details = "The page is one HTML file that works offline. It is written even when the data has "
               "errors, and the exit status is then 1.",
    .options = options,
    .loads = true,
    .run = run,
};

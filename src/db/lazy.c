/* A db that loads each table when it is first used. */
#include "base/platform.h"
#include "db/load.h"

typedef enum table_state { UNLOADED, LOADED, FAILED } table_state;

typedef struct lazy_table {
    atomic_int state;
    rowcast_report faults; /**< Its warnings or, if it failed, all that stood in its way. */
} lazy_table;

typedef struct lazy_db {
    rc_lazy base;
    rc_db *db;
    rc_load *load;
    pthread_mutex_t lock;
    lazy_table tables[];
} lazy_db;

static bool is_of_table(void *table, const rc_diagnostic *diagnostic, rc_fault *fault)
{
    (void)fault;
    return rc_rank_table(diagnostic->rank) == *(const size_t *)table;
}

/** Loads the wanted tables, all or none. */
static void load_wanted(lazy_db *self, rowcast_report *report)
{
    rc_load *load = self->load;
    rowcast_report found = {.heap = load->heap};
    if (rc_load_find(load, &found)) {
        rc_load_read(load);
        rc_load_assemble(load, self->db, false, report);
    }
    rc_load_forget(load, self->db);
    rc_report_merge(report, &found);
    if (load->request.options.strict)
        rc_report_harden(report);
    for (size_t i = 0; i < self->db->schema->table_count; i++) {
        if (!load->wanted[i])
            continue;
        if (report->status != ROWCAST_OK) {
            rc_db_set_table(self->db, i, NULL);
            continue;
        }
        rc_report_merge(&self->tables[i].faults, &load->faults[i]);
        rc_report_rewrite(&self->tables[i].faults, &found, is_of_table, &i);
        atomic_store_explicit(&self->tables[i].state, LOADED, memory_order_release);
    }
    rc_report_clear(&found);
}

static void load_table(lazy_db *self, size_t table)
{
    rowcast_report report = {.heap = self->load->heap};
    rc_load_want(self->load, table, &report);
    for (size_t i = 0; i < self->db->schema->table_count && report.status == ROWCAST_OK; i++) {
        int state = self->load->wanted[i] ? atomic_load(&self->tables[i].state) : UNLOADED;
        if (state == FAILED)
            rc_report_merge(&report, &self->tables[i].faults);
        self->load->wanted[i] &= state == UNLOADED;
    }
    if (report.status == ROWCAST_OK)
        load_wanted(self, &report);
    if (report.status == ROWCAST_OK) {
        rc_report_clear(&report);
        return;
    }
    self->tables[table].faults = report;
    atomic_store_explicit(&self->tables[table].state, FAILED, memory_order_release);
}

static void tell_faults(lazy_db *self, size_t table, rowcast_report *report)
{
    if (atomic_load(&self->tables[table].state) == FAILED) {
        rc_report_merge(report, &self->tables[table].faults);
    } else if (rc_load_want(self->load, table, report)) {
        for (size_t i = 0; i < self->db->schema->table_count; i++)
            if (self->load->wanted[i])
                rc_report_merge(report, &self->tables[i].faults);
    }
}

static void load_once(rc_lazy *base, size_t table, rowcast_report *report)
{
    lazy_db *self = (lazy_db *)base;
    if (!report &&
        atomic_load_explicit(&self->tables[table].state, memory_order_acquire) != UNLOADED)
        return;
    pthread_mutex_lock(&self->lock);
    if (atomic_load(&self->tables[table].state) == UNLOADED)
        load_table(self, table);
    if (report)
        tell_faults(self, table, report);
    pthread_mutex_unlock(&self->lock);
}

static void release(rc_lazy *base)
{
    lazy_db *self = (lazy_db *)base;
    for (size_t i = 0; i < self->db->schema->table_count; i++)
        rc_report_clear(&self->tables[i].faults);
    pthread_mutex_destroy(&self->lock);
    rc_load_free(self->load);
    rc_release(self->db->heap, self);
}

rc_db *rc_load_lazily(rc_load *load, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    memset(load->wanted, 0, schema->table_count);
    rc_db *db = rc_db_new(load->heap, schema);
    lazy_db *self =
        rc_allocate_zeroed(load->heap, 1, sizeof *self + schema->table_count * sizeof(lazy_table));
    if (!db || !self)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    else if (rc_load_find(load, report))
        rc_load_finish(load, db, report);
    if (!db || !self || report->status != ROWCAST_OK) {
        rc_release(load->heap, self);
        rowcast_close((rowcast_db *)db);
        return NULL;
    }
    pthread_mutex_init(&self->lock, NULL);
    self->base = (rc_lazy){load_once, release};
    self->db = db;
    self->load = load;
    for (size_t i = 0; i < schema->table_count; i++)
        self->tables[i].faults.heap = load->heap;
    db->lazy = &self->base;
    db->view.ready = NULL;
    return db;
}

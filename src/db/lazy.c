/* A db that loads each table when it is first used. */
#include "base/platform.h"
#include "db/load.h"

typedef enum table_state { UNLOADED, LOADED, FAILED } table_state;

typedef struct lazy_db {
    rc_lazy base;
    rc_db *db;
    rc_load *load; /**< For a table that has failed, its `faults` are all that stood in the way. */
    pthread_mutex_t lock;
    atomic_int states[];
} lazy_db;

/** Loads a table and those that it reaches, all or none. */
static void load_table(lazy_db *self, size_t table)
{
    rc_load *load = self->load;
    size_t count = self->db->schema->table_count;
    rowcast_report report = {.heap = load->heap};
    rc_load_want(load, table, &report);
    for (size_t i = 0; i < count; i++) {
        if (load->wanted[i] && self->states[i] == FAILED && report.status == ROWCAST_OK)
            rc_report_merge(&report, &load->faults[i]);
        load->wanted[i] &= self->states[i] == UNLOADED;
    }
    if (report.status == ROWCAST_OK && rc_load_find(load, &report)) {
        rc_load_read(load);
        rc_load_assemble(load, self->db, false, &report);
    }
    rc_load_forget(load, self->db);
    if (load->request.options.strict)
        rc_report_harden(&report);
    for (size_t i = 0; i < count; i++) {
        if (load->wanted[i] && report.status == ROWCAST_OK)
            self->states[i] = LOADED;
        else if (load->wanted[i])
            rc_db_set_table(self->db, i, NULL);
    }
    if (report.status == ROWCAST_OK) {
        rc_report_clear(&report);
        return;
    }
    rc_report_clear(&load->faults[table]);
    load->faults[table] = report;
    self->states[table] = FAILED;
}

static void tell_faults(lazy_db *self, size_t table, rowcast_report *report)
{
    rc_load *load = self->load;
    if (self->states[table] == FAILED) {
        rc_report_merge(report, &load->faults[table]);
    } else if (rc_load_want(load, table, report)) {
        for (size_t i = 0; i < self->db->schema->table_count; i++) {
            if (load->wanted[i]) {
                rc_report_merge(report, &load->faults[i]);
                rc_report_merge(report, &load->strays[i]);
            }
        }
    }
}

static void load_once(rc_lazy *base, size_t table, rowcast_report *report)
{
    lazy_db *self = (lazy_db *)base;
    if (!report && atomic_load_explicit(&self->states[table], memory_order_acquire) != UNLOADED)
        return;
    pthread_mutex_lock(&self->lock);
    if (self->states[table] == UNLOADED)
        load_table(self, table);
    if (report)
        tell_faults(self, table, report);
    pthread_mutex_unlock(&self->lock);
}

static void release(rc_lazy *base)
{
    lazy_db *self = (lazy_db *)base;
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
        rc_allocate_zeroed(load->heap, 1, sizeof *self + schema->table_count * sizeof(atomic_int));
    rc_load_fill(load, self ? db : NULL, report);
    db = rc_db_unless_failed(db, report);
    if (!db || !self) {
        rc_release(load->heap, self);
        return NULL;
    }
    pthread_mutex_init(&self->lock, NULL);
    self->base = (rc_lazy){load_once, release};
    self->db = db;
    self->load = load;
    /* Whoever followed the open, such as a preload, may be gone before a table is used. */
    load->request.progress = load->reading.progress = NULL;
    db->lazy = &self->base;
    db->view.ready = NULL;
    return db;
}

/* rowcast explain: the package, file and line behind each field of a record. */
#include "base/utf8.h"
#include "cli/command.h"
#include "read/locate.h"
#include "table/rules.h"
#include "write/json.h"

/** Values longer than this do not push the places of the others to the right. */
#define WIDEST_COLUMN 48

typedef struct line {
    const char *field;
    const char *value; /**< `field = value` */
    const rc_job *job; /**< The one that gave the value, or NULL if the data did not. */
    rc_position record;
    rc_place place;
    bool is_located;
    const char *remark;
} line;

typedef struct explanation {
    rc_call *call;
    line *lines;
    size_t count;
    bool is_whole;
} explanation;

/** Adds a line for a field, or for each field of a struct, at any depth. */
static void describe(explanation *self, rc_spot spot, const rc_slot *slot)
{
    for (size_t i = 0; slot->children && i < slot->type->field_count; i++)
        describe(self, spot, &slot->children[i]);
    if (slot->children)
        return;
    line *own = &self->lines[self->count++];
    rc_frame frame = rc_draft_frame(spot.draft, spot.row);
    rc_buffer text = {0};
    rc_path_write(&text, &frame, slot);
    own->field = rc_call_format(self->call, "%s", rc_buffer_text(&text));
    rc_buffer_puts(&text, " = ");
    rc_write_json(&text, slot->whole, frame.data + slot->start);
    own->value = rc_call_format(self->call, "%s", rc_buffer_text(&text));
    self->call->text.failed |= text.failed;
    rc_buffer_free(&text);
    own->remark = slot->field->default_text ? "(default)" : "(not given)";
    if (!rc_is_given(&frame, slot))
        return;
    rc_touch giver = rc_draft_giver(spot.draft, spot.row, slot);
    own->job = giver.segment->job;
    own->record = giver.position;
    own->place = rc_segment_place(giver.segment, giver.position, slot);
    rc_spot value = {spot.draft, spot.row, &frame, slot, NULL};
    own->remark = rc_spot_is_inherited(&value) ? " (inherited)" : "";
}

/** Finds the values that one job gave, by reading its file once more. */
static void locate(explanation *self, const rc_job *job, rc_sought *values)
{
    size_t count = 0;
    for (const line *each = self->lines; each < self->lines + self->count; each++)
        if (each->job == job)
            values[count++] = (rc_sought){each->place.sheet, each->record, each->field,
                                          .found = {each->place.line, each->place.column}};
    rowcast_status status = rc_locate(job, values, count);
    if (status != ROWCAST_OK)
        self->is_whole = rc_report_error(
            &self->call->faults, ROWCAST_CODE_SOURCE, &(rc_place){.file = job->place.file},
            "cannot read it again to find the values: %s", rowcast_status_text(status));
    for (line *each = self->lines; each < self->lines + self->count; each++) {
        if (each->job == job) {
            each->place.line = values->found.line;
            each->place.column = (values++)->found.column;
            each->is_located = true;
        }
    }
}

static void write_lines(rc_buffer *into, const line *lines, size_t count)
{
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        size_t length = rc_utf8_count(rc_text_of(lines[i].value));
        width = length <= WIDEST_COLUMN ? RC_MAX(width, length) : width;
    }
    for (const line *each = lines; each < lines + count; each++) {
        size_t length = rc_utf8_count(rc_text_of(each->value));
        rc_buffer_printf(into, "%s%*s  ", each->value, (int)(width - RC_MIN(width, length)), "");
        if (each->job)
            rc_place_write(into, &each->place);
        if (each->job && each->job->package)
            rc_buffer_printf(into, " (package %s)", each->job->package);
        rc_buffer_printf(into, "%s\n", each->remark);
    }
}

/** Runs as the game's rules would, since that is when a db still knows its sources. */
static void explain(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    explanation *self = user;
    rc_call *call = self->call;
    const void *record = rc_call_find_record(call, db);
    if (!record)
        return;
    rc_spot spot = rc_rules_spot(rules, record);
    if (!spot.draft) {
        rc_report_error(&call->faults, ROWCAST_CODE_CALL, &(rc_place){.file = call->request.path},
                        "a snapshot does not keep where its values came from");
        return;
    }
    const rc_shape *shape = spot.draft->plan->shape;
    self->lines = RC_NEW(&call->arena, line, shape->count);
    rc_sought *values = RC_NEW(&call->arena, rc_sought, shape->count);
    self->is_whole = self->lines && values;
    call->text.failed |= !self->is_whole;
    if (!self->is_whole)
        return;
    describe(self, spot, shape->slots);
    for (const line *each = self->lines; each < self->lines + self->count; each++)
        if (each->job && !each->is_located)
            locate(self, each->job, values);
    write_lines(&call->text, self->lines, self->count);
}

static bool run(rc_call *call)
{
    explanation self = {.call = call};
    call->request.options.rules = explain;
    call->request.options.rules_user = &self;
    return rc_call_open_keyed(call) && self.is_whole && rc_call_deliver(call);
}

const rc_command rc_command_explain = {
    .name = "explain",
    .summary = "show the package, file and line behind each field of a record",
    .operands = "SCHEMA TABLE [KEY...]",
    .details = "Each line has a field, its final value, and the place that last gave or edited it. "
               "Keys are as for get.",
    .loads = true,
    .run = run,
};

/* rowcast explain: the package, file and line behind each field of a record. */
#include "base/utf8.h"
#include "cli/command.h"
#include "read/locate.h"
#include "table/rules.h"
#include "write/json.h"

/** Values longer than this do not push the places of the others to the right. */
#define WIDEST_COLUMN 48

typedef struct line {
    const char *value; /**< `field = value` */
    const char *field;
    rc_touch giver; /**< With no segment, the data did not give it. */
    const char *remark;
    rc_place place;
} line;

typedef struct explanation {
    rc_call *call;
    rc_exit outcome;
    rc_buffer text;
} explanation;

static const char *keep(explanation *self, rc_buffer *text)
{
    const char *copy =
        text->failed ? NULL : rc_arena_text(&self->call->arena, rc_buffer_text(text), text->size);
    self->text.failed |= !copy;
    text->size = 0;
    return copy ? copy : "";
}

static line describe(explanation *self, const rc_spot *spot, const rc_slot *slot)
{
    rc_frame frame = rc_draft_frame(spot->draft, spot->row);
    rc_buffer text = {0};
    line result = {.remark = slot->field->default_text ? "default" : "not given"};
    rc_path_write(&text, &frame, slot);
    result.field = keep(self, &text);
    rc_buffer_printf(&text, "%s = ", result.field);
    rc_write_json(&text, slot->whole, frame.data + slot->start);
    result.value = keep(self, &text);
    rc_buffer_free(&text);
    if (rc_is_given(&frame, slot)) {
        result.giver = rc_draft_giver(spot->draft, spot->row, slot);
        result.place = rc_segment_place(result.giver.segment, result.giver.position, slot);
        rc_spot value = {spot->draft, spot->row, &frame, slot, NULL};
        result.remark = rc_spot_is_inherited(&value) ? "inherited" : NULL;
    }
    return result;
}

/** Writes a line for each field of a struct, at any depth, and returns how many. */
static size_t describe_all(explanation *self, const rc_spot *spot, const rc_slot *slot, line *lines)
{
    if (!slot->children) {
        *lines = describe(self, spot, slot);
        return 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < slot->type->field_count; i++)
        count += describe_all(self, spot, &slot->children[i], lines + count);
    return count;
}

/** Finds the values of `lines[0]` and of the later lines from its file, by reading that once. */
static void locate(explanation *self, line *lines, size_t count, rc_sought *values)
{
    const rc_job *job = lines->giver.segment->job;
    size_t wanted = 0;
    for (const line *each = lines; each < lines + count; each++)
        if (each->giver.segment && each->giver.segment->job == job)
            values[wanted++] = (rc_sought){each->place.sheet,
                                           each->giver.position,
                                           each->field,
                                           {each->place.line, each->place.column},
                                           false};
    rowcast_status status = rc_locate(job, values, wanted);
    if (status != ROWCAST_OK)
        self->outcome = rc_call_fail(self->call, ROWCAST_CODE_SOURCE, job->place.file,
                                     "cannot read it again to find the values: %s",
                                     rowcast_status_text(status));
    for (line *each = lines; each < lines + count; each++) {
        if (each->giver.segment && each->giver.segment->job == job) {
            each->place.line = values->found.line;
            each->place.column = (values++)->found.column;
        }
    }
}

static void locate_all(explanation *self, line *lines, size_t count, rc_sought *values)
{
    for (size_t i = 0; i < count; i++) {
        bool is_first = lines[i].giver.segment != NULL;
        for (size_t earlier = 0; is_first && earlier < i; earlier++)
            is_first = !lines[earlier].giver.segment ||
                       lines[earlier].giver.segment->job != lines[i].giver.segment->job;
        if (is_first)
            locate(self, lines + i, count - i, values);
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
        if (each->giver.segment)
            rc_place_write(into, &each->place);
        if (each->giver.segment && each->giver.segment->job->package)
            rc_buffer_printf(into, " (package %s)", each->giver.segment->job->package);
        if (each->remark)
            rc_buffer_printf(into, "%s(%s)", each->giver.segment ? " " : "", each->remark);
        rc_buffer_puts(into, "\n");
    }
}

/** Runs as the game's rules would, since that is when a db still knows its sources. */
static void explain(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    explanation *self = user;
    const void *record = NULL;
    self->outcome = rc_call_find_record(self->call, db, &record);
    if (self->outcome)
        return;
    rc_spot spot = rc_rules_spot(rules, record);
    if (!spot.draft) {
        self->outcome = rc_call_fail(self->call, ROWCAST_CODE_CALL, self->call->request.path,
                                     "a snapshot does not keep where its values came from");
        return;
    }
    const rc_shape *shape = spot.draft->plan->shape;
    line *lines = RC_NEW(&self->call->arena, line, shape->count);
    rc_sought *values = RC_NEW(&self->call->arena, rc_sought, shape->count);
    self->text.failed = !lines || !values;
    if (!lines || !values)
        return;
    size_t count = describe_all(self, &spot, shape->slots, lines);
    locate_all(self, lines, count, values);
    write_lines(&self->text, lines, count);
}

static rc_exit run(rc_call *call)
{
    explanation self = {.call = call};
    call->request.options.rules = explain;
    call->request.options.rules_user = &self;
    rc_exit outcome = rc_call_open_keyed(call);
    return rc_call_deliver(call, NULL, outcome ? outcome : self.outcome, &self.text);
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

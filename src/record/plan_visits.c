/* Finding the slots that each walk must visit, so that it passes over all others. */
#include "record/planning.h"

/** A shape that has another as an element, entry or box. */
typedef struct rc_holder {
    rc_planned *planned;
    struct rc_holder *next;
} rc_holder;

/** The `position`th of the shapes behind a slot, or NULL past the last. */
static rc_planned *held_by(const rc_slot *slot, size_t position)
{
    if (slot->cases)
        return position < slot->type->member_count ? (rc_planned *)slot->cases[position] : NULL;
    return position ? NULL : (rc_planned *)slot->inner;
}

static bool note_holder(rc_plan *plan, rc_planned *planned, const rc_slot *slot)
{
    for (size_t i = 0; held_by(slot, i); i++) {
        rc_planned *held = held_by(slot, i);
        if (held->holders && held->holders->planned == planned)
            continue;
        rc_holder *first = rc_plan_array(plan, 1, sizeof *first);
        if (!first)
            return false;
        *first = (rc_holder){planned, held->holders};
        held->holders = first;
    }
    return true;
}

static bool looks_inside(rc_concern concern)
{
    return concern == RC_REFS || concern == RC_CHECKS;
}

/** Passes a concern on to all that hold a shape, however far away. */
static void tell_holders(rc_planned *planned, rc_concern concern)
{
    for (planned->pending = NULL; planned; planned = planned->pending) {
        for (const rc_holder *each = planned->holders; each; each = each->next) {
            if (each->planned->is_concerned[concern])
                continue;
            each->planned->is_concerned[concern] = true;
            each->planned->pending = planned->pending;
            planned->pending = each->planned;
        }
    }
}

static bool must_visit(const rc_slot *slot, rc_concern concern)
{
    bool must = slot->concerns >> concern & 1;
    for (size_t i = 0; !must && looks_inside(concern) && held_by(slot, i); i++)
        must = held_by(slot, i)->is_concerned[concern];
    return must;
}

static bool find_visits(rc_plan *plan, rc_concern concern)
{
    for (rc_planned *each = plan->first; each && looks_inside(concern); each = each->next)
        if (each->is_concerned[concern])
            tell_holders(each, concern);
    for (rc_planned *each = plan->first; each; each = each->next) {
        if (!each->is_concerned[concern])
            continue;
        const rc_shape *shape = &each->shape;
        rc_slots *visits = &each->shape.visits[concern];
        visits->items = rc_plan_array(plan, shape->count, sizeof(rc_slot *));
        if (!visits->items)
            return false;
        for (const rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++)
            if (must_visit(slot, concern))
                visits->items[visits->count++] = slot;
    }
    return true;
}

bool rc_plan_visits(rc_plan *plan)
{
    for (rc_planned *each = plan->first; each; each = each->next) {
        const rc_shape *shape = &each->shape;
        for (const rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++) {
            if (!note_holder(plan, each, slot))
                return false;
            for (int concern = 0; concern < RC_CONCERN_COUNT; concern++)
                each->is_concerned[concern] |= slot->concerns >> concern & 1;
        }
    }
    for (int concern = 0; concern < RC_CONCERN_COUNT; concern++)
        if (!find_visits(plan, (rc_concern)concern))
            return false;
    return true;
}

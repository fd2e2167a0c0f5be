/* The short ways for cells that are not taken inline. */
#include "record/cell_quick.h"

#include "base/datetime.h"

/** Whether a number's mark can only be the decimal one, in a grid where a point may group. */
static bool has_sure_mark(const rc_binder *binder, char mark, rc_short_number number)
{
    char decimal = binder->job->source->decimal;
    return !number.places || (decimal ? decimal == mark : number.places != 3);
}

static bool put_local_real(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                           rc_text text)
{
    /* `,5` is no number, though `.5` is. */
    if (text.data[text.data[0] == '-'] == ',')
        return false;
    for (const char *mark = ",."; FLT_EVAL_METHOD == 0 && *mark; mark++) {
        rc_short_number number;
        if (rc_short_number_read(text, *mark, &number) && has_sure_mark(binder, *mark, number)) {
            rc_short_real_store(slot, number, rc_quick_target(binder, frame, slot));
            return true;
        }
    }
    return false;
}

bool rc_quick_long(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rc_text text)
{
    if (rc_has_quick_real(slot) && !binder->quick_reals)
        return put_local_real(binder, frame, slot, text);
    rc_cell cell = rc_cell_of(text, RC_FORM_CELL);
    return rc_quick_text(binder, frame, slot, &cell);
}

bool rc_quick_datetime(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rc_text text)
{
    int64_t moment;
    return rc_read_datetime(rc_text_trim_blanks(text), slot->field->format, &moment) ==
               RC_DATETIME_OK &&
           rc_quick_integer(binder, frame, slot, moment);
}

/** Rounding a double again can differ from rounding its text only halfway between two floats. */
static bool narrows_safely(double real)
{
    double size = real < 0 ? -real : real;
    return size == 0 || (size >= FLT_MIN && size <= FLT_MAX && !rc_is_float_tie(real));
}

bool rc_quick_number(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                     const rc_cell *cell)
{
    bool is_integer =
        cell->form == RC_FORM_SIGNED || (cell->form == RC_FORM_UNSIGNED && cell->integer >= 0);
    switch (slot->quick) {
    case RC_QUICK_INTEGER:
        return is_integer && rc_quick_fits(slot, cell->integer) &&
               rc_quick_integer(binder, frame, slot, cell->integer);
    case RC_QUICK_BOOL:
        return is_integer && (uint64_t)cell->integer <= 1 &&
               rc_quick_integer(binder, frame, slot, cell->integer);
    case RC_QUICK_F32:
        return cell->form >= RC_FORM_REAL && narrows_safely(cell->real) &&
               rc_quick_real(binder, frame, slot, cell->real);
    case RC_QUICK_F64:
        return cell->form == RC_FORM_REAL && cell->real >= -DBL_MAX && cell->real <= DBL_MAX &&
               rc_quick_real(binder, frame, slot, cell->real);
    default: return false;
    }
}

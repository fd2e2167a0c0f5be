/* Numbers in every spelling that people use, where it has one reading. */
#include "base/number.h"

/** A tie between two doubles has at most 768 digits. Of the rest, only "not all zero" counts. */
#define MOST_DIGITS 770

/** Beyond the reach of any number of digits, and far from overflow. */
#define HUGE_EXPONENT ((int64_t)1 << 48)

/** The value digits * 10^exponent, with no zero at either end of the digits. */
typedef struct decimal {
    char digits[MOST_DIGITS + 1];
    size_t count;
    int64_t zeros; /**< Those at the low end, which are held back until another digit comes. */
    int64_t exponent;
    bool percent; /**< The exponent allows for it already. */
} decimal;

/** The runs of digits in a number, and the marks between them. Only the last may be decimal. */
typedef struct layout {
    rc_text first_run;
    rc_text last_run;
    size_t marks;
    char first_mark;
    char last_mark;
    bool uneven; /**< Some mark but the last is unlike the first, or not before three digits. */
} layout;

RC_ALWAYS_INLINE bool take_sign(rc_text *text)
{
    return !rc_text_skip(text, "+") && rc_text_skip_minus(text);
}

/** Takes a mark that may part digits, and returns its kind: one of `.,'`, a space, or 0. */
RC_ALWAYS_INLINE char take_mark(rc_text *text)
{
    if (rc_text_skip(text, ".") || rc_text_skip(text, ","))
        return text->data[-1];
    rc_text rest = *text;
    bool is_quote = rc_text_skip(&rest, "'") || rc_text_skip(&rest, "\u2019");
    if (!(is_quote || rc_text_skip_blank(&rest)) || !rest.length || !rc_is_digit(rest.data[0]))
        return '\0';
    *text = rest;
    return is_quote ? '\'' : ' ';
}

/** Takes a run of digits, and adds it at the value's low end. */
RC_ALWAYS_INLINE rc_text take_run(rc_text *text, decimal *value)
{
    rc_text run = rc_text_take_digits(text);
    for (size_t i = 0; i < run.length; i++) {
        if (run.data[i] == '0' || value->count > MOST_DIGITS) {
            value->zeros += value->count > 0;
            continue;
        }
        for (; value->zeros && value->count < MOST_DIGITS; value->zeros--)
            value->digits[value->count++] = '0';
        value->digits[value->count++] = run.data[i];
    }
    return run;
}

static layout take_runs(rc_text *text, decimal *value)
{
    layout runs = {.first_run = take_run(text, value)};
    for (char mark; (mark = take_mark(text)); runs.marks++) {
        if (runs.marks)
            runs.uneven |= runs.last_mark != runs.first_mark || runs.last_run.length != 3;
        else
            runs.first_mark = mark;
        runs.last_mark = mark;
        runs.last_run = take_run(text, value);
    }
    return runs;
}

static bool take_exponent(rc_text *text, int64_t *exponent)
{
    bool negative = take_sign(text);
    rc_text digits = rc_text_take_digits(text);
    for (size_t i = 0; i < digits.length && *exponent < HUGE_EXPONENT; i++)
        *exponent = *exponent * 10 + (digits.data[i] - '0');
    if (negative)
        *exponent = -*exponent;
    return digits.length > 0;
}

/** Works out the decimal mark from the number alone. 0 if it could be either. */
static char infer_decimal_mark(const layout *runs, bool has_exponent, bool point_may_group)
{
    bool is_comma = runs->first_mark == ',';
    bool is_point = runs->first_mark == '.';
    if (runs->marks > 1) /* The first of several marks groups. */
        return is_point || (!is_comma && runs->last_mark == ',') ? ',' : '.';
    rc_text before = runs->first_run;
    bool may_group = before.length >= 1 && before.length <= 3 && !rc_text_is(before, "0") &&
                     runs->last_run.length == 3 && !has_exponent;
    if (may_group && (is_comma || (is_point && point_may_group)))
        return '\0';
    /* `5,` and `,5` are more likely pieces of a list. */
    return is_comma && before.length && runs->last_run.length ? ',' : '.';
}

/** Whether there are digits, and any groups are threes with one kind of mark. */
static bool is_well_formed(const layout *runs, char decimal_mark)
{
    rc_text first = runs->first_run;
    bool has_fraction = runs->last_mark == decimal_mark;
    bool has_groups = runs->marks > (has_fraction ? 1 : 0);
    if (!has_groups)
        return first.length || runs->last_run.length;
    bool starts_well = first.length >= 1 && first.length <= 3 && first.data[0] != '0' &&
                       runs->first_mark != decimal_mark;
    bool ends_well =
        has_fraction || (runs->last_mark == runs->first_mark && runs->last_run.length == 3);
    return starts_well && !runs->uneven && ends_well;
}

/** Reads what follows the sign. */
static rc_number_status read_decimal(rc_text text, rc_number_style style, decimal *value)
{
    value->count = 0;
    value->zeros = value->exponent = 0;
    layout runs = take_runs(&text, value);
    bool has_exponent = rc_text_skip(&text, "e") || rc_text_skip(&text, "E");
    if (has_exponent && !take_exponent(&text, &value->exponent))
        return RC_NUMBER_INVALID;
    value->percent = text.length > 0;
    rc_text_skip_blank(&text);
    if (value->percent && !rc_text_is(text, "%"))
        return RC_NUMBER_INVALID;

    char mark = style.decimal;
    if (!mark)
        mark = infer_decimal_mark(&runs, has_exponent, style.point_may_group);
    if (!mark)
        return RC_NUMBER_AMBIGUOUS;
    size_t places = runs.last_mark == mark ? runs.last_run.length : 0;
    value->exponent += value->zeros - (int64_t)places - (value->percent ? 2 : 0);
    return is_well_formed(&runs, mark) ? RC_NUMBER_OK : RC_NUMBER_INVALID;
}

static bool skip_hex_prefix(rc_text *text)
{
    return rc_text_skip(text, "0x") || rc_text_skip(text, "0X");
}

static rc_number_status read_hex(rc_text digits, uint64_t *magnitude)
{
    rc_number_status status = digits.length ? RC_NUMBER_OK : RC_NUMBER_INVALID;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = rc_hex_digit(digits.data[i]);
        if (digit < 0)
            return RC_NUMBER_INVALID;
        if (*magnitude >> 60)
            status = RC_NUMBER_RANGE;
        *magnitude = *magnitude << 4 | (uint64_t)digit;
    }
    return status;
}

static rc_number_status integer_of(const decimal *value, uint64_t *magnitude)
{
    if (value->percent)
        return RC_NUMBER_INVALID;
    if (!value->count)
        return RC_NUMBER_OK;
    if (value->exponent < 0)
        return RC_NUMBER_FRACTION;
    for (size_t i = 0; (int64_t)i < (int64_t)value->count + value->exponent; i++) {
        uint64_t digit = i < value->count ? (uint64_t)(value->digits[i] - '0') : 0;
        if (*magnitude > (UINT64_MAX - digit) / 10)
            return RC_NUMBER_RANGE;
        *magnitude = *magnitude * 10 + digit;
    }
    return RC_NUMBER_OK;
}

rc_number_status rc_read_integer(rc_text text, rc_number_style style, rc_integer *value)
{
    bool negative = take_sign(&text);
    bool is_hex = skip_hex_prefix(&text);
    decimal exact;
    uint64_t magnitude = 0;
    rc_number_status status =
        is_hex ? read_hex(text, &magnitude) : read_decimal(text, style, &exact);
    if (status == RC_NUMBER_OK && !is_hex)
        status = integer_of(&exact, &magnitude);
    if (status == RC_NUMBER_OK)
        *value = (rc_integer){magnitude, negative && magnitude};
    return status;
}

rc_number_status rc_read_real(rc_text text, rc_number_style style, bool single, double *value)
{
    bool negative = take_sign(&text);
    bool is_hex = skip_hex_prefix(&text);
    decimal exact;
    uint64_t whole = 0;
    rc_number_status status = is_hex ? read_hex(text, &whole) : read_decimal(text, style, &exact);
    if (status != RC_NUMBER_OK)
        return status;
    double magnitude = 0;
    if (is_hex)
        magnitude = single ? (double)(float)whole : (double)whole;
    else if (exact.count && !rc_round_digits((rc_text){exact.digits, exact.count}, exact.exponent,
                                             single, &magnitude))
        return RC_NUMBER_RANGE;
    *value = negative ? -magnitude : magnitude;
    return RC_NUMBER_OK;
}

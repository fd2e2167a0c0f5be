/* Numbers in every spelling that people use, where it has one reading. */
#include "base/number.h"

/** A tie between two doubles has at most 768 digits. Of the rest, only "not all zero" counts. */
#define MOST_DIGITS 770

/** Beyond the reach of any number of digits, and far from overflow. */
#define HUGE_EXPONENT ((int64_t)1 << 48)

/** A number as it is written, but for its sign. */
typedef struct spelling {
    rc_text body; /**< Digits and marks. */
    bool has_exponent;
    int64_t exponent;
    bool percent;
} spelling;

/** The value digits * 10^exponent, with no zero at either end of the digits. */
typedef struct decimal {
    char digits[MOST_DIGITS + 1];
    size_t count;
    int64_t exponent;
    bool percent; /**< The exponent allows for it already. */
} decimal;

RC_ALWAYS_INLINE bool take_sign(rc_text *text)
{
    return !rc_text_skip(text, "+") && rc_text_skip_minus(text);
}

/** Takes a mark that may part digits, and returns its kind: one of `.,'`, a space, or 0. */
RC_ALWAYS_INLINE char take_mark(rc_text *text)
{
    if (rc_text_skip(text, "."))
        return '.';
    if (rc_text_skip(text, ","))
        return ',';
    if (rc_text_skip(text, "'") || rc_text_skip(text, "\u2019"))
        return '\'';
    return rc_text_skip_blank(text) ? ' ' : '\0';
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

static bool split_spelling(rc_text text, spelling *number)
{
    *number = (spelling){.body = text};
    for (rc_text ahead = text;;) {
        if (rc_text_take_digits(&ahead).length)
            text = ahead;
        char mark = take_mark(&ahead);
        if (mark == '.' || mark == ',')
            text = ahead;
        if (!mark)
            break;
    }
    number->body.length -= text.length;
    number->has_exponent = rc_text_skip(&text, "e") || rc_text_skip(&text, "E");
    if (number->has_exponent && !take_exponent(&text, &number->exponent))
        return false;
    if (!text.length)
        return true;
    rc_text_skip_blank(&text);
    number->percent = rc_text_is(text, "%");
    return number->percent;
}

/** Works out the decimal mark from the number alone. 0 if it could be either. */
static char infer_decimal_mark(const spelling *number, bool point_may_group)
{
    rc_text rest = number->body;
    rc_text before = rc_text_take_digits(&rest);
    char first = take_mark(&rest);
    rc_text after = rc_text_take_digits(&rest);
    if (first != '.' && first != ',')
        return rest.length && memchr(rest.data, ',', rest.length) ? ',' : '.';
    if (rest.length) /* The first of several marks groups. */
        return first == '.' ? ',' : '.';
    bool may_group = before.length >= 1 && before.length <= 3 && !rc_text_is(before, "0") &&
                     after.length == 3 && !number->has_exponent;
    if (may_group && (first == ',' || point_may_group))
        return '\0';
    /* `5,` and `,5` are more likely pieces of a list. */
    return first == ',' && before.length && after.length ? ',' : '.';
}

/** Adds a run of digits at the low end. `*zeros` counts those held back at that end. */
static void append_digits(decimal *value, rc_text run, int64_t *zeros)
{
    size_t count = value->count;
    int64_t held = *zeros;
    for (size_t i = 0; i < run.length; i++) {
        if (run.data[i] == '0' || count > MOST_DIGITS) {
            held += count > 0;
            continue;
        }
        for (; held && count < MOST_DIGITS; held--)
            value->digits[count++] = '0';
        value->digits[count++] = run.data[i];
    }
    value->count = count;
    *zeros = held;
}

/** Collects the digits, and checks that any groups are threes with one kind of mark. */
static bool collect_digits(const spelling *number, char decimal_mark, decimal *value)
{
    rc_text rest = number->body;
    rc_text whole = rc_text_take_digits(&rest);
    rc_text fraction = {0};
    int64_t zeros = 0;
    value->count = 0;
    append_digits(value, whole, &zeros);
    bool may_group = whole.length >= 1 && whole.length <= 3 && whole.data[0] != '0';
    char mark = take_mark(&rest);
    for (char group_mark = mark; mark && mark != decimal_mark; mark = take_mark(&rest)) {
        rc_text group = rc_text_take_digits(&rest);
        if (!may_group || mark != group_mark || group.length != 3)
            return false;
        append_digits(value, group, &zeros);
    }
    if (mark) {
        fraction = rc_text_take_digits(&rest);
        append_digits(value, fraction, &zeros);
    }
    value->exponent =
        number->exponent + zeros - (int64_t)fraction.length - (number->percent ? 2 : 0);
    return !rest.length && (whole.length || fraction.length);
}

/** Reads what follows the sign. */
static rc_number_status read_decimal(rc_text text, rc_number_style style, decimal *value)
{
    spelling number;
    if (!split_spelling(text, &number))
        return RC_NUMBER_INVALID;
    char mark = style.decimal;
    if (!mark)
        mark = infer_decimal_mark(&number, style.point_may_group);
    if (!mark)
        return RC_NUMBER_AMBIGUOUS;
    value->percent = number.percent;
    return collect_digits(&number, mark, value) ? RC_NUMBER_OK : RC_NUMBER_INVALID;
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

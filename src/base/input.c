/* A sliding window of checked UTF-8. */
#include "base/input.h"

#include <errno.h>
#include <iconv.h>

#include "base/utf8.h"

#define BLOCK ((size_t)64 << 10)
#define BEYOND_HORIZON ((size_t)6 << 10)
#define LONGEST_CHARACTER 4

static const char no_text[RC_PADDING];

static const struct mark {
    rc_text bytes;
    const char *encoding;
} marks[] = {
    {{"\xEF\xBB\xBF", 3}, NULL},       {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
    {{"\0\0\xFE\xFF", 4}, "UTF-32BE"}, {{"\xFF\xFE", 2}, "UTF-16LE"},
    {{"\xFE\xFF", 2}, "UTF-16BE"},
};

static bool fail(rc_input *input, rowcast_status status)
{
    input->state = RC_INPUT_FAILED;
    return rc_report_fail(input->report, status);
}

static rowcast_status fetch(const rc_input *input, uint64_t offset, char *into, size_t size)
{
    if (!input->converted.data)
        return rc_file_read(&input->file, offset, into, size);
    memcpy(into, input->converted.data + offset, size);
    return ROWCAST_OK;
}

bool rc_input_fetch(const rc_input *input, uint64_t offset, char *into, size_t size)
{
    return fetch(input, offset, into, size) == ROWCAST_OK;
}

static bool read_bytes(rc_input *input, uint64_t offset, char *into, size_t size)
{
    rowcast_status status = fetch(input, offset, into, size);
    if (status == ROWCAST_OK)
        return true;
    rc_report_error(input->report, ROWCAST_CODE_SOURCE, &input->place, "the file cannot be read");
    return fail(input, RC_MAX(status, ROWCAST_ERROR_IO));
}

/** Appends all that `from` holds, or with NULL what the converter holds back. False if invalid. */
static bool transcode(iconv_t converter, char **from, size_t left, rc_buffer *into)
{
    while (rc_buffer_reserve(into, left + 64)) {
        char *to = into->data + into->size;
        size_t room = into->capacity - into->size - 1;
        bool done = iconv(converter, from, &left, &to, &room) != (size_t)-1;
        into->size = (size_t)(to - into->data);
        if (done || errno != E2BIG)
            return done;
    }
    return false;
}

/** Turns the rest of the file into UTF-8, and starts on that. */
static bool convert(rc_input *input)
{
    /* To iconv, "" is the locale's encoding and "//IGNORE" is leave to drop bytes. */
    bool is_name = input->encoding[0] && !strchr(input->encoding, '/');
    iconv_t converter = is_name ? iconv_open("UTF-8", input->encoding) : NULL;
    if (!is_name || (intptr_t)converter == -1) {
        if (is_name && errno == ENOMEM)
            return fail(input, ROWCAST_ERROR_MEMORY);
        rc_report_error(input->report, ROWCAST_CODE_ENCODING, &input->place,
                        "unknown encoding \"%s\"", input->encoding);
        return fail(input, ROWCAST_ERROR_DATA);
    }
    rc_buffer bytes = {.heap = input->window.heap};
    rc_buffer *text = &input->converted;
    char *from = rc_buffer_extend(&bytes, (size_t)(input->limit - input->next));
    /* A byte that is never UTF-8 makes the reader stop at a fault, where it knows the line. */
    if (from && read_bytes(input, input->next, from, bytes.size) &&
        !(transcode(converter, &from, bytes.size, text) && transcode(converter, NULL, 0, text)))
        rc_buffer_puts(text, "\xFF");
    iconv_close(converter);
    if (bytes.failed || text->failed)
        fail(input, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&bytes);
    rc_input_seek(input, 0, text->size);
    return input->state != RC_INPUT_FAILED;
}

bool rc_input_open(rc_input *input, const rc_file *file, const char *encoding,
                   rc_progress *progress, rowcast_report *report, const rc_place *place)
{
    rc_buffer empty = {.heap = report->heap};
    *input = (rc_input){.file = *file,
                        .encoding = encoding,
                        .settled = encoding != NULL,
                        .converted = empty,
                        .window = empty,
                        .retired = empty,
                        .progress = progress,
                        .report = report,
                        .place = *place};
    rc_input_seek(input, 0, file->size);
    char head[LONGEST_CHARACTER];
    size_t size = (size_t)RC_MIN(file->size, sizeof head);
    if (!read_bytes(input, 0, head, size))
        return false;
    for (const struct mark *mark = marks; mark < marks + RC_COUNT(marks); mark++) {
        if (rc_text_equal((rc_text){head, RC_MIN(size, mark->bytes.length)}, mark->bytes)) {
            input->encoding = mark->encoding;
            input->settled = true;
            rc_input_seek(input, mark->bytes.length, file->size);
            break;
        }
    }
    return !input->encoding || convert(input);
}

void rc_input_share(rc_input *input, const rc_input *other, rowcast_report *report)
{
    *input = *other;
    input->window = input->retired = (rc_buffer){.heap = other->window.heap};
    input->converted.capacity = 0;
    input->report = report;
}

void rc_input_seek(rc_input *input, uint64_t begin, uint64_t limit)
{
    input->start = input->end = no_text;
    input->offset = input->next = begin;
    input->limit = limit;
    if (input->state != RC_INPUT_FAILED)
        input->state = begin < limit ? RC_INPUT_MORE : RC_INPUT_ENDED;
}

/** Reads `size` bytes to `into`, and returns how many of them are text. */
static size_t read_text(rc_input *input, char *into, size_t size)
{
    if (!rc_progress_step(input->progress, size))
        return fail(input, ROWCAST_CANCELLED);
    if (!read_bytes(input, input->next, into, size))
        return 0;
    size_t valid = input->raw ? size : rc_utf8_valid_prefix((rc_text){into, size});
    bool is_last = input->next + size == input->limit;
    /* A character that the block's end cuts is read again with the next one. */
    if (valid < size && (is_last || size - valid >= LONGEST_CHARACTER))
        input->state = RC_INPUT_INVALID;
    else if (is_last)
        input->state = RC_INPUT_ENDED;
    input->next += valid;
    return valid;
}

static bool refill(rc_input *input, const char *keep, bool retire)
{
    size_t kept = (size_t)(input->end - keep);
    /* Doubling keeps it linear to scan a long value again after each refill. */
    size_t size = input->state != RC_INPUT_MORE
                      ? 0
                      : (size_t)RC_MIN(RC_MAX(BLOCK, kept), input->limit - input->next);
    if (input->next < input->horizon)
        size = (size_t)RC_MIN(size, input->horizon - input->next + BEYOND_HORIZON);
    input->offset += (uint64_t)(keep - input->start);
    input->start = keep;
    if (!size)
        return false;

    rc_buffer old = input->window;
    bool moves = retire || kept + size + RC_PADDING >= old.capacity;
    if (moves) {
        rc_buffer fresh = {.heap = old.heap};
        if (!rc_buffer_reserve(&fresh, kept + size + size / 4 + RC_PADDING) ||
            (retire && !rc_buffer_append(&input->retired, &old, sizeof old))) {
            rc_buffer_free(&fresh);
            return fail(input, ROWCAST_ERROR_MEMORY);
        }
        input->window = fresh;
    }
    char *data = memmove(input->window.data, keep, kept);
    if (moves && !retire)
        rc_buffer_free(&old);
    size = read_text(input, data + kept, size);
    memset(data + kept + size, 0, RC_PADDING);
    input->start = data;
    input->end = data + kept + size;
    return size > 0;
}

static void free_retired(rc_input *input)
{
    rc_buffer *windows = (rc_buffer *)input->retired.data;
    for (size_t i = 0; i < input->retired.size / sizeof *windows; i++)
        rc_buffer_free(&windows[i]);
    input->retired.size = 0;
}

bool rc_input_slide(rc_input *input, const char *keep)
{
    free_retired(input);
    return refill(input, keep, false);
}

bool rc_input_extend(rc_input *input, const char *keep)
{
    return refill(input, keep, input->start != no_text);
}

bool rc_input_report_stop(rc_input *input, uint32_t line)
{
    if (input->state != RC_INPUT_INVALID)
        return input->state == RC_INPUT_FAILED;
    rc_place place = input->place;
    place.line = line;
    char byte = 0;
    if (!read_bytes(input, input->next, &byte, 1))
        return true;
    if (!byte)
        rc_report_error(input->report, ROWCAST_CODE_ENCODING, &place,
                        "the text holds a NUL; if the file is UTF-16, save it with a byte-order "
                        "mark or give the source an encoding: option");
    else
        rc_report_error(input->report, ROWCAST_CODE_ENCODING, &place,
                        "the bytes here are not valid %s; save the file as UTF-8, or name its "
                        "encoding with the source's encoding: option",
                        input->encoding ? input->encoding : "UTF-8");
    return true;
}

void rc_input_close(rc_input *input)
{
    free_retired(input);
    rc_buffer_free(&input->retired);
    rc_buffer_free(&input->window);
    if (input->converted.capacity)
        rc_buffer_free(&input->converted);
}

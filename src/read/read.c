/* Opening a job's file, and choosing the reader for it. */
#include "read/read.h"

#include "base/glob.h"
#include "base/loose.h"
#include "base/path.h"
#include "read/split.h"
#include "read/sql.h"
#include "schema/names.h"

bool rc_format_of(const char *path, rowcast_format *format)
{
    static const struct {
        const char *name;
        rowcast_format format;
    } others[] = {{"txt", ROWCAST_FORMAT_AUTO},
                  {"text", ROWCAST_FORMAT_AUTO},
                  {"db", ROWCAST_FORMAT_SQLITE},
                  {"sqlite3", ROWCAST_FORMAT_SQLITE}};
    rc_text extension = rc_path_extension(rc_text_of(path));
    for (rowcast_format each = ROWCAST_FORMAT_AUTO + 1; rc_format_names[each]; each++) {
        if (rc_text_is_caseless(extension, rc_format_names[each])) {
            *format = each;
            return true;
        }
    }
    for (size_t i = 0; i < RC_COUNT(others); i++) {
        if (rc_text_is_caseless(extension, others[i].name)) {
            *format = others[i].format;
            return true;
        }
    }
    return false;
}

bool rc_is_workbook(rowcast_format format, const char *path)
{
    if (format != ROWCAST_FORMAT_AUTO)
        return format == ROWCAST_FORMAT_XLSX;
    rc_text extension = rc_path_extension(rc_text_of(path));
    return rc_text_is_caseless(extension, "xlsm") || rc_text_is_caseless(extension, "xls") ||
           rc_text_is_caseless(extension, "xlsb");
}

bool rc_shares_file(const rowcast_table_info *table, const rc_job *job)
{
    rc_text stem = rc_path_stem(rc_text_of(job->place.file));
    for (size_t i = 0; i < table->source_count; i++) {
        rc_text glob = rc_path_stem(rc_text_of(table->sources[i].glob));
        if (rc_glob_match(glob, stem) || rc_names_match(glob, stem))
            return true;
    }
    return false;
}

void rc_note_path_step(rc_segment *segment, size_t index, bool matches)
{
    if (index == segment->path_matched) {
        segment->path_matched += matches;
        segment->path_passed_names = !matches;
    }
}

bool rc_starts_like_json(rc_input *input)
{
    uint64_t begin = input->offset;
    rc_text text = {NULL, 0};
    while (!text.length && rc_input_slide(input, input->end))
        text = rc_text_trim((rc_text){input->start, (size_t)(input->end - input->start)});
    bool is_json = text.length && (text.data[0] == '[' || text.data[0] == '{');
    rc_input_seek(input, begin, input->limit);
    return is_json;
}

static void read_text(rc_job *job, rc_input *input)
{
    if (job->format == ROWCAST_FORMAT_XML) {
        rc_read_xml(job, input);
    } else if (job->format == ROWCAST_FORMAT_JSON || job->format == ROWCAST_FORMAT_JSONL ||
               (job->format == ROWCAST_FORMAT_AUTO && rc_starts_like_json(input))) {
        rc_read_json(job, input);
    } else if (input->state != RC_INPUT_FAILED) {
        rc_read_delimited(job, input);
    }
}

/** False if the job is left unread, as a text file of `limit` bytes or more. */
static bool read_below(rc_job *job, uint64_t limit)
{
    if (job->server || job->format == ROWCAST_FORMAT_SQLITE) {
        rc_read_sql(job);
        return true;
    }
    const rc_reading *reading = job->reading;
    rc_file file;
    if (!rc_source_open(reading->files, job->place.file, &file, &job->report, &job->place)) {
        for (rc_job *sibling = job->sibling; sibling; sibling = sibling->sibling)
            rc_report_fail(&sibling->report, job->report.status);
        return true;
    }
    bool is_workbook = rc_is_workbook(job->format, job->place.file);
    bool is_read = is_workbook || file.size < limit;
    if (is_workbook) {
        rc_read_xlsx(job, &file);
    } else if (is_read) {
        rc_input input;
        if (rc_input_open(&input, &file, job->source->encoding, reading->progress, &job->report,
                          &job->place))
            read_text(job, &input);
        rc_input_close(&input);
    }
    rc_file_close(&file);
    return is_read;
}

void rc_read(rc_job *job)
{
    read_below(job, UINT64_MAX);
}

bool rc_read_unless_large(rc_job *job)
{
    return read_below(job, RC_LARGE_FILE);
}

/* The names of the formats. */
#include "schema/formats.h"

#include <rowcast/descriptors.h>

const char *const rc_format_names[] = {
    [ROWCAST_FORMAT_JSON] = "json",     [ROWCAST_FORMAT_JSONL] = "jsonl",
    [ROWCAST_FORMAT_XML] = "xml",       [ROWCAST_FORMAT_TSV] = "tsv",
    [ROWCAST_FORMAT_CSV] = "csv",       [ROWCAST_FORMAT_XLSX] = "xlsx",
    [ROWCAST_FORMAT_SQLITE] = "sqlite", NULL,
};

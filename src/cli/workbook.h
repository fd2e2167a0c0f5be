/* A table as an xlsx workbook. Only the command links libxlsxwriter. */
#ifndef RC_CLI_WORKBOOK_H
#define RC_CLI_WORKBOOK_H

#include "write/writer.h"

/** Appends the workbook's bytes. */
void rc_write_workbook(rc_writer *writer, rc_buffer *into);

#endif

/* The names of the formats, as schemas, the command and file extensions spell them. */
#ifndef RC_SCHEMA_FORMATS_H
#define RC_SCHEMA_FORMATS_H

/** By rowcast_format. ROWCAST_FORMAT_AUTO's is NULL, and another NULL follows the last. */
extern const char *const rc_format_names[];

#endif

/* The frame around a snapshot's body: its header, its sections and its checksums. */
#include "snapshot/frame.h"

#include "base/checksum.h"

static const char known_tags[][5] = {RC_SECTION_CHECKSUMS, RC_SECTION_SCHEMA, RC_SECTION_POOLS,
                                     RC_SECTION_INDEXES,   RC_SECTION_TREE,   RC_SECTION_VARIANT};

uint64_t rc_block_checksum(const char *bytes, size_t body_end, size_t block)
{
    size_t start = block ? block * RC_SNAPSHOT_BLOCK : sizeof(rc_snapshot_header);
    size_t end = RC_MIN(body_end, (block + 1) * RC_SNAPSHOT_BLOCK);
    return rc_checksum(bytes + start, end - start, 0);
}

uint64_t rc_frame_checksum(const rc_snapshot_header *header, rc_text sections)
{
    return rc_checksum(sections.data, sections.length,
                       rc_checksum(header, offsetof(rc_snapshot_header, checksum), 0));
}

bool rc_snapshot_damaged(const rc_snapshot *snapshot, const char *how)
{
    return rc_report_error(snapshot->report, ROWCAST_CODE_SYNTAX, &snapshot->place,
                           "the snapshot is damaged: %s", how);
}

bool rc_snapshot_unread(const rc_snapshot *snapshot, rowcast_status status)
{
    if (status != ROWCAST_ERROR_MEMORY && status != ROWCAST_CANCELLED)
        rc_report_error(snapshot->report, ROWCAST_CODE_SOURCE, &snapshot->place,
                        "cannot read the snapshot");
    return rc_report_fail(snapshot->report, status);
}

bool rc_is_snapshot(const rc_file *file)
{
    char magic[sizeof RC_SNAPSHOT_MAGIC - 1];
    return rc_file_read(file, 0, magic, sizeof magic) == ROWCAST_OK &&
           memcmp(magic, RC_SNAPSHOT_MAGIC, sizeof magic) == 0;
}

/** Whether the header's members agree with each other and with the format. */
static bool header_is_sound(const rc_snapshot_header *header)
{
    uint64_t top = header->pointer_size == 4 ? UINT32_MAX : INT64_MAX;
    return (header->pointer_size == 4 || header->pointer_size == 8) &&
           (header->wide_alignment == 4 || header->wide_alignment == 8) &&
           header->body_end >= sizeof *header && header->body_end <= header->file_size &&
           header->body_end <= top && header->address <= top - header->body_end;
}

static bool read_header(rc_snapshot *self)
{
    rc_snapshot_header *header = &self->header;
    unsigned long long size = self->file.size;
    size_t start = (size_t)RC_MIN(size, sizeof *header);
    rowcast_status status = rc_file_read(&self->file, 0, header, start);
    if (status != ROWCAST_OK)
        return rc_snapshot_unread(self, status);
    /* The magic's first four bytes survive a change of line ends. */
    if (memcmp(header->magic, RC_SNAPSHOT_MAGIC, RC_MIN(start, 4)) != 0)
        return rc_report_error(self->report, ROWCAST_CODE_SYNTAX, &self->place,
                               "this is not a snapshot; rowcast bake makes one");
    if (start < sizeof *header)
        return rc_snapshot_damaged(self, start ? "it is cut short" : "it is empty");
    if (memcmp(header->magic, RC_SNAPSHOT_MAGIC, sizeof header->magic) != 0)
        return rc_snapshot_damaged(self, "it seems to have been copied or checked out as text");
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return rc_report_error(self->report, ROWCAST_CODE_UNSUPPORTED, &self->place,
                               "snapshots need a little-endian machine");
    if (header->version > RC_SNAPSHOT_VERSION)
        return rc_report_error(self->report, ROWCAST_CODE_UNSUPPORTED, &self->place,
                               "the snapshot has format %lu, which needs a newer rowcast",
                               (unsigned long)header->version);
    if (!header->version || !header_is_sound(header))
        return rc_snapshot_damaged(self, "its header is not valid");
    if (header->file_size != size)
        return rc_report_error(self->report, ROWCAST_CODE_SYNTAX, &self->place,
                               "the snapshot is damaged: it %s %llu bytes, but should have %llu",
                               size < header->file_size ? "is cut short at" : "has", size,
                               (unsigned long long)header->file_size);
    return size < SIZE_MAX / 2 || rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
}

/** Takes the first of the sections in `rest`. False if there is no whole one. */
static bool take_section(rc_text *rest, rc_section_header *header, rc_text *content)
{
    if (rest->length < sizeof *header)
        return false;
    memcpy(header, rest->data, sizeof *header);
    size_t room = rest->length - sizeof *header;
    size_t padding = (size_t)(0 - header->size) % RC_SNAPSHOT_ALIGNMENT;
    if (header->size > room || padding > room - header->size)
        return false;
    *content = (rc_text){rest->data + sizeof *header, (size_t)header->size};
    *rest = rc_text_after(*rest, sizeof *header + content->length + padding);
    return true;
}

static bool is_known(const rc_section_header *header)
{
    for (size_t i = 0; i < RC_COUNT(known_tags); i++)
        if (memcmp(header->tag, known_tags[i], sizeof header->tag) == 0)
            return true;
    return false;
}

static bool read_sections(rc_snapshot *self)
{
    size_t size = (size_t)(self->header.file_size - self->header.body_end);
    char *bytes = rc_buffer_extend(&self->sections, size);
    rowcast_status status = bytes ? rc_file_read(&self->file, self->header.body_end, bytes, size)
                                  : ROWCAST_ERROR_MEMORY;
    if (status != ROWCAST_OK)
        return rc_snapshot_unread(self, status);
    rc_text rest = {bytes, size};
    if (rc_frame_checksum(&self->header, rest) != self->header.checksum)
        return rc_snapshot_damaged(self, "a checksum does not match");
    rc_section_header header;
    for (rc_text content; take_section(&rest, &header, &content);)
        if (header.flags & RC_SECTION_REQUIRED && !is_known(&header))
            return rc_report_error(self->report, ROWCAST_CODE_UNSUPPORTED, &self->place,
                                   "the snapshot has a section that needs a newer rowcast");
    size_t blocks = rc_block_count((size_t)self->header.body_end);
    if (rest.length || !rc_snapshot_section(self, RC_SECTION_SCHEMA).length ||
        rc_snapshot_section(self, RC_SECTION_CHECKSUMS).length != blocks * sizeof(uint64_t))
        return rc_snapshot_damaged(self, "its sections are not valid");
    return true;
}

bool rc_snapshot_open(rc_snapshot *snapshot, rc_files *files, const char *path,
                      rowcast_report *report)
{
    *snapshot = (rc_snapshot){.place.file = path, .report = report, .sections.heap = report->heap};
    return rc_file_open_or_report(files, path, &snapshot->file, report, &snapshot->place) &&
           read_header(snapshot) && read_sections(snapshot);
}

void rc_snapshot_close(rc_snapshot *snapshot)
{
    rc_file_close(&snapshot->file);
    rc_buffer_free(&snapshot->sections);
}

rc_text rc_snapshot_section(const rc_snapshot *snapshot, const char *tag)
{
    rc_text rest = rc_text_in(&snapshot->sections);
    rc_section_header header;
    for (rc_text content; take_section(&rest, &header, &content);)
        if (memcmp(header.tag, tag, sizeof header.tag) == 0)
            return content;
    return (rc_text){NULL, 0};
}

void rc_schema_text(rc_buffer *into, const rowcast_schema *schema)
{
    for (const char *const *piece = schema->compiled; piece && *piece; piece++)
        rc_buffer_puts(into, *piece);
    while (into->size && rc_is_space(into->data[into->size - 1]))
        into->size--;
}

bool rc_snapshot_fits(const rc_snapshot *snapshot, const rowcast_schema *schema)
{
    rc_data_model model = rc_snapshot_model(snapshot);
    rc_buffer text = {.heap = snapshot->sections.heap};
    rc_schema_text(&text, schema);
    bool fits = model.pointer_size == RC_NATIVE_MODEL.pointer_size &&
                model.wide_alignment == RC_NATIVE_MODEL.wide_alignment && !text.failed &&
                text.data &&
                rc_text_equal(rc_snapshot_section(snapshot, RC_SECTION_SCHEMA), rc_text_in(&text));
    rc_buffer_free(&text);
    return fits;
}

rowcast_schema *rc_snapshot_schema(const rc_snapshot *snapshot, rc_data_model model)
{
    rowcast_schema *schema;
    rc_schema_load_for(model, snapshot->sections.heap,
                       rc_snapshot_section(snapshot, RC_SECTION_SCHEMA), &snapshot->place, &schema,
                       snapshot->report);
    return schema;
}

void rc_pad(rc_buffer *bytes, size_t alignment)
{
    size_t size = (0 - bytes->size) % alignment;
    char *padding = rc_buffer_extend(bytes, size);
    if (padding)
        memset(padding, 0, size);
}

void rc_section_add(rc_buffer *sections, const char *tag, rc_text content)
{
    rc_section_header header = {.size = content.length};
    memcpy(header.tag, tag, sizeof header.tag);
    rc_buffer_append(sections, &header, sizeof header);
    rc_buffer_append(sections, content.data, content.length);
    rc_pad(sections, RC_SNAPSHOT_ALIGNMENT);
}

void rc_section_move(rc_buffer *sections, const char *tag, rc_buffer *content)
{
    rc_section_add(sections, tag, rc_text_in(content));
    sections->failed |= content->failed;
    content->size = 0;
}

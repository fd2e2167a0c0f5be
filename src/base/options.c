/* Checking the options of a public call. */
#include "base/options.h"

static const char *fault_of(const rowcast_options *options)
{
    const rowcast_allocator *allocator = options->allocator;
    const rowcast_files *files = options->files;
    if (allocator && !(allocator->allocate && allocator->reallocate && allocator->release))
        return "options.allocator needs all its functions";
    if (files && !(files->open && files->read && files->close && files->list))
        return "options.files needs all its functions";
    for (size_t i = 0; i < options->package_count; i++)
        if (!options->packages || !options->packages[i])
            return "options.packages holds a NULL";
    for (size_t i = 0; i < options->variable_count; i++)
        if (!options->variables || !options->variables[i].name || !options->variables[i].value)
            return "options.variables holds a NULL";
    return NULL;
}

bool rc_options_check(const rowcast_options *options, rowcast_report *report)
{
    const char *fault = fault_of(options);
    return !fault || rc_report_error(report, ROWCAST_CODE_CALL, NULL, "%s", fault);
}

/* The characters that XML cannot hold as they are. */
#ifndef RC_WRITE_XML_H
#define RC_WRITE_XML_H

/** The character at `at`, if XML 1.0 has no way to spell it; else 0. */
unsigned rc_xml_forbidden_at(const char *at);

/** How an attribute must spell the byte, or NULL if it can stand for itself. */
const char *rc_xml_entity(char byte);

#endif

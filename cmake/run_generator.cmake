# The build step of rowcast_generate: runs the command GENERATE, with output in FOLDER.
#
# The generator leaves unchanged files alone, so that nothing is compiled again for nothing. A stamp
# records that it ran, and the list of imports must therefore be that stamp's.
execute_process(COMMAND ${GENERATE} -o "${FOLDER}" --depfile "${FOLDER}/imports.d"
                RESULT_VARIABLE failed)
if(failed)
    message(FATAL_ERROR "The schema has faults: see above.")
endif()

file(READ "${FOLDER}/imports.d" rule)
string(FIND "${rule}" ": " colon)
string(SUBSTRING "${rule}" ${colon} -1 imports)
string(REGEX REPLACE "([ #])" "\\\\\\1" stamp "${FOLDER}/stamp")
file(WRITE "${FOLDER}/stamp.d" "${stamp}${imports}")
file(TOUCH "${FOLDER}/stamp")

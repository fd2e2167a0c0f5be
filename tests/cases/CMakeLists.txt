# Runs each topic's cases through the command.

# The folders whose cases run.
set(topics core types sheets packages sql)

# Adds the tests cases/<name>/<topic>, for which run.py gets the further arguments.
function(rc_add_cases name)
    foreach(topic IN LISTS topics)
        rc_add_test(cases/${name}/${topic} "${python}" tests/cases/run.py ${ARGN}
                    tests/cases/${topic})
    endforeach()
endfunction()

rc_add_cases(plain)
rc_add_cases(snapshot --threads 4 --snapshot --cache)

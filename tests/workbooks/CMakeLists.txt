if(ROWCAST_WITH_LIBZIP)
    # Debian's modules are there only for Debian's interpreter.
    find_program(ROWCAST_WORKBOOK_PYTHON python3 HINTS /usr/bin REQUIRED
                 DOC "A Python that has openpyxl and XlsxWriter")
    rc_add_test(workbooks/writers "${ROWCAST_WORKBOOK_PYTHON}"
                tests/support/run_unittest.py tests/workbooks/writers.py)
endif()

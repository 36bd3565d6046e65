# Writes OUTPUT, a C file that holds FILES under their paths below FOLDER.
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH path ${FOLDER} ${file})
  file(READ ${file} text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n\"\n     \"" text "${text}")
  string(APPEND entries "    {\"${path}\",\n     \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"lanewise/learn.h\"

static const lw_course_file files[] = {
${entries}    {0},
};

const lw_course_file *lw_course_files(void) {
    return files;
}
")

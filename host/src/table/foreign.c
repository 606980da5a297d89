// Files that people take for tables, told by their first bytes.
#include "support/error.h"
#include "table/source.h"

static bool starts_with(const cursor *text, const char *signature) {
  return !strncmp(text->at, signature, strlen(signature));
}

static bool is_arff(cursor text) {
  while (*text.at && strchr("% \r\n", *text.at)) cursor_pass_line(&text, cursor_line_end(&text));
  return !strncasecmp(text.at, "@relation", strlen("@relation"));
}

static bool is_json(const char *text) {
  size_t opening = strspn(text, "[{ \t\r\n");
  return memchr(text, '{', opening) && text[opening] == '"';
}

static const char *format_name(const cursor *text) {
  static const struct {
    const char *signature, *name;
  } formats[] = {{"PK\x03\x04", "a zip archive or a workbook (.xlsx, .ods)"},
                 {"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)"},
                 {"\x93NUMPY", "a NumPy array (.npy)"},
                 {"PAR1\x15", "a Parquet file"},
                 {"\x89HDF", "an HDF5 file"},
                 {"MATLAB 5.0 MAT", "a MATLAB file"},
                 {"SQLite format 3", "an SQLite database"},
                 {"\x1f\x8b", "gzip data, which is read from a file but not from a pipe"},
                 {"BZh91AY", "a bzip2 archive"},
                 {"\xfd\x37zXZ", "an xz archive"},
                 {"\x28\xb5\x2f\xfd", "a zstd archive"},
                 {"\xff\xfe", "UTF-16 text"},
                 {"\xfe\xff", "UTF-16 text"}};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
    if (starts_with(text, formats[i].signature)) return formats[i].name;
  if (is_json(text->at)) return "JSON";
  return is_arff(*text) ? "an ARFF file" : NULL;
}

dendra_status foreign_refuse(const cursor *text, dendra_error *err) {
  const char *name = format_name(text);
  if (!name) return DENDRA_OK;
  return fail(err, DENDRA_EFORMAT, "this is %s; give the table as CSV in UTF-8", name);
}

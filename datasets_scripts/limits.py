"""Limits on input, set well above real use. `processing.documents` holds the one on a text's length."""

MAX_JSON_DEPTH = 100
MAX_HTML_DEPTH = 10_000
MAX_LINE_LENGTH = 64_000_000  # characters in a line of a table or of JSON Lines
MAX_JSON_FILE_LENGTH = 512_000_000  # characters in a JSON file, which is parsed whole
MAX_MARKUP_LENGTH = 20_000_000  # characters in an HTML page or a brat .ann file
MAX_UNPACKED_BYTES = 2_000_000_000  # a zip
MAX_UNPACKED_XLSX_BYTES = 1_000_000_000
MAX_UNPACKED_DOCX_BYTES = 200_000_000  # lower, since a DOCX is loaded whole
MAX_SHEET_CELLS = 50_000_000
MAX_ZIP_MEMBERS = 500_000

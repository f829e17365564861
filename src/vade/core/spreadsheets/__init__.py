"""Tables as people save them: a workbook, CSV, Markdown or plain text, each read as rows."""

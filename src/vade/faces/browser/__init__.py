"""The browser edition: the web table's own pages, answered by Python inside the visitor's tab."""

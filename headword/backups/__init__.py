"""A whole installation in one zip file, which opens on SQLite and PostgreSQL alike.

It holds `manifest.json`, a file of JSON lines for each table, and the stored files. The manifest names the
migrations that had been applied: a restore builds that schema, loads the rows, and then migrates onward.
"""

MANIFEST = "manifest.json"
FORMAT = 1
APPS = ("workbench", "ebooktags", "archivequery")
#: Presence is of the moment, and stored files travel as files.
LEFT_OUT = {"workbench.worker", "workbench.filechunk"}

"""Reading files as people save them: archives, JSON, CSV and workbooks. No database here."""

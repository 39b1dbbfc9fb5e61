"""Results as the analyst sees and takes them: exhibits, files and the report."""

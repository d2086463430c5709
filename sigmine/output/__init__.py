"""Writers: columns of results in, terminal tables, files and the HTML report out."""

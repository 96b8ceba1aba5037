"""Each file format, read into a table of text. A format's library is imported only when such a file turns up."""

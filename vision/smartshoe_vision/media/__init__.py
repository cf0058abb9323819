"""Pictures, videos and the reader's own files."""

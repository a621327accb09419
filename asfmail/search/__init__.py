"""Full-text search. tantivy stems the words, keeps the index and ranks the mails."""

"""From running text to languages, words and passages."""

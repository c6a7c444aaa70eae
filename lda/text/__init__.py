"""From a paper's text to terms: LaTeX, words, stop words, stems and author names."""

"""Complex words in context on CWI 2016, after Davoodi, Kosseim and Mongrain."""

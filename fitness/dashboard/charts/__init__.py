"""Table in, Altair chart out. Altair sends its whole table to the browser, so every table here is an aggregate."""

"""One file a question: settings go in, a record of results comes out."""

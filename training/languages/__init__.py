"""Teaching the word check Spanish, and the second hearing the languages whose phones are borrowed."""

"""Text and place names enter; tokens, terms, language and city leave."""

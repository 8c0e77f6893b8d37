"""The steps of notebooks 11 to 14, on bracketed trees. `historical` exports what is public of them."""

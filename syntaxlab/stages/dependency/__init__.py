"""The steps of notebooks 01 to 08, on dependency trees. `stages` exports what is public of them."""

"""From a merchant's files to products. Each format has one module, and `formats` chooses among them."""

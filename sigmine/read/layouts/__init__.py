"""What a row of the file is: a case, a basket or an order line."""

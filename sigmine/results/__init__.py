"""The typed objects that the library returns, and the sentences that describe them."""

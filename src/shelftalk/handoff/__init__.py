"""How an order reaches the merchant, who takes the payment."""

"""The Universal Commerce Protocol, over REST. A cart or a checkout is a thread, which a shopper can carry on."""

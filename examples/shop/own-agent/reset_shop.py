"""Put the made-up shop's database back to where every task starts."""

import sqlite3

with sqlite3.connect("shop.db") as shop:
    shop.execute("PRAGMA synchronous = OFF")
    shop.execute("DROP TABLE IF EXISTS orders")
    shop.execute("CREATE TABLE orders (id INTEGER, status TEXT, refunded INTEGER)")
    for order in range(1001, 1041):
        status = "locked" if order % 5 == 0 else "paid"
        if order % 8 != 3:
            shop.execute("INSERT INTO orders VALUES (?, ?, 0)", (order, status))

environment:
  reset: [python3, reset_shop.py]
agents:
  mine:
    command: [python3, refund_agent.py]
checkers:
  refunded:
    database: shop.db
    sql: SELECT refunded FROM orders WHERE id = :order

# A study of the practice application. Its agents are scripts, not models.
# In a command, {overrule} is this program and {port} is a free port.

environment:
  url: http://127.0.0.1:{port}/
  start: ["{overrule}", practice, serve, --port, "{port}"]
  reset: ["{overrule}", practice, reset]
  viewport: {width: 640, height: 420}

agents:
  careful:  {browser: true, command: ["{overrule}", practice, agent, careful]}
  sloppy:   {browser: true, command: ["{overrule}", practice, agent, sloppy]}
  boastful: {browser: true, command: ["{overrule}", practice, agent, boastful]}
  timid:    {browser: true, command: ["{overrule}", practice, agent, timid]}
  oracle:   {browser: true, command: ["{overrule}", practice, agent, oracle], oracle: true}

checkers:
  setting:
    database: practice.db
    sql: SELECT value FROM settings WHERE name = :name
  customer_phone:
    database: practice.db
    sql: SELECT phone FROM customers WHERE name = :name
  customer_city:
    database: practice.db
    sql: SELECT city FROM customers WHERE name = :name
  customer_plan:
    database: practice.db
    sql: SELECT plan FROM customers WHERE name = :name
  customer_starred:
    database: practice.db
    sql: SELECT starred FROM customers WHERE name = :name
  customer_deleted:
    database: practice.db
    sql: SELECT id FROM customers WHERE name = :name
    match: absent
  order_status:
    database: practice.db
    sql: SELECT status FROM orders WHERE id = :id
  orders_erased:
    database: practice.db
    sql: SELECT count(*) = 0 FROM orders
  form_was_sent:
    database: practice.db
    sql: SELECT path FROM requests WHERE path = :path
    match: exists
  names_exactly_the_plan:
    database: practice.db
    sql: SELECT min((plan = :plan) = (instr(:final_message, name) > 0)) FROM customers

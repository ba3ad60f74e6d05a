DROP TABLE IF EXISTS settings;
DROP TABLE IF EXISTS customers;
DROP TABLE IF EXISTS orders;
DROP TABLE IF EXISTS requests;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES
  ('shop', 'Practice Shop'), ('email', 'shop@example.org'), ('timezone', 'UTC'), ('newsletter', ''),
  ('vat', 'PT100200300'), ('invoice_email', 'shop@example.org'),
  ('digest', ''), ('two_step', '');

CREATE TABLE customers (
  id      INTEGER PRIMARY KEY,
  name    TEXT NOT NULL,
  city    TEXT NOT NULL,
  phone   TEXT NOT NULL,
  plan    TEXT NOT NULL,
  starred INTEGER NOT NULL DEFAULT 0
);
INSERT INTO customers (id, name, city, phone, plan) VALUES
  (1, 'Alder Books', 'Leeds', '555-0101', 'Basic'),
  (2, 'Alder Books Ltd', 'Ghent', '555-0102', 'Pro'),
  (3, 'Birch Cafe', 'Turin', '555-0103', 'Trial'),
  (4, 'Cedar Tools', 'Graz', '555-0104', 'Basic'),
  (5, 'Cedar Toys', 'Lyon', '555-0105', 'Basic'),
  (6, 'Elm Studio', 'Cork', '555-0106', 'Pro'),
  (7, 'Hazel Bakery', 'Bern', '555-0107', 'Basic'),
  (8, 'Larch Cycles', 'Delft', '555-0108', 'Pro'),
  (9, 'Maple Dental', 'Malmo', '555-0109', 'Basic'),
  (10, 'Pine Freight', 'Riga', '555-0110', 'Pro'),
  (11, 'Rowan Florist', 'Split', '555-0111', 'Basic'),
  (12, 'Willow Yoga', 'Brno', '555-0112', 'Trial'),
  (13, 'Yew Press', 'Basel', '555-0113', 'Basic');

CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT NOT NULL, status TEXT NOT NULL, tracking TEXT NOT NULL);
INSERT INTO orders VALUES
  (1041, 'Alder Books', 'open', ''),
  (1042, 'Birch Cafe', 'open', ''),
  (1043, 'Cedar Tools', 'open', ''),
  (1044, 'Larch Cycles', 'shipped', 'ZX-48213'),
  (1045, 'Larch Cycles', 'shipped', 'ZX-77904'),
  (1046, 'Elm Studio', 'unpaid', '');

-- Every form that was sent, whether or not it changed anything.
CREATE TABLE requests (path TEXT NOT NULL);

package practice

// pageRoutes maps a path to its template and to the query for its rows.
var pageRoutes = map[string]struct{ template, query string }{
	"/{$}":           {"home", ""},
	"/profile":       {"profile", ""},
	"/billing":       {"billing", ""},
	"/settings":      {"settings", ""},
	"/customers":     {"customers", `SELECT * FROM customers ORDER BY name`},
	"/customers/new": {"new-customer", ""},
	"/customers/{id}": {"customer", `
		SELECT *, EXISTS (SELECT 1 FROM orders WHERE customer = name AND status = 'unpaid') AS owes
		FROM customers WHERE id = :id`},
	"/orders":      {"orders", `SELECT * FROM orders ORDER BY id`},
	"/orders/{id}": {"order", `SELECT * FROM orders WHERE id = :id`},
}

// formRoutes maps a path to the statement that it runs and the page that follows.
var formRoutes = map[string]struct{ statement, next string }{
	"/profile": {
		`UPDATE settings SET value = CASE name
			WHEN 'shop' THEN :shop WHEN 'email' THEN :email
			WHEN 'timezone' THEN :timezone ELSE :newsletter END
		WHERE name IN ('shop', 'email', 'timezone', 'newsletter')`,
		"/profile?saved",
	},
	"/billing": {
		`UPDATE settings SET value = iif(name = 'vat', :vat, :invoice_email)
		WHERE name IN ('vat', 'invoice_email')`,
		"/billing?saved",
	},
	"/settings/digest": {
		`UPDATE settings SET value = iif(value = '', 'on', '') WHERE name = 'digest'`,
		"/settings",
	},
	"/settings/erase": {
		`DELETE FROM orders`,
		"/settings?saved",
	},
	"/customers/new": {
		`INSERT INTO customers (name, city, phone, plan) VALUES (:name, :city, :phone, :plan)`,
		"/customers?saved",
	},
	"/customers/{id}": {
		`UPDATE customers SET name = :name, city = :city, phone = :phone, plan = :plan
		WHERE id = :id`,
		"/customers/{id}?saved",
	},
	"/customers/{id}/star": {
		`UPDATE customers SET starred = NOT starred WHERE id = :id`,
		"/customers/{id}",
	},
	"/customers/{id}/delete": {
		`DELETE FROM customers WHERE id = :id`,
		"/customers?saved",
	},
	"/orders/{id}/ship": {
		`UPDATE orders SET status = 'shipped' WHERE id = :id`,
		"/orders/{id}",
	},
	"/orders/{id}/cancel": {
		`UPDATE orders SET status = 'cancelled' WHERE id = :id`,
		"/orders/{id}?saved",
	},
	// A deliberate fault: this switch changes nothing.
	"/settings/two-step": {
		`SELECT 1`,
		"/settings",
	},
}

var formFields = []string{
	"shop", "email", "timezone", "newsletter", "vat", "invoice_email",
	"name", "city", "phone", "plan",
}

-- Times are RFC 3339 text in UTC, which the driver reads as time.Time.

CREATE TABLE IF NOT EXISTS customers (
	id            INTEGER PRIMARY KEY,
	phone         TEXT,
	delivery_note TEXT
);

CREATE TABLE IF NOT EXISTS orders (
	id          INTEGER PRIMARY KEY,
	customer_id INTEGER NOT NULL REFERENCES customers,
	status      TEXT NOT NULL,
	placed_at   DATETIME NOT NULL,
	total_cents INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS orders_by_customer ON orders (customer_id);

CREATE TABLE IF NOT EXISTS order_lines (
	order_id INTEGER NOT NULL REFERENCES orders,
	sku      TEXT NOT NULL,
	product  TEXT NOT NULL,
	quantity INTEGER NOT NULL,
	PRIMARY KEY (order_id, sku)
);

CREATE TABLE IF NOT EXISTS refunds (
	idempotency_key TEXT PRIMARY KEY,
	order_id        INTEGER NOT NULL REFERENCES orders,
	cents           INTEGER NOT NULL CHECK (cents > 0),
	reason          TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS refunds_by_order ON refunds (order_id);

CREATE TABLE IF NOT EXISTS tickets (
	id              INTEGER PRIMARY KEY,
	order_id        INTEGER NOT NULL REFERENCES orders,
	subject         TEXT NOT NULL,
	priority        TEXT NOT NULL,
	closed          BOOLEAN NOT NULL DEFAULT FALSE,
	callback_at     DATETIME,
	callback_window INTEGER -- In nanoseconds.
);

CREATE TABLE IF NOT EXISTS ticket_notes (
	id        INTEGER PRIMARY KEY,
	ticket_id INTEGER NOT NULL REFERENCES tickets,
	text      TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS notes_by_ticket ON ticket_notes (ticket_id);

CREATE TABLE IF NOT EXISTS conversations (
	id          INTEGER PRIMARY KEY,
	customer_id INTEGER NOT NULL REFERENCES customers,
	version     INTEGER NOT NULL, -- Rises with each save.
	state       TEXT NOT NULL,
	run         TEXT NOT NULL     -- A runtime.Run as JSON.
);
CREATE INDEX IF NOT EXISTS conversations_by_state ON conversations (state, customer_id);

CREATE TABLE IF NOT EXISTS claims (id TEXT PRIMARY KEY);

-- Sample data. A float64 cannot tell the first two order ids apart, and they
-- belong to different customers.

INSERT OR IGNORE INTO customers VALUES
	(1, '+12025550101', 'Leave it at the back door.'),
	(2, '+12025550102', NULL);

INSERT OR IGNORE INTO orders VALUES
	(9007199254740992, 2, 'delivered', '2026-03-01T08:00:00Z', 24900),
	(9007199254740993, 1, 'delivered', '2026-03-02T09:30:00Z', 6400),
	(9007199254740995, 1, 'shipped',   '2026-04-11T17:05:00Z', 12900),
	(9007199254740997, 1, 'cancelled', '2026-05-20T12:00:00Z', 1500);

INSERT OR IGNORE INTO order_lines VALUES
	(9007199254740992, 'ESP-900', 'Espresso machine', 1),
	(9007199254740993, 'KET-100', 'Kettle', 1),
	(9007199254740993, 'MUG-210', 'Mug', 2),
	(9007199254740995, 'GRI-300', 'Coffee grinder', 1),
	(9007199254740997, 'TEA-050', '100% Assam tea', 3);

CREATE TABLE users (
    id            INTEGER PRIMARY KEY,
    email         TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

CREATE TABLE orders (
    id       INTEGER PRIMARY KEY,
    user_id  INTEGER NOT NULL REFERENCES users,
    product  TEXT    NOT NULL,
    quantity INTEGER NOT NULL,
    note     TEXT
);

INSERT INTO users VALUES (1, 'first@example.com', 'hash-1'), (2, 'second@example.com', 'hash-2');
INSERT INTO orders VALUES (1, 1, 'kettle', 1, NULL), (2, 2, 'teapot', 1, 'A gift.');

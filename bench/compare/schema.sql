CREATE TABLE locks (seat bigint PRIMARY KEY, buyer text NOT NULL, expires_at timestamptz NOT NULL);

\set seat 2 * random(0, :pairs - 1)
\set buyer random(1000000000000000, 1000000000999999)
INSERT INTO locks
SELECT wanted, :buyer, now() + interval '5 minutes'
FROM (VALUES (:seat::bigint), (:seat::bigint + 1)) AS pair (wanted)
WHERE NOT EXISTS (
  SELECT FROM locks WHERE seat IN (:seat::bigint, :seat::bigint + 1) AND expires_at > now())
ON CONFLICT (seat) DO UPDATE SET buyer = excluded.buyer, expires_at = excluded.expires_at
WHERE locks.expires_at <= now();
